package grade

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
)

// usualTolerances are the exponents of the tolerances that statements give, strictest first.
var usualTolerances = []int{-9, -6, -5, -4, -3, -2}

// fraction matches a number with a point and no positive exponent.
var fraction = lazy.Regexp(`^[-+]?(\d*\.\d+|\d+\.|[\d.]+[eE]-\d+)$`)

// leniency returns the flags with which a wrong output would pass, or "". diff is its first
// difference from the answer.
func leniency(s *suite.Suite, rules problem.Rules, answer, output *io.SectionReader, diff *checker.Difference) string {
	own := *cmp.Or(rules.Compare, &s.Problem.Checker.Compare)
	// difference is what remains with the flags. A failed read counts as one.
	difference := func(o problem.Overrides) *checker.Difference {
		rules.Compare = new(o.Comparison(own))
		left, err := s.Compare(rules, answer, io.NewSectionReader(output, 0, output.Size()))
		if err != nil {
			return diff
		}
		return left
	}
	tolerance := func(o problem.Overrides, at *checker.Difference) string {
		// Whole numbers that are nearly equal are simply wrong, and so is 1e+09 for 1000000007.
		if !fraction().Match(tokenAt(answer, at.Answer.Offset)) && !fraction().Match(tokenAt(output, at.Output.Offset)) {
			return ""
		}
		for _, exponent := range usualTolerances {
			if o.Tolerance = new(math.Pow10(exponent)); difference(o) == nil {
				return fmt.Sprint("--tolerance 1e", exponent)
			}
		}
		return ""
	}

	if flag := tolerance(problem.Overrides{}, diff); flag != "" || own.IgnoreCase {
		return flag
	}
	anyCase := problem.Overrides{IgnoreCase: new(true)}
	left := difference(anyCase)
	if left == nil {
		return "--ignore-case"
	}
	if flag := tolerance(anyCase, left); flag != "" {
		return flag + " --ignore-case"
	}
	return ""
}

// tokenAt returns the token that holds or ends at an offset, cut if it is very long.
func tokenAt(text *io.SectionReader, offset int64) []byte {
	const reach, spaces = 512, " \t\r\n"
	start := max(offset-reach, 0)
	near := make([]byte, 2*reach)
	n, _ := text.ReadAt(near, start) // the text may end sooner
	near = near[bytes.LastIndexAny(near[:min(n, int(offset-start))], spaces)+1 : n]
	if end := bytes.IndexAny(near, spaces); end >= 0 {
		return near[:end]
	}
	return near
}
