package polygon

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/problem"
)

const maxGroups = 1000

type group struct {
	Name     string  `xml:"name,attr"`
	Points   float64 `xml:"points,attr"`
	Policy   string  `xml:"points-policy,attr"`
	Requires []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

// A grouping turns Polygon's groups into judge's, ordered so that each follows those
// it requires.
type grouping struct {
	*reader
	members   map[string][]int    // the tests of each of Polygon's groups
	converted map[string][]string // judge's groups for each; nil during its conversion
}

func (r *reader) groups() error {
	g := grouping{r, map[string][]int{}, map[string][]string{}}
	var names []string
	for i, t := range r.set.Tests {
		if ok := t.Points >= 0 && t.Points <= problem.MaxPoints; !ok {
			return fmt.Errorf("test %d cannot be worth %v points", i+1, t.Points)
		}
		if t.Group == "" && t.Points == 0 {
			if t.Sample {
				r.Problem.Tests[i].Group = problem.SampleGroup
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
			r.WarnAt(descriptorFile, "skipped the group %.100q and its points: it has no tests", declared.Name)
		}
	}
	for _, name := range names {
		if err := g.convert(name); err != nil {
			return err
		}
	}
	for i := range r.Problem.Generators {
		if generator := &r.Problem.Generators[i]; generator.Group != "" {
			generator.Group = g.converted[generator.Group][0]
		}
	}
	// The tests keep the package's order even where groups interleave, since the
	// first to fail gives the verdict.
	for i := range r.Problem.Tests {
		t := &r.Problem.Tests[i]
		t.Name = path.Join(t.Group, t.Name)
	}
	return nil
}

// convert adds judge's groups for one of Polygon's, after those of its dependencies.
func (g grouping) convert(name string) error {
	if converted, seen := g.converted[name]; seen {
		if converted == nil {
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
	pointsOK := declared.Points >= 0 && declared.Points <= problem.MaxPoints
	switch {
	case strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) || strings.HasPrefix(name, ".") || len(name) > 100:
		return fmt.Errorf("%.100q cannot be a group's name", name)
	case !pointsOK:
		return fmt.Errorf("the group %q cannot be worth %v points", name, declared.Points)
	case !slices.Contains([]string{"", "each-test", "complete-group"}, declared.Policy):
		return fmt.Errorf("the points policy %.100q of group %q is not supported", declared.Policy, name)
	}

	base := problem.Group{Name: cmp.Or(name, mainTestset), Points: declared.Points, ScorePerTest: declared.Policy != "complete-group"}
	if name != "" {
		base.ValidatorArgs = []string{"--testset", cmp.Or(g.set.Name, mainTestset), "--group", name}
	}
	g.converted[name] = nil
	for _, required := range declared.Requires {
		if err := g.convert(required.Group); err != nil {
			return err
		}
		// An empty group passes on what it requires.
		base.Requires = append(base.Requires, g.converted[required.Group]...)
	}
	slices.Sort(base.Requires)
	if base.Requires = slices.Compact(base.Requires); members == nil {
		g.converted[name] = append([]string{}, base.Requires...)
		return nil
	}
	parts := g.splitByPoints(base.ScorePerTest, members)
	if len(g.Problem.Groups)+len(parts) > maxGroups {
		return fmt.Errorf("there are more than %d groups and kinds of points", maxGroups)
	}
	for _, part := range parts {
		g.converted[name] = append(g.converted[name], g.declare(base, part, len(parts) > 1))
	}
	return nil
}

// splitByPoints divides an each-test group by its tests' points, because the tests of
// a group in judge have equal shares.
func (g grouping) splitByPoints(each bool, members []int) [][]int {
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
func (g grouping) declare(group problem.Group, members []int, split bool) string {
	sum, samples := 0.0, true
	for _, i := range members {
		sum, samples = sum+g.set.Tests[i].Points, samples && g.set.Tests[i].Sample
	}
	if group.Points == 0 || group.ScorePerTest && (sum > 0 || split) {
		group.Points = sum
	}
	if split {
		group.Name = fmt.Sprintf("%s-%vpt", group.Name, g.set.Tests[members[0]].Points)
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(g.Problem.Groups, func(other problem.Group) bool { return other.Name == name })
	}
	if samples && group.Points == 0 && len(group.Requires) == 0 && !taken(problem.SampleGroup) {
		group.Name = problem.SampleGroup
	} else {
		for group.Name == problem.SampleGroup || taken(group.Name) {
			group.Name += "_"
		}
	}
	group.ScorePerTest = group.ScorePerTest && group.Points > 0
	for _, i := range members {
		g.Problem.Tests[i].Group = group.Name
		if group.ScorePerTest && !g.Judging.Percent { // a checker's points are then the test's own
			g.Problem.Tests[i].Rules.MaxScore = g.set.Tests[i].Points
		}
	}
	g.Problem.Groups = append(g.Problem.Groups, group)
	return group.Name
}
