package shrink

import (
	"math"
	"slices"
)

// A field is the tokens that mean the same: a column of records, a whole array
// or grid, or one argument of one kind of query.
type field struct {
	rule, col int // col is -1 for all columns
	tag       string
}

func (sc *schema) fieldOf(ri int, r row, col int) field {
	switch rl := sc.rules[ri]; {
	case rl.cols.mul > 0:
		return field{rule: ri, col: -1}
	case sc.tagged[ri] && col > 0:
		return field{ri, min(col, maxHeader), r[0]}
	case rl.ragged:
		return field{rule: ri, col: min(col, 1)}
	}
	return field{rule: ri, col: col}
}

// values sums up what a field held.
type values struct {
	lo, hi  int      // of its integers, or of its letters counted from A or a
	letter  byte     // A or a if it held nothing but such letters
	numeric bool     // it held nothing but integers
	n       int      // tokens
	samples []string // its first distinct tokens
}

const maxSamples = 8

func (v *values) add(token string, chars bool) {
	if v.n == 0 {
		v.lo, v.hi, v.numeric, v.letter = math.MaxInt, math.MinInt, true, 'A'
		if token >= "a" {
			v.letter = 'a'
		}
	}
	v.n++
	if len(v.samples) < maxSamples && !slices.Contains(v.samples, token) {
		v.samples = append(v.samples, token)
	}
	if n, ok := integer(token); ok && !chars {
		v.lo, v.hi, v.letter = min(v.lo, n), max(v.hi, n), 0
		return
	}
	v.numeric = false
	for i := 0; i < len(token) && v.letter != 0; i++ {
		if n := int(token[i]) - int(v.letter); n >= 0 && n < 26 {
			v.lo, v.hi = min(v.lo, n), max(v.hi, n)
		} else {
			v.letter = 0
		}
	}
}

// survey sums up the fields of some cases, in order of appearance.
func (sc *schema) survey(cases ...[][]row) ([]field, map[field]*values) {
	var order []field
	all := map[field]*values{}
	for _, parts := range cases {
		for ri, rows := range parts {
			var recent [maxHeader + 1]struct {
				field
				*values
			}
			for _, r := range rows {
				for col, token := range r {
					f, at := sc.fieldOf(ri, r, col), &recent[min(col, maxHeader)]
					if at.values == nil || at.field != f {
						if all[f] == nil {
							all[f], order = &values{}, append(order, f)
						}
						at.field, at.values = f, all[f]
					}
					at.add(token, sc.rules[ri].chars)
				}
			}
		}
	}
	return order, all
}

// looksTagged reports whether the lines of a rule start with a kind of query.
func (m *model) looksTagged(ri int) bool {
	rl := m.rules[ri]
	if rl.header || rl.cols.mul > 0 {
		return false
	}
	var tags []string
	lines, words, selfCounted := 0, false, true
	for _, parts := range m.cases {
		for _, r := range parts[ri] {
			if lines++; len(r) > 0 && !slices.Contains(tags, r[0]) {
				if tags = append(tags, r[0]); len(tags) > maxSamples {
					return false
				}
				_, number := integer(r[0])
				words = words || !number
			}
			selfCounted = selfCounted && countsRest(r, 0)
		}
	}
	return words || rl.ragged && !selfCounted || rl.cols.add > 2 && len(tags) <= 4 && lines > 4*len(tags)
}

// countsRest reports whether a token is the number of tokens after it.
func countsRest(r row, col int) bool {
	if col >= len(r) {
		return false
	}
	n, ok := integer(r[col])
	return ok && n == len(r)-col-1
}

// study fills in what the schema learns from the first input that it reads.
func (m *model) study() {
	if m.tagged != nil {
		return
	}
	m.tagged = make([]bool, len(m.rules))
	for ri := range m.rules {
		m.tagged[ri] = m.looksTagged(ri)
	}
	var order []field
	order, m.seen = m.survey(m.cases...)
	m.makePlans(order)
}
