package program

import (
	"context"

	"github.com/judge/judge/internal/base/lazy"
)

// hooks are the language-specific logic that languages.toml cannot express. An
// implementation embeds defaultHooks or utf8Hooks and overrides what it needs.
type hooks interface {
	// needsUTF8 reports whether the compiler refuses a source in another encoding.
	needsUTF8() bool

	// declaresEncoding reports whether a source tells the compiler its encoding.
	declaresEncoding(text []byte) bool

	// lineComment returns what starts a comment that ends with its line.
	lineComment() string

	// addImports adds the files that f includes or imports, with snapshot.addImport.
	addImports(s *snapshot, f *source)

	// isMain reports whether f could be the entry point of a folder of sources.
	isMain(s *snapshot, f *source) bool

	// mentions returns names, without extensions, of sources that f may need though
	// addImports does not find them. Most are words that name no file.
	mentions(f *source) []string

	// allowsSeveralMains reports whether a program may use a file that could start another.
	allowsSeveralMains() bool

	// arrange renames and adds files as the compiler needs them.
	arrange(s *snapshot)

	// probe fills in the real path, version and readable files of t. t.Path starts as the
	// command found in PATH, which may be a version manager's shim.
	probe(ctx context.Context, t *toolchain) error

	// sample returns a correct program for Builder.selfTest, or "".
	sample() string
}

// builtinHooks has the hooks of the built-in languages, by id.
var builtinHooks = map[string]hooks{
	"c":          cHooks{},
	"cpp":        cHooks{plusPlus: true},
	"csharp":     csharpHooks{},
	"go":         goHooks{},
	"java":       javaHooks{},
	"javascript": nodeHooks{},
	"kotlin":     kotlinHooks{},
	"python":     pythonHooks{},
	"ruby":       rubyHooks{},
	"rust":       rustHooks{},
}

// defaultHooks serve a language that is only an entry in the table.
type defaultHooks struct{}

func (defaultHooks) needsUTF8() bool                { return false }
func (defaultHooks) declaresEncoding([]byte) bool   { return false }
func (defaultHooks) lineComment() string            { return "//" }
func (defaultHooks) addImports(*snapshot, *source)  {}
func (defaultHooks) isMain(*snapshot, *source) bool { return true }
func (defaultHooks) arrange(*snapshot)              {}
func (defaultHooks) sample() string                 { return "" }

func (defaultHooks) allowsSeveralMains() bool { return false }

var (
	identifier = lazy.Regexp(`[\pL\pN_]+`)
	loadsCode  = lazy.Regexp(`(?m)^[^#\n]*?(?:import|require|\bload\b|\bexec\b|runpy).*`)
)

func (defaultHooks) mentions(f *source) []string {
	return identifier().FindAllString(string(stripCode(f.data)), -1)
}

func (defaultHooks) probe(ctx context.Context, t *toolchain) error {
	t.Readable = installPaths(t.Path)
	if out, err := runTrusted(ctx, nil, t.Path, "--version"); err == nil {
		t.Version = firstLine(out)
	} else {
		t.Identity = fileStamp(t.Path) // not every tool has --version
	}
	return ctx.Err()
}

// utf8Hooks are the defaults for a compiler that accepts only UTF-8.
type utf8Hooks struct{ defaultHooks }

func (utf8Hooks) needsUTF8() bool { return true }

// scriptHooks are the defaults for a language that loads code while it runs.
type scriptHooks struct{ utf8Hooks }

func (scriptHooks) allowsSeveralMains() bool { return true }

func (scriptHooks) mentions(f *source) (words []string) {
	for _, line := range loadsCode().FindAllString(string(f.data), -1) {
		words = append(words, identifier().FindAllString(line, -1)...)
	}
	return words
}
