package shrink

import (
	"slices"

	"github.com/judge/judge/internal/spec/infer"
)

// maxItems bounds the memory spent on a header number that is not really a count.
const maxItems = 1 << 24

// A cut removes items from one axis of one case.
type cut struct {
	*schema
	*strategy
	axis     axis
	old      [][]row // the case before the cut
	n        int     // the length of the axis before the cut
	kept     []int   // ascending
	keptCols []int   // kept, unless a square grid keeps other columns than rows
}

// cutCase returns the input with only the kept items on one axis of case ci, or
// nil if that cannot be done. keptCols may be nil.
func (in *parsedInput) cutCase(ci int, a axis, st *strategy, kept, keptCols []int) *parsedInput {
	if n := in.Length(in.Cases[ci], a); len(kept) >= n || n > maxItems {
		return nil
	}
	return in.withItems(ci, a, st, kept, keptCols)
}

// withItems is cutCase for any list of items. If the strategy renumbers nothing, they may
// repeat and come in any order.
func (in *parsedInput) withItems(ci int, a axis, st *strategy, kept, keptCols []int) *parsedInput {
	if keptCols == nil {
		keptCols = kept
	}
	c := cut{in.schema, st, a, in.Cases[ci], in.Length(in.Cases[ci], a), kept, keptCols}
	blocks, edges := slices.Clone(c.old), -1
	if c.mode == contractEdge {
		edges = c.edgeRule(c.indexFields)
	}
	for ri, r := range c.Rules {
		if r.Rows.Uses(a) && ri != edges {
			blocks[ri] = pick(blocks[ri], c.positions(r.Rows, kept))
		}
		if r.Cols.Uses(a) {
			blocks[ri] = pickColumns(blocks[ri], c.positions(r.Cols, keptCols), r.Chars)
		}
	}
	setCount(blocks, a, len(kept))
	if len(c.indexFields) > 0 && (len(kept) == 0 || !c.renumber(blocks, edges)) {
		return nil
	}
	return in.withCase(ci, blocks)
}

func setCount(blocks [][]row, a axis, n int) {
	if a.Col >= 0 {
		blocks[a.Rule] = []row{infer.WithInt(blocks[a.Rule][0], a.Col, n)}
	}
}

// positions returns which of z rows or columns belong to the kept items.
func (c cut) positions(z infer.Size, kept []int) (out []int) {
	each := z.Mul
	switch {
	case z.Product && z.Of == c.axis:
		each = infer.HeaderCount(c.old, z.By)
	case z.Product:
		for i := range infer.HeaderCount(c.old, z.Of) {
			for _, j := range kept {
				out = append(out, i*c.n+j)
			}
		}
		return out
	case z.Add < 0: // the first item has no entry, as a root has no parent
		for _, i := range kept[min(1, len(kept)):] {
			out = append(out, i-1)
		}
		return out
	case z.Add > 0:
		return append(slices.Clone(kept), c.n)
	case z.Mul == 1:
		return kept
	}
	for _, i := range kept {
		out = appendRange(out, i*each, (i+1)*each)
	}
	return out
}

// pick returns the items at the given indices, skipping those out of range.
func pick[T any](items []T, indices []int) []T {
	out := make([]T, 0, len(indices))
	for _, i := range indices {
		if 0 <= i && i < len(items) {
			out = append(out, items[i])
		}
	}
	return out
}

func pickColumns(rows []row, cols []int, chars bool) []row {
	out := make([]row, len(rows))
	for i, r := range rows {
		if chars && len(r) == 1 {
			out[i] = row{string(pick([]byte(r[0]), cols))}
		} else {
			out[i] = pick(r, cols)
		}
	}
	return out
}

// referencedItems lists the items of an axis that a strategy's index fields refer to in case ci.
func (in *parsedInput) referencedItems(ci int, a axis, st *strategy) (items []int) {
	for ri, rows := range in.Cases[ci] {
		for _, r := range rows {
			for col, token := range r {
				f := in.FieldOf(ri, r, col)
				if !st.indexFields[f] {
					continue
				}
				if letter := in.Stats[f].Letter; letter != 0 {
					for i := range len(token) {
						items = append(items, int(token[i])-int(letter))
					}
				} else if v, ok := infer.ParseInt(token); ok {
					items = append(items, v-st.base)
				}
			}
		}
	}
	slices.Sort(items)
	n := in.Length(in.Cases[ci], a)
	return slices.DeleteFunc(slices.Compact(items), func(i int) bool { return i < 0 || i >= n })
}

// square reports whether the axis is both sides of a grid.
func (sc *schema) square(a axis) bool {
	return slices.ContainsFunc(sc.Rules, func(r infer.Rule) bool { return r.Rows.Uses(a) && r.Cols.Uses(a) })
}
