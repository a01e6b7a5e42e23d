package infer

import (
	"math"
	"slices"
)

const (
	maxSamples     = 8 // a field with this many distinct tokens holds data, not keywords
	maxNumericTags = 4 // numbers are tags only if at most this many are distinct, and each recurs this many times
)

// A Field is the tokens that have the same meaning: a column of records, a whole
// array or grid, or one argument of one type of query.
type Field struct {
	Rule, Col int    // col is -1 for all columns
	Tag       string // the type of query, if the rule is tagged
}

// Axis is the axis that a field of a header would count.
func (f Field) Axis() Axis { return Axis{f.Rule, f.Col} }

// FieldOf returns the field of r[col], where r is a row of rule ri.
func (sc *Schema) FieldOf(ri int, r Row, col int) Field {
	switch rl := sc.Rules[ri]; {
	case !rl.Cols.Fixed():
		return Field{Rule: ri, Col: -1}
	case sc.Tagged[ri] && col > 0:
		return Field{ri, min(col, maxHeader), r[0]}
	case rl.Ragged:
		return Field{Rule: ri, Col: min(col, 1)}
	}
	return Field{Rule: ri, Col: col}
}

// FieldStats summarizes the tokens of a field.
type FieldStats struct {
	Lo, Hi  int      // of the integers, or of the letters counted from A or a
	Letter  byte     // A or a if all tokens are letters of that case, and otherwise 0
	Numeric bool     // all tokens are integers
	N       int      // tokens
	Samples []string // the first distinct tokens
}

func (st *FieldStats) add(token string, chars bool) {
	if st.N == 0 {
		st.Lo, st.Hi, st.Numeric, st.Letter = math.MaxInt, math.MinInt, true, 'A'
		if token >= "a" {
			st.Letter = 'a'
		}
	}
	st.N++
	if len(st.Samples) < maxSamples && !slices.Contains(st.Samples, token) {
		st.Samples = append(st.Samples, token)
	}
	if v, ok := ParseInt(token); ok && !chars {
		st.Lo, st.Hi, st.Letter = min(st.Lo, v), max(st.Hi, v), 0
		return
	}
	st.Numeric = false
	for i := 0; i < len(token) && st.Letter != 0; i++ {
		if v := int(token[i]) - int(st.Letter); v >= 0 && v < 26 {
			st.Lo, st.Hi = min(st.Lo, v), max(st.Hi, v)
		} else {
			st.Letter = 0
		}
	}
}

// Keywords reports whether the field only repeats a few tokens.
func (st *FieldStats) Keywords() bool {
	return len(st.Samples) < maxSamples && st.N > 2*len(st.Samples)
}

// LearnFields sets the schema's Tagged and Stats from this input, and returns
// the fields in order of appearance.
func (sc *Schema) LearnFields(in *Input) (fields []Field) {
	for ri := range sc.Rules {
		sc.Tagged = append(sc.Tagged, sc.looksTagged(in, ri))
	}
	fields, sc.Stats = sc.CollectStats(in.Cases...)
	return fields
}

func (sc *Schema) CollectStats(cases ...[][]Row) (fields []Field, stats map[Field]*FieldStats) {
	stats = map[Field]*FieldStats{}
	for _, blocks := range cases {
		for ri, rows := range blocks {
			var byColumn [maxHeader + 1]struct { // saves a map lookup for most tokens
				Field
				*FieldStats
			}
			for _, r := range rows {
				for col, token := range r {
					f, last := sc.FieldOf(ri, r, col), &byColumn[min(col, maxHeader)]
					if last.FieldStats == nil || last.Field != f {
						if stats[f] == nil {
							stats[f], fields = &FieldStats{}, append(fields, f)
						}
						last.Field, last.FieldStats = f, stats[f]
					}
					last.add(token, sc.Rules[ri].Chars)
				}
			}
		}
	}
	return fields, stats
}

// looksTagged reports whether each row of a rule starts with a type of query.
func (sc *Schema) looksTagged(in *Input, ri int) bool {
	rl := sc.Rules[ri]
	if rl.Header || !rl.Cols.Fixed() {
		return false
	}
	var tags []string
	rows, words, selfCounted := 0, false, true
	for _, blocks := range in.Cases {
		for _, r := range blocks[ri] {
			if rows++; len(r) > 0 && !slices.Contains(tags, r[0]) {
				if tags = append(tags, r[0]); len(tags) > maxSamples {
					return false
				}
				words = words || !IsInt(r[0])
			}
			selfCounted = selfCounted && StartsWithCount(r)
		}
	}
	return words || rl.Ragged && !selfCounted || rl.Cols.Add > 2 && len(tags) <= maxNumericTags && rows > maxNumericTags*len(tags)
}

// StartsWithCount reports whether the first token is the number of tokens after it.
func StartsWithCount(r Row) bool {
	return len(r) > 0 && IsInt(r[0]) && IntOrZero(r[0]) == len(r)-1
}
