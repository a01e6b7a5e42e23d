package cli

import (
	"context"
	"time"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/timelimit"
)

// timed returns the suite with a time limit, which it derives if the problem
// states none and --time-limit gives none.
func (a *app) timed(ctx context.Context, s *suite.Suite) (*suite.Suite, error) {
	p := s.Problem
	switch {
	case p.Limits.Time > 0:
		return s, nil
	case a.flags.timeLimit > 0:
		p.Limits.Time, p.Derived = time.Duration(a.flags.timeLimit), nil
	default:
		progress := a.startProgress()
		defer progress.Stop()
		if err := timelimit.Derive(ctx, p, s.Builder, int(a.flags.jobs), progress.Doing); err != nil {
			return nil, err
		}
	}
	return suite.New(p, s.Builder), nil
}
