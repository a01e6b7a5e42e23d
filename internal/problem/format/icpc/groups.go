package icpc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// A draftGroup is a group whose tests are not yet named.
type draftGroup struct {
	problem.Group
	folder   *folder
	tests    []int
	maxScore float64 // of each test, if the validator gives scores
}

// asGroup returns all the tests in and below f as one group.
func (f *folder) asGroup() draftGroup {
	g := draftGroup{Group: problem.Group{Name: f.name()}, folder: f}
	for i := f.from; i < f.to; i++ {
		g.tests = append(g.tests, i)
	}
	return g
}

// unscoredGroups makes each folder a group without points.
func unscoredGroups(f *folder) (groups []draftGroup) {
	if f.name() == problem.SampleGroup {
		return []draftGroup{f.asGroup()}
	}
	if len(f.direct) > 0 {
		groups = append(groups, draftGroup{Group: problem.Group{Name: f.name()}, folder: f, tests: f.direct})
	}
	for _, child := range f.children {
		groups = append(groups, unscoredGroups(child)...)
	}
	return groups
}

// declareGroups adds the groups to the problem, and names the tests after them.
func (r *reader) declareGroups(root *folder) error {
	groups, err := r.splitTests(root)
	if err != nil {
		return err
	}
	paths, names := map[string]string{}, map[string]bool{}
	for _, g := range groups {
		if other, ok := paths[g.Name]; ok {
			return r.Errorf(g.folder.path, "this folder and %s would both be the group %q; rename one", other, g.Name)
		}
		paths[g.Name] = g.folder.path
		for _, i := range g.tests {
			t := &r.Problem.Tests[i]
			name := g.Name + "/" + strings.ReplaceAll(strings.TrimSuffix(t.Input.Path[len(g.folder.path)+1:], ".in"), "/", "-")
			t.Name, t.Group = name, g.Name
			for n := 2; names[t.Name]; n++ {
				t.Name = fmt.Sprint(name, "-", n)
			}
			names[t.Name] = true
			if r.customValidator && g.maxScore > 0 {
				t.Rules.MaxScore = g.maxScore
			}
		}
		if len(g.tests) > 0 {
			r.hoistInputArgs(&g)
		}
		r.Problem.Groups = append(r.Problem.Groups, g.Group)
	}
	return nil
}

// hoistInputArgs moves the input validators' arguments to the group, if they are the
// same for every validator and test.
func (r *reader) hoistInputArgs(g *draftGroup) {
	each := r.Problem.Tests[g.tests[0]].Rules.ValidatorArgs
	if len(each) == 0 || slices.ContainsFunc(each, func(args []string) bool { return !slices.Equal(args, each[0]) }) ||
		slices.ContainsFunc(g.tests, func(i int) bool { return !reflect.DeepEqual(r.Problem.Tests[i].Rules.ValidatorArgs, each) }) {
		return
	}
	g.ValidatorArgs = each[0]
	for _, i := range g.tests {
		r.Problem.Tests[i].Rules.ValidatorArgs = nil
	}
}
