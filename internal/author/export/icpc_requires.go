package export

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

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
		if p.Groups = append(p.Groups, g); !e.isRequired(g.Name) || !g.ScorePerTest || g.Points == 0 {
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
	e.problem, e.testPaths = &p, make([]string, len(p.Tests))
}

func (e *exporter) isRequired(group string) bool {
	return slices.ContainsFunc(e.problem.Groups, func(g problem.Group) bool { return slices.Contains(g.Requires, group) })
}
