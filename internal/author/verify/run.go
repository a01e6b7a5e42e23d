package verify

import (
	"context"
	"slices"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// A run is one program on the tests, under one set of limits.
type run struct {
	prog    *program.Program
	limits  problem.Limits
	results *grade.ProgramResults
	cases   []result.Case // by the test's index; skipped until it is judged
	errs    []error       // why a case is a JE
}

// newRun builds prog, unless it is known to compile and so may never be needed.
func (v *verifier) newRun(ctx context.Context, prog *program.Program, limits problem.Limits) (*run, error) {
	defer v.acquireJob()()
	results, err := v.resultCache.Open(ctx, prog, limits)
	if err == nil && !results.Compiles() {
		v.advance(0, 0, "building "+prog.Name())
		err = prog.Build(ctx)
	}
	if err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.results = append(v.results, results)
	n := len(v.tests)
	return &run{prog, limits, results, slices.Repeat([]result.Case{{Verdict: result.Skip}}, n), make([]error, n)}, nil
}

// openRun is newRun for a program that is not open yet.
func (v *verifier) openRun(ctx context.Context, spec program.Spec, limits problem.Limits) (*run, error) {
	prog, err := v.suite.Builder.Open(spec)
	if err != nil {
		return nil, err
	}
	return v.newRun(ctx, prog, limits)
}

// judge adds tests to a run, until maxFailures of them are a JE or have failed.
func (v *verifier) judge(ctx context.Context, r *run, tests []*test, failed func(result.Case) bool) {
	step[result.Case]{
		doing:  r.prog.Name(),
		cached: func(t *test) (result.Case, bool) { return r.results.Lookup(ctx, t.Test) },
		work:   func(t *test) (result.Case, error) { return r.results.Judge(ctx, t.Test) },
		failed: failed,
		apply: func(t *test, c result.Case, err error) {
			if err != nil {
				c.Verdict = result.JE
			}
			r.cases[t.index], r.errs[t.index] = c, err
		},
	}.run(ctx, v, tests)
}

// overLimit reports whether a case broke a limit, which makes it expensive to repeat.
func overLimit(c result.Case) bool {
	return c.Verdict == result.TLE || c.Verdict == result.MLE || c.Verdict == result.OLE
}
