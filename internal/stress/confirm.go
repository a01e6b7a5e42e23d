package stress

import (
	"context"
	"slices"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/result"
)

const (
	// A failure is repeated at least once, and then until it has had this many runs or
	// this much time. The short time is for a TLE, and for a user who is waiting.
	repeats, repeatTime, shortRepeatTime = 20, time.Second, 100 * time.Millisecond

	// graceTime is for confirming the best so far after an interrupt.
	graceTime = 1500 * time.Millisecond
)

// tryGiven judges the user's input. The user has seen it fail, so one pass is not believed.
func (s *session) tryGiven(ctx context.Context) *finding {
	o := origin{given: s.From, group: s.From.Group}
	for start, passes := time.Now(), 0; passes < repeats && time.Since(start) < repeatTime; passes++ {
		if f := s.judge(ctx, o, testcase.Case{Input: s.From.Input}); f != nil {
			f.passes = passes
			return f
		}
	}
	return nil
}

// settle turns the first failure into the one to report.
func (s *session) settle(ctx context.Context, first *finding) *finding {
	if first.outcome.Verdict == result.JE {
		return first
	}
	if first.passes > 0 {
		s.flaky(first, "passing "+display.Count(first.passes, "time"), string(first.outcome.Verdict))
		return first
	}
	s.unhurried = func() bool { return ctx.Err() == nil && first.outcome.Verdict != result.TLE }
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(graceTime, cancel) })()

	s.Progress("confirming " + string(first.outcome.Verdict))
	again, runs := s.repeat(late, first, first)
	switch {
	case late.Err() != nil:
		s.note("There was no time to run this input again.")
		return first
	case again.outcome.Verdict == result.JE:
		return again
	case !first.alike(again.outcome):
		how := string(again.outcome.Verdict)
		if again.outcome.Verdict == first.outcome.Verdict {
			how += " (" + again.outcome.Message + ")"
		}
		s.flaky(first, "failing "+display.Count(runs, "time"), how)
		return first
	}

	p, limit := s.suite.Problem, max(shrinkTime, s.Budget)
	switch {
	case p.NeedsStoredAnswers():
		s.note("The input was not shrunk, because there is no reference to answer another.")
		return first
	case len(p.Validators) == 0:
		s.note("The input was not shrunk, because with no validator nothing could tell whether an edited one is legal.")
	}
	if first.outcome.Verdict == result.TLE {
		limit = slowShrinkTime
	}
	trail := s.shrink(ctx, first, limit)
	s.Progress("confirming " + string(first.outcome.Verdict))
	return s.smallestSure(late, first, trail)
}

// flaky reports that runs on the input of f ended differently.
func (s *session) flaky(f *finding, before, then string) {
	cause := "uninitialised memory, an index out of range, or use of the clock or of random numbers"
	if f.outcome.Verdict == result.TLE {
		cause = "a running time close to the limit"
	}
	s.result.Flaky = true
	s.note("The program is flaky: after %s on this input, it got %s. So the input was not shrunk. Look for %s.", before, then, cause)
}

// smallestSure returns the last of the trail that fails like first every time under
// the real limits, or first itself.
func (s *session) smallestSure(ctx context.Context, first *finding, trail []candidate) *finding {
	for _, c := range slices.Backward(trail) {
		if size := int64(len(c.text)); first.outcome.Verdict == result.TLE && size > smallSize && 2*size > first.tc.Input.Size() {
			break // not worth a time limit, and likely to lie close to it
		}
		f := &finding{origin: c.origin}
		var err error
		if f.tc, err = s.suite.Solve(ctx, first.tc.WithInput(c.text)); err != nil {
			continue
		}
		again, _ := s.repeat(ctx, first, f)
		switch {
		case first.alike(again.outcome):
			if s.result.Shrunk = len(s.suite.Problem.Validators) > 0; !s.result.Shrunk { // no edit, but another generated input
				s.result.Source, s.result.OriginalBytes = c.origin.String(), f.tc.Input.Size()
			}
			return again
		case first.outcome.Verdict == result.TLE:
			return first // merely slow, so the others would waste a time limit each
		case again.outcome.Verdict != result.JE && !s.result.Flaky:
			s.result.Flaky = true
			s.note("The program is flaky on an input of %s, which is therefore not the one shown.", display.Count(len(c.text), "byte"))
		}
	}
	return first
}

// repeat runs the input of f until a run is unlike first, or enough were alike. It
// returns the last run, and how many there were.
func (s *session) repeat(ctx context.Context, first, f *finding) (last *finding, runs int) {
	for start := time.Now(); ; {
		last = s.run(ctx, f.origin, f.tc)
		limit := shortRepeatTime
		if s.unhurried() {
			limit = repeatTime
		}
		if runs++; !first.alike(last.outcome) || runs == repeats || time.Since(start) > limit {
			return last, runs
		}
	}
}
