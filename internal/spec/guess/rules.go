package guess

import (
	"math"
	"slices"
	"strings"
)

// A rule stands after a block. Its text has a %s for each of its columns.
type rule struct {
	text    string
	columns []*column
}

const (
	suspicious = 0.2 // a rule is left out if the examples would keep it by a higher chance than this
)

// A ruleFinder finds the rules of one block. accepts tests the draft against the
// examples, so that the validator alone defines what each rule means.
type ruleFinder struct {
	*block
	accepts func() bool
}

func (d *draft) findRules(accepts func() bool) {
	for _, b := range d.blocks {
		if len(b.lines) > 1 || len(b.lines[0].columns) == 0 {
			continue
		}
		f, columns := ruleFinder{b, accepts}, b.lines[0].columns
		switch c := columns[len(columns)-1]; {
		case c.isArray():
			if !f.board(c) && !f.list(c, c.count) && b.once() {
				f.total(c, c.count)
			}
		case b.once():
		case len(columns) == 1:
			if !f.list(c, b.count) {
				f.total(c, b.count)
			}
		case !f.graph(columns[0], columns[1]):
			f.records(columns)
		}
	}
}

// try adds a rule if the examples keep it.
func (f ruleFinder) try(text string, columns ...*column) bool {
	if columns[0].isArray() {
		return f.tryIn(&columns[0].line.rules, rule{text, columns})
	}
	return f.tryIn(&f.rules, rule{text, columns})
}

func (f ruleFinder) tryIn(rules *[]rule, r rule) bool {
	if *rules = append(*rules, r); f.accepts() {
		return true
	}
	*rules = (*rules)[:len(*rules)-1]
	return false
}

// lengths returns the length of each list of a column: a row of an array, or else a case.
func (c *column) lengths() (out []int) {
	list := func(i int) int32 {
		if c.isArray() {
			return c.rowOf[i]
		}
		return c.line.caseOf[c.rowOf[i]]
	}
	for i := range c.rowOf {
		if i == 0 || list(i) != list(i-1) {
			out = append(out, 0)
		}
		out[len(out)-1]++
	}
	return out
}

// chances returns how likely random values are to be sorted, and to be distinct, in every list of c.
func (c *column) chances() (sorted, distinct float64) {
	sorted, distinct = 1, 1
	lengths := c.lengths()
	for _, n := range lengths {
		for i := 1; i < n; i++ {
			sorted /= float64(i + 1)
			if c.number != nil {
				distinct *= math.Max(0, 1-float64(i)/float64(c.most-min(c.least, c.lo)+1))
			}
		}
	}
	// Wide values are distinct by chance, but a generator that never repeats one may not be allowed to.
	if len(lengths) >= manyValues && sorted < unlikely {
		distinct = 0
	}
	return sorted, distinct
}

// list finds the rules of n values, and reports whether they are distinct.
func (f ruleFinder) list(c *column, n count) bool {
	sorted, distinct := c.chances()
	if c.number == nil {
		if n.of == nil || c.length.of != nil || sorted >= unlikely || !f.try("distinct %s", c) {
			return false
		}
		n.of.hi = n.of.most // the pattern may allow no more texts
		return true
	}
	mayBeSorted := sorted < unlikely && c.least < c.most
	switch {
	case distinct < suspicious && f.permutation(c, n):
		if sorted < suspicious {
			f.try("sorted %s", c) // the rows are numbered
		}
		return true
	case mayBeSorted && f.try("sorted %s strictly", c),
		(!mayBeSorted || !f.try("sorted %s", c)) && distinct < suspicious && f.try("distinct %s", c):
		c.makeRoom(n)
		return true
	}
	return false
}

// total finds whether the n values of c share out n things, as in "0 2 1".
func (f ruleFinder) total(c *column, n count) {
	if n.of != nil && n.of.isScalar() && c.isWhole() && c.least == 0 && len(c.values) > maxTuple && f.try("require sum(%s) == %s", c, n.of) {
		c.hi, c.upper = n.of.hi, []bound{{n.of, 0}}
	}
}

// board reports whether c is a grid of fixed size whose cells are each number of a range once.
func (f ruleFinder) board(c *column) bool {
	if !c.isWhole() || c.count.of != nil || f.count.of != nil || f.count.add*c.count.add != c.most-c.least+1 ||
		!f.tryIn(&f.rules, rule{"distinct %s", []*column{c}}) {
		return false
	}
	c.lo, c.hi, c.lower, c.upper = c.least, c.most, nil, nil
	return true
}

func (f ruleFinder) permutation(c *column, n count) bool {
	if n.of == nil || n != (count{of: n.of, mul: 1}) || !c.isWhole() || c.least < 0 || c.least > 1 {
		return false
	}
	old := *c.number
	c.span(n.of, c.least)
	if f.try("permutation %s", c) {
		return true
	}
	*c.number = old
	return false
}

// span makes the range of c the n numbers from first.
func (c *column) span(n *column, first int) {
	c.lo, c.hi, c.lower, c.upper = first, n.hi+first-1, nil, []bound{{n, first - 1}}
}

// makeRoom makes the range of c hold n different values.
func (c *column) makeRoom(n count) {
	if n.of == nil || n.mul != 1 || n.by != nil {
		return
	}
	last := bound{n.of, n.add + c.lo - 1}
	for _, u := range c.upper {
		if u.isScalar() {
			keepBelow(last, u)
		}
	}
	n.of.hi = max(n.of.most, min(n.of.hi, c.hi-last.add))
}

// records finds the rules of rows with several columns.
func (f ruleFinder) records(columns []*column) {
	x, y := columns[0], columns[1]
	hasKey := f.list(x, f.count)
	if f.count.of == nil || !x.isWhole() || !y.isWhole() {
		return
	}
	// Two indices into one list that never meet probably must not.
	if len(x.values) > 3 && len(y.lower) == 0 && slices.ContainsFunc(x.upper, func(u bound) bool { return slices.Contains(y.upper, u) }) && f.try("require %s != %s", x, y) {
		for _, u := range slices.Concat(x.upper, y.upper) {
			u.lo = max(u.lo, min(u.least, 3))
		}
	}
	if hasKey || f.list(y, f.count) {
		return
	}
	// Two numbers are often a point, and points seldom may coincide.
	if len(x.values) > len(x.lengths())+1 && f.try("distinct %s %s", x, y) {
		for _, u := range x.upper {
			if u.isScalar() && u.column != f.count.of {
				u.lo = max(u.lo, min(u.least, 3))
				f.count.of.hi = max(f.count.of.most, min(f.count.of.hi, u.lo*u.lo/2))
			}
		}
	}
}

// graph reports whether u and v are the ends of edges, and if so finds what kind of graph they form.
func (f ruleFinder) graph(u, v *column) bool {
	m := f.count
	if m.of == nil || m.mul != 1 || m.by != nil || !u.isWhole() || !v.isWhole() {
		return false
	}
	first := min(u.least, v.least, 1)
	oldU, oldV := *u.number, *v.number
	rising := len(v.lower) > 0
	candidates := slices.Concat(u.upper, v.upper)
	if m.add == -1 {
		candidates = append(candidates, bound{column: m.of})
	}
	slices.SortFunc(candidates, func(a, b bound) int { return a.order - b.order })
	for _, b := range slices.CompactFunc(candidates, func(a, b bound) bool { return a.column == b.column }) {
		n := b.column
		if first < 0 || !n.isScalar() || n == m.of && m.add != -1 {
			continue
		}
		n.hi = max(n.hi, smallSize)
		u.span(n, first)
		v.span(n, first)
		if n == m.of && f.try("tree %s %s %s", n, u, v) || n != m.of && f.edges(n, u, v, rising) {
			if rising {
				f.tryRising(u, v)
			}
			u.role, v.role = "u", "v"
			n.isSize, n.lo = true, max(n.lo, min(n.least, 2)) // many problems about graphs need an edge
			return true
		}
		*u.number, *v.number = oldU, oldV
	}
	return false
}

// tryRising keeps the first end of each edge below the second, if the examples do.
func (f ruleFinder) tryRising(u, v *column) {
	u.upper[0].add--
	if v.lower = []bound{{u, 1}}; !f.accepts() {
		u.upper[0].add++
		v.lower = nil
	}
}

// edges finds the rule for m edges among n vertices. rising says that u is never above v.
func (f ruleFinder) edges(n, u, v *column, rising bool) bool {
	m := f.count.of
	if f.count.add != 0 {
		return false
	}
	for _, kind := range []string{"simple connected", "simple", "simple directed connected", "simple directed", "connected"} {
		connected := strings.HasSuffix(kind, "connected")
		if rising && !connected || !f.try("graph %s %s %s "+kind, n, u, v) {
			continue
		}
		// How the examples' edges compare with their vertices is chance.
		onVertices := func(b bound) bool { return b.column == n }
		m.lower, m.upper = slices.DeleteFunc(m.lower, onVertices), slices.DeleteFunc(m.upper, onVertices)
		if connected {
			m.hi = max(m.hi, n.hi-1)
			keepBelow(bound{n, -1}, bound{m, 0})
		}
		if kind != "connected" && m.order > n.order {
			m.simpleOn, m.directed = n, strings.Contains(kind, "directed")
		}
		return true
	}
	return false
}
