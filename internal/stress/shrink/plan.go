package shrink

import (
	"maps"
	"slices"
)

// A mode says what becomes of a line that names an item which was cut.
type mode int

const (
	drop     mode = iota // the line goes too
	clamp                // it names a neighbour instead
	contract             // it is an edge, and its ends are merged
	extent               // as clamp, and the fields after the names are lengths
	bound                // nothing is renumbered, but values stay within the count
)

// A plan is one guess at which fields name the items of an axis.
type plan struct {
	refs map[field]bool
	mode mode
	base int // the number of the first item

	wins, valid, invalid int
}

func (p *plan) record(o Outcome) {
	switch o {
	case Fails:
		p.wins++
		p.valid++
	case Passes:
		p.valid++
	case Invalid:
		p.invalid++
	}
}

func (p *plan) score() int { return 100 * (1 + 2*p.wins + p.valid) / (2 + p.valid + 2*p.invalid) }

func (p *plan) refuted(patience int) bool { return p.invalid >= patience+3*p.valid }

// axes lists everything that might be an axis, last first: queries come after
// what they ask about, and are best cut before it.
func (sc *schema) axes() []axis {
	var out []axis
	add := func(a axis) {
		if !slices.Contains(out, a) {
			out = append(out, a)
		}
	}
	for _, r := range slices.Backward(sc.rules) {
		for _, z := range []size{r.rows, r.cols} {
			if z.mul > 0 {
				add(z.of)
			}
			if z.product {
				add(z.by)
			}
		}
	}
	for ri, r := range sc.rules {
		for col := 0; r.header && col < r.cols.add && ri < 2; col++ {
			add(axis{ri, col})
		}
	}
	return out
}

func (m *model) makePlans(order []field) {
	m.plans = map[axis][]*plan{}
	axes := m.axes()
	// reach is how near a field's values come to an axis's length, from 0 to 1,
	// and more if they do not fit.
	reach := map[axis]map[field]float64{}
	for _, a := range axes {
		reach[a] = map[field]float64{}
	}
	for _, parts := range m.cases[:min(len(m.cases), 200)] {
		seen := m.seen
		if len(m.cases) > 1 {
			_, seen = m.survey(parts)
		}
		for _, a := range axes {
			n := m.length(parts, a)
			for f, v := range seen {
				near := 2.0
				if v.numeric && v.lo >= -1 && n > 0 {
					near = float64(v.hi) / float64(n)
				} else if v.letter != 0 && v.hi < n && n <= 26 {
					near = float64(v.hi+1) / float64(n)
				}
				reach[a][f] = max(reach[a][f], near)
			}
		}
	}
	for _, a := range axes {
		var fit, tight, own []field
		for _, f := range order {
			near, ok := reach[a][f]
			header := m.rules[f.rule].header
			if !ok || near > 1 || header && (axis{f.rule, f.col} == a || m.governs(axis{f.rule, f.col})) ||
				m.tagged[f.rule] && f.col == 0 {
				continue
			}
			fit = append(fit, f)
			if near > 0.5 || header || m.seen[f].n < 6 && near > 0.1 {
				tight = append(tight, f)
			}
			if !slices.ContainsFunc(axes, func(b axis) bool { return m.governs(b) && reach[b][f] > near && reach[b][f] <= 1 }) {
				own = append(own, f)
			}
		}
		m.plans[a] = m.plansFor(a, fit, tight, own)
	}
}

// plansFor is given the fields whose values fit the axis, those that come near
// its length, and those that no other axis fits better.
func (m *model) plansFor(a axis, fit, tight, own []field) []*plan {
	var plans []*plan
	add := func(fields []field, modes ...mode) {
		refs, zero, top := map[field]bool{}, false, false
		for _, f := range fields {
			refs[f] = true
			if v := m.seen[f]; v.numeric {
				zero = zero || v.lo <= 0
				top = top || len(m.cases) == 1 && v.hi == m.length(m.cases[0], a)
			}
		}
		bases := []int{1}
		if zero && !top {
			bases = []int{0, 1}
		}
		for _, base := range bases {
			for _, md := range modes {
				if len(refs) > 0 && (md != contract || m.hasEdges(fields)) && !slices.ContainsFunc(plans, func(p *plan) bool {
					return p.mode == md && p.base == base && maps.Equal(p.refs, refs)
				}) {
					plans = append(plans, &plan{refs: refs, mode: md, base: base})
				}
			}
		}
	}
	where := func(fields []field, ok func(field) bool) []field {
		return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !ok(f) })
	}
	isHeader := func(f field) bool { return m.rules[f.rule].header }
	isRecord := func(f field) bool { return f.col >= 0 && !isHeader(f) }
	// Names come first in a record; weights, lengths and directions follow.
	leading := func(n int) []field {
		return where(fit, func(f field) bool {
			return isRecord(f) && (f.col < n || f.tag != "" && f.col == n) && !m.isOwnRecord(a, f)
		})
	}
	if m.governs(a) {
		plans = append(plans, &plan{})
	} else if len(where(fit, func(f field) bool { return !isHeader(f) })) == 0 {
		return nil
	}
	if slices.ContainsFunc(m.rules, func(r rule) bool { return r.rows.follows(a) && r.cols.mul > 0 || r.cols.follows(a) && r.rows.mul > 0 }) {
		for ri := range m.rules {
			add(where(leading(2), func(f field) bool { return f.rule == ri }), extent, clamp)
		}
		add(where(fit, func(f field) bool { return f.col >= 0 && f.col%2 == 0 }), clamp)
		add(where(fit, func(f field) bool { return f.col >= 0 && f.col%2 == 1 }), clamp)
	}
	if m.governs(a) {
		add(where(fit, isHeader), bound)
	}
	add(append(where(leading(2), func(f field) bool { return slices.Contains(tight, f) }), where(fit, isHeader)...), contract, drop, clamp)
	// Words may fit by chance, as a pattern of R and U does among 21 letters.
	add(where(tight, func(f field) bool { return !isHeader(f) && !m.isOwnRecord(a, f) }), drop, clamp)
	add(tight, drop, clamp)
	add(where(tight, func(f field) bool { return !isHeader(f) }), contract, drop, clamp)
	for ri := range slices.Backward(m.rules) {
		add(where(leading(1), func(f field) bool { return f.rule == ri }), drop)
	}
	add(leading(2), contract, drop, clamp)
	add(own, drop, clamp)
	add(fit, contract, clamp, bound)
	return plans
}

// isOwnRecord reports whether a field describes the items of the axis, one line
// each, in which case it is unlikely to name them.
func (sc *schema) isOwnRecord(a axis, f field) bool {
	rows := sc.rules[f.rule].rows
	return rows.follows(a) && rows.add == 0
}

func (sc *schema) hasEdges(fields []field) bool {
	refs := map[field]bool{}
	for _, f := range fields {
		refs[f] = true
	}
	return sc.edgeRule(refs) >= 0
}

// edgeRule returns the first block whose lines start with two names, or -1.
func (sc *schema) edgeRule(refs map[field]bool) int {
	for ri, r := range sc.rules {
		if r.rows.mul > 0 && !r.ragged && r.cols.add >= 2 && r.cols.mul == 0 &&
			refs[field{rule: ri, col: 0}] && refs[field{rule: ri, col: 1}] {
			return ri
		}
	}
	return -1
}
