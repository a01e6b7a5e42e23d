// Package display makes users' bytes safe to print on a terminal, and measures
// them in columns. Escape text first, then cut or pad it, and colour it last.
package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape returns s as one line in which nothing is invisible or acts on the
// terminal. Controls, format characters, spaces other than the plain one and
// invalid bytes are written as in Go: \n, \x1b, \u00a0, \xff. Backslashes stay
// as they are, so escaping twice changes nothing.
func Escape(s string) string { return escape(s, false) }

// EscapeLines is Escape for text of several lines: it keeps line feeds and tabs.
func EscapeLines(s string) string { return escape(s, true) }

func escape(s string, multiline bool) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c <= '~' || multiline && (c == '\n' || c == '\t') {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || isInvisible(r) {
			b.WriteString(s[done:i])
			switch {
			case size == 1:
				b.WriteString(escapeByte(s[i]))
			case r <= 0xffff:
				fmt.Fprintf(&b, `\u%04x`, r)
			default:
				fmt.Fprintf(&b, `\U%08x`, r)
			}
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	b.WriteString(s[done:])
	return b.String()
}

func escapeByte(c byte) string {
	switch c {
	case '\n':
		return `\n`
	case '\r':
		return `\r`
	case '\t':
		return `\t`
	}
	const digits = "0123456789abcdef"
	return string([]byte{'\\', 'x', digits[c>>4], digits[c&15]})
}

// isInvisible reports whether r, which is not ASCII, shows as nothing or as a blank.
func isInvisible(r rune) bool {
	switch r {
	case 0x034f, 0x115f, 0x1160, 0x3164, 0xffa0: // the grapheme joiner and the Hangul fillers
		return true
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z, unicode.Noncharacter_Code_Point)
}
