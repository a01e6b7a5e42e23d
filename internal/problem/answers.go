package problem

import (
	"fmt"
	"path/filepath"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/program"
)

// Solver returns the program that answers a new input: the reference, else the brute
// force, else nil. A brute force cannot stand in for the reference of an interactive
// problem, as it may make too many queries.
func (p *Problem) Solver() *program.Spec {
	if p.Brute != nil && !p.ToolTakesPart() && (p.Reference == nil || p.TrustBrute) {
		return p.Brute
	}
	return p.Reference
}

// LacksSolver reports whether an output is judged against an answer, and no program
// can give one.
func (p *Problem) LacksSolver() bool {
	return p.Solver() == nil && (!p.ToolTakesPart() || p.Checker.CompareLog)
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

// RequireAnswers is for a command in which a test must not pass unchecked. It returns an error
// if nothing can answer a test: leaving that out would change a grade because one file is lost.
// From then on it is also an error if the brute force cannot finish a test.
func (p *Problem) RequireAnswers() error {
	p.AnswersRequired = true
	if len(p.Tests) == 0 && len(p.Unanswered) > 0 {
		return fmt.Errorf("problem %q has no reference and no test with an answer; %s", p.ID, p.Advice.AddReference)
	}
	if !p.AnswersOptional || !p.LacksSolver() {
		return nil
	}
	var inputs []string
	for _, t := range p.Tests {
		if t.Input != nil && t.Answer == nil {
			inputs = append(inputs, filepath.Join(p.Dir, t.Input.Path))
		}
	}
	if inputs == nil {
		return nil
	}
	return fmt.Errorf("there is no answer to %s%s", fsutil.AndMore(inputs[0], len(inputs)-1), p.Advice.NoAnswer)
}
