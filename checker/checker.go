package checker

import (
	"errors"
	"fmt"
	"io"
	"math"
)

// Kind names a way of comparing an output with its answer.
type Kind string

const (
	// Tokens compares the words between runs of whitespace: space, tab, line
	// feed, vertical tab, form feed and carriage return. The empty Kind means
	// Tokens too.
	Tokens Kind = "tokens"
	// Lines compares line by line, leading and inner whitespace included. It ignores
	// whitespace at the end of a line (so CRLF too), blank lines at the end and a missing
	// final newline.
	Lines Kind = "lines"
	// Exact compares byte for byte.
	Exact Kind = "exact"
	// Floats is Tokens, except that where the answer has a decimal number, the
	// output may have any decimal number within the tolerance. Whole numbers
	// get the tolerance too.
	Floats Kind = "floats"
)

// A Checker compares outputs with answers. The zero value compares tokens,
// case-sensitively. It is safe for concurrent use.
type Checker struct {
	Kind Kind

	// IgnoreCase makes the ASCII letters A to Z equal to a to z, for any Kind.
	IgnoreCase bool

	// AbsTolerance and RelTolerance apply to Floats alone. A number passes if
	// it is within AbsTolerance of the answer, or within RelTolerance times
	// the answer's magnitude.
	AbsTolerance, RelTolerance float64

	// SameSpace makes Tokens and Floats require that every run of whitespace,
	// leading and trailing ones included, is identical too, like ICPC's
	// space_change_sensitive.
	SameSpace bool
}

// A Difference is the first place where an output is wrong.
type Difference struct {
	Answer, Output Position

	// Message is one short line, safe to print on a terminal, such as
	//	line 3: expected "7", found "8"
	// The line number is the output's. The wording may change.
	Message string
}

// A Position is a place in the answer or the output.
type Position struct {
	// Offset counts from 0 and is that of the first differing byte. For a
	// numeric mismatch and for a missing or extra token, it is the start of
	// the token or the end of the stream.
	Offset int64
	// Line counts from 1. A line feed belongs to the line that it ends.
	Line int64
}

// Check compares output with answer and returns the first difference, or nil
// if the output is accepted. It may stop reading soon after a difference.
//
// An error means that a reader failed or that c is invalid, never a wrong
// output. An unknown Kind is invalid, as is a tolerance that is negative,
// infinite or NaN, or a RelTolerance above 1.
func (c Checker) Check(answer, output io.Reader) (*Difference, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	if answer == nil || output == nil {
		return nil, errors.New("checker: the answer and the output must not be nil")
	}
	m := comparisons.Get().(*comparison)
	defer comparisons.Put(m)
	return m.run(c, answer, output)
}

func (c Checker) validate() error {
	switch c.Kind {
	case "", Tokens, Lines, Exact, Floats:
	default:
		return fmt.Errorf("checker: unknown kind %q: use tokens, lines, exact or floats", c.Kind)
	}
	for _, t := range [...]float64{c.AbsTolerance, c.RelTolerance} {
		if t < 0 || math.IsNaN(t) || math.IsInf(t, 0) {
			return fmt.Errorf("checker: tolerance %g: use a finite number, 0 or more", t)
		}
	}
	if c.RelTolerance > 1 {
		return fmt.Errorf("checker: relative tolerance %g would accept 0 for every answer: did you mean %g?",
			c.RelTolerance, 1/c.RelTolerance)
	}
	return nil
}
