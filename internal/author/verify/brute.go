package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/result"
)

// bruteTime is the time limit of a brute force, which is only meant for small tests.
const bruteTime = time.Second

// runBrute judges the brute force on each group from its smallest input up, until it
// has proved too slow.
func (v *verifier) runBrute(ctx context.Context) {
	spec, tests := v.problem.Brute, filter(v.tests, usable)
	if spec == nil || len(tests) == 0 {
		return
	}
	limits := v.problem.Limits
	limits.Time, limits.Memory = bruteTime, max(limits.Memory, units.GiB)
	brute, err := v.suite.Open("brute force", spec)
	if err != nil {
		v.reportError(checkBrute, spec.Name, nil, err)
		return
	}
	r, err := v.newRun(ctx, brute, limits)
	if err != nil {
		v.reportError(checkBrute, spec.Name, nil, suite.ProgramError("brute force", spec, err))
		return
	}
	inParallel(splitBy(tests, group), func(_ int, tests []*test) {
		slices.SortStableFunc(tests, func(a, b *test) int { return cmp.Compare(a.input.Size, b.input.Size) })
		v.judge(ctx, r, tests, overLimit)
	})

	agreed, slow := 0, 0
	for _, t := range tests {
		switch c := r.cases[t.index]; c.Verdict {
		case result.AC:
			agreed++
		case result.WA:
			v.report(Fault, checkBrute, spec.Name, t, "the brute force disagrees with the answer: "+c.Message, "work the test out by hand, and correct whichever is wrong")
		case result.RE:
			v.report(Warning, checkBrute, spec.Name, t, "the brute force gave no answer: "+c.Message, "correct it, unless it refuses large inputs on purpose")
		case result.JE:
			v.reportError(checkBrute, spec.Name, t, r.errs[t.index])
		default:
			slow++
		}
	}
	summary := "agrees on " + display.Count(agreed, "test")
	if slow > 0 {
		summary += fmt.Sprintf("; too slow for the other %d", slow)
	}
	v.summarise(checkBrute, "%s", summary)
	if slow == len(tests) {
		v.report(Warning, checkBrute, spec.Name, nil, "the brute force finished no test within "+units.Duration(bruteTime), "add some small tests")
	}
}
