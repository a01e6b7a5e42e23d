package harden

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/internal/result"
)

// An original is the reference or an accepted solution. Mutants are made from it, and it must
// pass every new test.
type original struct {
	prog    *program.Program
	key     string
	limits  problem.Limits
	startup time.Duration // its time on the smallest test
	cases   once.Map[shared[*input], result.Case]
	leftOut atomic.Bool // it breaks a limit on the problem's own tests
}

// speed is 1 for a program that starts at once, as a compiled one does, and less for any other.
func (o *original) speed() float64 { return 1 / (1 + float64(o.startup/(5*time.Millisecond))) }

// mustPass reports whether a solution is meant to be right in full.
func mustPass(s problem.Solution) bool {
	return slices.Equal(s.Expect, []string{string(result.AC)}) && s.Score == nil
}

// mustFail reports whether a solution is meant to fail some test.
func mustFail(s problem.Solution) bool {
	return len(s.Expect) > 0 && !slices.Contains(s.Expect, string(result.AC)) && !slices.Equal(s.Expect, []string{string(result.CE)})
}

// openOriginals builds the reference and the accepted solutions.
func (s *session) openOriginals(ctx context.Context) error {
	p := s.suite.Problem
	var specs []*program.Spec
	if p.Reference != nil {
		specs = append(specs, p.Reference)
	}
	for i, sol := range p.Solutions {
		if mustPass(sol) && (p.Reference == nil || sol.Program.Path != p.Reference.Path) {
			specs = append(specs, &p.Solutions[i].Program)
		}
	}
	opened := make([]*original, len(specs))
	err := s.each(ctx, len(specs), func(i int) (err error) {
		s.Progress("building " + specs[i].Name)
		if opened[i], err = s.openOriginal(ctx, specs[i]); err != nil && ctx.Err() == nil && specs[i] != p.Reference {
			s.note("%s was left out, so the new tests are not checked against it: %s", specs[i].Name, firstLine(err))
			return nil
		}
		return err
	})
	s.originals = slices.DeleteFunc(opened, func(o *original) bool { return o == nil })
	return err
}

func (s *session) openOriginal(ctx context.Context, spec *program.Spec) (*original, error) {
	role := "solution"
	if spec == s.suite.Problem.Reference {
		role = "reference"
	}
	prog, err := s.suite.Build(ctx, role, spec)
	if err != nil {
		return nil, err
	}
	o := &original{prog: prog, limits: s.Grade.Limits(s.suite, prog.Language())}
	if o.key, err = prog.Key(ctx); err != nil {
		return nil, suite.ProgramError(role, spec, err)
	}
	if len(s.tests) > 0 {
		in, err := s.loadTest(ctx, s.tests[0])
		if err != nil {
			return nil, err
		}
		c, err := s.baseline(ctx, o, in)
		if err != nil {
			return nil, err
		}
		o.startup = c.CPU.Duration()
	}
	return o, nil
}

// baseline returns how o does on an input under the real limits: it passes, or breaks one of them.
// Any other failure is a conflict.
func (s *session) baseline(ctx context.Context, o *original, in *input) (result.Case, error) {
	return o.cases.Get(ctx, shared[*input]{in, warm.From(ctx) != nil}, func(ctx context.Context) (result.Case, error) {
		c, err := grade.Test(ctx, s.suite, o.prog, o.limits, in.Case)
		if err == nil && c.Verdict != result.AC && !overLimit(c.Verdict) {
			if s.doubtful(ctx) {
				return c, errUnconfirmed
			}
			grade.AddDialogue(ctx, s.suite, o.prog, o.limits, in.Case, &c)
			err = s.conflict(ctx, failure{prog: o.prog, limits: o.limits, in: in, result: c})
		}
		return c, s.hide(in, err)
	})
}

// leaveOut stops the use of an original that breaks a limit on one of the problem's tests.
// Its mutants would all be caught, and no new test could change its verdict.
func (s *session) leaveOut(o *original, v result.Verdict, test string) {
	if !o.leftOut.Swap(true) {
		s.note("%s was left out, because it gets %s on test %s already.", o.prog.Name(), v, test)
	}
}

func overLimit(v result.Verdict) bool { return v == result.TLE || v == result.MLE }
