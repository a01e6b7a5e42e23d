package grade

import (
	"context"
	"errors"
	"sync"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// A Given is an input from the user, which one Run judges in place of the problem's tests.
type Given struct {
	Name    string
	Input   testcase.Data
	Hidden  bool // it is a hidden test's
	Invalid bool // the validator refuses it, so no solver or checker can be trusted on it

	solve    sync.Once
	solved   testcase.Case
	solveErr error
}

// onlyTestOf returns p with the input as its only test, and no points.
func (v *Given) onlyTestOf(p *problem.Problem) *problem.Problem {
	return &problem.Problem{ID: p.ID, Origin: p.Origin, Tests: []problem.Test{{Name: display.ValidUTF8([]byte(v.Name))}}}
}

// load returns the input with its answer, if there is one. It runs the solver only once.
func (v *Given) load(ctx context.Context, s *suite.Suite) testcase.Case {
	v.solve.Do(func() {
		v.solved = testcase.Case{Input: v.Input, NoAnswer: "the input is not valid"}
		if v.Invalid {
			return
		}
		if tc, err := s.Solve(ctx, v.solved); err != nil {
			v.solved.NoAnswer, v.solveErr = "the "+s.SolverRole()+" failed", err
		} else {
			v.solved = tc
		}
	})
	return v.solved
}

// Failed is [FirstFailed] for a run on this input.
func (v *Given) Failed(s *suite.Suite, r *result.Result) Failed {
	return Failed{r.FirstFailure(), func(ctx context.Context) (testcase.Case, error) { return v.load(ctx, s), nil }}
}

// runGiven judges the user's input. The user sees what the program printed, even if the solver fails.
func (g *grading) runGiven(ctx context.Context) (result.Case, error) {
	v := g.Given
	t := newTestRun(g.suite, g.prog, g.limits, v.load(ctx, g.suite))
	t.save, t.unchecked, t.show = !v.Hidden, v.Invalid || v.solveErr != nil, func(*result.Case) int64 { return givenBytes }
	if err := t.judge(ctx); err != nil {
		return result.Case{}, errors.Join(v.solveErr, err)
	}
	c := t.result
	if v.solveErr != nil && c.Verdict == result.AC {
		c.Verdict, c.Unchecked, c.Message = result.JE, false, display.ValidUTF8([]byte(v.solveErr.Error()))
	}
	if c.Verdict == result.AC && g.suite.Problem.Interactor != nil {
		again := newTestRun(g.suite, g.prog, g.limits, t.request.Case)
		if again.request.Transcribe = true; again.judge(ctx) == nil && again.dialogue != nil {
			c.Dialogue = again.dialogue
			c.Dialogue.Differs = again.result.Verdict != result.AC
		}
	}
	return c, nil
}
