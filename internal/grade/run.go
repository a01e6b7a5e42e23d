package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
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
	if err := s.Check(); err != nil {
		return nil, err
	}
	selected, err := selectTests(p.Tests, o.Test)
	if err != nil {
		return nil, err
	}
	if o.Jobs <= 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	limits := o.Limits(p, prog.Language())
	r := newResult(s, prog.Language(), limits)
	r.Partial = o.Test != ""
	if o.Digest {
		if r.Suite, err = Digest(ctx, s, o); err != nil {
			return nil, err
		}
	}

	var ahead sync.WaitGroup
	defer ahead.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	o.Progress(Progress{Building: true, Total: len(selected)})
	tally, unknown, book := newTally(p), selected, o.book(ctx, prog, limits)
	if book != nil {
		defer book.Save()
		unknown = book.unknown(ctx, tally, selected, o.All)
	}
	tools := make(chan error, 1)
	err = book.recallCompileError(ctx)
	if r.Cached = err != nil || len(unknown) == 0; r.Cached {
		tools <- nil
	} else {
		ahead.Go(func() { tools <- s.BuildTools(ctx) })
		err = build(ctx, s, prog, unknown, o.ownJobs(), &ahead)
	}
	if compile, ok := errors.AsType[*program.CompileError](err); ok && ctx.Err() == nil {
		if !r.Cached {
			book.rememberCompileError(ctx, compile)
		}
		r.Verdict, r.CompileOutput, r.CompileLimit = result.CE, validText([]byte(compile.Output)), compile.Limit
		score(r, p, nil)
		return r, nil
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	if len(tools) == 0 && (p.Interactor != nil || len(p.Checker.Tools) > 0) {
		o.Progress(Progress{Building: true, Tools: true, Total: len(selected)})
	}
	unbuilt := <-tools
	o.Progress(Progress{Total: len(selected)})

	plan := &schedule{
		tally: tally, selected: selected, cases: r.Cases, spare: o.Spare,
		all: o.All && unbuilt == nil, // one JE says it all
		judge: func(ctx context.Context, at int) result.Case {
			if unbuilt != nil {
				return fault(p.Tests[at], unbuilt)
			}
			if book != nil {
				return book.verdict(ctx, p.Tests[at])
			}
			return judge(ctx, s, prog, limits, p.Tests[at])
		},
		settle: func(done int, c *result.Case) { o.Progress(Progress{Done: done, Total: len(selected), Case: c}) },
	}
	plan.runFirst(ctx, p.Tests, o)
	plan.run(ctx, o.Jobs)
	if at := slices.IndexFunc(r.Cases, func(c result.Case) bool { return c.Verdict.Failed() }); at >= 0 && p.Interactor != nil && r.Cases[at].Failure != nil {
		if book != nil {
			book.transcribe(ctx, p.Tests[at], &r.Cases[at])
		} else if input, answer, err := s.Load(ctx, p.Tests[at]); err == nil {
			Transcribe(ctx, s, prog, limits, input, answer, &r.Cases[at])
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r.Verdict = result.AC
	if c := r.FirstFailure(); c != nil {
		r.Verdict, r.Note = c.Verdict, note(r, prog)
	}
	score(r, p, selected)
	return r, nil
}

// Unjudged returns the result of a program that never reached a test, with the
// given verdict and no points.
func Unjudged(s *suite.Suite, lang string, o Options, v result.Verdict) *result.Result {
	r := newResult(s, lang, o.Limits(s.Problem, lang))
	r.Verdict = v
	score(r, s.Problem, nil)
	return r
}

func newResult(s *suite.Suite, lang string, limits problem.Limits) *result.Result {
	p := s.Problem
	r := &result.Result{
		Schema:   result.Schema,
		Problem:  validText([]byte(p.ID)),
		Origin:   validText([]byte(p.Origin)),
		Language: lang,
		Limits:   limitsOf(limits),
		Cases:    make([]result.Case, len(p.Tests)),
	}
	if runner := s.Builder.Runner; runner != nil { // a judge that only hands out work has none
		r.Isolation = string(runner.Isolation())
	}
	for i, t := range p.Tests {
		r.Cases[i] = result.Case{Name: t.Name, Group: t.Group, Verdict: result.Skip}
	}
	return r
}

func limitsOf(limits problem.Limits) result.Limits {
	return result.Limits{
		CPU:       result.MillisOf(limits.Time),
		Wall:      result.MillisOf(runLimits(limits).Wall),
		MemoryKiB: limits.Memory / units.KiB,
		OutputKiB: limits.Output / units.KiB,
	}
}

// Digest returns Result.Suite: the suite's digest, unless the options change its limits.
func Digest(ctx context.Context, s *suite.Suite, o Options) (string, error) {
	digest, err := s.Digest(ctx)
	if err != nil || o.TimeLimit == 0 && o.MemoryLimit == 0 {
		return digest, err
	}
	return cache.Key(digest, fmt.Sprint(int64(o.TimeLimit), o.MemoryLimit)), nil
}

// build builds prog, while the other jobs make the tests that need making. They
// start no more once it is built, and ahead waits for what they have started.
func build(ctx context.Context, s *suite.Suite, prog *program.Program, selected []int, jobs int, ahead *sync.WaitGroup) error {
	var next atomic.Int64
	stop := func() { next.Store(int64(len(selected))) }
	defer stop()
	for range min(jobs-1, len(selected)) {
		ahead.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(selected); i = int(next.Add(1)) - 1 {
				if t := s.Problem.Tests[selected[i]]; t.Input == nil || t.Answer == nil {
					if _, _, err := s.Load(ctx, t); err != nil {
						stop() // the test will report it, if it is reached
					}
				}
			}
		})
	}
	return prog.Build(ctx)
}

// judge gives the verdict of one of the suite's tests.
func judge(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, t problem.Test) result.Case {
	var c result.Case
	input, answer, err := s.Load(ctx, t)
	if err == nil {
		c, err = Test(ctx, s, prog, limits, input, answer)
	}
	if err != nil {
		return fault(t, err)
	}
	if c.Failure != nil {
		c.Failure.InputPath, _ = s.Path(ctx, input) // the verdict stands without it
	}
	c.Name, c.Group = t.Name, t.Group
	return c
}

func fault(t problem.Test, err error) result.Case {
	return result.Case{Name: t.Name, Group: t.Group, Verdict: result.JE, Message: validText([]byte(err.Error()))}
}
