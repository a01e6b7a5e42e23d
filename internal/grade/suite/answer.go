package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

const noSolver = "there is no answer, and no reference or brute force to give one"

// Solves reports whether a program writes answers: the problem has a solver, and its
// kind has an output.
func (s *Suite) Solves() bool { return s.Problem.Solver() != nil && s.Kind.Output() != kind.NoOutput }

// BruteSolves reports whether the solver is the brute force.
func (s *Suite) BruteSolves() bool { return s.Solves() && s.Problem.Solver() == s.Problem.Brute }

// SolverRole is what messages call the solver.
func (s *Suite) SolverRole() string {
	if s.BruteSolves() {
		return bruteRole
	}
	return "reference"
}

// Solve returns tc with the solver's answer, or with NoAnswer if the problem lacks a solver
// or the brute force breaks a limit. It always runs the solver, and does not validate the
// input, although a built-in solver assumes a valid one.
func (s *Suite) Solve(ctx context.Context, tc testcase.Case) (testcase.Case, error) {
	return s.withAnswer(ctx, tc, func() (testcase.Data, error) {
		c := call{role: s.SolverRole(), spec: s.Problem.Solver()}
		return s.collect(ctx, func(ctx context.Context, w io.Writer) error { return s.runSolver(ctx, c, 0, tc, w) })
	})
}

// withAnswer returns tc with what solve gives, which it calls only if the suite Solves.
func (s *Suite) withAnswer(ctx context.Context, tc testcase.Case, solve func() (testcase.Data, error)) (_ testcase.Case, err error) {
	tc.Answer, tc.NoAnswer = testcase.Data{}, ""
	if s.Problem.LacksSolver() {
		tc.NoAnswer = noSolver
	} else if err = s.CheckBrute(ctx); err == nil && s.Solves() {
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
	p := s.Problem
	return s.withAnswer(ctx, tc, func() (testcase.Data, error) {
		if p.Reference == nil {
			return s.cachedAnswer(ctx, call{role: bruteRole, spec: p.Brute}, 0, t, tc)
		}
		// The reference still answers the tests that a brute force would only make us wait for.
		if s.BruteSolves() && tc.Input.Size() <= quickSize {
			if answer, err := s.cachedAnswer(ctx, call{role: bruteRole, spec: p.Brute}, quickTime, t, tc); !gaveUp(err) {
				return answer, err
			}
		}
		return s.cachedAnswer(ctx, call{role: "reference", spec: p.Reference}, 0, t, tc)
	})
}

// cachedAnswer is runSolver for a test, with a cache. That also keeps that a brute force
// did not finish, which takes the longest to find out.
func (s *Suite) cachedAnswer(ctx context.Context, c call, cpu time.Duration, t problem.Test, tc testcase.Case) (testcase.Data, error) {
	key, err := s.solverKey(ctx, c.role, c.spec, t)
	if err != nil {
		return testcase.Data{}, err
	}
	digest, err := tc.Input.Digest()
	if err != nil {
		return testcase.Data{}, err
	}
	key, c.test = cache.Key(key, digest), t.Name
	store := s.Builder.Cache
	answer, err := s.cached(ctx, "answer", key, func(ctx context.Context, w io.Writer) error {
		if why, ok := store.Get("fact", cache.Key(key, cpu.String())); ok {
			return unfinished(why)
		}
		if err := s.validateForBuiltin(ctx, c.spec, t, tc); err != nil {
			return err
		}
		return s.runSolver(ctx, c, cpu, tc, w)
	})
	if why, ok := errors.AsType[unfinished](err); ok {
		_ = store.Put("fact", cache.Key(key, cpu.String()), []byte(why)) // a failure costs one more run
	}
	return answer, err
}

// runSolver writes the answer of tc. cpu, unless it is 0, replaces a brute force's time limit.
func (s *Suite) runSolver(ctx context.Context, c call, cpu time.Duration, tc testcase.Case, w io.Writer) error {
	solver, err := s.Build(ctx, c.role, c.spec)
	if err != nil {
		return err
	}
	r := kind.Request{Program: solver, Limits: s.limits, Case: tc, Output: w, Solver: true}
	_, tool := s.Kind.Tool()
	brute := c.role == bruteRole
	if brute {
		r.Limits = s.bruteLimits(solver, cpu)
	} else if tool == nil {
		r.Limits = s.limitsFor(solver)
	}
	o, err := s.Run(ctx, r)
	switch {
	case err != nil && tool == nil:
		return ProgramError(c.role, c.spec, err)
	case err != nil: // it names the tool or the reference
		return err
	case o.Failure == "" && o.Check != nil && !o.Check.Accepted():
		return fmt.Errorf("%s does not accept %s\n%s", o.CheckedBy, c, quote(o.Check.Message))
	case o.Failure == "":
		return nil
	case !brute:
		return s.runError(c, o.Run, &o.Stderr)
	case o.Run.Status == runner.Failed, o.Run.Status == runner.Signaled:
		return BruteCrash{s.runError(c, o.Run, &o.Stderr)}
	}
	return unfinished(fmt.Sprintf("%s did not finish: %s", c, ending.Describe(o.Run, r.Limits)))
}
