package add

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/textfile"
)

// decode undoes how a file was saved, and names what it undid. Every stored test
// is read this way, so none of it can matter to a problem. It repeats until
// reading the stored file would change nothing.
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

// A kind of flaw decides what evidence it takes to leave the flaw in.
type flawKind int

const (
	lineEnd   flawKind = iota // nearly always an accident
	invisible                 // an accident, unless the problem is about Unicode text
	blank                     // may well be data
)

// A flaw is something that a clean file does not have. fix never alters its argument.
type flaw struct {
	name string
	kind flawKind
	fix  func([]byte) []byte
}

// flaws are in the order of fixing: the least likely to matter first.
var flaws = []flaw{
	{"end-of-file mark (Ctrl-Z)", lineEnd, func(b []byte) []byte { return bytes.TrimSuffix(b, []byte("\x1a")) }},
	{"CR line ends", lineEnd, func(b []byte) []byte { return replace(b, func(r rune) bool { return r == '\r' }, "\n") }},
	{"zero-width characters", invisible, func(b []byte) []byte { return replace(b, zeroWidth, "") }},
	{"non-breaking or wide spaces", invisible, func(b []byte) []byte { return replace(b, oddSpace, " ") }},
	{"missing final newline", lineEnd, endLine},
	// In two steps, because a format may end in one empty line, as for an empty list.
	{"blank lines at the end", blank, func(b []byte) []byte { return trimEnd(b, 2) }},
	{"blank lines at the end", blank, func(b []byte) []byte { return trimEnd(b, 1) }},
	{"trailing blanks", blank, func(b []byte) []byte { return trimLines(b, " \t") }},
}

// tidy fixes every flaw of the kinds up to most.
func tidy(text []byte, most flawKind) []byte {
	for _, f := range flaws {
		if f.kind <= most {
			text = f.fix(text)
		}
	}
	return text
}

func zeroWidth(r rune) bool {
	return '\u200b' <= r && r <= '\u200f' || '\u202a' <= r && r <= '\u202e' || r == '\u2060' || r == '\ufeff' || r == '\u00ad'
}

func oddSpace(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) }

// replace is unlike bytes.Map in that bytes which are not UTF-8 survive it.
func replace(text []byte, match func(rune) bool, with string) []byte {
	var out []byte
	for {
		i := bytes.IndexFunc(text, match)
		if i < 0 && out == nil {
			return text
		}
		if i < 0 {
			return append(out, text...)
		}
		if out == nil {
			out = make([]byte, 0, len(text))
		}
		_, size := utf8.DecodeRune(text[i:])
		out, text = append(append(out, text[:i]...), with...), text[i+size:]
	}
}

func endLine(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return append(text[:len(text):len(text)], '\n')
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

// foreign reports whether text goes beyond ASCII.
func foreign(text []byte) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// numeric reports whether text is numbers and the blanks between them.
func numeric(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789+-.eE \t\n")) == 0 }
