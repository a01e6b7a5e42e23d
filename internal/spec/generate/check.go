package generate

import (
	"math"
	"slices"

	"github.com/judge/judge/internal/spec"
)

// A check is a condition that a later part of the spec puts on earlier values.
type check struct {
	pos      spec.Pos
	text     string
	block    *block      // it applies only if this is entered
	possible func() bool // false only if no values from here on can meet it
	depth    int         // the least depth of the totals in it, or math.MaxInt
	about    []*name     // of a require: the names in it
}

// addChecks gives each name the checks that its value can break. Those of rules come
// first, since a rule is the better thing to blame.
func (g *generator) addChecks() {
	for _, n := range g.names {
		n.ever = g.value(n)
	}
	for _, r := range g.rules {
		if r.Kind == spec.Require {
			g.addRequire(r)
		} else if possible := g.capacityCheck(r); possible != nil {
			first, names := r.names[0], g.used(r.Expr)
			for _, n := range r.names {
				names = append(names, g.used(n.limits()...)...)
			}
			names = slices.DeleteFunc(names, func(n *name) bool { return slices.Contains(r.names, n) })
			names = append(append(names, g.used(first.Count)...), g.counters(first.block, r.depth)...)
			g.add(&check{r.Pos, r.Text, r.block, possible, r.depth, nil}, names)
		}
	}
	for _, n := range g.names {
		if n.Count != nil {
			g.addCount(n.Pos, n.block, n.Count)
		}
		if n.rounds != nil || g.neverEmpty(n) {
			continue
		}
		g.add(&check{n.Pos, n.text(), n.block, func() bool {
			return !g.bounds(n).empty() || n.Count != nil && !zero.Less(g.estimate(n.Count).lo)
		}, math.MaxInt, nil}, g.used(n.Count), n.limits()...)
	}
	for _, b := range g.loops {
		if b.rounds == nil {
			g.addCount(b.repeat.Pos, b.parent, b.repeat.Count)
		}
	}
}

func (g *generator) neverEmpty(n *name) bool {
	if n.pattern != nil {
		return n.pattern.fixed
	}
	lo, hi := g.ends(n)
	return !hi.lo.Less(lo.hi)
}

func (n *name) text() string {
	switch {
	case n.rounds != nil:
		return "repeat until"
	case n.pattern != nil:
		return n.Var.Name + "=/" + n.Pattern.Text + "/"
	}
	return n.Var.Name + "=" + n.Lo.Text + ".." + n.Hi.Text
}

func (g *generator) addCount(pos spec.Pos, b *block, count *spec.Expr) {
	if g.estimate(count).lo.Less(zero) {
		g.add(&check{pos, count.Text + " >= 0", b, func() bool { return !g.estimate(count).hi.Less(zero) }, math.MaxInt, nil}, nil, count)
	}
}

func (g *generator) addRequire(r *rule) {
	x := r.Expr
	c := &check{r.Pos, r.Text, r.block, func() bool { return g.estimate(x) != interval{} }, math.MaxInt, g.used(x)}
	l := g.listOf(x)
	if l == nil {
		g.add(c, nil, x)
		return
	}
	holds := c.possible
	c.possible = func() bool { // it is about each value of a list, which may have none
		if g.current != nil && g.current.id == l.last.id {
			g.pair = 1 + g.drawn(l.last, l.depth)
			defer func() { g.pair = 0 }()
		} else if !l.last.assumed && (l.last.order < g.at || g.times(l.last, l.depth).lo == zero) {
			return true
		}
		return holds()
	}
	g.add(c, append(g.counters(l.last.block, l.depth), g.used(l.last.Count)...), x)
}

// add gives c to some names, to those in some expressions, and to all that these depend on.
func (g *generator) add(c *check, names []*name, xs ...*spec.Expr) {
	include := func(x *spec.Expr) {
		x.Walk(func(x *spec.Expr) {
			if l := g.lists[x]; l != nil {
				c.depth = min(c.depth, l.depth)
				for _, n := range g.byVar[l.last.id] {
					names = append(append(names, g.used(n.Count)...), g.counters(n.block, l.depth)...)
					g.addToBranches(c, n, l.depth)
				}
			}
		})
		names = append(names, g.used(x)...)
	}
	for _, x := range xs {
		include(x)
	}
	names = append(names, g.counters(c.block, 0)...)
	for i := 0; i < len(names); i++ {
		if n := names[i]; len(n.checks) == 0 || n.checks[len(n.checks)-1] != c {
			n.checks = append(n.checks, c)
			for _, x := range n.limits() {
				include(x)
			}
		}
	}
}

// addToBranches gives c, which has a total of n, to each either around n.
func (g *generator) addToBranches(c *check, n *name, depth int) {
	for b := n.block; b.parent != nil && b.depth >= depth; b = b.parent {
		for _, s := range b.parent.steps {
			if !slices.Contains(s.branches, b) {
				continue
			}
			for _, branch := range s.branches {
				if !slices.Contains(branch.checks, c) {
					branch.checks = append(branch.checks, c)
				}
			}
		}
	}
}

// broken returns the first of checks that can no longer be met, or nil.
func (g *generator) broken(checks []*check) *check {
next:
	for _, c := range checks {
		if !g.spend(2) || c.possible() {
			continue
		}
		for b := c.block; !b.open; b = b.parent {
			if b.order < g.at || g.rounds(b).lo == zero {
				continue next
			}
		}
		return c
	}
	return nil
}
