package program

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/cache"
)

// goHooks call Go's compiler and linker directly. The go command needs a writable
// cache, which is slow when empty and unsafe when shared.
type goHooks struct{ utf8Hooks }

// commonPackages are always built, so that nearly all programs share one cache entry.
var commonPackages = []string{
	"bufio", "bytes", "cmp", "container/heap", "container/list", "errors", "fmt", "io", "maps", "math", "math/bits",
	"math/rand", "os", "runtime", "slices", "sort", "strconv", "strings", "sync", "time", "unicode", "unicode/utf8", "unsafe",
}

// goEnv keeps the user's settings and projects out of the go command.
var goEnv = []string{"GOTOOLCHAIN=local", "GOENV=off", "GOFLAGS=", "GOWORK=off", "GOPROXY=off", "GOOS=", "GOARCH=", "GOEXPERIMENT=", "GOAMD64=", "GOARM64=", "GOFIPS140=", "CGO_ENABLED=0"}

var (
	goMain    = lazy.Regexp(`(?m)^func\s+main\s*\(`)
	goModule  = lazy.Regexp(`(?m)^module\s+"?([^\s"]+)`)
	goLocal   = lazy.Regexp(`\A\w[-\w./~]*\z`)
	goPackage = lazy.Regexp(`\A[a-z][a-z0-9]*(/[a-z0-9]+)*\z`)
)

// addImports adds the imported packages of the module whose go.mod is next to the
// program or, on disk, above it. Only the module's name is read from go.mod.
func (goHooks) addImports(s *snapshot, f *source) {
	if s.spec.Alone {
		return
	}
	root, text := findGoModule(s)
	module := goModule().FindSubmatch(text)
	if module == nil {
		return
	}
	for _, name := range goImports(f) {
		below, ok := strings.CutPrefix(name, string(module[1])+"/")
		if !ok || !goLocal().MatchString(name) || !fs.ValidPath(below) {
			continue
		}
		dir := location{ownFiles, path.Join(root.path, below)}
		if s.home != "" {
			dir = s.locate(s.diskPath(dir))
		}
		entries, _ := fs.ReadDir(s.spec.FS, dir.path) // a folder program's sources are all added already
		for _, entry := range entries {
			if isGoSource(entry.Name()) {
				s.addImport(f, root, path.Join(below, entry.Name()), nil)
			}
		}
		for _, member := range s.files {
			if member.dir() == dir {
				member.pkg = name
			}
		}
	}
}

// findGoModule returns the nearest folder that has a go.mod, and that file's text.
func findGoModule(s *snapshot) (location, []byte) {
	for dir := s.top(); ; dir = s.above(dir, 1) {
		file := path.Join(dir.path, "go.mod")
		if info, err := fs.Stat(s.spec.FS, file); err == nil && info.Mode().IsRegular() && info.Size() <= 1<<20 {
			text, _ := fsutil.ReadFile(s.spec.FS, file, maxBytes) // without it, the compiler reports the import
			return dir, text
		}
		if s.above(dir, 1) == dir {
			return dir, nil
		}
	}
}

func isGoSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

func (goHooks) isMain(_ *snapshot, f *source) bool { return f.pkg == "" && goMain().Match(f.data) }

func (goHooks) arrange(s *snapshot) {
	for _, f := range s.files {
		f.unit = f.dir() == s.main.dir() && f.pkg == ""
	}
}

func (goHooks) sample() string { return "package main\n\nfunc main() {}\n" }

func (goHooks) probe(ctx context.Context, t *toolchain) error {
	out, err := runTrusted(ctx, goEnv, t.Path, "env", "GOVERSION", "GOROOT", "GOTOOLDIR")
	if err != nil {
		return err
	}
	lines := strings.Split(out, "\n")
	if len(lines) < 3 || fileStamp(filepath.Join(lines[2], "compile")) == "" {
		return fmt.Errorf("its compiler is missing: %s", out)
	}
	if inRoot := filepath.Join(lines[1], "bin", "go"); fileStamp(inRoot) != "" {
		t.Path = inRoot
	}
	tools := realPath(lines[2])
	t.Version, t.Path, t.Readable = lines[0], realPath(t.Path), nonSystem(tools)
	t.Values["{bin}"], t.Values["root"] = []string{tools}, []string{lines[1]}
	t.dependOn(filepath.Join(tools, "compile"))
	t.dependOn(filepath.Join(tools, "link"))
	return nil
}

// prepare gives the compiler the standard packages that the sources import, and adds a
// step for each of the program's own packages.
func (goHooks) prepare(ctx context.Context, c *cache.Cache, t *toolchain, s *snapshot, plan *compilePlan) error {
	own, others := ownPackages(s)
	if len(own) > 64 {
		return &CompileError{Output: "the program has more than 64 packages of its own\n"}
	}
	packages := slices.Concat(commonPackages, others)
	// Only names of real standard packages reach the go command. The compiler
	// reports the others.
	packages = slices.DeleteFunc(packages, func(name string) bool {
		if !goPackage().MatchString(name) || strings.HasPrefix(name, "cmd/") || name == "builtin" || name == "runtime/cgo" || name == "syscall/js" || name == "arena" ||
			slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "internal" || part == "vendor" || part == "testdata" }) {
			return true
		}
		files, _ := fs.Glob(os.DirFS(t.Values["root"][0]), "src/"+name+"/*.go")
		return len(files) == 0
	})
	slices.Sort(packages)
	packages = slices.Compact(packages)
	dir, err := c.Dir(ctx, "gostd", cache.Key(append([]string{t.Path, t.Version, t.Stamps[t.Path]}, packages...)...), func(dir string) error {
		return exportPackages(ctx, t, s.lang, packages, dir)
	})
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	var config []byte
	for _, entry := range entries {
		config = fmt.Appendf(config, "packagefile %s=%s\n", strings.ReplaceAll(strings.TrimSuffix(entry.Name(), ".a"), "+", "/"), filepath.Join(dir, entry.Name()))
	}
	for i, pkg := range own {
		archive := "package" + strconv.Itoa(i) + ".a"
		argv := []string{"{bin}/compile", "-p", pkg, "-complete", "-importcfg", "importcfg", "-pack", "-o", archive}
		for _, f := range s.files {
			if f.pkg == pkg {
				argv = append(argv, f.staged)
			}
		}
		config, plan.steps = fmt.Appendf(config, "packagefile %s=%s\n", pkg, archive), append(plan.steps, argv)
	}
	plan.files["importcfg"] = &fstest.MapFile{Data: config, Mode: 0o644}
	plan.readable = append(plan.readable, dir)
	return err
}

func goImports(f *source) (names []string) {
	// The compiler reports syntax errors.
	file, _ := parser.ParseFile(token.NewFileSet(), "", f.data, parser.ImportsOnly|parser.SkipObjectResolution)
	for _, spec := range file.Imports {
		if name, err := strconv.Unquote(spec.Path.Value); err == nil {
			names = append(names, name)
		}
	}
	return names
}

// ownPackages returns the module's packages that the program needs, each after
// those that it imports, and all the other imports.
func ownPackages(s *snapshot) (own, others []string) {
	seen := map[string]bool{}
	var visit func(pkg string) bool
	visit = func(pkg string) (found bool) {
		for _, f := range s.files {
			if f.pkg != pkg || pkg == "" && !f.unit {
				continue
			}
			found = true
			for _, name := range goImports(f) {
				if name == "" || seen[name] {
					continue
				}
				if seen[name] = true; visit(name) {
					own = append(own, name)
				} else {
					others = append(others, name)
				}
			}
		}
		return found
	}
	visit("")
	return own, others
}

// exportPackages builds standard packages and all that they import into dir.
func exportPackages(ctx context.Context, t *toolchain, l *language, packages []string, dir string) error {
	argv := slices.Concat([]string{t.Path, "list", "-e", "-export", "-deps", "-f", "{{if .Export}}judge:{{.ImportPath}}={{.Export}}{{else}}{{.Error}}{{end}}"}, packages)
	list := func(env ...string) (string, bool, error) {
		out, err := runTrusted(ctx, slices.Concat(goEnv, env), argv...)
		if spoilIfDisturbed(ctx, t.Path, out) { // with -e, it succeeds without some packages
			return out, false, nil
		}
		return out, err == nil && strings.Contains(out, "judge:runtime=") && strings.Contains(out, "judge:fmt="), err
	}
	// The user's own build cache probably holds them already.
	out, ok, err := list()
	if !ok && ctx.Err() == nil {
		private := filepath.Join(dir, "cache")
		defer os.RemoveAll(private)
		out, ok, err = list("GOCACHE="+private, "GOPATH="+private)
	}
	if !ok {
		if err != nil {
			out = err.Error()
		}
		return l.missing(t.Path + " cannot build its standard library (" + oneLine(out) + ")")
	}
	for line := range strings.Lines(out) {
		if entry, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "judge:"); ok {
			name, file, _ := strings.Cut(entry, "=")
			archive, err := os.ReadFile(file)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, strings.ReplaceAll(name, "/", "+")+".a"), archive, 0o644)
			}
			if err != nil {
				return fmt.Errorf("cannot keep Go's standard library: %w", err)
			}
		}
	}
	return nil
}
