package problem

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/suggest"
)

// MaxPoints is the most that a group or a test can be worth.
const MaxPoints = 1e9

const (
	maxNameBytes = 100

	// warnedGroups is how many groups a warning of one kind is given for.
	warnedGroups = 10
)

// Group returns the declared group of that name, or else a group that has
// only the name.
func (p *Problem) Group(name string) Group {
	if i := p.groupIndex(name); i >= 0 {
		return p.Groups[i]
	}
	return Group{Name: name}
}

// IndexGroups lets Group find one without a search. Call it again after changing Groups.
func (p *Problem) IndexGroups() {
	p.groupAt = make(map[string]int, len(p.Groups))
	for i, g := range slices.Backward(p.Groups) {
		p.groupAt[g.Name] = i
	}
}

func (p *Problem) groupIndex(name string) int {
	if i, ok := p.groupAt[name]; ok {
		return i
	}
	if len(p.groupAt) == len(p.Groups) {
		return -1
	}
	return slices.IndexFunc(p.Groups, func(g Group) bool { return g.Name == name })
}

// Scored reports whether some group has points.
func (p *Problem) Scored() bool {
	return slices.ContainsFunc(p.Groups, func(g Group) bool { return g.Points > 0 })
}

// checkName checks a name that becomes part of test names, and so of file names.
func (l *loader) checkName(key, what, name string) error {
	switch {
	case name == "":
		return l.doc.Errorf(key, `this %s has no name; add name = "..."`, what)
	case strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) ||
		name[0] == '.' || name != strings.TrimSpace(name) || len(name) > maxNameBytes:
		return l.doc.Errorf(key, "%.100q cannot be a %s's name: use a short word with no slash that does not start with a dot", name, what)
	}
	return nil
}

func (l *loader) groups() error {
	l.p.IndexGroups()
	for i, c := range l.config.Groups {
		key := fmt.Sprintf("group.%d.", i)
		if err := l.checkName(key+"name", "group", c.Name); err != nil {
			return err
		}
		pointsOK := c.Points >= 0 && c.Points <= MaxPoints
		switch {
		case l.p.groupIndex(c.Name) >= 0:
			return l.doc.Errorf(key+"name", "there is already a group %q; rename or remove one of them", c.Name)
		case !pointsOK:
			return l.doc.Errorf(key+"points", "points must be from 0 to %d, not %v", int(MaxPoints), c.Points)
		case c.Name == SampleGroup && c.Points > 0:
			return l.doc.Errorf(key+"points", "samples score nothing; give the points to another group")
		case c.Name == SampleGroup && len(c.Requires) > 0:
			return l.doc.Errorf(key+"requires", "samples run first and can require no group; remove requires")
		case c.Scoring != "" && c.Scoring != "all" && c.Scoring != "each":
			return l.doc.Errorf(key+"scoring", "unknown scoring %q; %s", c.Scoring, suggestion(c.Scoring, []string{"all", "each"}))
		}
		for j, required := range c.Requires {
			if err := l.checkRequired(fmt.Sprint(key, "requires.", j), c.Name, required); err != nil {
				return err
			}
		}
		l.p.groupAt[c.Name] = i
		l.p.Groups = append(l.p.Groups, Group{
			Name: c.Name, Points: c.Points, ScorePerTest: c.Scoring == "each",
			Requires: c.Requires, Hidden: c.Hidden, ValidatorArgs: c.ValidatorArgs, Constraints: c.Constraints,
		})
	}
	return nil
}

// checkRequired checks one of the groups that group requires. l.p.Groups holds only
// those declared before it.
func (l *loader) checkRequired(key, group, required string) error {
	switch {
	case required == SampleGroup || l.p.groupIndex(required) >= 0:
		return nil
	case required == group:
		return l.doc.Errorf(key, "group %q requires itself; remove it from requires", group)
	case slices.ContainsFunc(l.config.Groups, func(c GroupConfig) bool { return c.Name == required }):
		return l.doc.Errorf(key, "group %q requires %q, which comes later; move that [[group]] above this one", group, required)
	}
	return l.doc.Errorf(key, "group %q requires %q, which no [[group]] declares; %s", group, required, suggestion(required, l.p.GroupNames()))
}

// GroupNames returns the sample group and the declared groups.
func (p *Problem) GroupNames() []string {
	names := []string{SampleGroup}
	for _, g := range p.Groups {
		if g.Name != SampleGroup {
			names = append(names, g.Name)
		}
	}
	return names
}

// allGroupNames returns GroupNames, and then the groups that only tests or generators name.
func (p *Problem) allGroupNames() []string {
	var undeclared []string
	for _, t := range p.Tests {
		undeclared = append(undeclared, t.Group)
	}
	for _, g := range p.Generators {
		undeclared = append(undeclared, g.Group)
	}
	undeclared = slices.DeleteFunc(undeclared, func(name string) bool { return name == "" || name == SampleGroup || p.groupIndex(name) >= 0 })
	slices.Sort(undeclared)
	return append(p.GroupNames(), slices.Compact(undeclared)...)
}

// CheckGroup returns an error for a name that no group, test or generator has.
func (p *Problem) CheckGroup(name string) error {
	names := p.allGroupNames()
	if name == "" || slices.Contains(names, name) {
		return nil
	}
	slices.Sort(names)
	return fmt.Errorf("problem %q has no group %q; %s", p.ID, name, suggestion(name, names))
}

// warnGroups warns where the declared groups and the tests disagree,
// which is most often a misspelt name.
func (l *loader) warnGroups() error {
	used, scored := map[string]bool{"": true}, l.p.Scored()
	included := map[string]bool{}
	for _, g := range l.p.Groups {
		for _, name := range g.Includes {
			included[name] = true
		}
	}
	var undeclared, empty int
	for _, t := range l.p.Tests {
		if used[t.Group] {
			continue
		}
		used[t.Group] = true
		if t.Group == SampleGroup || l.p.groupIndex(t.Group) >= 0 {
			continue
		}
		switch {
		case strings.TrimSuffix(strings.ToLower(t.Group), "s") == SampleGroup:
			l.p.warn("%s: the tests of group %q are not samples; name the group %q", l.Show("."), t.Group, SampleGroup)
		case scored && !included[t.Group]:
			if undeclared++; undeclared > warnedGroups {
				continue
			}
			fix := "add a [[group]] for them"
			if near := suggest.Nearest(t.Group, l.p.GroupNames()); near != "" {
				fix = fmt.Sprintf("did you mean %q?", near)
			}
			l.p.warn("%s: group %q is not declared, so its tests score nothing; %s", l.Show(ConfigFile), t.Group, fix)
		}
	}
	if undeclared > warnedGroups {
		l.p.warn("%s: in all, %d groups are not declared", l.Show(ConfigFile), undeclared)
	}
	for i, g := range l.p.Groups {
		if used[g.Name] || slices.ContainsFunc(g.Includes, func(name string) bool { return used[name] }) {
			continue
		}
		if empty++; empty <= warnedGroups {
			l.warnAt(fmt.Sprint("group.", i), "group %q has no tests; put some in %s", g.Name, l.Show(testsDir+"/"+g.Name))
		}
	}
	if empty > warnedGroups {
		l.p.warn("%s: in all, %d groups have no tests", l.Show(ConfigFile), empty)
	}
	return nil
}
