package grade

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// Run builds prog and judges it on the tests of s.
//
// An error means that there is no result: the problem cannot be judged, the
// program's compiler is missing, ctx has ended, or Options.Test matches nothing
// ([NoMatchError]). A fault on the way to one test's verdict is that test's JE,
// and without Options.All it ends the run.
func Run(ctx context.Context, s *suite.Suite, prog *program.Program, o Options) (*result.Result, error) {
	p := s.Problem
	if o.Given != nil {
		p = o.Given.onlyTestOf(p)
	} else if err := s.Check(); err != nil {
		return nil, err
	}
	selected, err := selectTests(p, o.Test)
	if err != nil {
		return nil, err
	}
	if o.Jobs <= 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	g := &grading{
		Options: o, suite: s, problem: p, prog: prog, limits: o.Limits(s, prog.Language()),
		selected: selected, scores: newScorer(p), known: map[int]result.Case{},
	}
	g.firstFailed = never
	r := newResult(s, p, prog.Language(), limitsFor(prog, g.limits))
	r.Partial, r.Given = o.Test != "" || o.Given != nil, o.Given != nil
	if o.Digest {
		if r.Suite, err = Digest(ctx, s, o); err != nil {
			return nil, err
		}
	}
	if o.Cache != nil {
		// If this fails, as for a missing compiler, building fails too and reports it.
		if g.results, _ = o.Cache.Open(ctx, prog, g.limits); g.results != nil {
			defer g.results.Save()
		}
	}
	defer g.background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	r.Cached, err = g.build(ctx)
	if compile, ok := errors.AsType[*program.CompileError](err); ok && ctx.Err() == nil {
		r.Verdict, r.CompileOutput, r.CompileLimit = result.CE, display.ValidUTF8([]byte(compile.Output)), compile.Limit
		addNotes(r, s.Problem, prog)
		score(r, p, nil)
		return r, nil
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	r.Standard = g.standard(ctx, r.Cached)
	g.judgeAll(ctx, r.Cases)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if conclude(ctx, s, p, r, selected); r.Verdict != result.AC {
		addNotes(r, s.Problem, prog)
	}
	if o.Explain {
		g.explain(ctx, r)
	}
	return r, ctx.Err()
}

// A grading is the state of one Run.
type grading struct {
	Options
	suite    *suite.Suite
	problem  *problem.Problem // the suite's, unless Given replaces its tests
	prog     *program.Program
	limits   problem.Limits
	selected []int // indices of the problem's tests
	scores   *scorer

	results *ProgramResults     // nil without a cache
	known   map[int]result.Case // before the schedule starts: cached, or run first

	mu          sync.Mutex
	firstFailed int // the first test that is known to have failed

	background sync.WaitGroup // builds tools and generates tests
	toolsErr   error          // why the checker or the interactor could not be built
}

// build builds the program and the problem's tools, unless the cache has every result
// that matters or the program's compile error.
func (g *grading) build(ctx context.Context) (cached bool, err error) {
	total := len(g.selected)
	g.Progress(Progress{Building: true, Total: total})
	missing := g.selected
	if g.results != nil {
		if err := g.results.lookupCompileError(); err != nil {
			return true, err
		}
		if missing = g.lookupAll(ctx); len(missing) == 0 {
			return true, nil
		}
	}

	tools := make(chan error, 1)
	g.background.Go(func() { tools <- g.suite.BuildTools(ctx) })
	stop := g.generateAhead(ctx, missing)
	err = g.prog.Build(ctx)
	stop()
	if compile, ok := errors.AsType[*program.CompileError](err); ok && g.results != nil && ctx.Err() == nil {
		g.results.saveCompileError(compile)
	}
	if err != nil {
		return false, err
	}
	if len(tools) == 0 && len(g.suite.Tools()) > 0 {
		g.Progress(Progress{Building: true, Tools: true, Total: total})
	}
	g.toolsErr = <-tools
	return false, nil
}

// lookupAll reads the cached results, and returns the tests that may still have to run.
// Cached failures are scored at once, so that no job starts a test that can be skipped.
func (g *grading) lookupAll(ctx context.Context) (missing []int) {
	for _, at := range g.selected {
		if !g.All && g.scores.skippable(at) {
			continue
		}
		c, ok := g.results.Lookup(ctx, g.problem.Tests[at])
		if !ok {
			missing = append(missing, at)
			continue
		}
		if g.known[at] = c; c.Verdict.Failed() {
			g.scores.fail(at, c)
		}
	}
	return missing
}

// generateAhead has the idle jobs generate tests while the program is being built.
// After stop they start no more.
func (g *grading) generateAhead(ctx context.Context, tests []int) (stop func()) {
	var next atomic.Int64
	stop = func() { next.Store(int64(len(tests))) }
	idle := g.Jobs - 1
	if g.Spare != nil {
		idle = 0 // the other cores have submissions of their own
	}
	for range min(idle, len(tests)) {
		g.background.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(tests); i = int(next.Add(1)) - 1 {
				if t := g.problem.Tests[tests[i]]; t.Input == nil || t.Answer == nil {
					if _, err := g.load(ctx, t); err != nil {
						stop() // the test will report it, if it is reached
					}
				}
			}
		})
	}
	return stop
}

// judgeAll fills in the cases of the selected tests.
func (g *grading) judgeAll(ctx context.Context, cases []result.Case) {
	tests, total := g.problem.Tests, len(g.selected)
	g.Progress(Progress{Total: total})
	if i := slices.IndexFunc(g.selected, func(at int) bool { return tests[at].Name == g.First }); i >= 0 {
		// The schedule takes this result in its turn, so running it early changes no verdict.
		at := g.selected[i]
		c := g.judgeTest(ctx, at)
		if g.known[at] = c; ctx.Err() == nil && g.FirstDone != nil {
			g.FirstDone(c)
		}
	}
	s := &schedule{
		scores: g.scores, selected: g.selected, cases: cases, spare: g.Spare, judge: g.judgeTest,
		all:  g.All && g.toolsErr == nil, // every test would give the same JE
		done: func(done int, c *result.Case) { g.Progress(Progress{Done: done, Total: total, Case: c}) },
	}
	s.run(ctx, g.Jobs)

	at := slices.IndexFunc(cases, func(c result.Case) bool { return c.Verdict.Failed() })
	for _, later := range cases[at+1:] { // only some have these, depending on the number of jobs
		if f := later.Failure; f != nil {
			f.Expected.Path, f.Got.Path, f.Stderr.Path = "", "", ""
			if f.PassInput != nil {
				f.PassInput.Path = ""
			}
		}
	}
	if at < 0 || !lacksDialogue(&cases[at]) {
		return
	}
	if g.results != nil {
		g.results.addDialogue(ctx, tests[at], &cases[at])
	} else if tc, err := g.load(ctx, tests[at]); err == nil {
		AddDialogue(ctx, g.suite, g.prog, g.limits, tc, &cases[at])
	}
}

// judgeTest gives the verdict of one of the problem's tests. An error becomes a JE.
func (g *grading) judgeTest(ctx context.Context, at int) result.Case {
	if c, ok := g.known[at]; ok && g.toolsErr == nil {
		return c
	}
	t := g.problem.Tests[at]
	c, err := g.runTest(ctx, at)
	if err != nil {
		c = result.Case{Verdict: result.JE, Message: display.ValidUTF8([]byte(err.Error()))}
	}
	if c = named(c, g.problem, t); g.Given != nil {
		c.Hidden = g.Given.Hidden
	}
	return c
}

func (g *grading) load(ctx context.Context, t problem.Test) (testcase.Case, error) {
	if g.Given != nil {
		return g.Given.load(ctx, g.suite), nil
	}
	return g.suite.Load(ctx, t)
}

func (g *grading) runTest(ctx context.Context, at int) (result.Case, error) {
	t := g.problem.Tests[at]
	switch {
	case g.toolsErr != nil:
		return result.Case{}, g.toolsErr
	case g.Given != nil:
		return g.runGiven(ctx)
	case g.results != nil:
		return g.results.Judge(ctx, t)
	}
	tc, err := g.suite.Load(ctx, t)
	if err != nil {
		return result.Case{}, err
	}
	run := newTestRun(g.suite, g.prog, g.limits, tc)
	if g.Show {
		g.askForStreams(run, at)
	}
	err = run.judge(ctx)
	if f := run.result.Failure; f != nil {
		f.InputPath, _ = g.suite.Path(ctx, tc.Input) // the verdict stands without it
		g.mu.Lock()
		g.firstFailed = min(g.firstFailed, at)
		g.mu.Unlock()
	}
	return run.result, err
}
