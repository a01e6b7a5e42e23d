package shrink

import "slices"

// A schema is a guess at an input's format: the rules of one case, and how cases repeat.
type schema struct {
	rules        []rule
	multiCase    bool
	hasCaseCount bool // the first line starts with the number of cases
	hasEndMarker bool // the last line only marks the end, as "0 0" does
	cost         int  // the higher, the less likely the guess

	// Set by learnFields, from one input.
	tagged []bool // by rule: a row's first token says what the others mean
	stats  map[field]*fieldStats

	strategies map[axis][]*strategy // set by analyze, and only for cutting
}

// A rule describes a block of consecutive rows.
type rule struct {
	rows, cols size
	header     bool // one row, whose numbers may be counts
	chars      bool // the columns are the characters of one word
	ragged     bool // the rows may differ in width, and cols is unused
}

// An axis is a list of items. It is identified by the header token that counts
// it, or else by the rule whose rows or columns it is.
type axis struct{ rule, col int }

// The values of axis.col for an axis that no token counts.
const uncountedRows, uncountedCols = -1, -2

// A size is a number of rows or columns, given the lengths of axes: mul*of+add,
// or of*by if it is a product.
type size struct {
	of, by   axis
	mul, add int
	product  bool
}

func fixedSize(n int) size               { return size{add: n} }
func uncountedSize(rule, which int) size { return size{of: axis{rule, which}, mul: 1} }

func (z size) fixed() bool      { return z.mul == 0 }
func (z size) counted() bool    { return !z.fixed() && z.of.col >= 0 }
func (z size) uncounted() bool  { return !z.fixed() && z.of.col < 0 }
func (z size) uses(a axis) bool { return !z.fixed() && (z.of == a || z.product && z.by == a) }

// value evaluates a fixed or counted size. It is negative if a header lacks the count.
func (z size) value(blocks [][]row) int {
	if z.fixed() {
		return z.add
	}
	n := headerCount(blocks, z.of)
	if n < 0 {
		return -1
	}
	if z.product {
		return n * headerCount(blocks, z.by)
	}
	return n*z.mul + z.add
}

// maxCount keeps products of counts from overflowing.
const maxCount = 1 << 30

// headerCount reads the token that counts an axis. It returns -1 if that is not a count.
func headerCount(blocks [][]row, a axis) int {
	if v, ok := parseInt(blocks[a.rule][0][a.col]); ok && v >= 0 && v < maxCount {
		return v
	}
	return -1
}

// uses reports whether the size of any rule depends on the axis.
func (sc *schema) uses(a axis) bool {
	return slices.ContainsFunc(sc.rules, func(r rule) bool { return r.rows.uses(a) || r.cols.uses(a) })
}

// length is the number of items on an axis in one case.
func (sc *schema) length(blocks [][]row, a axis) int {
	rows := blocks[a.rule]
	switch {
	case a.col >= 0:
		return headerCount(blocks, a)
	case a.col == uncountedRows || len(rows) == 0:
		return len(rows)
	case sc.rules[a.rule].chars && len(rows[0]) > 0:
		return len(rows[0][0])
	}
	return len(rows[0])
}

// match returns how many of d.rows[at:end] the rule takes, or -1 if it does not
// match. blocks is the case so far.
func (r rule) match(d *document, at, end int, blocks [][]row) int {
	var n int
	switch {
	case !r.rows.uncounted():
		n = r.rows.value(blocks)
	case r.ragged || at == end:
		n = end - at
	case r.chars:
		n = min(int(d.sameLength[at]), end-at)
	default:
		n = min(int(d.sameWidth[at]), end-at)
	}
	if n < 0 || n > end-at {
		return -1
	}
	if n == 0 || r.ragged {
		return n
	}
	run, width := d.sameWidth[at], len(d.rows[at])
	if r.chars && width > 0 {
		run, width = d.sameLength[at], len(d.rows[at][0])
	}
	if int(run) < n || !r.cols.uncounted() && r.cols.value(blocks) != width {
		return -1
	}
	return n
}

// A parsedInput is an input split by a schema. Edits return a new one.
type parsedInput struct {
	*schema
	lineEnding
	caseCount, endMarker []row     // one row each, or none
	cases                [][][]row // for each case, the block of each rule
}

// parse returns nil if the document does not match the schema.
func (sc *schema) parse(d *document) *parsedInput {
	in := &parsedInput{schema: sc, lineEnding: d.lineEnding}
	at, end, wantCases := 0, len(d.rows), -1
	if sc.hasEndMarker {
		end--
		in.endMarker = d.rows[end:]
	}
	if sc.hasCaseCount {
		if end < 1 || len(d.rows[0]) == 0 || intOrZero(d.rows[0][0]) < 1 {
			return nil
		}
		at, wantCases, in.caseCount = 1, intOrZero(d.rows[0][0]), d.rows[:1]
	} else if !sc.multiCase {
		wantCases = 1
	}
	for at < end && len(in.cases) != wantCases {
		start, blocks := at, make([][]row, 0, len(sc.rules))
		for _, r := range sc.rules {
			n := r.match(d, at, end, blocks)
			if n < 0 {
				return nil
			}
			blocks, at = append(blocks, d.rows[at:at+n]), at+n
		}
		if at == start {
			return nil
		}
		in.cases = append(in.cases, blocks)
	}
	if at != end || len(in.cases) == 0 || wantCases >= 0 && len(in.cases) != wantCases {
		return nil
	}
	return in
}

// text is the inverse of parse. It is empty for nil.
func (in *parsedInput) text() string {
	if in == nil {
		return ""
	}
	all := [][]row{in.caseCount}
	for _, blocks := range in.cases {
		all = append(all, blocks...)
	}
	return in.join(append(all, in.endMarker)...)
}

func (in *parsedInput) withCases(cases [][][]row) *parsedInput {
	next := *in
	next.cases = cases
	if in.hasCaseCount {
		next.caseCount = []row{withInt(in.caseCount[0], 0, len(cases))}
	}
	return &next
}

func (in *parsedInput) withCase(i int, blocks [][]row) *parsedInput {
	cases := slices.Clone(in.cases)
	cases[i] = blocks
	return in.withCases(cases)
}
