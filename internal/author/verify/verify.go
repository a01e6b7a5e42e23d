// Package verify checks a problem as a chief judge would.
//
// It works in stages, each in parallel: the inputs are made and validated, then
// the answers, then the checker is tried, and last the solutions run. A test that
// fails one stage is kept out of the later ones, so that one cause gives one
// finding. Every step is remembered under the content that it depends on.
package verify

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

// Options adjust a Run.
type Options struct {
	// Jobs is how many programs run at once; the default is one a core.
	Jobs int

	// Progress is told how far the present stage has come. Calls never overlap.
	Progress func(done, total int, doing string)
}

type verifier struct {
	suite   *suite.Suite
	problem *problem.Problem
	facts   *memo.Table
	memory  *grade.ResultCache
	slots   chan struct{} // one for each job at work
	tests   []*test       // in judging order
	trials  []*test       // inputs of the generators that make no tests

	mu          sync.Mutex
	progress    func(done, total int, doing string)
	done, total int
	notes       []note // of the stages that have ended
	pending     []note // of the present stage
	summaries   map[string]string
	books       []*grade.ProgramResults
}

// A test is a problem's test and what is known of it so far.
type test struct {
	problem.Test
	at      int    // its place in the order of findings
	key     string // of what makes its input
	input   inputFacts
	made    time.Time // when its input was made, if that was just now
	valid   bool
	bounds  []bound
	content string // of input and answer
	blank   bool   // its answer is
	usable  bool   // no stage has failed on it
}

// Run verifies the problem of s. It returns an error only if ctx ends.
func Run(ctx context.Context, s *suite.Suite, o Options) (*Result, error) {
	p := s.Problem
	v := &verifier{
		suite: s, problem: p, progress: o.Progress, summaries: map[string]string{},
		facts:  memo.Open(s.Builder.Cache, string(grade.ForVerifying), "facts", p.ID),
		memory: grade.NewResultCache(s, grade.ForVerifying),
		slots:  make(chan struct{}, cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))),
	}
	for i, t := range p.Tests {
		v.tests = append(v.tests, &test{Test: t, at: i})
	}

	v.stage(ctx, v.checkLayout, v.makeInputs)
	v.stage(ctx, v.validate)
	v.stage(ctx, v.findDuplicates, v.makeAnswers)
	v.stage(ctx, v.tryChecker)
	r := &Result{Problem: p.ID, Origin: p.Origin, Tests: len(p.Tests)}
	v.stage(ctx, v.compareBrute, func(ctx context.Context) { r.Solutions = v.runSolutions(ctx) })
	v.stage(ctx, v.regenerate) // last, when the clock has moved on

	v.facts.Save()
	v.memory.Save()
	for _, book := range v.books {
		book.Save()
		r.Runs += book.Runs()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r.Findings = v.findings()
	r.Checks = v.checks(r.Findings)
	r.Sound = r.Count(Fault)+r.Count(Unchecked) == 0
	return r, nil
}
