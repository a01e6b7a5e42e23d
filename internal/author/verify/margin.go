package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// checkMargin warns if another machine might change a solution's verdict. As in
// the ICPC's package format, a right solution should need at most half the time
// limit, and one that is too slow at least one and a half times the limit, unless the
// problem states other margins.
func (v *verifier) checkMargin(ctx context.Context, r *run, verdict result.Verdict) {
	limit := units.Duration(r.limits.Time)
	switch verdict {
	case result.AC:
		margin, share := rightMargin(v.problem), "half"
		if margin != 2 {
			share = fmt.Sprintf("1/%v", margin)
		}
		if t, c := v.slowest(r); float64(c.CPU.Duration())*margin > float64(r.limits.Time) {
			v.report(Warning, checkTimeLimit, r.prog.Name(), t,
				fmt.Sprintf("this right solution takes %s, over %s of the limit of %s", units.Duration(c.CPU.Duration()), share, limit),
				"raise "+v.problem.Advice.TimeLimitOrAllowance+", or make the tests smaller")
			r.results.Forget(ctx, t.Test) // the machine may have been busy
		}
	case result.TLE:
		if longer := v.runLonger(ctx, r); longer != nil {
			t, c := v.slowest(longer)
			v.report(Warning, checkTimeLimit, r.prog.Name(), t,
				fmt.Sprintf("this too-slow solution takes at most %s, under %v times the limit of %s", units.Duration(c.CPU.Duration()), v.slowMargin(), limit),
				"add a harder test, or lower "+v.problem.Advice.TimeLimit)
		}
	}
}

// suggestTimeLimit returns the least round limit that leaves every right solution its margin.
// It is at least a second, but never above a present limit that is enough.
func suggestTimeLimit(p *problem.Problem, solutions []Solution) result.Millis {
	var right []Solution
	for _, s := range solutions {
		if s.Verdict == result.TLE && !s.OK && hasVerdict(s.Expected, result.AC) {
			return 0 // how long it needs is not known
		} else if s.Verdict == result.AC && hasVerdict(s.Expected, result.AC) {
			right = append(right, s)
		}
	}
	if len(right) == 0 {
		return 0
	}
	trial := *p
	enough := func(limit time.Duration) bool {
		trial.Limits.Time = limit
		return !slices.ContainsFunc(right, func(s Solution) bool {
			return float64(s.CPU.Duration())*rightMargin(p) > float64(trial.LimitsFor(s.allowanceIDs...).Time)
		})
	}
	limit := time.Second
	for !enough(limit) {
		limit += time.Second / 2
	}
	if enough(p.Limits.Time) {
		limit = min(limit, p.Limits.Time)
	}
	return result.Millis(limit.Microseconds()) / 1000
}

func rightMargin(p *problem.Problem) float64 { return cmp.Or(p.Margins.Right, 2) }

func (v *verifier) slowMargin() float64 { return cmp.Or(v.problem.Margins.TooSlow, 1.5) }

// runLonger gives a too-slow solution the time limit and its margin, on each test that it has
// not finished. It returns nil as soon as that is too little, or after reporting an error.
func (v *verifier) runLonger(ctx context.Context, r *run) *run {
	limits := r.limits
	limits.Time = time.Duration(float64(limits.Time) * v.slowMargin())
	longer, err := v.newRun(ctx, r.prog, limits)
	if err != nil {
		v.reportError(checkTimeLimit, r.prog.Name(), nil, err)
		return nil
	}
	for _, t := range unfinished(filter(v.tests, usable), r.cases) {
		if c := r.cases[t.index]; c.Verdict == result.TLE && c.CPU.Duration() < r.limits.Time {
			return nil // it broke the wall limit by waiting, and would on any machine
		}
		v.judge(ctx, longer, []*test{t}, overLimit)
		if err := cmp.Or(ctx.Err(), longer.errs[t.index]); err != nil {
			f := v.errorFinding(checkTimeLimit, r.prog.Name(), t, err)
			f.test = nil // it is redacted for t, but listed for the solution as a whole
			v.add(f)
			return nil
		}
		if longer.cases[t.index].Verdict == result.TLE {
			return nil
		}
	}
	return longer
}

// unfinished returns the tests that timed out and then those that were skipped, each
// largest first. That puts the likeliest TLE first.
func unfinished(tests []*test, cases []result.Case) []*test {
	slices.SortStableFunc(tests, func(a, b *test) int { return cmp.Compare(b.input.Size, a.input.Size) })
	with := func(verdict result.Verdict) []*test {
		return filter(tests, func(t *test) bool { return cases[t.index].Verdict == verdict })
	}
	return append(with(result.TLE), with(result.Skip)...)
}

func (v *verifier) slowest(r *run) (*test, result.Case) {
	t := slices.MaxFunc(v.tests, func(a, b *test) int { return cmp.Compare(r.cases[a.index].CPU, r.cases[b.index].CPU) })
	return t, r.cases[t.index]
}
