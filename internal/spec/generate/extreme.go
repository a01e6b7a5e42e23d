package generate

import (
	"slices"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// A theme is what the names of an Extreme input do together. A sum overflows only if the
// count and the values are all large at once, which styles that are chosen apart seldom are.
type theme struct {
	values  []style // each number that is no index takes one of these
	letters []style // and each text one of these
	indices linking
	least   *name // a size that stays at its least, or nil
}

// A linking is how the indices on one line stand to each other.
type linking uint8

const (
	scattered linking = iota
	chain             // i and i+1, which makes a path
	widest            // the first and the last
)

func (g *generator) newTheme() *theme {
	var (
		top      = style{pool: nearTop, order: periodic, few: 1}
		bottom   = style{pool: nearBottom, order: periodic, few: 1}
		high     = style{pool: nearTop, reach: 9}
		edges    = style{pool: onEdges}
		uniform  = style{pool: anywhere}
		lastHigh = style{pool: nearBottom, order: lastDiffers}
		lastLow  = style{pool: nearTop, order: lastDiffers}
		all      = []style{top, bottom, high, edges, uniform, lastHigh, lastLow, {order: rising}, {order: falling}, {pool: onEdges, order: mostlyOne, few: 1, odds: 1000}}
	)
	t := &theme{
		values:  kit.Pick(g.rand, []style{top}, []style{top}, []style{top, high, uniform}, []style{edges}, []style{top, bottom}, all, all),
		letters: kit.Pick(g.rand, []style{top}, []style{bottom}, []style{lastHigh}, []style{lastHigh}, []style{lastLow}, []style{lastLow}, []style{top, bottom, lastHigh, lastLow}, all),
		indices: kit.Pick(g.rand, scattered, scattered, scattered, chain, chain, widest),
	}
	sizes := slices.DeleteFunc(slices.Clone(g.names), func(n *name) bool { return n.role != sizing || n.plan != nil })
	if len(sizes) > 1 && g.rand.Chance(1, 5) {
		t.least = kit.Pick(g.rand, sizes...)
	}
	return t
}

func (g *generator) chained() bool { return g.theme != nil && g.theme.indices == chain }

// isIndex reports whether n is a number in a repeat that ends at an earlier name, as u=1..n does.
func (g *generator) isIndex(n *name) bool {
	return n.Kind == spec.Number && n.Count == nil && n.block.depth > 0 && len(g.used(n.Hi)) > 0
}

func (g *generator) extremeStyle(n *name) style {
	s := kit.Pick(g.rand, g.theme.values...)
	if n.pattern != nil {
		s = kit.Pick(g.rand, g.theme.letters...)
	} else if g.isIndex(n) {
		first := !slices.ContainsFunc(n.block.names, func(m *name) bool { return m.order < n.order && m.block == n.block && g.isIndex(m) })
		switch {
		case g.theme.indices == scattered || n.plan != nil:
			s = style{pool: anywhere}
		case g.theme.indices == widest && first:
			s = style{pool: nearBottom, reach: 2}
		case g.theme.indices == widest:
			s = style{pool: nearTop, reach: 2}
		case n.Lo.Op != spec.Const: // as in v=u+1..n
			s = style{pool: nearBottom}
		case first:
			s = style{order: counting}
		default:
			s = style{order: counting, prior: 1}
		}
	}
	s.unit = 1
	return s
}
