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

// Check returns a [UsageError] if o does not suit p. [Tests] checks too, but a caller
// can check before the user types an input or waits for a search.
func (o Options) Check(p *problem.Problem) error {
	if err := CheckWritable(p); err != nil {
		return err
	}
	if p.Samples != nil && o.Group != "" {
		return usageErrorf("the samples in %q are not in groups; leave out --group", p.Dir)
	}
	if o.Name != "" {
		if err := fsutil.CheckName("a test's name", o.baseName()); err != nil {
			if strings.Contains(o.Name, "/") {
				return usageErrorf("%w; --group chooses the folder", err)
			}
			return UsageError{err}
		}
	}

	groups := Groups(p)
	otherCase := slices.IndexFunc(groups, func(g string) bool { return strings.EqualFold(g, o.Group) })
	switch {
	case p.Scored() && o.Group == "":
		return usageErrorf("problem %q has points, so a test needs --group; choose from: %s", p.ID, strings.Join(groups, ", "))
	case o.Group == "", slices.Contains(groups, o.Group):
		return nil
	case otherCase >= 0:
		return usageErrorf("group %q differs from %q only in letter case; write it that way", o.Group, groups[otherCase])
	case p.Scored():
		return usageErrorf("problem %q has no group %q; choose from: %s", p.ID, o.Group, strings.Join(groups, ", "))
	case strings.Contains(o.Group, "."): // the loader skips junk such as x.tmp
		return usageErrorf("%.100q cannot be a new group's name: leave out the dot", o.Group)
	}
	if err := fsutil.CheckName("a group's name", o.Group); err != nil {
		return UsageError{err}
	}
	return nil
}

// CheckWritable is the part of [Options.Check] that depends on no option.
func CheckWritable(p *problem.Problem) error {
	switch {
	case p.NeedsOwnFormat():
		return usageErrorf("nothing is written into %q (%s), and judge's format cannot hold its grading; put a new test's .in and .ans files in its group's folder in data/secret", p.Dir, p.Format)
	case p.ReadOnly:
		return usageErrorf("nothing is written into %q (%s); `judge export --format judge PROBLEM DIR` makes a copy that takes new tests", p.Dir, p.Format)
	}
	return nil
}

// Groups returns the groups that p declares or has tests in, and the sample group.
func Groups(p *problem.Problem) []string {
	groups := p.GroupNames()
	listed := map[string]bool{"": true}
	for _, name := range groups {
		listed[name] = true
	}
	for _, t := range p.Tests {
		if !listed[t.Group] {
			groups, listed[t.Group] = append(groups, t.Group), true
		}
	}
	return groups
}

func (o Options) baseName() string {
	if o.Name == "" {
		return problem.AddedName
	}
	return cmp.Or(strings.TrimSuffix(o.Name, ".in"), o.Name)
}

// takenNames maps a nameKey to the test or file that has it, for messages.
type takenNames map[string]string

func namesOf(p *problem.Problem) takenNames {
	taken := takenNames{}
	for _, t := range p.Tests {
		taken[nameKey(t.Name)] = fmt.Sprintf("test %q", t.Name)
	}
	return taken
}

// nameKey is equal for names that some file system, or a flat export, would confuse.
func nameKey(test string) string { return strings.ToLower(strings.ReplaceAll(test, "/", "-")) }

// assign names the candidates. Only a name given for a single input is not numbered.
func (taken takenNames) assign(fresh []*candidate, o Options, single bool) error {
	base, n := path.Join(o.Group, o.baseName()), 0
	for _, c := range fresh {
		if c.wanted != "" {
			taken.assignWanted(c)
			continue
		}
		if single && o.Name != "" {
			if owner := taken[nameKey(base)]; owner != "" {
				return usageErrorf("the name %q is taken by %s, and nothing is overwritten; choose another --name", base, owner)
			}
			c.Name = base
		}
		for c.Name == "" {
			n++
			if name := fmt.Sprintf("%s-%d", base, n); taken[nameKey(name)] == "" {
				c.Name = name
			}
		}
	}
	return nil
}

// assignWanted gives c the name that it wants, or else the first free one of NAME-2, NAME-3
// and so on. The test of its entry has a name too, which must also be free.
func (taken takenNames) assignWanted(c *candidate) {
	for n := 1; c.Name == ""; n++ {
		name := c.wanted
		if n > 1 {
			name = fmt.Sprintf("%s-%d", name, n)
		}
		names := []string{path.Join(c.group, name)}
		if c.entry != nil {
			c.entry.Name = name
			names = append(names, entryTest(c.entry).Name)
		}
		if slices.ContainsFunc(names, func(name string) bool { return taken[nameKey(name)] != "" }) {
			continue
		}
		c.Name = names[0]
		for _, name := range names {
			taken[nameKey(name)] = fmt.Sprintf("test %q", name)
		}
	}
}
