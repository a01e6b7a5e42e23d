package suite

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

// bruteFactor is how many times the time limit a brute force has.
const bruteFactor = 10

const noSolver = "there is no answer, and no reference or brute force to give one"

// An unfinished is the error of a brute force that broke a limit.
type unfinished string

func (u unfinished) Error() string { return string(u) }

// Solves reports whether a program writes answers: the problem has a solver, and its
// kind has an output.
func (s *Suite) Solves() bool { return s.Problem.Solver() != nil && s.Kind.Output() != kind.NoOutput }

// BruteSolves reports whether the solver is the brute force.
func (s *Suite) BruteSolves() bool { return s.Solves() && s.Problem.Solver() == s.Problem.Brute }

// SolverRole is what messages call the solver.
func (s *Suite) SolverRole() string {
	if s.BruteSolves() {
		return "brute force"
	}
	return "reference"
}

// Solve returns tc with the solver's answer, or with NoAnswer if the problem lacks a solver
// or the brute force breaks a limit. It always runs the solver, and does not validate the
// input, although a built-in solver assumes a valid one.
func (s *Suite) Solve(ctx context.Context, tc testcase.Case) (testcase.Case, error) {
	return s.withAnswer(tc, func() (testcase.Data, error) {
		return s.collect(ctx, func(ctx context.Context, w io.Writer) error { return s.runSolver(ctx, tc, "", w) })
	})
}

// withAnswer returns tc with what solve gives, which it calls only if the suite Solves.
func (s *Suite) withAnswer(tc testcase.Case, solve func() (testcase.Data, error)) (_ testcase.Case, err error) {
	tc.Answer, tc.NoAnswer = testcase.Data{}, ""
	if s.Problem.LacksSolver() {
		tc.NoAnswer = noSolver
	} else if s.Solves() {
		tc.Answer, err = solve()
	}
	if why, ok := errors.AsType[unfinished](err); ok {
		tc.NoAnswer, err = string(why), nil
	}
	return tc, err
}

// answer returns tc, which holds the input of test t, with its answer.
func (s *Suite) answer(ctx context.Context, t problem.Test, tc testcase.Case) (_ testcase.Case, err error) {
	if t.Answer != nil {
		tc.Answer, err = s.stored(ctx, t.Answer)
		return tc, err
	}
	if err := s.checkAnswer(t); err != nil {
		return tc, err
	}
	return s.withAnswer(tc, func() (testcase.Data, error) { return s.cachedAnswer(ctx, t, tc) })
}

func (s *Suite) cachedAnswer(ctx context.Context, t problem.Test, tc testcase.Case) (testcase.Data, error) {
	key, err := s.AnswerKey(ctx, t)
	if err != nil {
		return testcase.Data{}, err
	}
	digest, err := tc.Input.Digest()
	if err != nil {
		return testcase.Data{}, err
	}
	return s.cached(ctx, "answer", cache.Key(key, digest), func(ctx context.Context, w io.Writer) error {
		if err := s.validateForBuiltin(ctx, t, tc); err != nil {
			return err
		}
		return s.runSolver(ctx, tc, t.Name, w)
	})
}

// runSolver writes the answer of tc, which is the named test or, with "", another input.
func (s *Suite) runSolver(ctx context.Context, tc testcase.Case, test string, w io.Writer) error {
	c := call{role: s.SolverRole(), spec: s.Problem.Solver(), test: test}
	solver, err := s.Build(ctx, c.role, c.spec)
	if err != nil {
		return err
	}
	r := kind.Request{Program: solver, Limits: s.limits, Case: tc, Output: w}
	_, tool := s.Kind.Tool()
	if s.BruteSolves() {
		r.Limits.CPU = bruteFactor * s.LimitsFor(solver.Language()).Time
		r.Limits.Wall = r.Limits.CPU * 3 / 2
	} else if tool == nil {
		r.Limits = s.limitsFor(solver)
	}
	o, err := s.Run(ctx, r)
	switch {
	case err != nil && tool == nil:
		return ProgramError(c.role, c.spec, err)
	case err != nil: // it names the tool or the reference
		return err
	case o.Failure != "" && s.BruteSolves() && o.Run.Status != runner.Failed && o.Run.Status != runner.Signaled:
		return unfinished(fmt.Sprintf("%s did not finish: %s", c, ending.Describe(o.Run, r.Limits)))
	case o.Failure != "":
		return s.runError(c, o.Run, &o.Stderr)
	case o.Check != nil && !o.Check.Accepted():
		return fmt.Errorf("%s does not accept %s\n%s", o.CheckedBy, c, quote(o.Check.Message))
	}
	return nil
}
