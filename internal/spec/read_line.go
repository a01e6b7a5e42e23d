package spec

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
)

func (r *reader) line(line *Line) (err error) {
	start, first := r.offset(), true
	for at, it := range line.Items {
		count := int64(1)
		if it.Count != nil {
			if count, err = r.env.Count(it.Count); err != nil {
				return err
			}
		}
		lo, hi := it.lo, it.hi
		if it.Kind == Number && !it.fixed && count > 0 {
			if lo, hi, err = r.env.Bounds(it); err != nil {
				return err
			}
		}
		for i := range count {
			if !first && !r.take(' ') {
				return r.missing(it, i)
			}
			first = false
			switch {
			case it.Kind == Number:
				err = r.number(it, i, lo, hi)
			case it.Kind == Text:
				err = r.text(it, i, i == count-1, line.Items[at+1:])
			case r.startsWith(it.Literal):
				r.at += len(it.Literal)
			default:
				err = r.missing(it, i)
			}
			if err != nil {
				return err
			}
		}
	}
	if r.offset() == start && len(r.ahead(1)) == 0 {
		return r.unexpected(line.empty())
	}
	return r.endLine()
}

// empty returns what a message calls the line where it has no text.
func (line *Line) empty() string {
	if v := line.Items[0].Var; v != nil {
		return "a line for " + v.Name + ", even an empty one"
	}
	return line.Items[0].name(0)
}

func (r *reader) endLine() error {
	switch {
	case r.take('\n'):
		r.env.line++
		return nil
	case len(r.ahead(1)) == 0:
		return r.env.invalid("the input ends without this line's newline; end every line with one")
	case r.take(' ') && len(r.word()) == 0:
		return r.env.invalid("the line ends with a space")
	}
	return r.unexpected("the end of the line")
}

// name returns what a message calls value number i of an item. It counts from 1, as statements do.
func (it *Item) name(i int64) string {
	switch {
	case it.Kind == Literal && it.Literal == "":
		return "an empty line"
	case it.Kind == Literal:
		return quote(it.Literal)
	case it.Count != nil:
		return fmt.Sprintf("%s[%d]", it.Var.Name, i+1)
	}
	return it.Var.Name
}

func (r *reader) missing(it *Item, i int64) error {
	if r.trying > 0 {
		return errNoMatch
	}
	wanted := it.name(i)
	if it.Count != nil {
		wanted += " of " + r.env.describe(it.Count)
	}
	return r.unexpected(wanted)
}

// describe returns x as written, and its value unless that is what was written.
func (e *Env) describe(x *Expr) string {
	if value := e.show(x); value != x.Text {
		return display.Escape(x.Text) + " = " + value
	}
	return x.Text
}

func (r *reader) number(it *Item, i int64, lo, hi Int) error {
	rest := r.buf[r.at:]
	if len(rest) < maxNumberBytes {
		rest = r.ahead(maxNumberBytes)
	}
	value, size := scanNumber(rest, it.Var.Decimals)
	switch {
	case r.trying > 0 && (size == 0 || value.Less(lo) || hi.Less(value)):
		return errNoMatch
	case size == 0:
		return r.misspelt(it, i)
	case value.Less(lo):
		return r.env.invalid("%s is %s, but at least %s", it.name(i), rest[:size], r.env.describe(it.Lo))
	case hi.Less(value):
		return r.env.invalid("%s is %s, but at most %s", it.name(i), rest[:size], r.env.describe(it.Hi))
	}
	r.at += size
	if r.observer != nil {
		r.observer.Value(r.env, it, Value{Number: value, Lo: lo, Hi: hi})
	}
	r.env.Set(it, value)
	return nil
}

// maxNumberBytes is more than any number takes that fits an Int.
const maxNumberBytes = 64

// scanNumber returns the number that text starts with, and its size, which is 0 unless
// it is strictly spelt and fits.
func scanNumber(text []byte, decimals int) (value Int, size int) {
	text = text[:min(len(text), maxNumberBytes)]
	start := 0
	if len(text) > 0 && text[0] == '-' {
		start = 1
	}
	var n uint64
	end := start
	for ; end < len(text) && text[end]-'0' <= 9; end++ {
		n = n*10 + uint64(text[end]-'0')
	}
	digits := end - start
	if digits == 0 || digits > 1 && text[start] == '0' {
		return Int{}, 0
	}
	if decimals > 0 && end+1 < len(text) && text[end] == '.' && text[end+1]-'0' <= 9 {
		for end++; end < len(text) && text[end]-'0' <= 9; end++ {
			n = n*10 + uint64(text[end]-'0')
			digits, decimals = digits+1, decimals-1
		}
	}
	value, fits := Int{lo: n}, true
	if digits > 19 {
		value, fits = parseDigits(string(text[start:end]))
	}
	if decimals > 0 && fits {
		value, fits = value.shift(decimals)
	}
	if !fits || decimals < 0 || !endsValue(text, end) || start == 1 && value == (Int{}) {
		return Int{}, 0
	}
	if start == 1 {
		value = value.neg()
	}
	return value, end
}

var looseNumber = regexp.MustCompile(`^([+-]?)([0-9]+)(?:\.([0-9]+))?$`)

// misspelt says why scanNumber refused the next value.
func (r *reader) misspelt(it *Item, i int64) error {
	word, decimals := r.word(), it.Var.Decimals
	if len(word) == 0 || r.offset() == 0 && bytes.HasPrefix(word, []byte("\uFEFF")) {
		return r.missing(it, i)
	}
	var rule string
	switch parts := looseNumber.FindStringSubmatch(string(word)); {
	case bytes.ContainsRune(word, '\t'):
		rule = "values are separated by one space, not by a tab"
	case decimals == 0 && (parts == nil || parts[3] != ""):
		rule = "must be a whole number"
	case parts == nil:
		rule = "must be a number, written as in 12 or 0.5"
	case parts[1] == "+":
		rule = "a number has no plus sign"
	case len(parts[2]) > 1 && parts[2][0] == '0':
		rule = "a number has no leading zero"
	case len(parts[3]) > decimals:
		rule = "has at most " + display.Count(decimals, "decimal")
	case strings.Trim(parts[2]+parts[3], "0") == "":
		rule = "zero has no minus sign"
	case parts[1] == "-":
		rule = "at least " + r.env.describe(it.Lo)
	default:
		rule = "at most " + r.env.describe(it.Hi)
	}
	return r.env.invalid("%s is %s, but %s", it.name(i), quote(word), rule)
}

// text reads value number i of a Text. later are the items after it on its line.
func (r *reader) text(it *Item, i int64, last bool, later []*Item) error {
	m := &r.matcher
	m.reset(r.upTo(!it.Pattern.spaces))
	text, matched := m.text, false
	if it.Pattern.spaces && (!last || len(later) > 0) {
		text, matched = r.words(it.Pattern, last, later)
	} else {
		matched = m.matches(it.Pattern)
	}
	switch {
	case m.err != nil:
		return m.err
	case !matched && r.trying > 0:
		return errNoMatch
	case !matched && (len(text) == 0 || r.offset() == 0 && bytes.HasPrefix(text, []byte("\uFEFF"))):
		return r.missing(it, i)
	case !matched:
		return r.mismatch(it, i)
	}
	r.at += len(text)
	if r.observer != nil {
		r.observer.Value(r.env, it, Value{Text: string(text)})
	}
	if r.observer != nil || it.Var.used {
		r.env.SetText(it, string(text))
	}
	return nil
}

// words returns the words at the start of the line that a pattern with spaces matches.
// An item's last value takes the most that leave a word for each later item, and any
// other value takes the fewest.
func (r *reader) words(p *Pattern, last bool, later []*Item) (text []byte, matched bool) {
	line := r.matcher.text
	r.spend(int64(len(line) / 32))
	room := len(line)
	for words := LeastWords(later); words > 0 && room > 0; words-- {
		room = max(0, bytes.LastIndexByte(line[:room], ' '))
	}
	text = line
	for _, end := range r.matcher.prefixes(p) {
		if endsValue(line, int(end)) && (!matched || last && int(end) <= room) {
			text, matched = line[:end], true
		}
	}
	return text, matched
}

// LeastWords returns how many words a text with spaces leaves for the items after it.
func LeastWords(items []*Item) (words int64) {
	for _, it := range items {
		switch {
		case it.Count == nil:
			words += int64(1 + strings.Count(it.Literal, " "))
		case it.Count.Op == Const: // any other count may not have been read yet
			n, _ := it.Count.Value.Int64()
			words += min(n, maxHeld)
		}
	}
	return words
}

// mismatch says why the matcher's text is not what an item's pattern allows.
func (r *reader) mismatch(it *Item, i int64) error {
	p, text := it.Pattern, r.matcher.text
	name, pattern := it.name(i), "/"+display.Escape(p.Text)+"/"
	if p.isRun() {
		end, n := r.matcher.run(p.Subs[0], 0, int64(len(text)))
		if end < len(text) {
			_, size := utf8.DecodeRune(text[end:])
			return r.env.invalid("%s has %s as character %d, but must match %s", name, quote(text[end:end+size]), n+1, pattern)
		}
		bound, limit := p.Max, "at most"
		if least, _ := r.matcher.counts(p); n < least {
			bound, limit = p.Min, "at least"
		}
		if p.Min == p.Max {
			limit = "must have"
		}
		return r.env.invalid("%s has %s, but %s %s", name, display.Count(int(n), "character"), limit, r.env.describe(bound))
	}
	return r.env.invalid("%s is %s, but must match %s", name, quote(text), pattern)
}
