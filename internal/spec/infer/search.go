package infer

import (
	"slices"
	"strings"
)

// Bounds on the search for a schema.
const (
	minBeam      = 48  // prefixes; the beam is wider if more schemas are wanted
	maxExtraCost = 100 // a prefix this far above the cheapest schema is unlikely to catch up
	maxRules     = 12
	maxHeader    = 8 // tokens; a longer row is a list
	MaxTuple     = 3 // tokens; a row this short is a record, never a list without a count
)

// endWords are the tokens, beside 0 and -1, that an end marker is made of.
var endWords = []string{"end", "stop", "quit", "exit", "#", "*", "."}

// A prefix is the first rules of a schema, matched against the first case.
type prefix struct {
	Schema
	blocks [][]Row
	at     int // the first row that is not matched yet
}

// AnyText returns the schema that matches every document.
func AnyText() *Schema {
	return &Schema{Rules: []Rule{{Rows: uncountedSize(0, UncountedRows), Ragged: true}}, Cost: costAnyText}
}

// Schemas returns up to n schemas that match the document, likeliest first,
// and at least one. It is a beam search that adds a rule in each round and
// prefers low costs: see cost.go. The schemas match the others too, but the
// costs come from d alone.
func Schemas(d *Document, n int, others ...*Document) []*Schema {
	found := []*Schema{AnyText()}
	beam := []*prefix{{}}
	if first := d.Rows[0]; len(first) == 1 || len(first) == 2 {
		if cases := IntOrZero(first[0]); cases > 0 && cases < len(d.Rows) {
			cost := costCaseCount + costCaseCountExtra*(len(first)-1)
			beam = append(beam, &prefix{Schema: Schema{HasCaseCount: true, MultiCase: true, Cost: cost}, at: 1})
		}
	}
	cheapest, width := costAnyText, max(minBeam, n)
	maxPerRow := width / 4 // prefixes that end at the same row, so that the beam stays varied
	rank := func(p *prefix) int { return p.Cost - rewardCoverage*p.at/len(d.Rows) }
	for range maxRules {
		var next []*prefix
		for _, p := range beam {
			next = append(next, p.extensions(d)...)
		}
		slices.SortStableFunc(next, func(a, b *prefix) int { return rank(a) - rank(b) })
		beam = beam[:0]
		perRow := map[int]int{}
		for _, p := range next {
			if slices.ContainsFunc(others, p.contradicts) {
				continue
			}
			if perRow[p.at]++; perRow[p.at] > maxPerRow || p.Cost > cheapest+maxExtraCost {
				continue
			}
			if len(beam) < width {
				beam = append(beam, p)
			} else if p.at < len(d.Rows)-1 { // one that has reached the end needs no place in the beam
				continue
			}
			for _, sc := range p.completions(d) {
				if !slices.ContainsFunc(others, func(o *Document) bool { return sc.Parse(o) == nil }) {
					found, cheapest = append(found, sc), min(cheapest, sc.Cost)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *Schema) int { return a.Cost - b.Cost })
	return found[:min(n, len(found))]
}

// contradicts reports whether the document does not start with these rules.
func (p *prefix) contradicts(d *Document) bool {
	at := 0
	if p.HasCaseCount {
		at = 1
	}
	blocks, _ := p.matchCase(d, at, len(d.Rows))
	return blocks == nil
}

// extensions returns the prefix extended by each rule that matches the next rows.
func (p *prefix) extensions(d *Document) (out []*prefix) {
	if p.at == len(d.Rows) {
		return nil
	}
	sizes := p.countedSizes()
	widths := p.columnRules(d.Rows[p.at], sizes)
	for _, rows := range append(sizes, fixedSize(1), uncountedSize(len(p.Rules), UncountedRows)) {
		for _, r := range widths {
			r.Rows, r.Header = rows, rows.Fixed() && r.Cols.Fixed() && !r.Ragged
			if rows.Counted() && rows.Value(p.blocks) == 0 && (!r.Ragged || rows.Mul > 1) {
				continue // an empty block matches every rule, so one is enough
			}
			if n := r.match(d, p.at, len(d.Rows), p.blocks); n >= 0 {
				next := &prefix{p.Schema, append(slices.Clip(p.blocks), d.Rows[p.at:p.at+n]), p.at + n}
				next.Rules = append(slices.Clip(p.Rules), r)
				next.Cost += p.ruleCost(d, r, n)
				out = append(out, next)
			}
		}
	}
	return out
}

// countedSizes lists what the headers so far could be counting: n, n-1, n+1, 2n,
// 3n, and the product of two adjacent numbers.
func (p *prefix) countedSizes() (out []Size) {
	for ri, r := range p.Rules {
		for col := 0; r.Header && col < r.Cols.Add; col++ {
			a := Axis{ri, col}
			if HeaderCount(p.blocks, a) < 0 {
				continue
			}
			out = append(out, Size{Of: a, Mul: 1}, Size{Of: a, Mul: 1, Add: -1}, Size{Of: a, Mul: 1, Add: 1},
				Size{Of: a, Mul: 2}, Size{Of: a, Mul: 3})
			if col > 0 {
				out = append(out, Size{Of: Axis{ri, col - 1}, By: a, Mul: 1, Product: true})
			}
		}
	}
	return out
}

// columnRules lists the ways to describe the width of a row, as rules whose rows are not set.
func (p *prefix) columnRules(r Row, sizes []Size) (out []Rule) {
	for _, z := range sizes {
		v := z.Value(p.blocks)
		if v == len(r) {
			out = append(out, Rule{Cols: z})
		}
		if len(r) == 1 && v == len(r[0]) {
			out = append(out, Rule{Cols: z, Chars: true})
		}
	}
	if len(r) <= maxHeader {
		out = append(out, Rule{Cols: fixedSize(len(r))})
	}
	if isWord := len(r) == 1 && len(r[0]) > 2 && !IsInt(r[0]); isWord || len(r) > MaxTuple {
		out = append(out, Rule{Cols: uncountedSize(len(p.Rules), UncountedCols), Chars: isWord})
	}
	return append(out, Rule{Ragged: true})
}

// completions returns the schemas with just these rules that match the whole document.
func (p *prefix) completions(d *Document) (out []*Schema) {
	add := func(sc Schema, end int) {
		if p.at < end && !sc.HasCaseCount {
			// Without a count, repeated rows that look alike are one block and not many cases.
			if !p.startsWithUnlikeRows(d) && !slices.ContainsFunc(sc.Rules, func(r Rule) bool { return r.Rows.Counted() || r.Cols.Counted() }) {
				return
			}
			sc.MultiCase, sc.Cost = true, sc.Cost+costUncountedCases
		}
		if sc.Parse(d) != nil {
			out = append(out, &sc)
		}
	}
	add(p.Schema, len(d.Rows))
	if last := len(d.Rows) - 1; last > 0 && !p.HasCaseCount && IsEndMarker(d.Rows[last]) {
		sc := p.Schema
		sc.HasEndMarker, sc.Cost = true, sc.Cost+costEndMarker
		add(sc, last)
	}
	return out
}

// startsWithUnlikeRows reports whether a case is single rows, of which the first two differ in width or in kind.
func (p *prefix) startsWithUnlikeRows(d *Document) bool {
	if len(p.Rules) < 2 || slices.ContainsFunc(p.Rules, func(r Rule) bool { return !r.Header }) {
		return false
	}
	a, b := d.Rows[0], d.Rows[1]
	return len(a) != len(b) || len(a) > 0 && IsInt(a[0]) != IsInt(b[0])
}

// IsEndMarker reports whether a row looks like those that end an input, such as "0 0".
func IsEndMarker(r Row) bool {
	return len(r) > 0 && !slices.ContainsFunc(r, func(token string) bool {
		return token != "-1" && !isZero(token) && !slices.Contains(endWords, strings.ToLower(token))
	})
}

// isZero reports whether a token is 0, or has two numbers that are both 0, as "0.0" and "00:00" do.
func isZero(token string) bool {
	numbers := strings.FieldsFunc(token, func(r rune) bool { return r < '0' || r > '9' })
	return token == "0" || len(numbers) == 2 && strings.Trim(numbers[0]+numbers[1], "0") == ""
}
