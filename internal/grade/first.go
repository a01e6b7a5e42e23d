package grade

import (
	"context"
	"slices"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// runFirst judges the test that Options.First names, and leaves its result for the
// schedule to find in its turn, so that the order of running changes no verdict.
func (s *schedule) runFirst(ctx context.Context, tests []problem.Test, o Options) {
	i := slices.IndexFunc(s.selected, func(at int) bool { return tests[at].Name == o.First })
	if i < 0 {
		return
	}
	first, judge := s.selected[i], s.judge
	c := judge(ctx, first)
	if ctx.Err() == nil && o.FirstDone != nil {
		o.FirstDone(c)
	}
	s.judge = func(ctx context.Context, at int) result.Case {
		if at == first {
			return c
		}
		return judge(ctx, at)
	}
}
