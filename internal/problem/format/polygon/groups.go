package polygon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/problem"
)

const (
	maxPoints = 1e9
	maxGroups = 1000
)

type group struct {
	Name     string  `xml:"name,attr"`
	Points   float64 `xml:"points,attr"`
	Policy   string  `xml:"points-policy,attr"`
	Requires []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

// A grouping turns Polygon's groups into the judge's, each after those it requires.
type grouping struct {
	*reader
	members map[string][]int    // the tests of each of Polygon's groups
	became  map[string][]string // the judge's groups for each; nil while it is being placed
}

func (r *reader) groups() error {
	g := grouping{r, map[string][]int{}, map[string][]string{}}
	var names []string
	for i, t := range r.set.Tests {
		if ok := t.Points >= 0 && t.Points <= maxPoints; !ok {
			return fmt.Errorf("test %d cannot be worth %v points", i+1, t.Points)
		}
		if t.Group == "" && t.Points == 0 {
			if t.Sample {
				r.p.Tests[i].Group = problem.SampleGroup
			}
			continue
		}
		if g.members[t.Group] == nil {
			names = append(names, t.Group)
		}
		g.members[t.Group] = append(g.members[t.Group], i)
	}
	if max(len(names), len(r.set.Groups)) > maxGroups {
		return fmt.Errorf("there are more than %d groups", maxGroups)
	}
	for _, declared := range r.set.Groups {
		if g.members[declared.Name] == nil && declared.Points > 0 {
			r.warn("skipped the group %.100q and its points: it has no tests", declared.Name)
		}
	}
	for _, name := range names {
		if err := g.place(name); err != nil {
			return err
		}
	}
	for i := range r.p.Generators {
		if generator := &r.p.Generators[i]; generator.Group != "" {
			generator.Group = g.became[generator.Group][0]
		}
	}
	r.nameTests()
	return nil
}

func (g grouping) place(name string) error {
	if became, seen := g.became[name]; seen {
		if became == nil {
			return fmt.Errorf("the group %.100q depends on itself", name)
		}
		return nil
	}
	declared, members := group{Name: name}, g.members[name]
	if at := slices.IndexFunc(g.set.Groups, func(d group) bool { return d.Name == name }); at >= 0 {
		declared = g.set.Groups[at]
	} else if members == nil {
		return fmt.Errorf("a group depends on %.100q, which does not exist", name)
	}
	pointsOK := declared.Points >= 0 && declared.Points <= maxPoints
	switch {
	case strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) || strings.HasPrefix(name, ".") || len(name) > 100:
		return fmt.Errorf("%.100q cannot be a group's name", name)
	case !pointsOK:
		return fmt.Errorf("the group %q cannot be worth %v points", name, declared.Points)
	case !slices.Contains([]string{"", "each-test", "complete-group"}, declared.Policy):
		return fmt.Errorf("the points policy %.100q of group %q is not supported", declared.Policy, name)
	}

	base := problem.Group{Name: cmp.Or(name, mainTestset), Points: declared.Points, Each: declared.Policy != "complete-group"}
	if name != "" {
		base.ValidatorArgs = []string{"--testset", cmp.Or(g.set.Name, mainTestset), "--group", name}
	}
	g.became[name] = nil
	for _, required := range declared.Requires {
		if err := g.place(required.Group); err != nil {
			return err
		}
		// An empty group passes on what it requires.
		base.Requires = append(base.Requires, g.became[required.Group]...)
	}
	slices.Sort(base.Requires)
	if base.Requires = slices.Compact(base.Requires); members == nil {
		g.became[name] = append([]string{}, base.Requires...)
		return nil
	}
	parts := g.parts(base.Each, members)
	if len(g.p.Groups)+len(parts) > maxGroups {
		return fmt.Errorf("there are more than %d groups and kinds of points", maxGroups)
	}
	for _, part := range parts {
		g.became[name] = append(g.became[name], g.declare(base, part, len(parts) > 1))
	}
	return nil
}

// parts divides tests that score one by one by their worth, because the tests of
// one of the judge's groups have equal shares.
func (g grouping) parts(each bool, members []int) [][]int {
	if !each {
		return [][]int{members}
	}
	var parts [][]int
	index := map[float64]int{}
	for _, i := range members {
		points := g.set.Tests[i].Points
		if _, ok := index[points]; !ok {
			index[points], parts = len(parts), append(parts, nil)
		}
		parts[index[points]] = append(parts[index[points]], i)
	}
	return parts
}

// declare adds a group with these tests, and returns its name.
func (g grouping) declare(made problem.Group, members []int, divided bool) string {
	sum, samples := 0.0, true
	for _, i := range members {
		sum, samples = sum+g.set.Tests[i].Points, samples && g.set.Tests[i].Sample
	}
	if made.Points == 0 || made.Each && (sum > 0 || divided) {
		made.Points = sum
	}
	if divided {
		made.Name = fmt.Sprintf("%s-%vpt", made.Name, g.set.Tests[members[0]].Points)
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(g.p.Groups, func(other problem.Group) bool { return other.Name == name })
	}
	if samples && made.Points == 0 && len(made.Requires) == 0 && !taken(problem.SampleGroup) {
		made.Name = problem.SampleGroup
	} else {
		for made.Name == problem.SampleGroup || taken(made.Name) {
			made.Name += "_"
		}
	}
	made.Each = made.Each && made.Points > 0
	for _, i := range members {
		g.p.Tests[i].Group = made.Name
		if made.Each && !g.Judging.Percent { // a checker's points are then the test's own
			g.p.Tests[i].Rules.MaxScore = g.set.Tests[i].Points
		}
	}
	g.p.Groups = append(g.p.Groups, made)
	return made.Name
}

// nameTests puts each test's group before its number. The tests keep the package's
// order even where groups mingle, since the first to fail gives the verdict.
func (r *reader) nameTests() {
	for i := range r.p.Tests {
		if t := &r.p.Tests[i]; t.Group != "" {
			t.Name = t.Group + "/" + t.Name
		}
	}
}
