package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

const (
	// DefaultBudget is how long a search goes on.
	DefaultBudget = 10 * time.Second

	// Shrinking has the longer of this and the budget.
	shrinkTime = 10 * time.Second

	// slowShrinkTime is for a TLE, where every step is dear and few can be confirmed.
	slowShrinkTime = 3 * time.Second

	// quickTime is all that Smaller takes, less a moment to end the programs.
	quickTime = 950 * time.Millisecond
)

// Options adjust a search.
type Options struct {
	Grade  grade.Options // its jobs and limits
	Budget time.Duration // 0 is DefaultBudget
	Seed   int

	// From, if set, is tried in place of a search.
	From *Given

	// Progress is told what is going on, and Warn of flaws in the problem. Either may
	// be called from several goroutines.
	Progress, Warn func(text string)
}

// A Given is an input from the user, which the validator has accepted for Group.
type Given struct {
	Name, Group string
	Input       testcase.Data
}

// A session is the state of one call.
type session struct {
	Options
	suite  *suite.Suite
	prog   *program.Program
	limits problem.Limits
	jobs   int
	result *Result
	runs   atomic.Int64
	sizes  sync.Map // of each measured generator's first input

	unhurried func() bool // whether there is time to repeat a failure at length
}

func newSession(s *suite.Suite, prog *program.Program, o Options) *session {
	o.Budget = cmp.Or(o.Budget, DefaultBudget)
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	return &session{
		Options: o, suite: s, prog: prog,
		limits: o.Grade.Limits(s.Problem, prog.Language()),
		jobs:   cmp.Or(o.Grade.Jobs, runtime.GOMAXPROCS(0)),
		result: &Result{Problem: s.Problem.ID, Seed: o.Seed},

		unhurried: func() bool { return false },
	}
}

// Check reports a problem that offers nothing to try, with or without a given input.
func Check(s *suite.Suite, given bool) error {
	p := s.Problem
	if p.NeedsStoredAnswers() && (given || len(p.Tests) == 0) {
		return fmt.Errorf("problem %q has no reference to answer a new input; %s", p.ID, p.Advice.AddReference)
	}
	if given || len(p.Tests) == 0 && len(p.Generators) > 0 {
		return nil
	}
	return s.Check()
}

// Run builds prog, looks for an input that it fails on, and shrinks that. If ctx
// ends once prog is built, the result is the best so far. A fault of the problem
// is a result too, whose verdict is JE.
func Run(ctx context.Context, tests *suite.Suite, prog *program.Program, o Options) (*Result, error) {
	s := newSession(tests, prog, o)
	r := s.result
	err := s.build(ctx)
	if compile, ok := errors.AsType[*program.CompileError](err); ok && ctx.Err() == nil {
		r.Verdict, r.CompileOutput = result.CE, compile.Output
		return r, nil
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}

	var f *finding
	if o.From == nil {
		f = s.search(ctx)
	} else if f = s.tryGiven(ctx); ctx.Err() == nil {
		r.Inputs = 1
	} else {
		f = nil
	}
	if f != nil {
		r.OriginalBytes, r.Source = f.tc.Input.Size(), f.origin.String()
		first := f
		f = s.settle(ctx, f)
		if f.outcome.Verdict != result.JE {
			grade.AddDialogue(ctx, tests, prog, s.limits, f.tc, &f.outcome)
		}
		s.show(ctx, first, f)
	}
	r.Runs, r.Interrupted = s.runs.Load(), ctx.Err() != nil
	return r, nil
}

// build builds all programs side by side, so that no compiler eats into the budget.
// A fault in one of the problem's is reported when it is first needed.
func (s *session) build(ctx context.Context) error {
	s.Progress("building " + s.prog.Name())
	var builds sync.WaitGroup
	defer builds.Wait()
	builds.Go(func() { s.suite.Prebuild(ctx, s.jobs) })
	return s.prog.Build(ctx)
}

// Smaller spends at most a second on shrinking the first failure of a run of prog.
// It returns nil unless that is a WA or an RE, and a smaller input fails alike.
func Smaller(ctx context.Context, tests *suite.Suite, prog *program.Program, o grade.Options, run *result.Result) *Result {
	c, p := run.FirstFailure(), tests.Problem
	if c == nil || c.Failure == nil || c.Verdict != result.WA && c.Verdict != result.RE || p.NeedsStoredAnswers() || len(p.Validators) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, quickTime)
	defer cancel()
	s := newSession(tests, prog, Options{Grade: o, Seed: 1})
	t := &p.Tests[slices.IndexFunc(p.Tests, func(t problem.Test) bool { return t.Name == c.Name })]
	tc, err := tests.Input(ctx, *t)
	if err != nil {
		return nil
	}
	first := &finding{origin: testOrigin(t), tc: tc, outcome: *c, took: c.Wall.Duration()}
	spare := min(max(8*first.took, quickTime/5), quickTime/2) // for confirming
	trail := s.shrink(ctx, first, quickTime-spare)
	f := s.smallestSure(ctx, first, trail)
	if f.tc.Input.Size() >= tc.Input.Size() {
		return nil
	}
	grade.AddDialogue(ctx, tests, prog, s.limits, f.tc, &f.outcome)
	s.show(ctx, first, f)
	s.result.OriginalBytes = tc.Input.Size()
	return s.result
}

func (s *session) note(format string, args ...any) {
	s.result.Notes = append(s.result.Notes, fmt.Sprintf(format, args...))
}
