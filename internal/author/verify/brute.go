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

// bruteTime is what counts as quick for a brute force.
const bruteTime = time.Second

// compareBrute takes each group from its smallest input up, until the brute force
// has proved too slow.
func (v *verifier) compareBrute(ctx context.Context) {
	spec, tests := v.problem.Brute, filter(v.tests, usable)
	if spec == nil || len(tests) == 0 {
		return
	}
	limits := v.problem.Limits
	limits.Time, limits.Memory = bruteTime, max(limits.Memory, units.GiB)
	prog, err := v.suite.Builder.Open(*spec)
	var r *run
	if err == nil {
		r, err = v.start(ctx, prog, limits)
	}
	if err != nil {
		v.failed(checkBrute, spec.Name, nil, suite.ProgramError("brute force", spec, err))
		return
	}
	each(split(tests, group), func(_ int, tests []*test) {
		slices.SortStableFunc(tests, func(a, b *test) int { return cmp.Compare(a.input.Size, b.input.Size) })
		r.judge(ctx, tests, costly)
	})

	agreed, slow := 0, 0
	for _, t := range tests {
		switch c := r.cases[t.at]; c.Verdict {
		case result.AC:
			agreed++
		case result.WA:
			v.report(Fault, checkBrute, spec.Name, t, "the brute force disagrees with the answer: "+c.Message, "work the test out by hand, and correct whichever is wrong")
		case result.RE:
			v.report(Warning, checkBrute, spec.Name, t, "the brute force gave no answer: "+c.Message, "fix it, unless it refuses large inputs on purpose")
		case result.JE:
			v.failed(checkBrute, spec.Name, t, r.errs[t.at])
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
