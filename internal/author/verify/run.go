package verify

import (
	"context"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// A run is one program on the tests, under one set of limits.
type run struct {
	v      *verifier
	prog   *program.Program
	limits problem.Limits
	book   *grade.ProgramResults
	cases  []result.Case // by the test's place; skipped at first
	errs   []error       // why a case is a JE
}

// start builds prog, unless it is known to compile and so may never be needed.
func (v *verifier) start(ctx context.Context, prog *program.Program, limits problem.Limits) (*run, error) {
	defer v.job()()
	book, err := v.memory.Open(ctx, prog, limits)
	if err != nil {
		return nil, err
	}
	if !book.Compiles() {
		v.advance(0, 0, "building "+prog.Name())
		if err := prog.Build(ctx); err != nil {
			return nil, err
		}
	}
	r := &run{v: v, prog: prog, limits: limits, book: book, cases: make([]result.Case, len(v.tests)), errs: make([]error, len(v.tests))}
	for i := range r.cases {
		r.cases[i].Verdict = result.Skip
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.books = append(v.books, book)
	return r, nil
}

// judge runs the tests until too many have had a verdict that is a setback.
func (r *run) judge(ctx context.Context, tests []*test, setback func(result.Verdict) bool) {
	reached := r.v.sweep(ctx, tests, sweep{
		doing: r.prog.Name(),
		known: func(t *test) bool {
			c, ok := r.book.Lookup(ctx, t.Test)
			if ok {
				r.cases[t.at] = c
			}
			return ok
		},
		step: func(t *test) bool {
			if r.cases[t.at].Verdict == result.Skip {
				if r.cases[t.at], r.errs[t.at] = r.book.Judge(ctx, t.Test); r.errs[t.at] != nil {
					r.cases[t.at].Verdict = result.JE
				}
			}
			return setback(r.cases[t.at].Verdict)
		},
	})
	for _, t := range tests[len(reached):] {
		r.cases[t.at], r.errs[t.at] = result.Case{Verdict: result.Skip}, nil
	}
}

// costly reports whether a verdict may have taken all that a limit allows.
func costly(v result.Verdict) bool {
	return v == result.TLE || v == result.MLE || v == result.OLE || v == result.JE
}
