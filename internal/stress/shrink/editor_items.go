package shrink

import (
	"slices"

	"github.com/judge/judge/internal/spec/infer"
)

// The ways to rearrange a list.
const (
	repeatItem = iota
	repeatSpan
	swapItems
	reverseItems
	dropItem
	keepSpan
	growAndMix
	growToRound
	arrangements // how many there are
)

// arrange returns which of n items make the new list, of at most limit items if it is to grow.
func (e *Editor) arrange(how, n, limit int) []int {
	items, i, j := appendRange(nil, 0, n), e.rng.IntN(n), e.rng.IntN(n)
	lo, hi, grown := min(i, j), max(i, j)+1, n+1+e.rng.IntN(n+2)
	switch how {
	case repeatItem:
		return slices.Insert(items, j+1, i)
	case repeatSpan:
		return slices.Concat(items[:hi], items[lo:])
	case swapItems:
		items[i], items[j] = j, i
		return items
	case reverseItems:
		slices.Reverse(items)
		return items
	case dropItem:
		return slices.Delete(items, i, i+1)
	case keepSpan:
		return items[lo:hi]
	case growToRound: // a limit is usually a round number; each power of ten is rarer than the last
		for grown = oneOf(e.rng, 10, 10, 20, 50); e.rng.IntN(2) == 0 && 10*grown <= limit; {
			grown *= 10
		}
	}
	for len(items) < min(grown, limit) {
		items = append(items, e.rng.IntN(n))
	}
	return items
}

// maxLength is the length that a list of n items may grow to, if it fills all of p.
func (p parent) maxLength(n int) int { return n * (maxEditSize / (p.size + 1)) }

// editItems rearranges the items of an axis, or adds one that has a new number.
func (e *Editor) editItems(p parent) (move, func() string) {
	axes := p.axes()
	if len(axes) == 0 {
		return move{}, nil
	}
	ci, a, how := e.rng.IntN(len(p.Cases)), oneOf(e.rng, axes...), e.rng.IntN(arrangements+newNumbers)
	n, strategies := p.Length(p.Cases[ci], a), p.strategies[a]
	if n < 1 || n > p.size || len(strategies) == 0 {
		return move{}, nil
	}
	m := move{schemaField{p.schema, field{Rule: a.Rule, Col: a.Col}}, "items", how}
	if how >= arrangements {
		return m, func() string { return e.addNew(p, ci, a, how-arrangements).text() }
	}
	st, limit := &strategy{}, p.maxLength(n)
	if how == dropItem || how == keepSpan {
		i := e.rng.IntN(min(len(strategies), maxUnusedStrategies))
		st, m.variant = strategies[i], -how-i*arrangements
	}
	if p.square(a) {
		limit = min(limit, 500)
	}
	return m, func() string { return p.withItems(ci, a, st, e.arrange(how, n, limit), nil).text() }
}

// The numbers that a new item may get.
const (
	indexFrom0 = iota
	indexFrom1
	aboveAll
	newNumbers // how many there are
)

// addNew adds a copy of an item in which one number is new. That adds a leaf to a tree, or
// a value to a permutation, or to a list that is distinct or sorted.
func (e *Editor) addNew(p parent, ci int, a axis, number int) *parsedInput {
	n := p.Length(p.Cases[ci], a)
	in := p.withItems(ci, a, &strategy{}, append(appendRange(nil, 0, n), n-1-e.rng.IntN(max(n-1, 1))), nil)
	blocks := slices.Clone(in.Cases[ci])
	for ri, rl := range in.Rules {
		last := len(blocks[ri]) - 1
		if last < 0 || len(blocks[ri][last]) == 0 || rl.Chars || rl.Rows.Uses(a) == rl.Cols.Uses(a) {
			continue
		}
		col := len(blocks[ri][last]) - 1
		if rl.Rows.Uses(a) {
			col = e.rng.IntN(min(col+1, 2))
		}
		r, v := blocks[ri][last], n+number
		if !infer.IsInt(r[col]) {
			continue
		}
		if number == aboveAll {
			_, stats := in.CollectStats(in.Cases[ci])
			v = stats[in.FieldOf(ri, r, col)].Hi + 1 + e.rng.IntN(2)
		}
		blocks[ri] = append(slices.Clone(blocks[ri][:last]), infer.WithInt(r, col, v))
	}
	return in.withCase(ci, blocks)
}

// editCases rearranges the cases, or splices p with another input of its format.
func (e *Editor) editCases(p parent) (move, func() string) {
	how, other, n := e.rng.IntN(2*arrangements), e.pickParent(), len(p.Cases)
	m := move{schemaField{schema: p.schema}, "cases", min(how, arrangements)}
	switch {
	case how < arrangements && p.MultiCase:
		return m, func() string { return p.withCases(pick(p.Cases, e.arrange(how, n, p.maxLength(n)))).text() }
	case other.schema != p.schema:
		return m, nil
	case p.MultiCase:
		return m, func() string {
			return p.withCases(slices.Concat(p.Cases[:1+e.rng.IntN(n)], other.Cases[e.rng.IntN(len(other.Cases)):])).text()
		}
	}
	return m, func() string { // some rows of one block come from the other input
		blocks, ri := slices.Clone(p.Cases[0]), e.rng.IntN(len(p.Rules))
		blocks[ri] = slices.Clone(blocks[ri])
		copy(blocks[ri][e.rng.IntN(len(blocks[ri])+1)/2:], other.Cases[0][ri])
		if text := p.withCase(0, blocks).text(); p.parse(infer.Tokenize(text)) != nil {
			return text
		}
		return ""
	}
}

// editList rearranges a list whose count starts its own line.
func (e *Editor) editList(p parent) (move, func() string) {
	g, how := p.valueGrid(), e.rng.IntN(arrangements)
	lists := filter(g.cells, func(c cell) bool { return c.col == 1 && infer.StartsWithCount(g.rows[c.row]) })
	if len(lists) == 0 {
		return move{}, nil
	}
	c := oneOf(e.rng, lists...)
	return move{schemaField{p.schema, c.field}, "list", how}, func() string {
		r := g.rows[c.row]
		items := pick(r[1:], e.arrange(how, len(r)-1, p.maxLength(len(r)-1)))
		g.rows[c.row] = append(infer.WithInt(r[:1], 0, len(items)), items...)
		return g.Join(g.rows)
	}
}
