package generate

import (
	"slices"

	"github.com/judge/judge/internal/spec"
)

// times estimates how many values n will get in the innermost open block around it, or
// in one round at depth if that is not open yet.
func (g *generator) times(n *name, depth int) interval {
	count := point(one)
	if n.Count != nil {
		count = g.estimate(n.Count).max(interval{})
	}
	for b := n.block; !g.inside(b) && (b.depth > depth || b.repeat == nil); b = b.parent {
		count = count.mul(g.rounds(b))
	}
	return count
}

// drawn returns how many values n has had in the current round at depth.
func (g *generator) drawn(n *name, depth int) int {
	b := n.block
	for b.depth > depth || b.repeat == nil && b.parent != nil {
		b = b.parent
	}
	switch {
	case !g.inside(b):
		return 0
	case n.Kind == spec.Text:
		return len(g.env.Texts(n.Var, depth))
	}
	return len(g.env.Values(n.Var, depth))
}

// ahead goes through the values that n has yet to get in the current round at depth. For
// each run of them, it reports what term can be at each, and how many there are.
func (g *generator) ahead(n *name, depth int, term *spec.Expr, visit func(each, count interval)) {
	estimate := func() (each interval) {
		if term != nil {
			each = g.estimate(term)
		}
		return each
	}
	var now, count interval
	if n == g.current {
		now, count = estimate(), point(one)
		if visit(now, count); n.left > 0 {
			old := g.forget(n.order)
			each := estimate()
			if g.view = old; n.even {
				each = each.max(point(now.lo))
			}
			visit(each, exactly(n.left))
		}
	} else if n.order >= g.at {
		now, count = estimate(), g.times(n, depth)
		visit(now, count)
	}
	even := count.lo != zero
	for b := n.block; b.depth > depth; b = b.parent {
		if even = even && b.repeat != nil; b.left == 0 || !g.inside(b) {
			continue
		}
		old := g.forget(b.order)
		each, later := estimate(), g.times(n, depth)
		if g.view = old; even && b.even {
			each, later = each.max(point(now.lo)), later.max(point(count.lo))
		}
		visit(each, later.mul(exactly(b.left)))
	}
}

// remaining estimates how many values n's Var has yet to get in the current round at depth.
func (g *generator) remaining(n *name, depth int) (sum interval) {
	for _, n := range g.byVar[n.id] {
		g.ahead(n, depth, nil, func(_, count interval) { sum = sum.add(count) })
	}
	return sum
}

// count estimates how many values n's Var will have had at the end of the current round at depth.
func (g *generator) count(n *name, depth int) interval {
	return exactly(int64(g.drawn(n, depth))).add(g.remaining(n, depth))
}

// A list is an expression that has many values.
type list struct {
	last    *name // each value is complete when this name is drawn
	depth   int
	running bool // the environment keeps a running total of it, and need not pair kept values
}

// listOf returns nil if x has one value.
func (o *outline) listOf(x *spec.Expr) *list {
	var l *list
	var names []*name
	nested := false
	var visit func(x *spec.Expr)
	visit = func(x *spec.Expr) {
		switch {
		case x.Op >= spec.Sum:
			nested = true
		case x.Op == spec.Name:
			n := o.byVar[x.Var.ID][0]
			if names = append(names, n); x.List && (l == nil || l.last.order < n.order) {
				l = &list{last: n, depth: x.Depth}
			}
		default:
			for _, arg := range x.Args {
				visit(arg)
			}
		}
	}
	if visit(x); l != nil {
		l.running = !nested && !slices.ContainsFunc(names, func(n *name) bool {
			return n != l.last && (n.Count != nil || n.order > l.last.order || !l.last.block.within(n.block))
		})
	}
	return l
}

// total estimates a sum, a min, a max or a len.
func (g *generator) total(x *spec.Expr) interval {
	l := g.lists[x]
	if l == nil {
		return anything
	}
	drawn := g.drawn(l.last, l.depth)
	if g.partial || !l.running {
		// Only a total that is complete can be told.
		for _, n := range g.used(x) {
			if n.order >= g.at || n.block.depth > l.depth && g.remaining(n, l.depth).hi != zero {
				return anything
			}
		}
		if !l.running {
			g.work += int64(drawn)
		}
		return g.evaluate(x)
	}
	if x.Op == spec.Count {
		return g.count(l.last, l.depth)
	}
	var result interval // for a min, this is the max of the negated values
	some := drawn > 0
	switch {
	case some && x.Op == spec.Least:
		result = result.sub(g.evaluate(x))
	case some:
		result = g.evaluate(x)
	case x.Op != spec.Sum:
		result = point(anything.lo)
	}
	for _, n := range g.byVar[l.last.id] {
		g.ahead(n, l.depth, x.Args[0], func(each, count interval) {
			if x.Op == spec.Least {
				each = interval{}.sub(each)
			}
			switch {
			case x.Op == spec.Sum:
				result = result.add(each.mul(count))
			case count.lo != zero:
				result, some = result.max(each), true
			case count.hi != zero:
				result.hi = greater(result.hi, each.hi)
			}
		})
	}
	switch {
	case x.Op != spec.Sum && !some:
		return anything
	case x.Op == spec.Least:
		return interval{}.sub(result)
	}
	return result
}
