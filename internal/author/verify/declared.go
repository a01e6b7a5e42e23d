package verify

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// gradesEveryTest reports whether a package's own result may need the rest of a group
// after one of its tests has failed.
func (v *verifier) gradesEveryTest(group []*test) bool {
	g, f := v.problem.Grading, group[0].Folder
	return g != nil && (g.Legacy || g.Decides) && (!f.Break || slices.ContainsFunc(group, func(t *test) bool { return t.Folder != f }))
}

// checkSolution returns whether a solution did as expected, test by test and in the package's
// own result, which it puts in row.
func (v *verifier) checkSolution(ctx context.Context, s problem.Solution, r *run, check string, row *Solution) bool {
	own, err := grade.Evaluate(ctx, v.suite, v.problem, r.cases)
	if err != nil {
		v.reportError(check, v.problem.Grading.Root.Path, nil, err)
		return false
	}
	if own == nil {
		return v.checkExpected(ctx, s, r, check)
	}
	if row.Own = &own.Own; v.problem.Grading.Decides {
		if low, high := scoreRange(s.Score); own.Score != nil && (*own.Score < low-scoreTolerance || *own.Score > high+scoreTolerance) || own.Score == nil && low > 0 {
			v.report(Fault, check, row.File, nil, fmt.Sprintf("expected a score from %v to %v, got %s", low, high, row.Own), "correct it, or the score that is expected")
			return false
		}
		if s.Score = nil; s.Declared.Verdict != "" { // the folder speaks of the whole, whatever single tests give
			s.Expect, s.Permitted, s.Required = nil, nil, nil
		}
	}
	return v.checkExpected(ctx, s, r, check) && v.checkDeclared(s, own, check)
}

func scoreRange(score *[2]float64) (low, high float64) {
	if score == nil {
		return math.Inf(-1), math.Inf(1)
	}
	return score[0], score[1]
}

// checkDeclared compares a package's own result with what it declares, as problemtools does.
func (v *verifier) checkDeclared(s problem.Solution, own *grade.Evaluation, check string) bool {
	file, want, g := s.Program.Name, s.Declared, v.problem.Grading
	var grades []string
	for _, f := range own.Folders {
		if g.Scored && f.Verdict == string(result.AC) && (f.Score < f.Low-scoreTolerance || f.Score > f.High+scoreTolerance) {
			v.report(Fault, check, file, nil, fmt.Sprintf("it scores %v in %s, whose range is %v to %v", f.Score, f.Path, f.Low, f.High), "correct the range, or how the folder is scored")
			return false
		}
		if f.Parent != nil && f.Parent.Path == "data/secret" {
			grades = append(grades, f.Verdict)
		}
	}
	if len(want.Grades) > 0 && !slices.Equal(want.Grades, grades) {
		v.report(Warning, check, file, nil, fmt.Sprintf("@EXPECTED_GRADES@ says %s, but its groups get %s", strings.Join(want.Grades, " "), strings.Join(grades, " ")), "correct it, or that line")
	}
	best, bounded := g.FullScore()
	full := bounded && own.Score != nil && math.Abs(*own.Score-best) <= scoreTolerance
	switch {
	case want.Verdict == "", want.Verdict != string(result.AC) && !g.Decides:
	case want.Verdict != own.Verdict:
		v.report(Fault, check, file, nil, fmt.Sprintf("expected %s as the package's own result, got %s", want.Verdict, &own.Own), "correct it, or move it to the folder for the verdict that it deserves")
		return false
	case want.Partial && full:
		v.report(Fault, check, file, nil, fmt.Sprintf("expected a partial score, got the full %v", best), "add a test that catches it, or move it to accepted/")
		return false
	case !want.Partial && own.Score != nil && bounded && !full && !g.Minimize:
		v.report(Warning, check, file, nil, fmt.Sprintf("it scores %v of %v", *own.Score, best), "move it to partially_accepted/, unless no solution can score more")
	}
	return true
}
