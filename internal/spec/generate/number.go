package generate

import (
	"slices"

	"github.com/judge/judge/internal/spec"
)

// numbers writes count values of n.
func (g *generator) numbers(n *name, count int64) error {
	lo, hi, err := g.env.Bounds(n.Item)
	if err != nil {
		return unmet(n.Pos, n.text(), err)
	}
	bounds := interval{lo, hi}
	if bounds.empty() {
		return unmet(n.Pos, n.text(), "its range is empty")
	}
	if narrowed := bounds.meet(n.ever); !narrowed.empty() {
		bounds = narrowed
	}
	if err := g.charge(n.Pos, count*numberWeight); err != nil {
		return err
	}
	g.weight -= count * numberWeight // sizes count what is left of the array themselves
	for n.left = count - 1; n.left >= 0; n.left-- {
		v, err := g.number(n, bounds)
		if err != nil {
			return err
		}
		g.last[n.id], g.weight = v, g.weight+numberWeight
		g.env.Set(n.Item, v)
		g.out = append(v.Append(g.out, n.Var.Decimals), ' ')
		if g.work > g.allowed {
			return g.charge(n.Pos, 0)
		}
	}
	return nil
}

func (g *generator) number(n *name, bounds interval) (v spec.Int, err error) {
	switch {
	case n.plan != nil:
		return g.planned(n, bounds)
	case n.sorted != nil:
		v, bounds, err = g.sortedNumber(n, bounds)
	case n.role == sizing:
		v, err = g.drawSize(n, bounds)
	case g.size == Max && !g.wild && n.block.depth == 0 && n.Count == nil && (n.role == bounding || !g.sized() || g.rand.Chance(1, 2)):
		v, err = g.drawHighest(n, bounds)
	default:
		v, err = g.drawStyled(n, &n.style, bounds)
	}
	if err != nil || n.unique == nil {
		return v, err
	}
	return g.unseenNumber(n, bounds, v)
}

// sized reports whether the inputs differ in how many values they have.
func (g *generator) sized() bool {
	return slices.ContainsFunc(g.names, func(n *name) bool { return n.role == sizing })
}

func (g *generator) drawHighest(n *name, bounds interval) (spec.Int, error) {
	values, ok := g.narrow(n, n.checks, bounds)
	switch {
	case !ok:
		return zero, g.blame(n, bounds)
	case values != bounds || len(n.checks) == 0 || n.role == bounding || g.rand.Chance(1, 2):
		return values.hi, nil
	}
	// Its highest value may leave a later name only its lowest.
	return g.nearest(n, values, values.lo.Plus(g.magnitude(values.span()))), nil
}

func (g *generator) drawStyled(n *name, s *style, bounds interval) (spec.Int, error) {
	left := n.left
	if n.Count == nil {
		left = n.block.left
	}
	v := bounds.lo.Plus(g.styled(s, bounds.span(), bounds.origin(), left))
	if len(n.checks) == 0 || g.allows(n, n.checks, point(v)) {
		return v, nil
	}
	values, ok := g.narrow(n, n.checks, bounds)
	if !ok {
		return v, g.blame(n, bounds)
	}
	if !values.has(v) {
		v = values.lo.Plus(g.fromPool(s, values.span(), values.origin()))
	}
	return g.nearest(n, values, v), nil
}

// origin returns the offset of the value that is nearest to zero.
func (a interval) origin() uint64 { return a.clamp(zero).Above(a.lo) }

// sortedNumber returns the next value of a sorted name, and the range that was open to it.
func (g *generator) sortedNumber(n *name, bounds interval) (spec.Int, interval, error) {
	r, open := n.sorted, bounds
	left := whole(g.remaining(n, r.depth).lo) - 1
	if before := g.env.Values(n.Var, r.depth); len(before) == 0 {
		n.style.drawn = 0
	} else if previous := before[len(before)-1]; n.strict {
		open.lo = greater(open.lo, previous.Plus(1))
	} else {
		open.lo = greater(open.lo, previous)
	}
	if n.strict && left > 0 {
		old := g.forget(n.start(r.depth))
		open.hi = lesser(open.hi, sub(g.bounds(n).hi, spec.IntOf(left)))
		g.view = old
	}
	if open.empty() {
		return zero, open, unmet(r.Pos, r.Text, "too few values are left")
	}
	values, ok := g.narrow(n, n.checks, open)
	if !ok {
		return zero, open, g.blame(n, open)
	}
	offset := g.ascending(&n.style, values.lo.Above(bounds.lo), values.hi.Above(bounds.lo), bounds.span(), bounds.origin(), max(0, left))
	return g.nearest(n, values, bounds.lo.Plus(offset)), values, nil
}

// unseenNumber returns v, or another value if v would repeat one. It tries values further and further from v.
func (g *generator) unseenNumber(n *name, bounds interval, v spec.Int) (spec.Int, error) {
	r := g.repeats(n, hashNumber(v))
	if r == nil {
		return v, nil
	}
	values, ok := g.narrow(n, n.checks, bounds)
	span, origin := values.span(), values.clamp(v).Above(values.lo)
	near := style{pool: nearZero, reach: 1, unit: 1}
	const guesses = 48 // after these, it goes through the range
	for tries := uint64(0); ok && (tries < guesses || tries-guesses <= span) && g.spend(8); tries++ {
		if tries < guesses {
			near.reach *= 2
			v = values.lo.Plus(g.fromPool(&near, span, origin))
		} else if v = v.Plus(1); !values.has(v) {
			v = values.lo
		}
		if g.allows(n, n.checks, point(v)) && g.repeats(n, hashNumber(v)) == nil {
			return v, nil
		}
	}
	return v, unmet(r.Pos, r.Text, "too few values are left")
}
