package generate

import (
	"math"
	"math/bits"

	"github.com/judge/judge/internal/program/kit"
)

// A style gives a run of values, or of letters, its shape. It deals in offsets from the low end of a range.
type style struct {
	pool   pool
	order  order
	reach  uint64 // how far from zero or from a bound the pool goes
	unit   uint64 // 1, or a whole number's worth of a real
	mirror bool   // letters form a palindrome

	kept  [5]uint64 // the few values that it uses
	few   int
	odds  int // against the rare value
	drawn int
	prior uint64
}

// A pool is where in a range the values lie.
type pool uint8

const (
	anywhere   pool = iota
	nearZero        // or near the bound that is closest to it
	nearTop         // within reach of the upper bound
	nearBottom      // and of the lower
	onEdges         // each bound, zero, and next to them
	anyDigits       // every number of digits is as likely
	anyPool         // another pool for each value
)

// An order is how the values follow each other.
type order uint8

const (
	random    order = iota
	fewKinds        // at random among a few
	periodic        // a few in turn; one gives all equal
	mostlyOne       // one value, and rarely another
	rising
	falling
	counting    // up by one from prior, and then from there again
	lastDiffers // at one end of the range, and the last at the other
)

func (g *generator) newStyle(n *name) style {
	if g.theme != nil && !g.tame && !g.wild {
		return g.extremeStyle(n)
	}
	r := g.rand
	s := style{reach: g.reach, unit: 1, few: r.Int(2, 5)}
	s.order = kit.Pick(r, random, random, random, random, random, random, fewKinds, periodic, periodic, mostlyOne, rising, falling)
	switch {
	case n.pattern != nil:
		s.pool, s.reach = kit.Pick(r, anywhere, anywhere, nearZero, nearZero, anyPool), kit.Pick[uint64](r, 1, 1, 2)
		s.mirror = s.order == random && r.Chance(1, 8)
		if g.tame && r.Chance(1, 2) {
			s.pool = nearZero
		}
	case g.tame || n.role == bounding && g.size == Small && r.Chance(1, 2):
		s.pool = nearZero
	case g.size >= large && r.Chance(1, 2):
		s.pool = anywhere
	default:
		if s.pool = kit.Pick(r, anywhere, anywhere, nearZero, nearTop, nearTop, nearBottom, onEdges, onEdges, anyDigits, anyPool); s.pool != nearZero && r.Chance(1, 2) {
			s.reach = 0
		}
	}
	switch {
	case s.order == periodic && r.Chance(3, 5):
		s.few = 1
	case s.order == mostlyOne:
		s.odds = kit.Pick(r, 3, 5, 10, max(3, int(g.scale)), 1000)
	}
	if n.Var.Decimals > 0 && r.Chance(1, 2) {
		s.unit = uint64(whole(tenTo(min(n.Var.Decimals, 12))))
	}
	return s
}

// upTo returns a number from 0 to span.
func (g *generator) upTo(span uint64) uint64 {
	if span < 1<<56 {
		return uint64(g.rand.Int(0, int(span)))
	}
	for {
		if n := uint64(g.rand.Int(0, int(span>>32)))<<32 | uint64(g.rand.Int(0, math.MaxUint32)); n <= span {
			return n
		}
	}
}

// magnitude returns a number from 0 to span, with any number of bits as likely.
func (g *generator) magnitude(span uint64) uint64 {
	return g.upTo(span >> g.rand.Int(0, max(0, bits.Len64(span)-1)))
}

// window returns the part of 0..span that holds a pool. origin is the offset of zero.
func (s *style) window(p pool, span, origin uint64) (lo, hi uint64) {
	reach := s.reach * s.unit
	switch p {
	case nearZero:
		return origin - min(origin, reach), origin + min(span-origin, reach)
	case nearTop:
		return span - min(span, reach), span
	case nearBottom:
		return 0, min(span, reach)
	}
	return 0, span
}

func (g *generator) fromPool(s *style, span, origin uint64) uint64 {
	p := s.pool
	if p == anyPool {
		p = pool(g.rand.Int(0, int(anyPool)-1))
	}
	switch p {
	case onEdges:
		step := min(span, 1)
		return kit.Pick(g.rand, 0, 0, step, span, span, span-step, origin)
	case anyDigits:
		if origin > 0 && (origin == span || g.rand.Chance(1, 2)) {
			return origin - g.magnitude(origin)
		}
		return origin + g.magnitude(span-origin)
	}
	lo, hi := s.window(p, span, origin)
	if s.unit > 1 && p != anywhere {
		return lo + g.upTo((hi-lo)/s.unit)*s.unit
	}
	return lo + g.upTo(hi-lo)
}

// styled returns the next offset of a run that has left more after it.
func (g *generator) styled(s *style, span, origin uint64, left int64) uint64 {
	if s.order == random {
		return g.fromPool(s, span, origin)
	}
	if s.order == lastDiffers {
		if (left == 0) == (s.pool == nearTop) {
			return 0
		}
		return span
	}
	if s.order == counting {
		s.drawn++
		return min(span, uint64(s.drawn-1)%max(1, span)+s.prior)
	}
	if s.drawn++; s.drawn == 1 {
		s.prior = 0
		for i := range s.few {
			s.kept[i] = g.fromPool(s, span, origin)
		}
	}
	var offset uint64
	switch s.order {
	case fewKinds:
		offset = s.kept[g.rand.Int(0, s.few-1)]
	case periodic:
		offset = s.kept[s.drawn%s.few]
	case mostlyOne:
		if offset = s.kept[0]; g.rand.Chance(1, s.odds) {
			offset = g.fromPool(s, span, origin)
		}
	default:
		lo, hi := s.window(s.pool, span, origin)
		s.prior = min(s.prior, hi-lo)
		s.prior += g.stride(hi-lo-s.prior, left)
		if offset = lo + s.prior; s.order == falling {
			offset = hi - s.prior
		}
		if left == 0 {
			s.drawn = 0
		}
	}
	return min(offset, span)
}

// stride returns a step that, with left more like it, uses up about all the room.
func (g *generator) stride(room uint64, left int64) uint64 {
	shares := uint64(left) + 2
	if room/shares > 0 || left == 0 {
		return g.upTo(min(room, room/shares*2+room%shares*2/shares))
	}
	if g.upTo(shares-1) < room {
		return 1
	}
	return 0
}

// ascending returns the next offset of a sorted run, which is from one offset to another.
func (g *generator) ascending(s *style, from, to, span, origin uint64, left int64) uint64 {
	lo, hi := s.window(s.pool, span, origin)
	from = min(max(from, lo), to)
	room := max(from, min(to, hi)) - from
	switch s.drawn++; {
	case s.pool == onEdges && left == 0:
		return to
	case s.pool == onEdges && s.drawn == 1:
		return from
	case s.order == periodic && s.drawn == 1:
		return from + g.upTo(room)
	case s.order == periodic:
		return from
	case s.order == fewKinds && left > int64(s.few):
		if g.rand.Chance(s.few, int(left)) {
			return from + g.upTo(room/2)
		}
		return from
	}
	return from + g.stride(room, left)
}
