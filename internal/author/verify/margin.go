package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

// checkMargin warns if another machine might change a solution's verdict. As in
// the ICPC's package format, a right solution should need at most half the time
// limit, and one that is too slow at least one and a half times as much.
func (v *verifier) checkMargin(ctx context.Context, r *run, verdict result.Verdict) {
	limit := units.Duration(r.limits.Time)
	switch verdict {
	case result.AC:
		if t := r.slowest(); r.cases[t.at].CPU.Duration() > r.limits.Time/2 {
			v.report(Warning, checkTimeLimit, r.prog.Name(), t,
				fmt.Sprintf("this right solution takes %s, over half of the limit of %s", units.Duration(r.cases[t.at].CPU.Duration()), limit),
				"raise "+v.problem.Advice.TimeLimitOrAllowance+", or make the tests smaller")
			r.book.Forget(ctx, t.Test) // the machine may have been busy
		}
	case result.TLE:
		longer, err := v.runLonger(ctx, r)
		if err != nil {
			v.failed(checkTimeLimit, r.prog.Name(), nil, err)
		} else if longer != nil {
			t := longer.slowest()
			v.report(Warning, checkTimeLimit, r.prog.Name(), t,
				fmt.Sprintf("this too-slow solution takes at most %s, under 1.5 times the limit of %s", units.Duration(longer.cases[t.at].CPU.Duration()), limit),
				"add a harder test, or lower "+v.problem.Advice.TimeLimit)
		}
	}
}

// runLonger gives a too-slow solution half as much time again, on each test that
// it has not been seen to finish. It returns nil as soon as that is too little.
func (v *verifier) runLonger(ctx context.Context, r *run) (*run, error) {
	limits := r.limits
	limits.Time += limits.Time / 2
	longer, err := v.start(ctx, r.prog, limits)
	if err != nil {
		return nil, err
	}
	tests := filter(v.tests, func(t *test) bool {
		return t.usable && (r.cases[t.at].Verdict == result.TLE || r.cases[t.at].Verdict == result.Skip)
	})
	// Those that timed out come first, and among them the largest.
	slices.SortStableFunc(tests, func(a, b *test) int {
		return cmp.Or(cmp.Compare(r.cases[b.at].Verdict, r.cases[a.at].Verdict), cmp.Compare(b.input.Size, a.input.Size))
	})
	for _, t := range tests {
		if c := r.cases[t.at]; c.Verdict == result.TLE && c.CPU.Duration() < r.limits.Time {
			return nil, nil // it waits, and would on any machine
		}
		longer.judge(ctx, []*test{t}, costly)
		if err := cmp.Or(ctx.Err(), longer.errs[t.at]); err != nil || longer.cases[t.at].Verdict == result.TLE {
			return nil, err
		}
	}
	return longer, nil
}

func (r *run) slowest() *test {
	return slices.MaxFunc(r.v.tests, func(a, b *test) int { return cmp.Compare(r.cases[a.at].CPU, r.cases[b.at].CPU) })
}
