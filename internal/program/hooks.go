package program

import (
	"bytes"
	"context"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
)

// hooks are the language-specific logic that languages.toml cannot express. An
// implementation embeds defaultHooks or utf8Hooks and overrides what it needs.
type hooks interface {
	// decode returns a source's text in an encoding that the compiler takes.
	decode(text []byte) []byte

	// addImports adds the files that f includes or imports, with snapshot.addImport.
	addImports(s *snapshot, f *source)

	// isMain reports whether f could be the entry point of a folder of sources.
	isMain(s *snapshot, f *source) bool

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
	"go":         goHooks{},
	"java":       javaHooks{},
	"javascript": nodeHooks{},
	"python":     pythonHooks{},
	"rust":       rustHooks{},
}

// defaultHooks serve a language that is only an entry in the table.
type defaultHooks struct{}

func (defaultHooks) decode(text []byte) []byte      { return text }
func (defaultHooks) addImports(*snapshot, *source)  {}
func (defaultHooks) isMain(*snapshot, *source) bool { return true }
func (defaultHooks) arrange(*snapshot)              {}
func (defaultHooks) sample() string                 { return "" }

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

// decode reads text that is not UTF-8 as CP949, or else as Windows-1252, in which
// every byte is valid. Even after a wrong guess, comments compile.
func (utf8Hooks) decode(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	if out, err := korean.EUCKR.NewDecoder().Bytes(text); err == nil && !bytes.ContainsRune(out, utf8.RuneError) {
		return out
	}
	out, _ := charmap.Windows1252.NewDecoder().Bytes(text) // it cannot fail
	return out
}
