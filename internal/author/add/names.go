package add

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem"
)

// Check returns a [CallError] if o does not suit p. [Tests] checks too; a caller
// does it first to spare a user typing an input, or waiting for one, in vain.
func (o Options) Check(p *problem.Problem) error {
	if p.ReadOnly {
		return usageErrorf("nothing is written into %q (%s); `judge export --format judge PROBLEM DIR` makes a copy that takes new tests", p.Dir, p.Format)
	}
	if o.Name != "" {
		if err := fsutil.CheckName("a test's name", o.stem()); err != nil {
			if strings.Contains(o.Name, "/") {
				return usageErrorf("%w; --group chooses the folder", err)
			}
			return UsageError{err}
		}
	}

	groups := Groups(p)
	twin := slices.IndexFunc(groups, func(g string) bool { return strings.EqualFold(g, o.Group) })
	switch {
	case p.Scored() && o.Group == "":
		return usageErrorf("problem %q has points, so a test needs --group; choose from: %s", p.ID, strings.Join(groups, ", "))
	case o.Group == "", slices.Contains(groups, o.Group):
		return nil
	case twin >= 0:
		return usageErrorf("group %q differs from %q only in letter case; write it that way", o.Group, groups[twin])
	case p.Scored():
		return usageErrorf("problem %q has no group %q; choose from: %s", p.ID, o.Group, strings.Join(groups, ", "))
	case strings.Contains(o.Group, "."): // the loader skips x.tmp and its like
		return usageErrorf("%.100q cannot be a new group's name: leave out the dot", o.Group)
	}
	if err := fsutil.CheckName("a group's name", o.Group); err != nil {
		return UsageError{err}
	}
	return nil
}

// Groups returns the groups that p has, or may have without saying so.
func Groups(p *problem.Problem) []string {
	groups := []string{problem.SampleGroup}
	note := func(name string) {
		if name != "" && !slices.Contains(groups, name) {
			groups = append(groups, name)
		}
	}
	for _, g := range p.Groups {
		note(g.Name)
	}
	for _, t := range p.Tests {
		note(t.Group)
	}
	return groups
}

func (o Options) stem() string {
	if o.Name == "" {
		return "added"
	}
	return cmp.Or(strings.TrimSuffix(o.Name, ".in"), o.Name)
}

// takenNames maps a test's key to what has it.
type takenNames map[string]string

// nameKey is equal for names that some file system, or a flat export, would confuse.
func nameKey(test string) string { return strings.ToLower(strings.ReplaceAll(test, "/", "-")) }

// assign names the candidates. Only a name given for a single input is not numbered.
func (taken takenNames) assign(fresh []*candidate, o Options, single bool) error {
	stem, n := path.Join(o.Group, o.stem()), 0
	for _, c := range fresh {
		if single && o.Name != "" {
			if holder := taken[nameKey(stem)]; holder != "" {
				return usageErrorf("the name %q is taken by %s, and nothing is overwritten; choose another --name", stem, holder)
			}
			c.Name = stem
		}
		for c.Name == "" {
			n++
			if name := fmt.Sprintf("%s-%d", stem, n); taken[nameKey(name)] == "" {
				c.Name = name
			}
		}
	}
	return nil
}
