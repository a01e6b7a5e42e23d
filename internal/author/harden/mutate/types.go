package mutate

import (
	"fmt"
	"math"
	"strings"

	"github.com/judge/judge/internal/author/lex"
	"github.com/judge/judge/internal/base/lazy"
)

// lookup returns the words that a list of "from:to" pairs has for one.
func lookup(word, pairs string) (found []string) {
	for pair := range strings.FieldsSeq(pairs) {
		if from, to, _ := strings.Cut(pair, ":"); from == word {
			found = append(found, to)
		}
	}
	return found
}

var wideNumber = lazy.Regexp(`\A([\d_']+|0[xX][\da-fA-F]+)(?:[uU]?[lL]+[uU]?|n|[iu]64)\z`)

// narrower returns the last token of the wide type or number that starts at a token, and what
// to write for it. last is -1 if there is none.
func (s *source) narrower(i int) (last int, text string) {
	t := s.at(i)
	if m := wideNumber().FindStringSubmatch(t.Text); m != nil && t.Kind == lex.Number {
		return i, m[1]
	}
	if t.Text == "unsigned" && s.is(i+1, "long") {
		last, _ = s.narrower(i + 1)
		return last, "unsigned"
	}
	to := lookup(t.Text, s.narrow)
	if len(to) == 0 || s.is(i+1, "double") {
		return -1, ""
	}
	if t.Text == "double" && s.is(i-1, "long") {
		return -1, ""
	}
	for last = i; t.Text == "long" && last < i+2 && s.is(last+1, "long int") && !s.at(last+1).First; {
		last++
	}
	return last, to[0]
}

// narrowAll narrows every integer type at once, as a contestant who has not seen the need does.
// Most languages would not compile less.
func (s *source) narrowAll() {
	var edits []Mutant
	for i := 0; i < len(s.tokens); i++ {
		last, text := s.narrower(i)
		if end, value := s.constant(i); value > math.MaxInt32 && len(edits) > 0 {
			last, text = end, "1000000000"
		}
		if last >= 0 && !s.is(i, "double f64") {
			edits = append(edits, Mutant{Line: s.at(i).Line, Start: s.at(i).Start, End: s.at(last).End, New: text})
			if s.idle[i] && len(edits) == 1 {
				edits = nil // the line that is shown must matter
			}
			i = last
		}
	}
	if len(edits) == 0 {
		return
	}
	m := edits[0]
	m.describe(s.text)
	var text strings.Builder
	text.WriteString(m.New)
	for _, edit := range edits[1:] {
		text.WriteString(s.text[m.End:edit.Start] + edit.New)
		m.End = edit.End
	}
	if m.New = text.String(); len(edits) > 1 {
		m.After += " (and so throughout)"
	}
	if m.New != s.text[m.Start:m.End] {
		s.found[narrowedAll] = []Mutant{m}
	}
}

// narrowType narrows one declaration, alias, cast or factor such as 1LL.
func (s *source) narrowType(i int) {
	t := s.at(i)
	last, text := s.narrower(i)
	if s.wide[t.Text] && t.Text != "int" && i > s.uses[t.Text][0] {
		last, text = i, "int"
	}
	if last < 0 || s.is(i-1, "long unsigned") || strings.HasPrefix(t.Text, "LLONG") {
		return
	}
	cast := s.is(i-1, "(") && s.is(last+1, ")")
	switch {
	case t.Kind == lex.Number:
		if !s.is(i-1, "*") && !s.is(i+1, "* << shl") || !s.parentheses || s.lang == "javascript" {
			return
		}
	case s.loose:
	case s.lang == "java" || s.lang == "csharp":
		if counter := s.is(last+2, "=") && s.is(last+3, "0 1"); !cast && !counter {
			return
		}
	default:
		return
	}
	s.replace(narrowedType, i, last, text)
}

// narrowOutput cuts a printed number to 32 bits, in a language that has no type to narrow.
func (s *source) narrowOutput(i int) {
	if !s.is(i, s.print) {
		return
	}
	before := i
	if s.is(i+1, "(") {
		before++
	} else if s.lang != "ruby" || s.at(i).Text == "p" && !s.at(i).First {
		return
	}
	first, last := before+1, s.operand(before, 1, compareLevel)
	for j := first; j <= last; j++ {
		if s.at(j).Kind == lex.Literal || s.is(j, "join len size length") {
			return
		}
	}
	if s.name(first) && (s.is(last+1, ")") || before == i && s.breaksBefore(last+1)) {
		s.replace(narrowedType, first, last, fmt.Sprintf(s.wrap, s.span(first, last)))
	}
}
