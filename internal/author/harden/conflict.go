package harden

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress/shrink"
)

// errConflict ends the work when there is a conflict.
var errConflict = errors.New("an accepted solution or the brute force is rejected")

// A failure is a run in which a program that should be right has failed on a valid input.
type failure struct {
	prog   *program.Program // nil if the solver failed, so that there is no answer
	limits problem.Limits
	brute  bool // prog is the brute force
	in     *input
	result result.Case
}

// solverFailure returns the failure of a solver that has returned err.
func solverFailure(ctx context.Context, in *input, err error) failure {
	text, _ := head(ctx, in.Case.Input)
	size := in.Case.Input.Size()
	excerpt := result.Excerpt{Text: text, Size: size, After: size - int64(len(text))}
	return failure{in: in, result: result.Case{Verdict: result.JE, Message: err.Error(), Failure: &result.Failure{Input: excerpt}}}
}

// conflict ends the run because of f.
func (s *session) conflict(ctx context.Context, f failure) error {
	c := s.describe(ctx, f)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.result.Conflict == nil {
		s.result.Conflict, s.failure = c, f
	}
	s.stop()
	return fmt.Errorf("%s: %w", c.Program, errConflict)
}

func (s *session) describe(ctx context.Context, f failure) *Conflict {
	c := &Conflict{Brute: f.brute, Origin: f.in.Origin, Case: f.result}
	if solver := s.suite.Problem.Solver(); f.prog == nil {
		c.Program = solver.Name
	} else if c.Program = f.prog.Name(); f.in.test == "" && s.suite.Solves() {
		c.Solver = solver.Name
	}
	c.Case.Name, c.Case.Group, c.Case.Hidden = f.in.test, f.in.Group, s.hidden(f.in)
	c.InputPath, _ = s.suite.Path(context.WithoutCancel(ctx), f.in.Case.Input) // the conflict is useful without it
	if c.Case.Failure != nil {
		c.Case.Failure.InputPath = c.InputPath
	}
	return c
}

// shrinkConflict replaces the input of the conflict with a smaller one that fails in the same way.
// It leaves a broken limit, which needs its size, and an input whose edits nothing could validate.
func (s *session) shrinkConflict(ctx context.Context) {
	first := s.failure
	if first.in.test != "" || overLimit(first.result.Verdict) || !s.supply.Validates() {
		return
	}
	s.Progress("shrinking the input")
	shrinking, cancel := context.WithTimeout(ctx, time.Until(s.End)/4)
	defer cancel()
	text, err := first.in.Case.Input.ReadAll(shrinking)
	if err != nil {
		return
	}
	small := shrink.Text(shrinking, text, s.suite.Problem.SpecOf(first.in.Group), s.jobs, func(ctx context.Context, text []byte) shrink.Outcome {
		tc := first.in.Case.WithInput(text)
		if reason, err := s.suite.Validate(ctx, tc, first.in.Group); reason != "" || err != nil {
			return shrink.Invalid
		}
		if _, fails := s.retry(ctx, first, tc); fails {
			return shrink.Fails
		}
		return shrink.Passes
	})
	if len(small) >= len(text) {
		return
	}
	if f, fails := s.retry(ctx, first, first.in.Case.WithInput(small)); fails {
		if f.prog != nil {
			grade.AddDialogue(ctx, s.suite, f.prog, f.limits, f.in.Case, &f.result)
		}
		f.in.Origin += ", then shrunk"
		s.result.Conflict = s.describe(ctx, f)
	}
}

// retry runs the program of f on another input, and reports whether it fails in the same way.
func (s *session) retry(ctx context.Context, f failure, tc testcase.Case) (_ failure, fails bool) {
	in := &input{Input: f.in.Input}
	in.Case = tc
	answered, err := s.suite.Solve(ctx, tc)
	if f.prog == nil {
		if err == nil || ctx.Err() != nil || errors.As(err, new(suite.BruteCrash)) {
			return f, false
		}
		return solverFailure(ctx, in, err), true
	}
	if err != nil || answered.NoAnswer != "" {
		return f, false
	}
	c, err := grade.Test(ctx, s.suite, f.prog, f.limits, answered)
	fails = err == nil && c.Verdict == f.result.Verdict
	in.Case, f.in, f.result = answered, in, c
	return f, fails
}
