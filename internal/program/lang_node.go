package program

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

type nodeHooks struct{ scriptHooks }

var nodeImport = lazy.Regexp("\\b(?:(?:require|import)\\s*\\(?|from)\\s*['\"`]([^'\"`\\n]+)['\"`]")

// coreModules are those that Node finds before it looks in NODE_PATH.
const coreModules = `assert buffer child_process cluster console constants crypto events fs module os path perf_hooks process
querystring readline stream string_decoder sys timers tty url util v8 vm worker_threads zlib`

var nodeModule = lazy.Regexp(`(?m)^[ \t]*(?:import\b[ \t]*[\w{*]|export[ \t]+[\w{*])`)

func (nodeHooks) addImports(s *snapshot, f *source) {
	for _, m := range nodeImport().FindAllSubmatch(f.data, -1) {
		written := string(m[1])
		dirs := []location{s.realDir(f), f.dir()}
		if first, _, _ := strings.Cut(written, "/"); first != "." && first != ".." && first != "" {
			if dirs = s.searchPath("NODE_PATH"); slices.Contains(strings.Fields(coreModules), first) {
				continue
			}
		}
	search:
		for _, dir := range dirs {
			for _, ending := range []string{"", ".js", ".json", "/index.js"} {
				// A single-file program may not read the JSON files next to it.
				name := written + ending
				if (s.lang.hasExtension(name) || s.folder && path.Ext(name) == ".json") && s.addIncluded(f, dir, written, name, nil) {
					break search
				}
			}
		}
	}
}

func (nodeHooks) isMain(_ *snapshot, f *source) bool { return !f.imported }

// arrange adds an empty package.json. Node would otherwise search above the cache, and
// one found there could turn every script into a module.
func (nodeHooks) arrange(s *snapshot) {
	// Node checks the syntax of a module only if it is named as one.
	if stem, ok := strings.CutSuffix(path.Base(s.main.staged), ".js"); ok && !s.main.imported && nodeModule().Match(stripCode(s.main.data)) {
		s.rename(s.main, stem, ".mjs")
	}
	s.files = append(s.files, &source{location: location{root: ownFiles}, staged: "package.json", data: []byte("{}\n")})
}

func (nodeHooks) standards() []standard {
	return []standard{{version: "module", name: "ES module", extension: ".mjs"}}
}

// nodeModuleOnly matches how Node, if it does not detect a module itself, rejects one.
var nodeModuleOnly = lazy.Regexp(`SyntaxError: (?:.*\b(?:outside a module|bodies of modules)|Unexpected (?:token 'export'|reserved word))`)

func (nodeHooks) fallbacks(messages string, _ func(string, ...string) string) []string {
	if nodeModuleOnly().MatchString(messages) {
		return []string{"module"}
	}
	return nil
}

func (nodeHooks) sample() string { return "console.log()\n" }

func (nodeHooks) probe(ctx context.Context, t *toolchain) error {
	version, paths, err := probePaths(ctx, 1, t.Path, "-e", `console.log("judge:Node.js " + process.version + "\njudge:" + process.execPath)`)
	if err != nil {
		return err
	}
	t.Version, t.Path = version, realPath(paths[0])
	t.Readable = slices.Concat(nonSystem(t.Path), prefixPaths(filepath.Dir(filepath.Dir(t.Path)), "lib"))
	return nil
}
