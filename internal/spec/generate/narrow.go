package generate

import (
	"fmt"
	"math"
	"slices"

	"github.com/judge/judge/internal/spec"
)

// allows reports whether n could be within values, for all that checks can tell.
func (g *generator) allows(n *name, checks []*check, values interval) bool {
	assumed, guess := n.assumed, n.guess
	n.assumed, n.guess = true, values
	ok := g.broken(checks) == nil
	n.assumed, n.guess = assumed, guess
	return ok
}

// A direction says which end of an interval a search wants.
type direction bool

const (
	lowest  direction = false
	highest direction = true
)

// extreme returns the lowest or highest of values that checks allow for n. It is
// quickest if that is near hint.
func (g *generator) extreme(n *name, checks []*check, values interval, d direction, hint spec.Int) (spec.Int, bool) {
	if g.endsAt(n, checks, values, d, hint) {
		return hint, true
	}
	// An interval can seem possible though no value in it is, so the search may have to go on.
	for tries := 0; tries < 200 && !values.empty(); tries++ {
		first := func(count uint64) (end spec.Int, part interval) {
			if d == highest {
				end = sub(values.hi, zero.Plus(count))
				return end, interval{end, values.hi}
			}
			return values.lo.Plus(count), interval{values.lo, values.lo.Plus(count)}
		}
		end, part := first(0)
		if g.allows(n, checks, part) {
			return end, true
		}
		span := interval{zero, zero.Plus(math.MaxUint64)}.clamp(sub(values.hi, values.lo)).Above(zero)
		near := interval{}.hull(point(sub(values.clamp(hint), end))).abs().hi.Above(zero)
		count, found := search(span, near, func(count uint64) bool {
			_, part := first(count)
			return count > 0 && g.allows(n, checks, part)
		})
		if !found {
			break
		}
		if hint, _ = first(count); d == highest {
			values.hi = hint
		} else {
			values.lo = hint
		}
	}
	return zero, false
}

// endsAt reports whether v is allowed, and the values beyond it are not. Under a limit on a
// sum that holds round after round, and it is quicker to test than to search.
func (g *generator) endsAt(n *name, checks []*check, values interval, d direction, v spec.Int) bool {
	beyond := interval{values.lo, sub(v, one)}
	if d == highest {
		beyond = interval{add(v, one), values.hi}
	}
	return values.has(v) && !beyond.empty() && !g.allows(n, checks, beyond) && g.allows(n, checks, point(v))
}

// search returns the least number up to span for which ok holds, as it does for all
// above it. It tries steps that double from near, and then halves what is left.
func search(span, near uint64, ok func(uint64) bool) (uint64, bool) {
	near = min(near, span)
	lo, hi := uint64(0), near
	if ok(near) {
		for step := uint64(1); step > 0 && step <= hi; step *= 2 {
			if !ok(hi - step) {
				lo = hi - step + 1
				break
			}
			hi -= step
		}
	} else {
		if near == span || !ok(span) {
			return 0, false
		}
		lo, hi = near+1, span
		for step := uint64(1); step > 0 && step <= hi-lo; step *= 2 {
			if ok(lo + step - 1) {
				hi = lo + step - 1
				break
			}
			lo += step
		}
	}
	for lo < hi {
		if mid := lo + (hi-lo)/2; ok(mid) {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return hi, true
}

// narrow cuts both ends of values to what checks allow for n.
func (g *generator) narrow(n *name, checks []*check, values interval) (interval, bool) {
	if len(checks) == 0 {
		return values, !values.empty()
	}
	lo, ok := g.extreme(n, checks, values, lowest, n.trade.narrowed.lo)
	if !ok {
		return values, false
	}
	values.lo = lo
	if values.hi, ok = g.extreme(n, checks, values, highest, n.trade.narrowed.hi); !ok {
		values.hi = lo
	}
	n.trade.narrowed = values
	return values, true
}

// nearest returns an allowed value near v, within values that were narrowed.
func (g *generator) nearest(n *name, values interval, v spec.Int) spec.Int {
	if below, ok := g.extreme(n, n.checks, interval{values.lo, v}, highest, v); ok {
		return below
	}
	return values.lo
}

// narrowRanges applies to each name, once and for all, the checks that hold for each of
// its values. Estimates then know that a group's n <= 1000 also limits whatever needs n.
func (g *generator) narrowRanges() {
	for pass, changed := 0, true; pass < 4 && changed; pass++ {
		changed = false
		for _, n := range slices.Backward(g.names) {
			checks := slices.DeleteFunc(slices.Clone(n.checks), func(c *check) bool {
				return c.depth < n.block.depth || c.depth != math.MaxInt && n.Count != nil
			})
			for b := n.block; b.parent != nil; b = b.parent {
				b.open = true
			}
			if values, ok := g.narrow(n, checks, g.bounds(n)); ok && values != n.ever && values.size().Less(zero.Plus(math.MaxUint64)) {
				n.ever, changed = values, true
			}
			for b := n.block; b.parent != nil; b = b.parent {
				b.open = false
			}
		}
	}
}

// blame names the check that leaves n none of its values.
func (g *generator) blame(n *name, values interval) error {
	for i, c := range n.checks {
		if _, ok := g.narrow(n, n.checks[:i+1], values); !ok {
			what := "number of rounds"
			if c.about != nil && !slices.Contains(c.about, n) && c.depth == math.MaxInt {
				what = "value in range" // n only decides that the rule is reached
			} else if n.pattern != nil {
				what = "length of " + n.Var.Name
			} else if n.rounds == nil {
				what = "value of " + n.Var.Name
			}
			return unmet(c.pos, c.text, fmt.Sprintf("no %s allows it", what))
		}
	}
	return unmet(n.Pos, n.text(), "no value is left in its range")
}
