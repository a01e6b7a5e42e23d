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
	// To expose a flaky program, an input is run until it has had maxRepeats runs or
	// repeatTime. The short time is for a TLE, and for a user who is waiting.
	maxRepeats, repeatTime, shortRepeatTime = 20, time.Second, 100 * time.Millisecond

	// graceTime is for confirming the best so far after an interrupt.
	graceTime = 1500 * time.Millisecond

	// Shrinking gets the budget, but at least minShrinkTime. After a TLE it gets less,
	// because every try is slow and few candidates can be confirmed.
	minShrinkTime, tleShrinkTime = 10 * time.Second, 3 * time.Second
)

// tryGiven judges the user's input. The user has seen it fail, so it is repeated if it passes.
func (s *session) tryGiven(ctx context.Context) *attempt {
	src := source{given: s.From, group: s.From.Group}
	f := s.judgeInput(ctx, src, testcase.Case{Input: s.From.Input}, maxWait) // a crash need not wait for the answer
	if f.lack == bruteLate && f.Unchecked {
		f = s.judgeInput(ctx, src, testcase.Case{Input: s.From.Input}, 0)
	}
	if f = s.repeatUntilFailed(ctx, f); ctx.Err() != nil {
		return nil
	}
	if s.tally.count(f, 1); !f.failed() {
		return nil
	}
	return f
}

// repeatUntilFailed runs the input of f until the program has failed, or has passed often enough.
func (s *session) repeatUntilFailed(ctx context.Context, f *attempt) *attempt {
	for start, passes := time.Now(), 1; !f.failed() && passes < maxRepeats && time.Since(start) < repeatTime; passes++ {
		elapsed := f.elapsed
		f = s.run(ctx, f.source, f.solution)
		f.passesBefore, f.elapsed = passes, elapsed
	}
	return f
}

// minimize turns the first failure into the one to report.
func (s *session) minimize(ctx context.Context, first *attempt) *attempt {
	grace, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { s.hurry.Store(true); time.AfterFunc(graceTime, cancel) })()
	if f, ok := s.confirm(grace, first); !ok {
		return f
	}

	limit := max(minShrinkTime, s.Budget)
	if first.Verdict == result.TLE {
		limit = tleShrinkTime
	}
	if s.needsMissingAnswers(grace, first) {
		s.note("The input was not shrunk, because there is no reference to answer another. For that, give --brute PROGRAM.")
		return first
	}
	var best *attempt
	var gaveUp string
	for best == nil { // once more, if warm runs misled it
		var candidates []candidate
		candidates, gaveUp = s.shrink(ctx, first, limit)
		s.Progress("confirming " + string(first.Verdict))
		best = s.smallestConfirmed(grace, first, candidates)
	}
	switch {
	case ctx.Err() != nil:
		gaveUp = "Shrinking was interrupted."
	case first.Verdict == result.TLE && best.tc.Input.Size() > smallSize:
		gaveUp = "Shrinking gave up, because it found no small input that still breaks the time limit."
	}
	if gaveUp != "" {
		s.note("%s", gaveUp)
	}
	return best
}

// needsMissingAnswers reports whether another input could not fail like first, as nothing
// could judge its output.
func (s *session) needsMissingAnswers(ctx context.Context, first *attempt) bool {
	if first.Verdict != result.WA || !s.suite.Problem.LacksSolver() {
		return false
	}
	alone, _ := s.suite.ChecksAlone(ctx, first.tc) // an error would recur on every input
	return !alone
}

// confirm reports whether the program fails alike every time on the first failure's
// input. If not, it returns what to report.
func (s *session) confirm(ctx context.Context, first *attempt) (_ *attempt, ok bool) {
	if first.Verdict == result.JE {
		return first, false
	}
	if first.passesBefore > 0 {
		s.noteFlaky(first, "passing "+display.Count(first.passesBefore, "time"), string(first.Verdict))
		return first, false
	}
	if first.timedOutTwice {
		return first, true
	}
	s.Progress("confirming " + string(first.Verdict))
	last, runs := s.repeat(ctx, first, first)
	switch {
	case ctx.Err() != nil:
		s.note("There was no time to run this input again.")
	case last.Verdict == result.JE:
		return last, false
	case alike(first.Case, last.Case):
		return first, true
	case last.Verdict == first.Verdict:
		s.noteFlaky(first, "failing "+display.Count(runs, "time"), string(last.Verdict)+" ("+last.Message+")")
	default:
		s.noteFlaky(first, "failing "+display.Count(runs, "time"), string(last.Verdict))
	}
	return first, false
}

func (s *session) noteFlaky(f *attempt, before, then string) {
	cause := "uninitialised memory, an index out of range, or use of the clock or of random numbers"
	if f.Verdict == result.TLE {
		cause = "a running time close to the limit"
	}
	s.result.Flaky = true
	s.note("The program is flaky: after %s on this input, it got %s. So the input was not shrunk. Look for %s.", before, then, cause)
}

// smallestConfirmed returns the last candidate that fails like first every time under
// the real limits, or else first. If warm runs found a candidate that fresh ones refute, it goes
// cold and returns nil.
func (s *session) smallestConfirmed(ctx context.Context, first *attempt, candidates []candidate) *attempt {
	r, tle := s.result, first.Verdict == result.TLE
	for _, c := range slices.Backward(candidates) {
		if size := int64(len(c.text)); tle && size > smallSize && 2*size > first.tc.Input.Size() {
			break // too small a gain to spend a time limit on, and the input probably runs close to it
		}
		wait := maxWait // the answer is only shown
		if first.Verdict == result.WA {
			wait = 0
		}
		sol, err := s.vet(ctx, c.source, first.tc.WithInput(c.text), wait)
		if err != nil || sol.lack == invalid || sol.lack != answered && !s.vouched(first.source) {
			continue
		}
		if c.warm && (!s.isValid(ctx, c.source, sol.tc) || s.cutShort(ctx, c.source, sol)) {
			s.goCold(ctx)
			return nil
		}
		last, runs := s.repeat(ctx, first, &attempt{source: c.source, solution: sol})
		switch {
		case alike(first.Case, last.Case):
			r.Shrunk = s.suite.Problem.Validates() || c.source.guessed
			if !r.Shrunk { // nothing was edited: this is another generated input
				r.Source, r.OriginalBytes = c.source.String(), sol.tc.Input.Size()
			}
			return last
		case tle:
			return first // the program is merely slow, so each other candidate would waste a time limit
		case last.Verdict == result.JE, first.Verdict == result.WA && last.Unchecked:
		case c.warm && runs == 1:
			s.goCold(ctx)
			return nil
		case !r.Flaky:
			r.Flaky = true
			s.note("The program is flaky on an input of %s, which is therefore not the one shown.", display.Count(len(c.text), "byte"))
		}
	}
	return first
}

// repeat runs the input of f until a run is unlike first, or enough were alike. It
// returns the last run, and how many there were.
func (s *session) repeat(ctx context.Context, first, f *attempt) (last *attempt, runs int) {
	start := time.Now()
	for runs = 1; ; runs++ {
		last = s.run(ctx, f.source, f.solution)
		limit := repeatTime
		if first.Verdict == result.TLE || s.hurry.Load() {
			limit = shortRepeatTime
		}
		if !alike(first.Case, last.Case) || runs == maxRepeats || time.Since(start) > limit {
			return last, runs
		}
	}
}
