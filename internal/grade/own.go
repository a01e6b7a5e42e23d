package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

const accepted = string(result.AC)

// worstFirst orders ICPC's verdicts as its default grader does.
var worstFirst = []string{"RTE", "MLE", "TLE", "OLE", "WA", accepted}

// An Evaluation is the result of a package's own tree of folders, and of each one that counted.
type Evaluation struct {
	result.Own
	Folders []FolderGrade // each after those in it, so the root is last
}

// A FolderGrade is the result of a folder, or of a test if Folder is nil.
type FolderGrade struct {
	*problem.Folder
	suite.Grade

	decider  int  // the position of the test that has most to do with it
	partial  bool // some of its tests were not selected
	shrunk   bool // and its score may be lower for that alone
	unpassed bool // a test in it has failed, or is partly right
}

// A gradeError is a fault of the package, found when a folder was graded.
type gradeError struct {
	error
	item FolderGrade
}

var errNotJudged = errors.New("a test that counts has no result")

// An evaluator walks the tests in order, as problemtools walks the folders.
type evaluator struct {
	suite    *suite.Suite
	problem  *problem.Problem
	cases    []result.Case
	selected []bool // nil for all
	next     int    // a position
	rejected map[*problem.Folder]bool
	folders  []FolderGrade
}

// Evaluate returns the package's own result, given a case for each test of p, which is the
// suite's problem or a copy with other tests. It is nil if p has no Grading, or if a test
// that counts was skipped or is a JE.
func Evaluate(ctx context.Context, s *suite.Suite, p *problem.Problem, cases []result.Case) (*Evaluation, error) {
	return (&evaluator{suite: s, problem: p, cases: cases}).run(ctx)
}

func (e *evaluator) run(ctx context.Context) (*Evaluation, error) {
	g := e.problem.Grading
	if g == nil {
		return nil, nil
	}
	e.rejected = map[*problem.Folder]bool{}
	root, err := e.folder(ctx, g.Root)
	if errors.Is(err, errNotJudged) || err == nil && root.Verdict == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	v := &Evaluation{Folders: e.folders}
	if g.Legacy {
		v.Verdict = root.Verdict
	}
	if g.Scored && v.Accepted() {
		v.Score, v.Minimize = &root.Score, g.Minimize
	}
	return v, nil
}

// nextItem reports whether the next test is in f, and returns the folder of f that holds it, if any.
func (e *evaluator) nextItem(f *problem.Folder) (child *problem.Folder, ok bool) {
	if e.next < len(e.cases) {
		for in := e.problem.Tests[e.next].Folder; in != nil; child, in = in, in.Parent {
			if in == f {
				return child, true
			}
		}
	}
	return nil, false
}

// folder grades f, whose first test is the next. The verdict is "" if none of its tests is selected.
func (e *evaluator) folder(ctx context.Context, f *problem.Folder) (FolderGrade, error) {
	r := FolderGrade{Folder: f}
	var items []FolderGrade
	blocked := slices.ContainsFunc(f.Requires, func(required *problem.Folder) bool { return e.rejected[required] })
	over, count := blocked, 0
	for child, ok := e.nextItem(f); ok; child, ok = e.nextItem(f) {
		var item FolderGrade
		var err error
		switch count++; {
		case over:
			e.next++
			continue
		case child != nil:
			item, err = e.folder(ctx, child)
		default:
			item, err = e.test(f)
		}
		if err != nil {
			return r, err
		}
		r.partial, r.shrunk, r.unpassed = r.partial || item.partial, r.shrunk || item.shrunk, r.unpassed || item.unpassed
		if item.Verdict != "" && (child == nil || !child.Ignored || child.Parent.Ignored) {
			items, over = append(items, item), f.Break && item.Verdict != accepted
		}
	}
	switch {
	case blocked:
		r.Verdict, r.unpassed = "WA", true
	case len(items) == 0:
		return r, nil
	default:
		r.shrunk = r.shrunk || len(items) < count && r.partial && (f.Custom || f.Aggregation == problem.Sum)
		if err := e.grade(ctx, &r, items); err != nil {
			return r, &gradeError{err, r}
		}
	}
	e.rejected[f], e.folders = r.Verdict != accepted, append(e.folders, r)
	return r, nil
}

// test returns the grade of the next test, which is directly in f.
func (e *evaluator) test(f *problem.Folder) (FolderGrade, error) {
	at := e.next
	e.next++
	c, full := e.cases[at], e.problem.Tests[at].Rules.MaxScore
	r := FolderGrade{Grade: suite.Grade{Verdict: accepted, Score: f.Accept}, decider: at, unpassed: c.Verdict != result.AC}
	switch {
	case e.selected != nil && !e.selected[at]:
		return FolderGrade{partial: true}, nil
	case c.Verdict == result.Skip, c.Verdict == result.JE:
		return r, errNotJudged
	case rejected(c):
		if r.Verdict, r.Score = "RTE", f.Reject; c.Verdict == result.WA || c.Verdict == result.TLE {
			r.Verdict = string(c.Verdict)
		}
	case c.Score != nil:
		r.Score = *c.Score
	case full > 0:
		r.Score = full * c.Earned()
	case math.IsInf(r.Score, 0):
		return r, &gradeError{fmt.Errorf("the output validator wrote no score.txt, which %s needs, as its max_score is unbounded", display.Escape(f.Path)), r}
	}
	return r, nil
}

// grade fills in the result of a folder from those of its items.
func (e *evaluator) grade(ctx context.Context, r *FolderGrade, items []FolderGrade) (err error) {
	f := r.Folder
	if f.LastOnly {
		items = items[len(items)-1:]
	}
	var grades []suite.Grade
	var scores []float64
	for _, item := range items {
		grades, scores = append(grades, item.Grade), append(scores, item.Score)
	}
	lowest, highest := items[slices.Index(scores, slices.Min(scores))], items[slices.Index(scores, slices.Max(scores))]
	if r.decider = lowest.decider; f.Custom {
		r.Grade, err = e.suite.AskGrader(ctx, f, grades)
		if err == nil && !r.unpassed && r.Score < f.Best && lowest.Score < highest.Score && e.lowerIsBetter(ctx, f, lowest.Grade, highest.Grade) {
			r.decider = highest.decider
		}
		return err
	}
	if f.Aggregation == problem.Max {
		r.decider = highest.decider
	}
	r.Verdict, r.Score = defaultVerdict(f, grades), round(f.Aggregate(scores))
	if f.Aggregation == problem.PassFail && r.Verdict != accepted {
		r.Score = 0
	}
	if math.IsInf(r.Score, 0) || math.IsNaN(r.Score) {
		return fmt.Errorf("the score of %s is too large for a number", display.Escape(f.Path))
	}
	return nil
}

// lowerIsBetter reports whether a grader prefers the lower of two scores, as it would a count of queries.
func (e *evaluator) lowerIsBetter(ctx context.Context, f *problem.Folder, low, high suite.Grade) bool {
	a, errLow := e.suite.AskGrader(ctx, f, []suite.Grade{low})
	b, errHigh := e.suite.AskGrader(ctx, f, []suite.Grade{high})
	return errLow == nil && errHigh == nil && a.Score > b.Score
}

func defaultVerdict(f *problem.Folder, grades []suite.Grade) string {
	first := slices.IndexFunc(grades, func(g suite.Grade) bool { return g.Verdict != accepted })
	switch {
	case first < 0, f.AlwaysAccept, f.AcceptAny && slices.ContainsFunc(grades, func(g suite.Grade) bool { return g.Verdict == accepted }):
		return accepted
	case f.FirstError:
		return grades[first].Verdict
	}
	return slices.MinFunc(grades, func(a, b suite.Grade) int {
		return cmp.Compare(slices.Index(worstFirst, a.Verdict), slices.Index(worstFirst, b.Verdict))
	}).Verdict
}
