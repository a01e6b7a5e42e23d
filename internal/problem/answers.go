package problem

import (
	"slices"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/program"
)

// Solver returns the program that answers a new input: the reference, else the brute
// force, else nil. A brute force cannot stand in for the reference of an interactive
// problem, as it may make too many queries.
func (p *Problem) Solver() *program.Spec {
	if p.Brute != nil && p.Interactor == nil && (p.Reference == nil || p.TrustBrute) {
		return p.Brute
	}
	return p.Reference
}

// LacksSolver reports whether an output is judged against an answer, and no program
// can give one.
func (p *Problem) LacksSolver() bool {
	return p.Solver() == nil && (p.Interactor == nil || p.Checker.CompareLog)
}

// NeedsStoredAnswers reports whether every test must come with its answer, because
// the problem lacks a solver and does not let a test go without.
func (p *Problem) NeedsStoredAnswers() bool { return p.LacksSolver() && !p.AnswersOptional }

// CheckAnswers returns an error if problem.toml leaves a test with no way to get its
// answer. Call it after [Problem.Override], which may give one.
func (p *Problem) CheckAnswers() error {
	if p.LacksSolver() {
		return p.noAnswer
	}
	return nil
}

// RequireAnswers is for a command in which a test must not pass unchecked. It leaves out
// the inputs that nothing can answer, and returns a warning if there are any. From then on
// it is an error if the brute force cannot finish a test.
func (p *Problem) RequireAnswers() (warnings []string) {
	p.AnswersRequired = true
	if !p.AnswersOptional || !p.LacksSolver() {
		return nil
	}
	var names []string
	p.Tests = slices.DeleteFunc(p.Tests, func(t Test) bool {
		if t.Answer == nil {
			names = append(names, t.Name)
		}
		return t.Answer == nil
	})
	if names == nil {
		return nil
	}
	return []string{"left out test " + fsutil.AndMore(names[0], len(names)-1) + " of " + p.ID + ", for lack of an answer" + p.Advice.NoAnswer}
}
