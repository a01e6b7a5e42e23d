package shrink

import (
	"math"
	"slices"
)

const (
	maxSamples     = 8 // a field with this many distinct tokens holds data, not keywords
	maxNumericTags = 4 // numbers are tags only if at most this many are distinct, and each recurs this many times
)

// A field is the tokens that have the same meaning: a column of records, a whole
// array or grid, or one argument of one type of query.
type field struct {
	rule, col int    // col is -1 for all columns
	tag       string // the type of query, if the rule is tagged
}

// fieldOf returns the field of r[col], where r is a row of rule ri.
func (sc *schema) fieldOf(ri int, r row, col int) field {
	switch rl := sc.rules[ri]; {
	case !rl.cols.fixed():
		return field{rule: ri, col: -1}
	case sc.tagged[ri] && col > 0:
		return field{ri, min(col, maxHeader), r[0]}
	case rl.ragged:
		return field{rule: ri, col: min(col, 1)}
	}
	return field{rule: ri, col: col}
}

// fieldStats summarizes the tokens of a field.
type fieldStats struct {
	lo, hi  int      // of the integers, or of the letters counted from A or a
	letter  byte     // A or a if all tokens are letters of that case, and otherwise 0
	numeric bool     // all tokens are integers
	n       int      // tokens
	samples []string // the first distinct tokens
}

func (st *fieldStats) add(token string, chars bool) {
	if st.n == 0 {
		st.lo, st.hi, st.numeric, st.letter = math.MaxInt, math.MinInt, true, 'A'
		if token >= "a" {
			st.letter = 'a'
		}
	}
	st.n++
	if len(st.samples) < maxSamples && !slices.Contains(st.samples, token) {
		st.samples = append(st.samples, token)
	}
	if v, ok := parseInt(token); ok && !chars {
		st.lo, st.hi, st.letter = min(st.lo, v), max(st.hi, v), 0
		return
	}
	st.numeric = false
	for i := 0; i < len(token) && st.letter != 0; i++ {
		if v := int(token[i]) - int(st.letter); v >= 0 && v < 26 {
			st.lo, st.hi = min(st.lo, v), max(st.hi, v)
		} else {
			st.letter = 0
		}
	}
}

// keywords reports whether the field only repeats a few tokens.
func (st *fieldStats) keywords() bool {
	return len(st.samples) < maxSamples && st.n > 2*len(st.samples)
}

// learnFields sets the schema's tagged and stats from this input, and returns
// the fields in order of appearance.
func (in *parsedInput) learnFields() (fields []field) {
	for ri := range in.rules {
		in.tagged = append(in.tagged, in.looksTagged(ri))
	}
	fields, in.stats = in.collectStats(in.cases...)
	return fields
}

func (sc *schema) collectStats(cases ...[][]row) (fields []field, stats map[field]*fieldStats) {
	stats = map[field]*fieldStats{}
	for _, blocks := range cases {
		for ri, rows := range blocks {
			var byColumn [maxHeader + 1]struct { // saves a map lookup for most tokens
				field
				*fieldStats
			}
			for _, r := range rows {
				for col, token := range r {
					f, last := sc.fieldOf(ri, r, col), &byColumn[min(col, maxHeader)]
					if last.fieldStats == nil || last.field != f {
						if stats[f] == nil {
							stats[f], fields = &fieldStats{}, append(fields, f)
						}
						last.field, last.fieldStats = f, stats[f]
					}
					last.add(token, sc.rules[ri].chars)
				}
			}
		}
	}
	return fields, stats
}

// looksTagged reports whether each row of a rule starts with a type of query.
func (in *parsedInput) looksTagged(ri int) bool {
	rl := in.rules[ri]
	if rl.header || !rl.cols.fixed() {
		return false
	}
	var tags []string
	rows, words, selfCounted := 0, false, true
	for _, blocks := range in.cases {
		for _, r := range blocks[ri] {
			if rows++; len(r) > 0 && !slices.Contains(tags, r[0]) {
				if tags = append(tags, r[0]); len(tags) > maxSamples {
					return false
				}
				words = words || !isInt(r[0])
			}
			selfCounted = selfCounted && startsWithCount(r)
		}
	}
	return words || rl.ragged && !selfCounted || rl.cols.add > 2 && len(tags) <= maxNumericTags && rows > maxNumericTags*len(tags)
}

// startsWithCount reports whether the first token is the number of tokens after it.
func startsWithCount(r row) bool {
	return len(r) > 0 && isInt(r[0]) && intOrZero(r[0]) == len(r)-1
}
