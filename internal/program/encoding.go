package program

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"

	"github.com/judge/judge/internal/base/textfile"
)

// An assumption is how a source that is not UTF-8 was read, with no encoding given.
type assumption struct {
	text     []byte // before it was read so
	encoding string // "" if the compiler gets the bytes
}

// decode returns a file as the compiler is to get it, and what it had to assume, or nil.
func (s *snapshot) decode(data []byte) ([]byte, *assumption) {
	text := textfile.Decode(data)
	switch {
	case s.lang == scriptLanguage && len(shebang(text)) == 0:
		return data, nil // it may be binary
	case utf8.Valid(text), s.lang.hooks.declaresEncoding(text):
		return text, nil
	case s.encoding != nil:
		out, _ := s.encoding.NewDecoder().Bytes(text) // what cannot be converted is replaced
		return out, nil
	case !s.lang.hooks.needsUTF8():
		return text, &assumption{text: text}
	}
	// Even after a wrong guess, comments compile.
	if out, err := korean.EUCKR.NewDecoder().Bytes(text); err == nil && !bytes.ContainsRune(out, utf8.RuneError) {
		return out, &assumption{text, "CP949"}
	}
	out, _ := charmap.Windows1252.NewDecoder().Bytes(text) // every byte is valid in it
	return out, &assumption{text, "Windows-1252"}
}

// EncodingNote says which encoding was assumed for a source, or returns "" if no
// assumption can have changed what the program does.
func (p *Program) EncodingNote() string {
	s, ok := p.backend.(*sourceProgram)
	if !ok {
		return ""
	}
	for _, f := range s.files {
		if f.assumed == nil || isASCIICode(f.assumed.text, s.lang.hooks.lineComment()) {
			continue
		}
		name := "the source"
		if f != s.main || s.folder {
			name = s.displayName(f.location)
		}
		if f.assumed.encoding == "" {
			return name + " is not UTF-8, but its bytes were taken as if it were; " +
				"to convert it, name its encoding with --encoding, such as cp949 or windows-1252"
		}
		other := map[string]string{"CP949": "windows-1252", "Windows-1252": "windows-1251"}[f.assumed.encoding]
		return name + " is not UTF-8, so it was read as " + f.assumed.encoding + "; " +
			"if that is wrong, name its encoding with --encoding, such as " + other + ", gbk or shift_jis"
	}
	return ""
}

// isASCIICode reports whether text is ASCII outside its comments.
func isASCIICode(text []byte, lineComment string) bool {
	// In Shift JIS a character may end with a backslash, which joins the next line to a
	// comment. So such a comment counts as code.
	tokens := `(?s:""".*?"""|'''.*?'''|"(?:\\.|[^"\\])*"|` + "`[^`]*`)" + `|'(?:\\.|[^'\\\n])*'|(?m:` + regexp.QuoteMeta(lineComment) + `.*\\$)` +
		`|(` + regexp.QuoteMeta(lineComment) + `.*`
	if lineComment == "//" {
		tokens += `|(?s:/\*.*?\*/)`
	}
	for _, m := range regexp.MustCompile(tokens+`)|[^\x00-\x7f]`).FindAllSubmatch(text, -1) {
		if m[1] == nil && bytes.ContainsFunc(m[0], func(r rune) bool { return r >= utf8.RuneSelf }) {
			return false
		}
	}
	return true
}
