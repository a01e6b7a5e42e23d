package generate

import (
	"cmp"
	"slices"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// A shape is a kind of tree.
type shape uint8

const (
	bushy       shape = iota // each vertex hangs from any earlier one
	deep                     // or from one of the last few
	path                     // the last
	star                     // the first
	caterpillar              // a path, with leaves along it
	broom                    // a path, with leaves at its end
	binary
)

// parent returns the earlier vertex that vertex i of n hangs from.
func (g *generator) parent(s shape, i, n int) int {
	switch spine := (n + 1) / 2; {
	case s == bushy:
		return g.rand.Int(0, i-1)
	case s == deep:
		return g.rand.Int(max(0, i-3), i-1)
	case s == star:
		return 0
	case s == binary:
		return (i - 1) / 2
	case s == caterpillar && i >= spine:
		return i - spine
	case s == broom && i >= spine:
		return spine - 1
	}
	return i - 1
}

// graph plans the edges of a tree or a graph: first a tree of some shape, as far as the
// ranges allow its edges, then whatever joins its components, and then any edges.
func (p *planner) graph() error {
	r := p.rule
	first, n, err := p.env.Vertices(r.Rule)
	if err != nil {
		return unmet(r.Pos, r.Text, err)
	}
	if n == 0 || p.want == 0 {
		return nil
	}
	p.within = interval{first, first.Plus(uint64(n - 1))}
	rank := p.ranking()
	forest := r.Acyclic && !r.Directed
	if r.Connected || forest || p.chained() || p.rand.Chance(1, 2) {
		p.tree(int(min(n, int64(p.want)+1)), rank)
	}
	if p.full() && (!r.Connected || int64(p.count()) == n-1) {
		return nil
	}

	distinct := r.Simple || p.alsoDistinct(2) != nil
	seen, parts := p.newSet(), components{}
	joining := forest || r.Connected && int64(p.count()) < n-1
	accept := func(edge []spec.Int) bool {
		u, v := edge[0], edge[1]
		if u == v && (r.Simple || r.Acyclic) {
			return false
		}
		if r.Acyclic && r.Directed && rank(v) < rank(u) {
			turns := p.fits(v, u)
			r.names[0].guess, r.names[1].guess = point(u), point(v) // as the caller assumed
			if u, v = v, u; !turns {
				return false
			}
			edge[0], edge[1] = u, v
		}
		if joining && !parts.join(u, v) {
			return false
		}
		if r.Simple && !r.Directed && v.Less(u) {
			u, v = v, u
		}
		return !distinct || seen.add(u, v)
	}
	for edge := range slices.Chunk(r.rows, 2) {
		accept(edge)
	}
	if joining && !forest {
		p.collect(func() bool { return p.full() || int64(p.count()) >= n-1 }, accept)
		if joining = false; int64(p.count()) < n-1 {
			return nil
		}
	}
	p.ordered, p.dense = false, p.dense && !forest
	p.fill(accept)
	return nil
}

// alsoDistinct returns the first name of another rule that keeps so many of a graph's names distinct, or nil.
func (p *planner) alsoDistinct(count int) *name {
	for _, other := range p.rules {
		distinct := other.Kind == spec.Distinct || other.Kind == spec.Permutation || other.Strictly
		if distinct && len(other.names) == count && !slices.ContainsFunc(other.names, func(n *name) bool { return n.plan != p.rule }) {
			return other.names[0]
		}
	}
	return nil
}

// ranking returns an order of the vertices. A parent comes before its children in it, and
// the edges of an acyclic directed graph follow it.
func (p *planner) ranking() func(spec.Int) uint64 {
	r, first := p.rule, p.within.lo
	up := func(v spec.Int) uint64 { return v.Above(first) }
	down := func(v spec.Int) uint64 { return ^v.Above(first) }
	salt := p.upTo(1 << 50)
	child := p.alsoDistinct(1)
	switch ordered := r.orders&below == 0 || r.orders&above == 0; {
	case ordered && child != nil && (child == r.names[0]) == (r.orders&above == 0):
		return down
	case ordered && child == nil && r.Directed && r.orders&below == 0:
		return down
	case ordered && (child != nil || r.Directed) || p.chained() || p.rand.Chance(1, 3):
		return up
	}
	root := p.rand.Chance(1, 2) || child != nil // the first vertex is the root
	return func(v spec.Int) uint64 {
		if root && v == first {
			return 0
		}
		return combine(salt, up(v))
	}
}

// tree adds the edges of a tree on count vertices, but for those that do not fit.
func (p *planner) tree(count int, rank func(spec.Int) uint64) {
	r := p.rule
	type vertex struct{ rank, offset uint64 }
	vertices := make([]vertex, count)
	for i, offset := range p.sample(p.within.span(), count) {
		vertices[i] = vertex{rank(p.within.lo.Plus(offset)), offset}
	}
	slices.SortFunc(vertices, func(a, b vertex) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.offset, b.offset)) })
	s := kit.Pick(p.rand, bushy, bushy, bushy, deep, path, path, star, star, caterpillar, broom, binary)
	if p.chained() {
		s = path
	}
	upward := kit.Pick(p.rand, 0, 1, 1, 2) // of two edges, how many name the child first
	fixed := r.Directed && r.Acyclic
	if child := p.alsoDistinct(1); child == r.names[0] {
		upward = 2
	} else if child != nil || fixed {
		upward = 0
	}
	p.release()
	free := !slices.ContainsFunc(r.names, func(n *name) bool { // every edge fits
		lo, hi := p.ends(n)
		return len(n.checks) > 0 || p.within.meet(interval{lo.hi, hi.lo}).meet(n.ever) != p.within
	})
	for i := 1; i < count && p.spend(8); i++ {
		u, v := p.within.lo.Plus(vertices[p.parent(s, i, count)].offset), p.within.lo.Plus(vertices[i].offset)
		if p.rand.Chance(upward, 2) {
			u, v = v, u
		}
		if free || p.fits(u, v) {
			r.rows = append(r.rows, u, v)
		} else if !fixed && p.fits(v, u) {
			r.rows = append(r.rows, v, u)
		}
	}
	p.ordered = true
}

// components maps a vertex to one that it was joined to.
type components map[spec.Int]spec.Int

func (c components) find(v spec.Int) spec.Int {
	for {
		parent, ok := c[v]
		if !ok {
			return v
		}
		if above, ok := c[parent]; ok {
			c[v], parent = above, above
		}
		v = parent
	}
}

// join reports whether u and v were apart.
func (c components) join(u, v spec.Int) bool {
	if u, v = c.find(u), c.find(v); u != v {
		c[greater(u, v)] = lesser(u, v)
	}
	return u != v
}
