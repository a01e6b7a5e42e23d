package grade

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// conclude fills in the verdict and the scores of r, whose selected tests have been judged.
func conclude(ctx context.Context, s *suite.Suite, p *problem.Problem, r *result.Result, selected []int) {
	var own *Evaluation
	if p.Grading != nil && !r.JudgeFailed() {
		own = evaluateRun(ctx, s, p, r.Cases, selected)
	}
	r.Verdict = result.AC
	if c := r.FirstFailure(); c != nil {
		r.Verdict = c.Verdict
	}
	if own != nil {
		r.Own = &own.Own
	}
	if !p.GradedByPackage() {
		score(r, p, selected)
		return
	}
	score(r, p, nil)
	if own == nil || !own.Accepted() || r.Groups == nil {
		return
	}
	for _, f := range own.Folders {
		if i := slices.IndexFunc(r.Groups, func(g result.Group) bool { return g.Name == f.Group }); i >= 0 {
			r.Groups[i].Score = round(f.Score)
			r.Score = round(r.Score + f.Score)
		}
	}
}

// evaluateRun is Evaluate for the selected tests. A verdict belongs to a test, so what only the
// folders show goes to the test that has most to do with it: a JE for a grader that fails,
// and a WA for points that are lost though every test is accepted.
func evaluateRun(ctx context.Context, s *suite.Suite, p *problem.Problem, cases []result.Case, selected []int) *Evaluation {
	e := &evaluator{suite: s, problem: p, cases: cases, selected: make([]bool, len(cases))}
	for _, at := range selected {
		e.selected[at] = true
	}
	own, err := e.run(ctx)
	// A grader need not work on a part of its folder.
	if failed, ok := errors.AsType[*gradeError](err); ok && !failed.item.partial {
		c := &cases[failed.item.decider]
		c.Verdict, c.Message, c.Credit, c.Failure = result.JE, display.ValidUTF8([]byte(err.Error())), 0, nil
	}
	if own == nil || !p.Grading.Decides {
		return own
	}
	for _, f := range own.Folders {
		c, points := &cases[f.decider], p.Group(f.Group).Points
		switch {
		case f.unpassed || f.shrunk || c.Verdict != result.AC:
		case f.Verdict != accepted && (f.Parent == nil || points > 0):
			c.Verdict, c.Message = result.WA, fmt.Sprintf("the grader gives %s the verdict %s, though its tests pass", display.Escape(f.Path), f.Verdict)
		case c.Score != nil && points > 0 && round(f.Score) < round(points):
			c.Verdict, c.Credit = result.WA, max(0, f.Score/points)
			c.Message = fmt.Sprintf("partly right: with this test's score of %v, %s gets %v of %v points", *c.Score, display.Escape(f.Group), round(f.Score), round(points))
		}
	}
	return own
}

// Score returns what the cases earn, which are one for each test of p. That is the suite's
// problem, or a copy with other tests.
func Score(ctx context.Context, s *suite.Suite, p *problem.Problem, cases []result.Case) float64 {
	r, all := &result.Result{Cases: slices.Clone(cases)}, make([]int, len(cases))
	for i := range cases {
		all[i], r.Cases[i].Group = i, p.Tests[i].Group
	}
	conclude(ctx, s, p, r, all)
	return r.Score
}
