package generate

import (
	"hash/fnv"
	"math"
	"slices"

	"github.com/judge/judge/internal/spec"
)

// assignRules decides how each named rule is met. A name follows one plan at most, so
// graphs come first, and then the rules of the fewest names, which imply the most.
func (o *outline) assignRules() {
	var named []*rule
	for _, r := range o.rules {
		for _, x := range r.Names {
			r.names, r.depth = append(r.names, o.byVar[x.Var.ID][0]), x.Depth
		}
		if r.Kind == spec.Sorted {
			for _, n := range o.byVar[r.names[0].id] {
				if n.sorted == nil || r.depth < n.sorted.depth {
					n.sorted = r
				}
				n.strict = n.strict || r.Strictly
			}
		} else if r.Kind != spec.Require {
			named = append(named, r)
		}
	}
	slices.SortStableFunc(named, func(a, b *rule) int {
		rank := func(r *rule) int {
			if r.isGraph() {
				return -1
			}
			return r.depth<<16 + len(r.names)
		}
		return rank(a) - rank(b)
	})
	for _, r := range named {
		first := r.names[0]
		if r.Simple || r.Kind == spec.Distinct {
			for _, n := range append(o.counters(first.block, r.depth), o.used(first.Count)...) {
				n.dense = true
			}
		}
		if len(r.names) == 1 && first.sorted != nil && first.sorted.depth == r.depth {
			first.strict = true
		}
		if o.plannable(r) {
			for _, n := range r.names {
				n.plan = r
			}
		} else if !r.isGraph() {
			for _, n := range o.byVar[slices.MaxFunc(r.names, byOrder).id] {
				n.unique = append(n.unique, r)
			}
		}
	}
	for _, n := range o.names {
		if n.strict && n.pattern != nil {
			n.unique = append(n.unique, n.sorted)
		}
	}
}

func (r *rule) isGraph() bool { return r.Kind == spec.Tree || r.Kind == spec.Graph }

// plannable reports whether all the values of r can be chosen before the first is written.
func (o *outline) plannable(r *rule) bool {
	start := slices.MinFunc(r.names, byOrder).start(r.depth)
	for i, n := range r.names {
		if n.Kind != spec.Number || n.plan != nil || len(o.byVar[n.id]) > 1 || slices.Contains(r.names[:i], n) ||
			slices.ContainsFunc(o.used(n.Lo, n.Hi), func(m *name) bool { return m.order >= start && !slices.Contains(r.names, m) }) {
			return false
		}
		if r.isGraph() {
			continue
		}
		if n.role == sizing || n.sorted != nil && (len(r.names) == 1 || n.sorted.depth != r.depth) {
			return false
		}
		for x, l := range o.lists { // a plan cannot keep to a total
			if l != nil && x.Op != spec.Count && r.Kind != spec.Permutation && slices.Contains(o.used(x), n) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(o.used(r.Expr), func(m *name) bool { return m.order >= start })
}

// capacityCheck returns a check that a named rule allows the number of its values, or nil if it allows any.
func (g *generator) capacityCheck(r *rule) func() bool {
	if r.Kind == spec.Sorted && !r.Strictly {
		return nil
	}
	if len(r.names) == 2 {
		r.orders = g.ordersOf(r)
	}
	return func() bool { return !g.count(r.names[0], r.depth).meet(g.capacity(r)).empty() }
}

// capacity estimates how many values, or tuples, a named rule can have.
func (g *generator) capacity(r *rule) interval {
	old := g.view
	defer func() { g.view = old }()
	if first := slices.MinFunc(r.names, byOrder); first.start(r.depth) < g.at {
		g.forget(first.start(r.depth))
	}
	counts, all := interval{zero, one}, interval{anything.hi, anything.lo}
	for _, n := range r.names {
		size := zero
		for _, n := range g.byVar[n.id] {
			if n.pattern != nil {
				size, all = add(size, g.variety(n.pattern)), anything
			} else {
				size, all = add(size, g.bounds(n).size()), all.hull(g.bounds(n))
			}
		}
		counts.hi = mul(counts.hi, size)
	}
	// pairs returns how many pairs of n values there are, in the given orders.
	pairs := func(n spec.Int, o orders) spec.Int {
		half, sum := quo(mul(n, sub(n, one)), spec.IntOf(2)), zero
		for i, count := range []spec.Int{half, n, half} {
			if o&(1<<i) != 0 {
				sum = add(sum, count)
			}
		}
		return sum
	}
	switch {
	case r.Kind == spec.Permutation:
		lo, hi := g.ends(r.names[0])
		return hi.sub(lo).add(point(one)).max(interval{})
	case !r.isGraph() && len(r.names) == 2 && r.orders != anyOrder:
		counts.hi = lesser(counts.hi, pairs(all.size(), r.orders))
	case r.isGraph():
		n := g.estimate(r.Expr)
		switch {
		case r.Simple && r.Directed && !r.Acyclic:
			counts.hi = lesser(counts.hi, pairs(n.hi, r.orders&^same))
		case r.Acyclic && !r.Directed:
			counts.hi = greater(zero, sub(n.hi, one))
		case r.Simple || r.Acyclic && !one.Less(n.hi):
			counts.hi = lesser(counts.hi, pairs(n.hi, below))
		default:
			counts.hi = infinity
		}
		if r.Connected {
			counts.lo = sub(n.lo, one)
		}
	}
	return counts
}

// orders is a set of the ways in which the first name of a pair can compare with the second.
type orders uint8

const (
	below orders = 1 << iota
	same
	above
	anyOrder = below | same | above
)

// ordersOf finds what ranges such as v=u+1..n, and rules such as u != v, say of a pair.
func (g *generator) ordersOf(r *rule) orders {
	u, v := r.names[0], r.names[1]
	// offset reports whether x is n plus a constant, and the sign of that.
	offset := func(x *spec.Expr, n *name) (sign int, ok bool) {
		if x != nil && (x.Op == spec.Add || x.Op == spec.Sub) && x.Args[1].Op == spec.Const {
			if sign = x.Args[1].Value.Cmp(zero); x.Op == spec.Sub {
				sign = -sign
			}
			x = x.Args[0]
		}
		return sign, x != nil && x.Op == spec.Name && x.Var == n.Var
	}
	between := func(a, b *name) orders {
		o := anyOrder
		if sign, ok := offset(b.Lo, a); ok {
			o &= [...]orders{anyOrder, below | same, below}[sign+1]
		}
		if sign, ok := offset(b.Hi, a); ok {
			o &= [...]orders{above, above | same, anyOrder}[sign+1]
		}
		for _, other := range g.rules {
			if other.Kind != spec.Require || !a.block.within(other.block) {
				continue
			}
			if x := other.Expr; x.Op >= spec.Eq && x.Op <= spec.Ge && x.Args[0].Var == a.Var && x.Args[1].Var == b.Var {
				o &= [...]orders{same, below | above, below, below | same, above, above | same}[x.Op-spec.Eq]
			}
		}
		return o
	}
	back := between(v, u)
	return between(u, v) & (back&same | back&below<<2 | back&above>>2)
}

// repeats returns a rule that a value of n, given by its hash, would break by coming
// twice. If there is none, it remembers the value.
func (g *generator) repeats(n *name, hash uint64) *rule {
	// key is the hash of a rule's tuple at a position. A retry may have changed what is there.
	key := func(r *rule, i int) (key uint64) {
		for _, m := range r.names {
			switch {
			case i >= g.drawn(m, r.depth):
				key = combine(key, hash)
			case m.Kind == spec.Text:
				key = combine(key, hashText(g.env.Texts(m.Var, r.depth)[i]))
			default:
				key = combine(key, hashNumber(g.env.Values(m.Var, r.depth)[i]))
			}
		}
		return key
	}
	for _, r := range n.unique {
		i := g.drawn(n, r.depth)
		if i == 0 || r.seen == nil {
			r.seen = map[uint64]int{}
		}
		now := key(r, i)
		if j, ok := r.seen[now]; ok && j < i && key(r, j) == now {
			return r
		}
		r.seen[now] = i
	}
	return nil
}

func hashNumber(v spec.Int) uint64 { return v.Above(zero) }

func hashText(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text))
	return h.Sum64()
}

// combine adds a number to a hash. For a given hash, no two numbers give the same.
func combine(hash, n uint64) uint64 {
	n = (hash + n + math.MaxUint32) * 0x9e3779b97f4a7c15
	n = (n ^ n>>32) * 0xd6e8feb86659fd93
	return n ^ n>>32
}
