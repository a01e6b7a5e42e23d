package verify

import (
	"fmt"
	"slices"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// checkLayout finds what shows without running anything.
func (v *verifier) checkLayout() {
	p := v.problem
	v.summarise(checkTests, "%s in %s", display.Count(len(p.Tests), "test"), display.Count(len(splitBy(v.tests, group)), "group"))
	if len(p.Tests) == 0 {
		v.report(Fault, checkTests, "tests", nil, "the problem has no tests", "add some with `judge add`, or a [[generator]]")
	}
	for _, g := range p.Groups {
		if g.Points > 0 && !slices.ContainsFunc(p.Tests, func(t problem.Test) bool { return t.Group == g.Name }) {
			v.report(Fault, checkTests, problem.ConfigFile, nil,
				fmt.Sprintf("group %q is worth %v points and has no tests, so nobody can earn them", g.Name, g.Points),
				"put tests in tests/"+g.Name+", or remove the group")
		}
	}
	if len(p.Validators) == 0 {
		v.report(Warning, checkInputs, p.Advice.ValidatorFile, nil, "there is no validator, so nothing holds the inputs to the statement", p.Advice.AddValidator)
	}
	if !slices.ContainsFunc(p.Solutions, func(s problem.Solution) bool { return !hasVerdict(s.Expect, result.AC) }) {
		v.report(Warning, checkSolutions, "solutions", nil, "there is no wrong solution, so nothing shows that the tests catch one", p.Advice.AddWrongSolution)
	}
}
