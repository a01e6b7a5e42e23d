package program

import (
	"context"
	"path"
	"slices"
	"strings"
)

type rubyHooks struct{ utf8Hooks }

var rubyImport = lazyRegexp(`\brequire_relative\s*\(?\s*['"]([^'"\n]+)['"]`)

// declaresEncoding looks for a magic comment, which Ruby writes as Python does.
func (rubyHooks) declaresEncoding(text []byte) bool { return pythonHooks{}.declaresEncoding(text) }

func (rubyHooks) lineComment() string { return "#" }

func (rubyHooks) addImports(s *snapshot, f *source) {
	for _, m := range rubyImport().FindAllSubmatch(f.data, -1) {
		s.addImport(f, f.dir(), strings.TrimSuffix(string(m[1]), ".rb")+".rb", nil)
	}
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
