// Package display makes users' bytes safe to print on a terminal, and measures
// them in columns. Escape text first, then cut or pad it, and colour it last.
package display

import (
	"fmt"
	"strconv"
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
			b.WriteString(escapeChar(s[i : i+size]))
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

// escapeChar quotes a character or a byte as Go does, except that only \n, \r and \t
// go by letter.
func escapeChar(char string) string {
	if strings.ContainsAny(char, "\a\b\f\v") {
		return fmt.Sprintf(`\x%02x`, char[0])
	}
	return strings.Trim(strconv.QuoteToASCII(char), `"`)
}

// isInvisible reports whether r, which is not ASCII, shows as nothing or as a blank.
func isInvisible(r rune) bool {
	switch r {
	case 0x034f, 0x115f, 0x1160, 0x3164, 0xffa0: // the grapheme joiner and the Hangul fillers
		return true
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z, unicode.Noncharacter_Code_Point)
}

// ValidUTF8 writes the bytes that are not UTF-8 like \xff, as JSON cannot carry them.
func ValidUTF8(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	var text []byte
	for len(b) > 0 {
		r, n := utf8.DecodeRune(b)
		if r == utf8.RuneError && n == 1 {
			text = fmt.Appendf(text, `\x%02x`, b[0])
		} else {
			text = append(text, b[:n]...)
		}
		b = b[n:]
	}
	return string(text)
}
