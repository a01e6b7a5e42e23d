package stress

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/internal/result"
)

// warmly returns a context under which runs may be warm. used is set when one is.
func (s *session) warmly(ctx context.Context, used *atomic.Bool) context.Context {
	return warm.Track(warm.With(ctx, s.pool), used)
}

// generateWarm is generate with runs that may be warm. It records in src whether one was.
func (s *session) generateWarm(ctx context.Context, src *source) (testcase.Data, error) {
	var used atomic.Bool
	input, err := s.generate(s.warmly(ctx, &used), *src)
	src.warm = used.Load()
	return input, err
}

// screen judges an input of the search, with runs that may be warm. It believes them only
// if there is nothing to report, and otherwise makes and judges the input again with fresh
// ones. It returns nil if those do not give a valid input. wait is as for solve.
func (s *session) screen(ctx context.Context, src source, tc testcase.Case, wait time.Duration) *attempt {
	var used atomic.Bool
	lead := s.judge(s.warmly(ctx, &used), src, tc, wait)
	if !lead.failed() && lead.lack != bruteCrashed || !used.Load() && !src.warm {
		return lead
	}
	if lead.Verdict == result.WA && lead.lack == answered {
		wait = 0 // the brute force can answer, and may only need longer to start
	}
	var f *attempt
	switch input, err := s.remake(ctx, src, tc); {
	case err == nil:
		src.warm, tc.Input = false, input
		f = s.judge(ctx, src, tc, wait)
		f.timedOutTwice = lead.Verdict == result.TLE && f.Verdict == result.TLE
	case !errors.As(err, new(miss)):
		return judgeError(src, testcase.Case{}, err)
	}
	if f != nil && lead.failed() && f.lack != invalid {
		if !f.failed() && failedFresh(lead, f) {
			lead.source, lead.solution = f.source, f.solution
			return lead // the program is flaky, and may never fail here again
		}
		f = s.repeatUntilFailed(ctx, f) // the program may be flaky, warm or not
	}
	if lead.failed() && (f == nil || !f.failed()) {
		s.goCold(ctx)
	}
	return f
}

// failedFresh reports whether a fresh run of the program gave the failure lead, on
// the input and answer that fresh runs made for f.
func failedFresh(lead, f *attempt) bool {
	return !lead.ranWarm && lead.Verdict != result.JE && sameData(lead.tc.Input, f.tc.Input) &&
		(lead.Verdict != result.WA || lead.lack == f.lack && sameData(lead.tc.Answer, f.tc.Answer))
}

func sameData(a, b testcase.Data) bool {
	x, errA := a.Digest()
	y, errB := b.Digest()
	return errA == nil && errB == nil && x == y
}

// judge is judgeTest or judgeInput, as the source demands.
func (s *session) judge(ctx context.Context, src source, tc testcase.Case, wait time.Duration) *attempt {
	if src.test != nil {
		return s.judgeTest(ctx, src, wait)
	}
	return s.judgeInput(ctx, src, tc, wait)
}

// remake returns the input of tc as fresh runs make it. An edit that they refuse is a miss.
func (s *session) remake(ctx context.Context, src source, tc testcase.Case) (testcase.Data, error) {
	switch {
	case !src.warm:
	case !src.edited:
		return s.generate(ctx, src)
	case !s.isValid(ctx, src, tc):
		return tc.Input, miss{errors.New("the edit is invalid")}
	}
	return tc.Input, nil
}

func (s *session) isValid(ctx context.Context, src source, tc testcase.Case) bool {
	reason, err := s.suite.Validate(ctx, tc, src.group)
	return reason == "" && err == nil
}

// goCold ends the use of warm runs, because fresh ones did not confirm them. Those prove
// nothing if ctx has ended.
func (s *session) goCold(ctx context.Context) {
	if ctx.Err() == nil {
		s.pool.Refute()
	}
}
