package display

import (
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// measure ignores the locale, so that layout is the same everywhere.
var measure = &runewidth.Condition{StrictEmojiNeutral: true}

// Width returns the columns that s takes on a terminal. Characters of ambiguous
// width are narrow, and colour sequences take none.
func Width(s string) int {
	width := 0
	for s != "" {
		var text string
		text, _, s = nextColour(s)
		width += measure.StringWidth(text)
	}
	return width
}

// nextColour splits s around its first colour sequence, if it has one.
func nextColour(s string) (before, colour, after string) {
	for from := 0; ; {
		i := strings.Index(s[from:], "\x1b[")
		if i < 0 {
			return s, "", ""
		}
		i += from
		from = i + 2
		if rest, ok := strings.CutPrefix(strings.TrimLeft(s[from:], "0123456789;"), "m"); ok {
			return s[:i], s[i : len(s)-len(rest)], rest
		}
	}
}

// Cut returns s if it fits in columns, and otherwise as much of it as fits with
// a closing "…". It cuts between characters, and keeps colour sequences, so that
// every colour is reset.
func Cut(s string, columns int) string {
	if Width(s) <= columns {
		return s
	}
	if columns <= 0 {
		return ""
	}
	var b strings.Builder
	remaining := columns - 1
	for s != "" {
		var text, colour string
		text, colour, s = nextColour(s)
		if width := measure.StringWidth(text); width <= remaining {
			b.WriteString(text)
			remaining -= width
		} else if remaining >= 0 {
			b.WriteString(measure.Truncate(text, remaining, "") + "…")
			remaining = -1
		}
		b.WriteString(colour)
	}
	return b.String()
}

// Pad adds spaces to s until it takes at least columns.
func Pad(s string, columns int) string {
	return s + strings.Repeat(" ", max(columns-Width(s), 0))
}

// Head returns at most the first n bytes of b, without splitting a character.
func Head(b []byte, n int) []byte {
	if n >= len(b) {
		return b
	}
	start, _ := runeAround(b, max(n, 0))
	return b[:start]
}

// Tail returns at most the last n bytes of b, without splitting a character.
func Tail(b []byte, n int) []byte {
	if n >= len(b) {
		return b
	}
	_, end := runeAround(b, len(b)-max(n, 0))
	return b[end:]
}

// runeAround returns the bounds of the valid character that a cut at i would
// split, or i twice if there is none.
func runeAround(b []byte, i int) (start, end int) {
	for start = i - 1; start >= 0 && start > i-utf8.UTFMax; start-- {
		if _, size := utf8.DecodeRune(b[start:]); start+size > i {
			return start, start + size
		}
	}
	return i, i
}
