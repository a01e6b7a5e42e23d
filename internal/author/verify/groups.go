package verify

import (
	"slices"

	"github.com/judge/judge/internal/result"
)

// groupResults counts a solution's verdicts in each group, with the tests that it includes.
func (v *verifier) groupResults(cases []result.Case) (groups []GroupResult) {
	for _, tests := range splitBy(v.tests, group) {
		var own []result.Case
		for _, t := range tests {
			own = append(own, cases[t.index])
		}
		groups = append(groups, GroupResult{tests[0].Group, countVerdicts(own)})
	}
	find := func(name string) int {
		return slices.IndexFunc(groups, func(g GroupResult) bool { return g.Name == name })
	}
	for i, g := range v.problem.Groups {
		if len(g.Includes) == 0 {
			continue
		}
		var counted []result.Case
		for _, t := range filter(v.tests, func(t *test) bool { return g.Counts(t.Group) }) {
			counted = append(counted, cases[t.index])
		}
		switch r, at := (GroupResult{g.Name, countVerdicts(counted)}), find(g.Name); {
		case at >= 0:
			groups[at] = r
		case i > 0 && find(v.problem.Groups[i-1].Name) >= 0: // it has no tests of its own
			groups = slices.Insert(groups, find(v.problem.Groups[i-1].Name)+1, r)
		default:
			groups = append(groups, r)
		}
	}
	return groups
}
