package problem

import (
	"fmt"
	"slices"
	"strings"
)

// maxGroupsWithIncludes bounds the work of following includes from group to group.
const maxGroupsWithIncludes = 500

// Counts reports whether the tests of a group count in g: they are its own, or it includes them.
func (g Group) Counts(group string) bool {
	return group == g.Name || slices.Contains(g.Includes, group)
}

// Including returns the other groups in which the tests of a group count.
func (p *Problem) Including(group string) (names []string) {
	for _, g := range p.Groups {
		if slices.Contains(g.Includes, group) {
			names = append(names, g.Name)
		}
	}
	return names
}

// HasTests reports whether any test counts in g.
func (p *Problem) HasTests(g Group) bool {
	return slices.ContainsFunc(p.Tests, func(t Test) bool { return g.Counts(t.Group) })
}

// includes sets Group.Includes. It follows the tests and the generators, since a group
// need not be declared to be included.
func (l *loader) includes() error {
	first := slices.IndexFunc(l.config.Groups, func(c GroupConfig) bool { return len(c.Includes) > 0 })
	if first < 0 {
		return nil
	}
	known := l.p.allGroupNames()
	if len(known) > maxGroupsWithIncludes {
		return l.doc.Errorf(fmt.Sprintf("group.%d.includes", first),
			"a problem that uses includes can have at most %d groups, and this has %d; merge some", maxGroupsWithIncludes, len(known))
	}
	for i := range l.p.Groups {
		if err := l.followIncludes(i, known, nil); err != nil {
			return err
		}
	}
	return nil
}

// followIncludes sets the Includes of group i, after those of the groups that it names.
// chain holds the groups whose includes led to it.
func (l *loader) followIncludes(i int, known, chain []string) error {
	g := &l.p.Groups[i]
	if g.Includes != nil {
		return nil
	}
	chain = append(chain, g.Name)
	included := map[string]bool{}
	for j, name := range l.config.Groups[i].Includes {
		key := fmt.Sprintf("group.%d.includes.%d", i, j)
		switch start := slices.Index(chain, name); {
		case g.Name == SampleGroup:
			return l.doc.Errorf(key, "samples can include no group; remove includes")
		case name == g.Name:
			return l.doc.Errorf(key, "group %q includes itself; remove it from includes", name)
		case start >= 0:
			return l.doc.Errorf(key, "groups include each other in a cycle: %s includes %s; remove one of these includes",
				g.Name, strings.Join(chain[start:], ", which includes "))
		case !slices.Contains(known, name):
			others := slices.DeleteFunc(known, func(name string) bool { return name == g.Name })
			return l.doc.Errorf(key, "group %q includes %.100q, and there is no such group; %s", g.Name, name, suggestion(name, others))
		}
		if at := l.p.groupIndex(name); at >= 0 {
			if err := l.followIncludes(at, known, chain); err != nil {
				return err
			}
		}
		included[name] = true
		for _, further := range l.p.Group(name).Includes {
			included[further] = true
		}
	}
	for _, name := range known {
		if included[name] {
			g.Includes = append(g.Includes, name)
		}
	}
	return nil
}
