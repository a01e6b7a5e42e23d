package kit

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// A Reader reads an input line by line and accepts one spelling only: single
// spaces, plain decimal numbers, and a line feed after every line. The first
// broken rule ends the validator.
type Reader struct {
	rest   []byte
	line   int // the number of the line last read
	bounds []Bound
}

// A Field is a named number and its range.
type Field struct {
	Name     string
	Min, Max int
}

// A Bound says which ends of a field's range an input reached.
type Bound struct {
	Name  string
	AtMin bool
	AtMax bool
}

// invalid carries a broken rule out of the validator.
type invalid struct{ error }

// Validate runs a validator on an input, which it must read to the end. The
// error gives the line and the rule broken.
func Validate(input []byte, validate func(*Reader)) (bounds []Bound, err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case invalid:
			err = p.error
		default:
			panic(p)
		}
	}()
	r := &Reader{rest: input}
	validate(r)
	if len(r.rest) > 0 {
		r.line++
		r.Failf("expected the end of the input, found another line")
	}
	return r.bounds, nil
}

// Failf refuses the input at the line last read.
func (r *Reader) Failf(format string, args ...any) {
	panic(invalid{fmt.Errorf("line %d: %s", r.line, fmt.Sprintf(format, args...))})
}

// Ints reads a line that holds one number for each field.
func (r *Reader) Ints(fields ...Field) []int {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	what := fmt.Sprintf("%d numbers (%s)", len(fields), strings.Join(names, " "))
	return r.numbers(len(fields), what, func(i int) Field { return fields[i] })
}

// Row reads a line of n numbers of one kind.
func (r *Reader) Row(n int, f Field) []int {
	return r.numbers(n, fmt.Sprintf("%d numbers", n), func(int) Field { return f })
}

// Word reads a line of n characters from the alphabet. The noun is what the
// statement calls them, in the plural.
func (r *Reader) Word(n int, alphabet, noun string) []byte {
	line := r.next(fmt.Sprintf("%d %s", n, noun))
	var allowed [256]bool
	for _, c := range []byte(alphabet) {
		allowed[c] = true
	}
	for i, c := range line {
		if !allowed[c] {
			r.Failf("%s must be among %s, found %q in column %d", noun, alphabet, bytes.Runes(line[i:min(i+4, len(line))])[0], i+1)
		}
	}
	if len(line) != n {
		r.Failf("expected %d %s, found %d", n, noun, len(line))
	}
	return line
}

func (r *Reader) numbers(n int, what string, field func(int) Field) []int {
	line := r.next(what)
	words := bytes.Fields(line)
	if len(words) != n {
		r.Failf("expected %s, found %d", what, len(words))
	}
	if !bytes.Equal(bytes.Join(words, []byte{' '}), line) {
		r.Failf("numbers must be separated by single spaces, with none at either end of the line")
	}
	values := make([]int, n)
	for i, word := range words {
		f := field(i)
		v, err := strconv.Atoi(string(word))
		if err != nil || strconv.Itoa(v) != string(word) || v < f.Min || v > f.Max {
			r.Failf("%s must be a whole number from %d to %d, found %.24q", f.Name, f.Min, f.Max, word)
		}
		r.reach(f, v)
		values[i] = v
	}
	return values
}

func (r *Reader) next(what string) []byte {
	r.line++
	if len(r.rest) == 0 {
		r.Failf("expected %s, found the end of the input", what)
	}
	line, rest, ended := bytes.Cut(r.rest, []byte{'\n'})
	if !ended {
		r.Failf("the last line must end with a line break")
	}
	r.rest = rest
	return line
}

func (r *Reader) reach(f Field, v int) {
	i := 0
	for i < len(r.bounds) && r.bounds[i].Name != f.Name {
		i++
	}
	if i == len(r.bounds) {
		r.bounds = append(r.bounds, Bound{Name: f.Name})
	}
	b := &r.bounds[i]
	b.AtMin = b.AtMin || v == f.Min
	b.AtMax = b.AtMax || v == f.Max
}
