package stress

import (
	"context"
	"errors"
	"time"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// A lack is why an input has no answer.
type lack int

const (
	answered     lack = iota // or it needs none
	noSolver                 // there is neither a reference nor a brute force
	bruteLate                // the search stopped waiting for the brute force
	bruteLimited             // the brute force broke a limit
	bruteCrashed
	invalid // the input was guessed, and is taken as invalid
	lacks   // how many there are
)

// A solution is a case, with its answer or the reason why it has none.
type solution struct {
	tc        testcase.Case
	lack      lack
	bruteTime time.Duration // spent on the brute force, if it answered or was late
}

// solve asks the solver for the answer of tc. It waits at most wait for a brute force,
// unless that is 0.
func (s *session) solve(ctx context.Context, tc testcase.Case, wait time.Duration) (solution, error) {
	return s.await(ctx, tc, wait, func(ctx context.Context) (testcase.Case, error) { return s.suite.Solve(ctx, tc) })
}

// load is solve for a test.
func (s *session) load(ctx context.Context, src source, wait time.Duration) (solution, error) {
	tc, err := s.suite.Input(ctx, *src.test)
	if err != nil {
		return solution{tc: tc}, err
	}
	return s.answerTest(ctx, *src.test, tc, wait)
}

// answerTest is the rest of load, for a case that holds the test's input.
func (s *session) answerTest(ctx context.Context, t problem.Test, tc testcase.Case, wait time.Duration) (solution, error) {
	switch p := s.suite.Problem; {
	case t.Answer != nil || p.Reference != nil:
		tc, err := s.suite.Answer(ctx, t, tc)
		return solution{tc: tc}, err
	case p.LacksSolver():
		return s.solve(ctx, tc, wait)
	}
	return s.await(ctx, tc, wait, func(ctx context.Context) (testcase.Case, error) { return s.suite.Answer(ctx, t, tc) })
}

// await calls answer, and turns a brute force's failure into a lack.
func (s *session) await(parent context.Context, tc testcase.Case, wait time.Duration, answer func(context.Context) (testcase.Case, error)) (solution, error) {
	ctx, brute, start := parent, s.suite.BruteSolves(), time.Now()
	if brute && wait == noWait {
		return unsolved(tc, bruteLate, "the brute force was not asked"), nil
	} else if brute && wait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(parent, wait)
		defer cancel()
	}
	solved, err := answer(ctx)
	switch {
	case err != nil && ctx.Err() != nil && parent.Err() == nil:
		late := unsolved(tc, bruteLate, "the brute force had not finished")
		late.bruteTime = wait
		return late, nil
	case errors.As(err, new(suite.BruteCrash)):
		return unsolved(tc, bruteCrashed, err.Error()), nil
	case err != nil:
		return solution{tc: tc}, err
	case !brute && solved.NoAnswer != "":
		return solution{tc: solved, lack: noSolver}, nil
	case !brute:
		return solution{tc: solved}, nil
	case solved.NoAnswer != "":
		return solution{tc: solved, lack: bruteLimited}, nil
	}
	return solution{tc: solved, bruteTime: time.Since(start)}, nil
}

func unsolved(tc testcase.Case, l lack, why string) solution {
	tc.Answer, tc.NoAnswer = testcase.Data{}, why
	return solution{tc: tc, lack: l}
}

// noteDoubtfulBrute says when the brute force's run suggests that the program is not at fault for f.
func (s *session) noteDoubtfulBrute(f *attempt) {
	switch {
	case f.lack == bruteCrashed && f.Verdict != result.WA:
		s.note("The brute force crashes on this input too, so check that the input is valid.")
	case f.lack == answered && f.bruteTime > 0 && f.Verdict == result.WA && f.tc.Answer.Size() == 0:
		s.note("The brute force printed nothing on this input, so check that it writes its answer to stdout.")
	}
}

// bruteFault returns the JE for an error of checking the brute force, or nil. A
// contradiction is shown like a WA, with the brute force's output.
func (s *session) bruteFault(ctx context.Context, err error) *attempt {
	if err == nil || ctx.Err() != nil {
		return nil
	}
	c, ok := errors.AsType[*suite.Contradiction](err)
	if !ok {
		return judgeError(source{given: &Given{Name: "the stored tests"}}, testcase.Case{}, err)
	}
	f := judgeError(testSource(&c.Test), c.Case, err)
	f.tc = c.Case
	f.output, _ = c.Output.Head(ctx, maxTextBytes) // a failed read only shortens it
	f.Failure = &result.Failure{Input: excerpt(ctx, f.tc.Input), Expected: excerpt(ctx, f.tc.Answer), Got: excerpt(ctx, c.Output)}
	return f
}
