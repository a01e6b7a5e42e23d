package program

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

type rubyHooks struct{ scriptHooks }

var rubyImport = lazy.Regexp(`\brequire(_relative)?(\s*\(?\s*['"]([^'"\n]+)['"])`)

// declaresEncoding looks for a magic comment, which Ruby writes as Python does.
func (rubyHooks) declaresEncoding(text []byte) bool { return pythonHooks{}.declaresEncoding(text) }

func (rubyHooks) lineComment() string { return "#" }

// addImports also follows require for a program on disk. The program will run in another
// folder and without RUBYLIB, so a require that finds a file becomes a require_relative.
func (rubyHooks) addImports(s *snapshot, f *source) {
	f.data = rubyImport().ReplaceAllFunc(f.data, func(statement []byte) []byte {
		m := rubyImport().FindSubmatch(statement)
		written := string(m[3])
		var dirs []location
		switch {
		case m[1] != nil:
			dirs = []location{s.realDir(f)}
		case s.home == "":
		case path.IsAbs(written), strings.HasPrefix(written, "."):
			dirs = append(s.addRoots(""), s.top()) // from the working folder, or else the program's
		default:
			dirs = s.searchPath("RUBYLIB")
		}
		for _, dir := range dirs {
			if s.addIncluded(f, dir, written, strings.TrimSuffix(written, ".rb")+".rb", nil) {
				return append([]byte("require_relative"), m[2]...)
			}
		}
		return statement
	})
}

func (rubyHooks) isMain(_ *snapshot, f *source) bool { return !f.imported }

func (rubyHooks) sample() string { return "puts\n" }

func (rubyHooks) probe(ctx context.Context, t *toolchain) error {
	const script = `["Ruby #{RUBY_VERSION}", RbConfig.ruby, Gem.default_dir].each { |s| puts "judge:#{s}" }`
	version, paths, err := probePaths(ctx, 2, t.Path, "-e", script)
	if err != nil {
		return err
	}
	t.Version, t.Path = version, realPath(paths[0])
	t.Readable = slices.Concat(nonSystem(t.Path), prefixPaths(path.Dir(path.Dir(t.Path)), "lib", "lib64"), nonSystem(paths[1]))
	return nil
}
