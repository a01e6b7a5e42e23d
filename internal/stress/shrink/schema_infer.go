package shrink

import (
	"slices"
	"strings"
)

// Bounds on the search for a schema.
const (
	beamWidth    = 48
	maxPerRow    = beamWidth / 4 // prefixes that end at the same row, so that the beam stays varied
	maxExtraCost = 100           // a prefix this far above the cheapest schema is unlikely to catch up
	maxRules     = 12
	maxHeader    = 8 // tokens; a longer row is a list
	maxTuple     = 3 // tokens; a row this short is a record, never a list without a count
)

// endWords are the tokens, beside 0 and -1, that an end marker is made of.
var endWords = []string{"end", "stop", "quit", "exit", "#", "*", "."}

// A prefix is the first rules of a schema, matched against the first case.
type prefix struct {
	schema
	blocks [][]row
	at     int // the first row that is not matched yet
}

// inferSchemas returns up to n schemas that match the document, likeliest first,
// and at least one. It is a beam search that adds a rule in each round and
// prefers low costs: see schema_cost.go.
func inferSchemas(d *document, n int) []*schema {
	found := []*schema{{rules: []rule{{rows: uncountedSize(0, uncountedRows), ragged: true}}, cost: costAnyText}}
	beam := []*prefix{{}}
	if first := d.rows[0]; len(first) == 1 || len(first) == 2 {
		if cases := intOrZero(first[0]); cases > 0 && cases < len(d.rows) {
			cost := costCaseCount + costCaseCountExtra*(len(first)-1)
			beam = append(beam, &prefix{schema: schema{hasCaseCount: true, multiCase: true, cost: cost}, at: 1})
		}
	}
	cheapest := costAnyText
	rank := func(p *prefix) int { return p.cost - rewardCoverage*p.at/len(d.rows) }
	for range maxRules {
		var next []*prefix
		for _, p := range beam {
			next = append(next, p.extensions(d)...)
		}
		slices.SortStableFunc(next, func(a, b *prefix) int { return rank(a) - rank(b) })
		beam = beam[:0]
		perRow := map[int]int{}
		for _, p := range next {
			if perRow[p.at]++; perRow[p.at] > maxPerRow || p.cost > cheapest+maxExtraCost {
				continue
			}
			if len(beam) < beamWidth {
				beam = append(beam, p)
			} else if p.at < len(d.rows)-1 { // one that has reached the end needs no place in the beam
				continue
			}
			for _, sc := range p.completions(d) {
				found, cheapest = append(found, sc), min(cheapest, sc.cost)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *schema) int { return a.cost - b.cost })
	return found[:min(n, len(found))]
}

// extensions returns the prefix extended by each rule that matches the next rows.
func (p *prefix) extensions(d *document) (out []*prefix) {
	if p.at == len(d.rows) {
		return nil
	}
	sizes := p.countedSizes()
	widths := p.columnRules(d.rows[p.at], sizes)
	for _, rows := range append(sizes, fixedSize(1), uncountedSize(len(p.rules), uncountedRows)) {
		for _, r := range widths {
			r.rows, r.header = rows, rows.fixed() && r.cols.fixed() && !r.ragged
			if rows.counted() && rows.value(p.blocks) == 0 && (!r.ragged || rows.mul > 1) {
				continue // an empty block matches every rule, so one is enough
			}
			if n := r.match(d, p.at, len(d.rows), p.blocks); n >= 0 {
				next := &prefix{p.schema, append(slices.Clip(p.blocks), d.rows[p.at:p.at+n]), p.at + n}
				next.rules = append(slices.Clip(p.rules), r)
				next.cost += p.ruleCost(d, r, n)
				out = append(out, next)
			}
		}
	}
	return out
}

// countedSizes lists what the headers so far could be counting: n, n-1, n+1, 2n,
// 3n, and the product of two adjacent numbers.
func (p *prefix) countedSizes() (out []size) {
	for ri, r := range p.rules {
		for col := 0; r.header && col < r.cols.add; col++ {
			a := axis{ri, col}
			if headerCount(p.blocks, a) < 0 {
				continue
			}
			out = append(out, size{of: a, mul: 1}, size{of: a, mul: 1, add: -1}, size{of: a, mul: 1, add: 1},
				size{of: a, mul: 2}, size{of: a, mul: 3})
			if col > 0 {
				out = append(out, size{of: axis{ri, col - 1}, by: a, mul: 1, product: true})
			}
		}
	}
	return out
}

// columnRules lists the ways to describe the width of a row, as rules whose rows are not set.
func (p *prefix) columnRules(r row, sizes []size) (out []rule) {
	for _, z := range sizes {
		v := z.value(p.blocks)
		if v == len(r) {
			out = append(out, rule{cols: z})
		}
		if len(r) == 1 && v == len(r[0]) {
			out = append(out, rule{cols: z, chars: true})
		}
	}
	if len(r) <= maxHeader {
		out = append(out, rule{cols: fixedSize(len(r))})
	}
	if isWord := len(r) == 1 && len(r[0]) > 2 && !isInt(r[0]); isWord || len(r) > maxTuple {
		out = append(out, rule{cols: uncountedSize(len(p.rules), uncountedCols), chars: isWord})
	}
	return append(out, rule{ragged: true})
}

// completions returns the schemas with just these rules that match the whole document.
func (p *prefix) completions(d *document) (out []*schema) {
	add := func(sc schema, end int) {
		if p.at < end && !sc.hasCaseCount {
			// Without a count, repeated rows are one block and not many cases.
			if !slices.ContainsFunc(sc.rules, func(r rule) bool { return r.rows.counted() || r.cols.counted() }) {
				return
			}
			sc.multiCase, sc.cost = true, sc.cost+costUncountedCases
		}
		if sc.parse(d) != nil {
			out = append(out, &sc)
		}
	}
	add(p.schema, len(d.rows))
	if last := len(d.rows) - 1; last > 0 && !p.hasCaseCount && isEndMarker(d.rows[last]) {
		sc := p.schema
		sc.hasEndMarker, sc.cost = true, sc.cost+costEndMarker
		add(sc, last)
	}
	return out
}

func isEndMarker(r row) bool {
	return len(r) > 0 && !slices.ContainsFunc(r, func(token string) bool {
		return token != "0" && token != "-1" && !slices.Contains(endWords, strings.ToLower(token))
	})
}
