package add

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/textfile"
)

// decode converts raw to UTF-8 with LF, and names what it changed. Every stored test
// is read this way, so this cannot change a test. It repeats until reading the stored
// file would change nothing more.
func decode(raw []byte) (text []byte, cleaned []string) {
	text = raw
	for {
		next := textfile.Decode(text)
		if bytes.Contains(next, []byte("\r\n")) { // line ends converted twice
			next = trimLines(next, "\r")
		}
		if bytes.Equal(next, text) {
			break
		}
		text = next
	}
	switch nul := []byte{0}; {
	case bytes.Count(raw, nul) > bytes.Count(text, nul):
		return text, []string{"UTF-16 or UTF-32"}
	case bytes.HasPrefix(raw, []byte("\ufeff")):
		cleaned = append(cleaned, "byte order mark")
	}
	if bytes.Contains(raw, []byte("\r\n")) {
		cleaned = append(cleaned, "CRLF")
	}
	return text, cleaned
}

// A fixKind decides how much evidence it takes to leave a fix out.
type fixKind int

const (
	lineEnd   fixKind = iota // nearly always an accident
	invisible                // an accident, unless the problem is about Unicode text
	blank                    // may well be data
)

// A fix repairs one thing that editors and web pages do to text.
type fix struct {
	name  string // of what it repairs, for messages
	kind  fixKind
	apply func([]byte) []byte // never changes its argument
}

// fixes are applied in order, the least likely to change a test first.
var fixes = []fix{
	{"end-of-file mark (Ctrl-Z)", lineEnd, func(b []byte) []byte { return bytes.TrimSuffix(b, []byte("\x1a")) }},
	{"CR line ends", lineEnd, func(b []byte) []byte { return replace(b, func(r rune) bool { return r == '\r' }, "\n") }},
	{"zero-width characters", invisible, func(b []byte) []byte { return replace(b, isZeroWidth, "") }},
	{"non-breaking or wide spaces", invisible, func(b []byte) []byte { return replace(b, isUnicodeSpace, " ") }},
	{"missing final newline", lineEnd, addFinalNewline},
	// In two steps, because a format may end in one empty line, as for an empty list.
	{"blank lines at the end", blank, func(b []byte) []byte { return trimEnd(b, 2) }},
	{"blank lines at the end", blank, func(b []byte) []byte { return trimEnd(b, 1) }},
	{"trailing blanks", blank, func(b []byte) []byte { return trimLines(b, " \t") }},
}

// applyFixes applies every fix of the kinds up to last.
func applyFixes(text []byte, last fixKind) []byte {
	for _, f := range fixes {
		if f.kind <= last {
			text = f.apply(text)
		}
	}
	return text
}

func isZeroWidth(r rune) bool {
	return '\u200b' <= r && r <= '\u200f' || '\u202a' <= r && r <= '\u202e' || r == '\u2060' || r == '\ufeff' || r == '\u00ad'
}

func isUnicodeSpace(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) }

// replace substitutes the runes that match. Unlike bytes.Map, it keeps invalid UTF-8.
func replace(text []byte, match func(rune) bool, with string) []byte {
	i := bytes.IndexFunc(text, match)
	if i < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for ; i >= 0; i = bytes.IndexFunc(text, match) {
		_, size := utf8.DecodeRune(text[i:])
		out, text = append(append(out, text[:i]...), with...), text[i+size:]
	}
	return append(out, text...)
}

func addFinalNewline(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return append(slices.Clip(text), '\n')
}

// trimEnd cuts text after the given number of line feeds past its last word.
func trimEnd(text []byte, lineFeeds int) []byte {
	end := len(bytes.TrimRight(text, " \t\n"))
	for range lineFeeds {
		i := bytes.IndexByte(text[end:], '\n')
		if i < 0 {
			return text
		}
		end += i + 1
	}
	return text[:end]
}

// trimLines removes the characters of cutset from the end of each line.
func trimLines(text []byte, cutset string) []byte {
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		body, ended := bytes.CutSuffix(line, []byte("\n"))
		out = append(out, bytes.TrimRight(body, cutset)...)
		if ended {
			out = append(out, '\n')
		}
	}
	return out
}

func hasNonASCII(text []byte) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// isNumeric reports whether text has only numbers and white space.
func isNumeric(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789+-.eE \t\n")) == 0 }
