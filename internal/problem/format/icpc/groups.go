package icpc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// A part is a group in the making.
type part struct {
	problem.Group
	folder   *folder
	tests    []int
	maxScore float64 // of each test, if the validator gives scores
}

// whole returns all the tests in and below f as one group.
func (f *folder) whole() part {
	p := part{Group: problem.Group{Name: f.name()}, folder: f}
	for i := f.from; i < f.to; i++ {
		p.tests = append(p.tests, i)
	}
	return p
}

// plainParts makes a group with no points of each folder.
func plainParts(f *folder) (parts []part) {
	if f.name() == problem.SampleGroup {
		return []part{f.whole()}
	}
	if len(f.own) > 0 {
		parts = append(parts, part{Group: problem.Group{Name: f.name()}, folder: f, tests: f.own})
	}
	for _, child := range f.children {
		parts = append(parts, plainParts(child)...)
	}
	return parts
}

// group declares the groups, and names the tests after them.
func (r *reader) group(root *folder) error {
	parts, err := r.parts(root)
	if err != nil {
		return err
	}
	groups, names := map[string]string{}, map[string]bool{}
	for _, p := range parts {
		if other, ok := groups[p.Name]; ok {
			return r.errorf(p.folder.path, "this folder and %s would both be the group %q; rename one", other, p.Name)
		}
		groups[p.Name] = p.folder.path
		for _, i := range p.tests {
			t := &r.p.Tests[i]
			name := p.Name + "/" + strings.ReplaceAll(strings.TrimSuffix(t.Input.Path[len(p.folder.path)+1:], ".in"), "/", "-")
			t.Name, t.Group = name, p.Name
			for n := 2; names[t.Name]; n++ {
				t.Name = fmt.Sprint(name, "-", n)
			}
			if names[t.Name] = true; r.custom {
				t.Rules.MaxScore = p.maxScore
			}
		}
		r.shareInputArgs(&p)
		r.p.Groups = append(r.p.Groups, p.Group)
	}
	return nil
}

// shareInputArgs gives a group the arguments that all its validators get on all its tests.
func (r *reader) shareInputArgs(p *part) {
	each := r.p.Tests[p.tests[0]].Rules.ValidatorArgs
	if len(each) == 0 || slices.ContainsFunc(each, func(args []string) bool { return !slices.Equal(args, each[0]) }) ||
		slices.ContainsFunc(p.tests, func(i int) bool { return !reflect.DeepEqual(r.p.Tests[i].Rules.ValidatorArgs, each) }) {
		return
	}
	p.ValidatorArgs = each[0]
	for _, i := range p.tests {
		r.p.Tests[i].Rules.ValidatorArgs = nil
	}
}
