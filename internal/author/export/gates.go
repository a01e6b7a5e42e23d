package export

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

// addGates lets a group require one that is scored test by test. ICPC allows only
// an all-or-nothing group there, so a copy with no points stands in for it.
func (x *plan) addGates() {
	p := *x.p
	p.Groups, p.Tests = nil, slices.Clone(p.Tests)
	taken, gates := names{}, map[string]string{}
	for _, t := range p.Tests {
		taken[strings.ToLower(t.Group)] = true
	}
	for _, g := range x.p.Groups {
		required := slices.ContainsFunc(x.p.Groups, func(other problem.Group) bool { return slices.Contains(other.Requires, g.Name) })
		g.Requires = slices.Clone(g.Requires)
		for i, name := range g.Requires {
			if gate, ok := gates[name]; ok {
				g.Requires[i] = gate
			}
		}
		if p.Groups = append(p.Groups, g); !required || !g.Each || g.Points == 0 {
			continue
		}
		gate, end := g, 0
		gate.Name, gate.Points, gate.Each = taken.claim(g.Name+"-all"), 0, false
		var copies []problem.Test
		for at, t := range p.Tests {
			if t.Group == g.Name {
				t.Name, t.Group = gate.Name+strings.TrimPrefix(t.Name, g.Name), gate.Name
				copies, end = append(copies, t), at+1
			}
		}
		if copies != nil {
			gates[g.Name], p.Groups, p.Tests = gate.Name, append(p.Groups, gate), slices.Insert(p.Tests, end, copies...)
			x.warn("ICPC lets no group require one that is scored test by test, so the tests of %q are also in %q, which has no points", g.Name, gate.Name)
		}
	}
	x.p, x.stems = &p, make([]string, len(p.Tests))
}
