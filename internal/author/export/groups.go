package export

import (
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// A testGroup is a group and the indexes of its tests.
type testGroup struct {
	problem.Group
	tests []int
}

// testGroups returns the groups that have or include tests, in judging order. Groups named in
// first must come first in the format.
func (e *exporter) testGroups(first ...string) []testGroup {
	var all []testGroup
	index := map[string]int{}
	for at, t := range e.problem.Tests {
		i, known := index[t.Group]
		if !known {
			i, index[t.Group] = len(all), len(all)
			all = append(all, testGroup{Group: e.problem.Group(t.Group)})
		}
		all[i].tests = append(all[i].tests, at)
	}
	// A group must follow those that it requires. If the tests' order breaks that, the
	// order of declaration is used.
	misordered := slices.ContainsFunc(all, func(g testGroup) bool {
		return slices.ContainsFunc(g.Requires, func(name string) bool { return index[name] > index[g.Name] })
	})
	rank := func(g testGroup) int {
		if i := slices.Index(first, g.Name); i >= 0 {
			return i
		}
		if misordered {
			return len(first) + 1 + slices.IndexFunc(e.problem.Groups, func(declared problem.Group) bool { return declared.Name == g.Name })
		}
		return len(first)
	}
	slices.SortStableFunc(all, func(a, b testGroup) int { return rank(a) - rank(b) })
	var order []int
	for _, g := range all {
		order = append(order, g.tests...)
	}
	if !slices.IsSorted(order) {
		e.warn("the order of the tests changes, because this format runs them group by group; another test may fail first")
	}
	for i, g := range e.problem.Groups {
		switch _, used := index[g.Name]; {
		case used:
		case len(g.Includes) > 0 && e.problem.HasTests(g):
			all = slices.Insert(all, placeOfGroup(e.problem, i, all, func(g testGroup) string { return g.Name }), testGroup{Group: g})
		default:
			e.warn("left out group %q, which has no tests, and its %v points", g.Name, g.Points)
		}
	}
	return all
}

// placeOfGroup returns the index in a list, which is in judging order, at which p's group i ends.
func placeOfGroup[T any](p *problem.Problem, i int, list []T, groupOf func(T) string) int {
	earlier := map[string]bool{problem.SampleGroup: true, "": true}
	for _, g := range p.Groups[:i+1] {
		earlier[g.Name] = true
	}
	at := len(list)
	for at > 0 && !earlier[groupOf(list[at-1])] {
		at--
	}
	return at
}

// copyIncludedTests gives each group a copy of the tests that it includes, since in ICPC a
// test is in one group. Without points, includes change no result.
func (e *exporter) copyIncludedTests() {
	p := *e.problem
	p.Groups, p.Tests = slices.Clone(p.Groups), slices.Clone(p.Tests)
	for i, g := range e.problem.Groups {
		if p.Groups[i].Includes = nil; len(g.Includes) == 0 || !p.Scored() {
			continue
		}
		var copies []problem.Test
		for _, t := range e.problem.Tests {
			if slices.Contains(g.Includes, t.Group) {
				t.Name, t.Group = g.Name+"/"+t.Name, g.Name
				copies = append(copies, t)
			}
		}
		p.Tests = slices.Insert(p.Tests, placeOfGroup(&p, i, p.Tests, func(t problem.Test) string { return t.Group }), copies...)
		e.warn("ICPC has no includes, so a group holds a copy of each test that it includes, which then runs again")
	}
	e.problem, e.testPaths = &p, make([]string, len(p.Tests))
}

// nameTests sets the paths of a group's tests in dir, so that compare keeps their order.
func (e *exporter) nameTests(g testGroup, dir string, ascii bool, compare func(a, b string) int) {
	given := make([]string, len(g.tests))
	for i, at := range g.tests {
		given[i] = safeName(strings.TrimPrefix(strings.TrimPrefix(e.problem.Tests[at].Name, g.Name+"/"), "secret/"), ascii)
	}
	for i, name := range keepOrder(given, compare) {
		e.testPaths[g.tests[i]] = path.Join(dir, name)
	}
}

// renameGroups translates the names of groups, and drops those that were left out.
func renameGroups(groups []string, newNames map[string]string) []string {
	var out []string
	for _, name := range groups {
		if newNames[name] != "" {
			out = append(out, newNames[name])
		}
	}
	return out
}

// hasOwnValidatorArgs reports whether t's validator arguments differ from its group's.
func (e *exporter) hasOwnValidatorArgs(t problem.Test) bool {
	return slices.ContainsFunc(t.Rules.ValidatorArgs, func(args []string) bool { return !slices.Equal(args, e.problem.Group(t.Group).ValidatorArgs) })
}

// copyRequiredGroups lets a group require one that is scored test by test. In ICPC
// only a pass-fail group can be required, so a pass-fail copy without points is added
// and required instead.
func (e *exporter) copyRequiredGroups() {
	p := *e.problem
	p.Groups, p.Tests = nil, slices.Clone(p.Tests)
	taken, copyOf := nameSet{}, map[string]string{}
	for _, t := range p.Tests {
		taken[strings.ToLower(t.Group)] = true
	}
	for _, g := range e.problem.Groups {
		g.Requires = slices.Clone(g.Requires)
		for i, name := range g.Requires {
			if passFail, ok := copyOf[name]; ok {
				g.Requires[i] = passFail
			}
		}
		if p.Groups = append(p.Groups, g); !g.ScorePerTest || g.Points == 0 || !e.isRequired(g.Name) {
			continue
		}
		passFail, end := g, 0
		passFail.Name, passFail.Points, passFail.ScorePerTest = taken.unique(g.Name+"-all"), 0, false
		var copies []problem.Test
		for at, t := range p.Tests {
			if t.Group == g.Name {
				t.Name, t.Group = passFail.Name+strings.TrimPrefix(t.Name, g.Name), passFail.Name
				copies, end = append(copies, t), at+1
			}
		}
		if copies != nil {
			copyOf[g.Name], p.Groups, p.Tests = passFail.Name, append(p.Groups, passFail), slices.Insert(p.Tests, end, copies...)
			e.warn("ICPC lets no group require one that is scored test by test, so the tests of %q are also in %q, which has no points", g.Name, passFail.Name)
		}
	}
	p.IndexGroups()
	e.problem, e.testPaths = &p, make([]string, len(p.Tests))
}

func (e *exporter) isRequired(group string) bool {
	return slices.ContainsFunc(e.problem.Groups, func(g problem.Group) bool { return slices.Contains(g.Requires, group) })
}
