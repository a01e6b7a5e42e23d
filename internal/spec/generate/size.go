package generate

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// Size says how large an input is.
type Size uint8

// The sizes.
const (
	Mixed   Size = iota // any of the others, and mostly Small
	Small               // a few values, for a brute force
	Medium              // up to some thousands of values
	large               // only within Mixed: above Medium, or one short of Max
	Max                 // the largest that the spec allows
	Extreme             // as large as Max, with values at the ends of their ranges and long paths
)

var sizeNames = [...]string{Mixed: "mixed", Small: "small", Medium: "medium", Max: "max", Extreme: "extreme"}

func (s Size) String() string { return sizeNames[s] }

// MarshalText returns the name of s.
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the name of a size. No name is Mixed.
func (s *Size) UnmarshalText(text []byte) error {
	i := slices.Index(sizeNames[:], string(text))
	if len(text) == 0 {
		i = int(Mixed)
	}
	if i < 0 {
		return fmt.Errorf("unknown size %q; use small, medium, max or extreme", text)
	}
	*s = Size(i)
	return nil
}

const (
	smallWeight  = 400
	mediumWeight = 40_000
	// usual is the most rounds or characters that are added where the spec sets no limit.
	usual = 100_000
	// usualWeight ends a repeat whose rounds have no limit.
	usualWeight = 4_000_000
)

// A mood is what all the values of one input have in common.
type mood struct {
	size  Size
	scale uint64 // below large, how far a size goes above its least value
	reach uint64 // how far a small value goes from zero
	tame  bool   // every value is small
	limit int64  // the weight to stay under
	theme *theme // nil unless the input is Extreme
}

// newMood is for a spec whose lightest input weighs least.
func (g *generator) newMood(size Size, least, limit int64) mood {
	m := mood{size: size, limit: limit, reach: kit.Pick[uint64](g.rand, 1, 2, 5, 10, 100, 1000)}
	switch size {
	case Small:
		m.scale, m.reach = kit.Pick[uint64](g.rand, 1, 2, 3, 3, 4, 4, 5, 6, 7, 9), kit.Pick[uint64](g.rand, 1, 2, 3, 4, 5, 9, 9, 20, 100)
		m.tame, m.limit = g.rand.Chance(3, 5), min(limit, smallWeight+8*least)
	case Medium:
		m.scale = kit.Pick[uint64](g.rand, 15, 30, 60, 100, 300, 1000)
		m.tame, m.limit = g.rand.Chance(1, 5), min(limit, mediumWeight+8*least)
	case Extreme:
		m.size, m.theme = Max, g.newTheme()
	}
	return m
}

// A trade is what a size's earlier draws in this input found out.
type trade struct {
	narrowed  interval // its latest range, as a hint for the next search
	light     spec.Int // likewise, its highest value within the weight
	unlimited bool     // the spec sets it no upper bound
	draws     int
	roomy     spec.Int // its highest value that leaves the later sizes all their room
	rivals    bool     // a higher one takes room from them
}

// drawSize chooses a count, a length, or a value that one depends on.
func (g *generator) drawSize(n *name, bounds interval) (spec.Int, error) {
	values, ok := g.sizes(n, bounds)
	if !ok {
		return zero, g.blame(n, bounds)
	}
	var above uint64
	switch span := values.span(); {
	case span == 0, g.theme != nil && n == g.theme.least:
	case g.size == Max && !g.wild:
		above = g.largest(n, values).Above(values.lo)
	case g.size == large && !g.wild:
		above = kit.Pick(g.rand, span-1, g.upTo(span), g.magnitude(span))
	case g.size >= large:
		above = kit.Pick(g.rand, g.upTo(span), span-g.magnitude(span))
	case n.dense && g.rand.Chance(1, 3) && (g.size == Medium || span <= 4*g.scale):
		above = span - g.upTo(1)*g.upTo(1)
	default:
		// The higher of two draws, since the least size has few inputs.
		above = g.upTo(min(span, g.scale))
		if g.rand.Chance(1, 2) {
			above = max(above, g.upTo(min(span, g.scale)))
		}
	}
	if v := values.lo.Plus(above); v != values.lo && v != values.hi {
		return g.nearest(n, values, v), nil
	}
	return values.lo.Plus(above), nil
}

// sizes narrows bounds by n's checks, and then by the weight as far as that leaves a value.
func (g *generator) sizes(n *name, bounds interval) (interval, bool) {
	values, ok := g.narrow(n, n.checks, bounds)
	if !ok || values.exact() {
		return values, ok
	}
	if n.trade.unlimited = n.Lo == nil && whole(values.hi) > endless/2; n.trade.unlimited {
		values.hi = g.nearest(n, values, values.lo.Plus(usual))
	}
	top, ok := g.extreme(n, g.light, values, highest, n.trade.light)
	if !ok {
		top = values.lo
	}
	if n.trade.light = top; top != values.hi {
		values.hi = g.nearest(n, values, top)
		g.cut = g.cut || n.order == g.at && !n.trade.unlimited
	}
	return values, true
}

// largest returns the highest of values, unless that takes room from later sizes, as t
// does from n under a limit on sum(n). Then either side may get it, or they share.
func (g *generator) largest(n *name, values interval) spec.Int {
	t := &n.trade
	if t.draws++; t.draws <= 8 { // for the many rounds after these, it changes little
		full := g.room(n, values.lo)
		if t.rivals = g.room(n, values.hi).Less(full); t.rivals {
			above, _ := search(values.span(), 0, func(above uint64) bool { return g.room(n, values.lo.Plus(above)).Less(full) })
			t.roomy = values.lo.Plus(above - 1)
			if next := t.roomy.Plus(1); mul(t.roomy, full).Less(mul(next, g.room(n, next))) {
				t.roomy = next
			}
		}
	}
	if !t.rivals {
		return values.hi
	}
	roomy := values.clamp(t.roomy)
	product := new(big.Int).Mul(big.NewInt(max(1, whole(roomy))), big.NewInt(max(1, whole(values.hi))))
	square := interval{roomy, values.hi}.clamp(spec.IntOf(product.Sqrt(product).Int64()))
	half := values.clamp(greater(roomy, quo(values.hi, spec.IntOf(2))))
	return kit.Pick(g.rand, roomy, roomy, values.hi, values.hi, square, half, roomy.Plus(g.upTo(square.Above(roomy))))
}

// room returns the product of the next few sizes, if n is v and each is as high as it can be.
func (g *generator) room(n *name, v spec.Int) spec.Int {
	n.assumed, n.guess = true, point(v)
	product, assumed := one, []*name{n}
	for _, later := range g.names {
		if later.order <= n.order || later.role != sizing || len(assumed) > 4 {
			continue
		}
		if values, ok := g.sizes(later, g.bounds(later)); ok {
			later.assumed, later.guess, assumed = true, point(values.hi), append(assumed, later)
			product = mul(product, greater(one, values.hi))
		}
	}
	for _, n := range assumed {
		n.assumed = false
	}
	return product
}
