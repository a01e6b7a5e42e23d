package checker

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A unit is how much of the text around a difference a message quotes.
type unit uint8

const (
	token       unit = iota
	trimmedLine      // a line without the trailing whitespace that Lines ignores
	rawLine          // a line with its line feed
)

const spaces = " \t\n\v\f\r"

func describe(want, got *snippet, u unit) *Difference {
	return &Difference{
		Answer: want.Position,
		Output: got.Position,
		Message: fmt.Sprintf("line %d: expected %s, found %s%s",
			got.Line, want.excerpt(u), got.excerpt(u), lookalikeNote(want, got)),
	}
}

// excerpt quotes the unit that p is in, with dots where it is cut.
func (p *snippet) excerpt(u unit) string {
	text, ends := p.text[:p.end], "\n"
	if u == token {
		ends = spaces
	}
	from, to := bytes.LastIndexAny(text[:p.at], ends)+1, p.end
	if n := bytes.IndexAny(text[p.at:], ends); n >= 0 {
		switch to = p.at + n; u {
		case rawLine:
			to++
		case trimmedLine:
			to = from + len(bytes.TrimRight(text[from:to], spaces))
		}
	}
	if from == p.end {
		return "the end of the output"
	}
	if from == to {
		return "an empty line"
	}
	var before, after string
	if p.at-from > quoteBytes {
		before, from = "...", p.at-quoteBytes
		for n := 1; n < utf8.UTFMax && from < to && !utf8.RuneStart(text[from]); n++ {
			from++
		}
	}
	if to-p.at > quoteBytes {
		after, to = "...", p.at+quoteBytes
		for n := 1; n < utf8.UTFMax && !utf8.RuneStart(text[to]); n++ {
			to--
		}
	}
	return before + quote(text[min(from, to):to]) + after
}

// quote is strconv.Quote, but also escapes "printable" characters that are invisible.
func quote(text []byte) string {
	var b strings.Builder
	for _, r := range strconv.Quote(string(text)) {
		if invisible(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func invisible(r rune) bool {
	const blankBraille = 0x2800
	// Conjoining jamo are drawn just like the syllables that they spell.
	jamo := 0x1100 <= r && r <= 0x11FF
	return jamo || r == blankBraille ||
		unicode.In(r, unicode.Inherited, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// lookalikeNote names a non-ASCII character that could be mistaken for the ASCII one
// on the other side, such as a Cyrillic letter or a minus sign.
func lookalikeNote(want, got *snippet) string {
	x, _ := utf8.DecodeRune(want.text[want.at:want.end])
	y, _ := utf8.DecodeRune(got.text[got.at:got.end])
	ascii, other := min(x, y), max(x, y)
	if ascii <= ' ' || ascii >= utf8.RuneSelf || other < utf8.RuneSelf || other == utf8.RuneError ||
		!strconv.IsPrint(other) || invisible(other) || unicode.In(other, unicode.Hangul, unicode.Han) {
		return ""
	}
	return fmt.Sprintf(" (%c is %U)", other, other)
}

// errorNote gives both figures with as many digits as it takes to tell them apart.
func errorNote(distance, limit float64) string {
	digits := 3
	for digits < 17 && fmt.Sprintf("%.*g", digits, distance) == fmt.Sprintf("%.*g", digits, limit) {
		digits++
	}
	return fmt.Sprintf(" (off by %.*g, tolerance %.*g)", digits, distance, digits, limit)
}
