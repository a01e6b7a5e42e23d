package shrink

import (
	"slices"
	"strings"
)

const (
	beamWidth = 48
	slack     = 100 // how much dearer than the cheapest schema a draft may be
	maxRules  = 12
	maxHeader = 8 // tokens
)

// endMarks are the words, beside 0 and -1, that end an input.
var endMarks = []string{"end", "stop", "quit", "exit", "#", "*", "."}

// A draft is the first rules of a schema, matched against the first case.
type draft struct {
	schema
	parts [][]row
	at    int // the next line
}

// infer returns the n likeliest schemas of a page, and at least one. It is a
// beam search for the cheapest description, in which explaining a header number
// as a count earns a reward.
func infer(p *page, n int) []*schema {
	found := []*schema{{rules: []rule{{rows: free(0, freeRows), ragged: true}}, cost: 400}}
	beam := []*draft{{}}
	if top := p.rows[0]; len(top) == 1 || len(top) == 2 {
		if t, _ := integer(top[0]); t > 0 && t < len(p.rows) {
			beam = append(beam, &draft{schema: schema{numbered: true, repeats: true, cost: 25*len(top) - 20}, at: 1})
		}
	}
	cheapest := found[0].cost
	for range maxRules {
		var next []*draft
		for _, d := range beam {
			for _, r := range d.nextRules(p) {
				if lines := r.match(p, d.at, len(p.rows), d.parts); lines >= 0 {
					e := d.extend(r, p.rows[d.at:d.at+lines])
					// A block seldom ends amid wide lines that are all alike.
					if lines > 0 && r.rows.counted() && len(p.rows[d.at]) > 3 && int(p.sameWidth[d.at]) > lines {
						e.cost += 20
					}
					next = append(next, e)
				}
			}
		}
		// Lines that are still to be described will cost something too.
		rank := func(d *draft) int { return d.cost - 40*d.at/len(p.rows) }
		slices.SortStableFunc(next, func(a, b *draft) int { return rank(a) - rank(b) })
		beam = beam[:0]
		crowd := map[int]int{}
		for _, d := range next {
			if crowd[d.at]++; crowd[d.at] > beamWidth/4 || d.cost > cheapest+slack {
				continue
			}
			if len(beam) < beamWidth {
				beam = append(beam, d)
			} else if d.at < len(p.rows)-1 {
				continue
			}
			for _, sc := range d.endings(p) {
				found, cheapest = append(found, sc), min(cheapest, sc.cost)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *schema) int { return a.cost - b.cost })
	return found[:min(n, len(found))]
}

func free(rule, which int) size { return size{of: axis{rule, which}, mul: 1} }

// endings returns the ways in which the draft describes the whole page.
func (d *draft) endings(p *page) []*schema {
	at := d.at
	last := p.rows[len(p.rows)-1]
	marksEnd := len(last) > 0 && !slices.ContainsFunc(last, func(t string) bool {
		v, ok := integer(t)
		return ok && v != 0 && v != -1 || !ok && !slices.Contains(endMarks, strings.ToLower(t))
	})
	var out []*schema
	for _, terminated := range []bool{false, true} {
		sc := d.schema
		sc.terminated = terminated
		if terminated {
			sc.cost += 10
			if !marksEnd || sc.numbered || len(p.rows) < 2 {
				continue
			}
			at++
		}
		if at < len(p.rows) && !sc.numbered {
			// Lines that merely repeat are a block, and need no cases.
			if !slices.ContainsFunc(sc.rules, func(r rule) bool { return r.rows.counted() || r.cols.counted() }) {
				continue
			}
			sc.repeats = true
			sc.cost += 15
		}
		if sc.read(p) != nil {
			out = append(out, &sc)
		}
	}
	return out
}

// sizes lists what the headers so far could be counting.
func (d *draft) sizes() []size {
	var out []size
	for i, r := range d.rules {
		for col := 0; r.header && col < r.cols.add; col++ {
			a := axis{i, col}
			if count(d.parts, a) < 0 {
				continue
			}
			out = append(out, size{of: a, mul: 1}, size{of: a, mul: 1, add: -1}, size{of: a, mul: 1, add: 1},
				size{of: a, mul: 2}, size{of: a, mul: 3})
			if col > 0 {
				out = append(out, size{of: axis{i, col - 1}, by: a, mul: 1, product: true})
			}
		}
	}
	return out
}

// nextRules lists the rules that might describe the next lines.
func (d *draft) nextRules(p *page) []rule {
	if d.at == len(p.rows) {
		return nil
	}
	line, self, sizes := p.rows[d.at], len(d.rules), d.sizes()
	var shapes []rule
	for _, z := range sizes {
		v := z.value(d.parts)
		if v == len(line) {
			shapes = append(shapes, rule{cols: z})
		}
		if len(line) == 1 && v == len(line[0]) {
			shapes = append(shapes, rule{cols: z, chars: true})
		}
	}
	if len(line) <= maxHeader {
		shapes = append(shapes, rule{cols: fixed(len(line))})
	}
	if len(line) > 3 {
		shapes = append(shapes, rule{cols: free(self, freeCols)})
	}
	if len(line) == 1 && len(line[0]) > 2 {
		if _, number := integer(line[0]); !number {
			shapes = append(shapes, rule{cols: free(self, freeCols), chars: true})
		}
	}
	shapes = append(shapes, rule{ragged: true})
	var out []rule
	for _, rows := range append(sizes, fixed(1), free(self, freeRows)) {
		for _, r := range shapes {
			r.rows = rows
			r.header = rows.mul == 0 && r.cols.mul == 0 && !r.ragged
			if rows.counted() && rows.value(d.parts) == 0 && (!r.ragged || rows.mul > 1) {
				continue
			}
			out = append(out, r)
		}
	}
	return out
}

func (d *draft) extend(r rule, rows []row) *draft {
	next := &draft{schema: d.schema, parts: append(slices.Clip(d.parts), rows), at: d.at + len(rows)}
	next.rules = append(slices.Clip(d.rules), r)
	next.cost += 10 + d.sizeCost(r.rows, len(rows), nil)
	switch {
	case r.header:
		next.cost += 10 * len(rows[0])
		for _, token := range rows[0] {
			if _, ok := integer(token); !ok {
				next.cost += 5
			}
		}
	case r.ragged:
		next.cost += 35
		if r.rows.mul == 0 {
			next.cost += 30
		} else if !r.rows.counted() {
			next.cost += 60
		}
	case r.cols.mul == 0:
		next.cost += 8 + 2*r.cols.add
	default:
		next.cost += d.sizeCost(r.cols, -1, &r.rows)
		if r.chars && r.cols.counted() && len(rows[0]) == 1 {
			if _, number := integer(rows[0][0]); number && len(rows[0][0]) < 10 {
				next.cost += 12
			}
		}
	}
	return next
}

// sizeCost prices one size of a new rule. When it is the columns, rows is set.
func (d *draft) sizeCost(z size, lines int, rows *size) int {
	if z.mul == 0 {
		return 0
	}
	if !z.counted() {
		return 45
	}
	cost, n := 0, count(d.parts, z.of)
	switch {
	case z.add < 0:
		cost = 8
	case z.add > 0 || z.mul > 1 || z.product:
		cost = 12 + 2*z.mul
	}
	if n <= 2 && cost > 0 {
		cost += 8
	}
	if lines == 0 {
		return cost + 5
	}
	used := func(a axis) bool { return d.governs(a) || rows != nil && rows.follows(a) }
	if used(z.of) {
		// Pairs and triples match a small count by chance.
		if rows != nil && rows.mul > 0 && n <= 3 && !rows.follows(z.of) {
			cost += 15
		}
		return cost + 2
	}
	if z.of.col > 0 && !used(axis{z.of.rule, z.of.col - 1}) {
		cost++
	}
	if rows != nil && rows.mul > 0 && n <= 3 {
		cost += 4
	}
	return cost - 20
}
