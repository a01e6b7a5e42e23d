package supply

import (
	"cmp"
	"context"
	"slices"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// maxWitnesses is how many tests of other groups a group's validator arguments are tried on.
const maxWitnesses = 6

// A group is one that may get a test.
type group struct {
	problem.Group
	rules problem.Rules // those that all its tests have

	// open says that any input that is valid for the group belongs in it. Otherwise the
	// statement may restrict it in a way that judge cannot see.
	open bool
}

// A provenance is what is known of where an input comes from.
type provenance struct {
	group     string
	generated bool           // by a generator of that group, or from its spec
	rules     *problem.Rules // of the test that it is an edit of
}

// findGroups lists the groups in which a failed test costs something.
func (s *Supply) findGroups(ctx context.Context) error {
	p := s.suite.Problem
	for i, name := range s.groupNames() {
		g := group{Group: p.Group(name), rules: commonRules(p.Tests, name)}
		g.open = i == 0 || len(g.Constraints) > 0
		if !g.open && len(g.ValidatorArgs) > 0 {
			var err error
			if g.open, err = s.argumentsRestrict(ctx, name); err != nil {
				return err
			}
		}
		s.groups = append(s.groups, g)
	}
	return nil
}

// groupNames returns the most general group first, and then the others, last to first.
func (s *Supply) groupNames() (names []string) {
	p := s.suite.Problem
	if s.forced != "" {
		return []string{s.forced}
	}
	if !p.Scored() {
		names = append(names, "")
	}
	for _, g := range slices.Backward(p.Groups) {
		if g.Name != problem.SampleGroup && g.Name != "" && (g.Points > 0 || !p.Scored()) {
			names = append(names, g.Name)
		}
	}
	if len(names) == 0 { // only the tests outside a group have points
		return []string{""}
	}
	if p.Scored() {
		general := slices.MinFunc(names, func(a, b string) int {
			x, y := p.Group(a), p.Group(b)
			return cmp.Or(min(len(x.Constraints), 1)-min(len(y.Constraints), 1), min(len(x.ValidatorArgs), 1)-min(len(y.ValidatorArgs), 1))
		})
		return append([]string{general}, slices.DeleteFunc(names, func(name string) bool { return name == general })...)
	}
	return names
}

// commonRules returns the rules of a group's tests, if they all have the same.
func commonRules(tests []problem.Test, group string) (rules problem.Rules) {
	found := false
	for _, t := range tests {
		if t.Group != group {
			continue
		}
		if found && suite.RulesKey(t.Rules) != suite.RulesKey(rules) {
			return problem.Rules{}
		}
		rules, found = t.Rules, true
	}
	return rules
}

// argumentsRestrict reports whether the validators, with a group's arguments, refuse a test that
// is valid in its own group. They are asked about the last tests, which are usually the largest.
func (s *Supply) argumentsRestrict(ctx context.Context, name string) (bool, error) {
	tried, perGroup := 0, map[string]int{}
	for _, t := range slices.Backward(s.suite.Problem.Tests) {
		if perGroup[t.Group]++; t.Group == name || perGroup[t.Group] > 2 {
			continue
		}
		if tried++; tried > maxWitnesses {
			break
		}
		tc, err := s.suite.Input(ctx, t)
		if err != nil {
			return false, err
		}
		if !s.accepts(ctx, tc, name) && s.accepts(ctx, tc, t.Group) {
			return true, ctx.Err()
		}
	}
	return false, ctx.Err()
}

// groupsFor returns the groups that an input may join if it is valid for them, the best first.
func (s *Supply) groupsFor(from provenance) []group {
	hidden := s.suite.Problem.Group(from.group).Hidden
	var groups []group
	for _, g := range s.groups {
		own := g.Name == from.group
		switch {
		case hidden && !g.Hidden:
		case own && (g.open || from.generated):
			groups = slices.Insert(groups, 0, g)
		case g.open && (from.rules == nil || from.rules.ValidatorArgs == nil || suite.RulesKey(*from.rules) == suite.RulesKey(g.rules)):
			groups = append(groups, g)
		}
	}
	return groups
}

// place returns an input in the best group that accepts it, or false if none does.
func (s *Supply) place(ctx context.Context, input testcase.Data, origin string, from provenance) (Input, bool, error) {
	var refused []group
	for _, g := range s.groupsFor(from) {
		alike := func(o group) bool {
			return slices.Equal(o.ValidatorArgs, g.ValidatorArgs) && slices.Equal(o.Constraints, g.Constraints)
		}
		if slices.ContainsFunc(refused, alike) {
			continue
		}
		tc := testcase.Case{Input: input, Rules: g.rules}
		if from.rules != nil && suite.RulesKey(*from.rules) != suite.RulesKey(problem.Rules{}) {
			tc.Rules = *from.rules
		}
		if s.accepts(ctx, tc, g.Name) {
			return Input{Case: tc, Group: g.Name, Origin: origin}, true, nil
		}
		refused = append(refused, g)
	}
	return Input{}, false, ctx.Err()
}
