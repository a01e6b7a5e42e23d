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
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/internal/result"
)

const (
	defaultBudget = 10 * time.Second

	// smallerTime is Smaller's second, less a moment to end the programs. Between a fifth
	// and a half of it is reserved for confirming: enough for confirmRuns runs, if possible.
	smallerTime, confirmRuns = 950 * time.Millisecond, 8
)

// Options adjust a search.
type Options struct {
	Grade  grade.Options // its jobs and limits
	Budget time.Duration // how long to search; 0 for the default
	Seed   int
	From   *Given // if set, it is tried in place of a search
	Cold   bool   // every run is fresh

	// Progress is told what is going on, and Warn of flaws in the problem. Either may
	// be called from several goroutines.
	Progress, Warn func(text string)
}

// A Given is an input from the user, which the validator has accepted for Group.
type Given struct {
	Name, Group string
	Input       testcase.Data
	Hidden      bool // it is a hidden test's, whatever the Group
}

// A session is the state of one call of Run or Smaller.
type session struct {
	Options
	suite  *suite.Suite
	builds *suite.Builds
	tests  []problem.Test // that a search tries
	prog   *program.Program
	limits problem.Limits
	jobs   int
	result *Result
	tally  tally
	pool   *warm.Pool
	runs   atomic.Int64
	sizes  sync.Map    // a generator to the size of its first input
	hurry  atomic.Bool // the user is waiting: in Smaller, or after an interrupt

	drawings []drawing
	guess    *guess // that inputs are drawn from or shrunk within, if any

	// capture is grade.Capture for prog. Tests replace it.
	capture func(ctx context.Context, limits problem.Limits, tc testcase.Case, n int64) (result.Case, []byte, error)
}

func newSession(tests *suite.Suite, prog *program.Program, o Options) *session {
	o.Budget = cmp.Or(o.Budget, defaultBudget)
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	s := &session{
		Options: o, suite: tests, builds: new(suite.Builds), prog: prog, tests: searchedTests(tests.Problem),
		limits: o.Grade.Limits(tests, prog.Language()),
		jobs:   cmp.Or(o.Grade.Jobs, runtime.GOMAXPROCS(0)),
		result: &Result{Problem: tests.Problem.ID, Seed: o.Seed, Validated: true},
		capture: func(ctx context.Context, limits problem.Limits, tc testcase.Case, n int64) (result.Case, []byte, error) {
			return grade.Capture(ctx, tests, prog, limits, tc, n)
		},
	}
	if s.pool = warm.NewPool(s.jobs); o.Cold {
		s.pool.Close()
	}
	s.drawFromSpec()
	return s
}

// Check returns an error if the problem has nothing to try. given says whether the user
// supplies the input.
func Check(s *suite.Suite, given bool) error {
	p := s.Problem
	if given || p.InputSpec != nil || len(p.Tests)+len(p.Unanswered)+len(p.Generators) > 0 {
		return nil
	}
	return s.Check()
}

// Run builds prog, looks for an input that it fails on, and shrinks that. If ctx
// ends once prog is built, the result is the best so far. A fault of the problem
// is a result too, whose verdict is JE.
func Run(ctx context.Context, tests *suite.Suite, prog *program.Program, o Options) (*Result, error) {
	s := newSession(tests, prog, o)
	defer s.pool.Close()
	ctx, stopQuick := suite.WithQuickBuilds(ctx)
	defer stopQuick()
	stopBuilds, err := s.build(ctx)
	defer stopBuilds()
	if compile, ok := errors.AsType[*program.CompileError](err); ok && ctx.Err() == nil {
		s.result.Verdict, s.result.CompileOutput = result.CE, compile.Output
		s.noteCauses()
		return s.result, nil
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	s.result.CompileWarnings = prog.Warnings(ctx)
	if standard := prog.Standard(ctx); standard != "" {
		s.note("the program was built as %s", standard)
	}
	if s.stress(ctx).Found {
		s.noteCauses()
	}
	return s.result, nil
}

// noteCauses adds the notes that may explain why the program failed.
func (s *session) noteCauses() {
	if c := s.result.Case; c != nil && !c.Hidden {
		if hint := grade.Hint(s.suite.Problem, s.prog, c, s.result.Inputs <= int64(s.jobs)); hint != "" {
			s.note("%s", hint)
		}
	}
	if note := s.prog.EncodingNote(); note != "" {
		s.note("%s", note)
	}
}

// stress runs the four stages.
func (s *session) stress(ctx context.Context) *Result {
	r, find := s.result, s.search
	if s.From != nil {
		find = s.tryGiven
	}
	first := s.bruteFault(ctx, s.suite.CheckBrute(ctx))
	if first == nil {
		first = find(ctx)
	}
	if first != nil && first.Verdict == result.WA {
		// A slow brute force may not have finished the stored tests in the first check.
		first = cmp.Or(s.bruteFault(ctx, s.suite.RecheckBrute(ctx, first.bruteTime)), first)
	}
	if first != nil && first.Verdict != result.JE {
		s.builds.Wait() // shrinking samples the generators
	}
	if first != nil {
		r.OriginalBytes, r.Source = first.tc.Input.Size(), first.source.String()
		best := s.minimize(ctx, first)
		s.report(ctx, first, best)
		s.noteDoubtfulBrute(best)
	} else {
		s.noteGuessedSearch()
	}
	s.reportTally()
	r.Notes = append(r.Notes, s.pool.Notes()...)
	r.Runs, r.Interrupted = s.runs.Load(), ctx.Err() != nil
	return r
}

// Smaller spends at most a second on shrinking the first failure of a run of prog.
// It returns nil unless that is a WA or an RE, and a smaller input fails alike.
func Smaller(ctx context.Context, tests *suite.Suite, prog *program.Program, o grade.Options, run *result.Result) *Result {
	c, p := run.FirstFailure(), tests.Problem
	if c == nil || c.Failure == nil || c.Verdict != result.WA && c.Verdict != result.RE {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, smallerTime)
	defer cancel()
	ctx, stopQuick := suite.WithQuickBuilds(ctx)
	defer stopQuick()
	s := newSession(tests, prog, Options{Grade: o, Seed: 1})
	defer s.pool.Close()
	s.hurry.Store(true)
	t := &p.Tests[slices.IndexFunc(p.Tests, func(t problem.Test) bool { return t.Name == c.Name })]
	tc, err := tests.Input(ctx, *t)
	if err != nil {
		return nil
	}
	first := &attempt{source: testSource(t), solution: solution{tc: tc}, Case: *c, elapsed: c.Wall.Duration()}
	best := cmp.Or(s.smallerTest(ctx, first, run), first)
	s.result.Source = best.source.String()
	if !s.needsMissingAnswers(ctx, best) {
		deadline, _ := ctx.Deadline()
		reserve := min(max(confirmRuns*best.elapsed, smallerTime/5), smallerTime/2)
		shrinking, cancel := context.WithDeadline(ctx, deadline.Add(-reserve))
		defer cancel()
		candidates, _ := s.shrink(shrinking, best, time.Until(deadline)-reserve)
		best = cmp.Or(s.smallestConfirmed(ctx, best, candidates), best)
	}
	if best.tc.Input.Size() >= tc.Input.Size() {
		return nil
	}
	s.report(ctx, first, best)
	s.result.OriginalBytes = tc.Input.Size()
	return s.result
}

// smallerTest returns the smallest stored test that fails like the first failure of a run, or nil.
func (s *session) smallerTest(ctx context.Context, first *attempt, run *result.Result) *attempt {
	ctx, cancel := context.WithTimeout(ctx, smallerTime/3)
	defer cancel()
	passed := map[string]bool{}
	for _, c := range run.Cases {
		passed[c.Name] = c.Verdict == result.AC
	}
	return s.smallestFailingTest(ctx, first, passed, func(f *attempt) bool { return alike(first.Case, f.Case) })
}

func (s *session) note(format string, args ...any) {
	s.result.Notes = append(s.result.Notes, fmt.Sprintf(format, args...))
}
