package shrink

import "slices"

// A cut removes items from one axis of one case.
type cut struct {
	*schema
	*plan
	axis axis
	old  [][]row
	n    int
	kept []int // ascending
	// cols is what a square grid keeps of its columns; it has as many as kept.
	cols []int
}

// apply returns the case after the cut, or nil if it cannot be made.
func (c cut) apply() [][]row {
	if c.cols == nil {
		c.cols = c.kept
	}
	parts := slices.Clone(c.old)
	edges := -1
	if c.mode == contract {
		edges = c.edgeRule(c.refs)
	}
	for ri, r := range c.rules {
		if r.rows.follows(c.axis) && ri != edges {
			parts[ri] = pick(parts[ri], c.spread(r.rows, c.kept))
		}
		if r.cols.follows(c.axis) {
			parts[ri] = pickColumns(parts[ri], c.spread(r.cols, c.cols), r.chars)
		}
	}
	c.setCount(parts, c.axis, len(c.kept))
	if len(c.refs) > 0 && (len(c.kept) == 0 || !c.renumber(parts, edges)) {
		return nil
	}
	return parts
}

func (sc *schema) setCount(parts [][]row, a axis, n int) {
	if a.col >= 0 && sc.rules[a.rule].header {
		parts[a.rule] = []row{withCount(parts[a.rule][0], a.col, n)}
	}
}

// spread turns the items kept into the rows or columns kept.
func (c cut) spread(z size, kept []int) []int {
	var out []int
	switch {
	case z.product && z.of == c.axis:
		width := count(c.old, z.by)
		for _, i := range kept {
			out = appendRange(out, i*width, (i+1)*width)
		}
	case z.product:
		for i := range count(c.old, z.of) {
			for _, j := range kept {
				out = append(out, i*c.n+j)
			}
		}
	case z.add < 0:
		// The first item has no entry, as the root has no parent.
		for _, i := range kept[min(1, len(kept)):] {
			out = append(out, i-1)
		}
	case z.add > 0:
		out = append(slices.Clone(kept), c.n)
	case z.mul == 1:
		out = kept
	default:
		for _, i := range kept {
			out = appendRange(out, i*z.mul, (i+1)*z.mul)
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

// maxItems bounds the memory spent on a header number that counts nothing.
const maxItems = 1 << 24

// cutCase returns the model with only the kept items on one axis of a case.
func (m *model) cutCase(c int, a axis, p *plan, kept, cols []int) *model {
	n := m.length(m.cases[c], a)
	if len(kept) >= n || n > maxItems {
		return nil
	}
	return m.withCase(c, cut{m.schema, p, a, m.cases[c], n, kept, cols}.apply())
}

// named lists the items of an axis that a plan's fields mention.
func (m *model) named(c int, a axis, p *plan) []int {
	n := m.length(m.cases[c], a)
	var out []int
	for ri, rows := range m.cases[c] {
		for _, r := range rows {
			for col, token := range r {
				f := m.fieldOf(ri, r, col)
				if !p.refs[f] {
					continue
				}
				if letter := m.seen[f].letter; letter != 0 {
					for i := range len(token) {
						out = append(out, int(token[i])-int(letter))
					}
				} else if v, ok := integer(token); ok {
					out = append(out, v-p.base)
				}
			}
		}
	}
	slices.Sort(out)
	return slices.DeleteFunc(slices.Compact(out), func(i int) bool { return i < 0 || i >= n })
}

// square reports whether the axis is both sides of a grid.
func (sc *schema) square(a axis) bool {
	return slices.ContainsFunc(sc.rules, func(r rule) bool { return r.rows.follows(a) && r.cols.follows(a) })
}
