package infer

import "slices"

// A Schema is a guess at an input's format: the rules of one case, and how cases repeat.
type Schema struct {
	Rules        []Rule
	MultiCase    bool
	HasCaseCount bool // the first line starts with the number of cases
	HasEndMarker bool // the last line only marks the end, as "0 0" does
	Cost         int  // the higher, the less likely the guess

	// Set by LearnFields, from one input.
	Tagged []bool // by rule: a row's first token says what the others mean
	Stats  map[Field]*FieldStats
}

// A Rule describes a block of consecutive rows.
type Rule struct {
	Rows, Cols Size
	Header     bool // one row, whose numbers may be counts
	Chars      bool // the columns are the characters of one word
	Ragged     bool // the rows may differ in width, and cols is unused
}

// An Axis is a list of items. It is identified by the header token that counts
// it, or else by the rule whose rows or columns it is.
type Axis struct{ Rule, Col int }

// The values of Axis.Col for an axis that no token counts.
const UncountedRows, UncountedCols = -1, -2

// A Size is a number of rows or columns, given the lengths of axes: Mul*Of+Add,
// or Of*By if it is a product.
type Size struct {
	Of, By   Axis
	Mul, Add int
	Product  bool
}

func fixedSize(n int) Size               { return Size{Add: n} }
func uncountedSize(rule, which int) Size { return Size{Of: Axis{rule, which}, Mul: 1} }

func (z Size) Fixed() bool      { return z.Mul == 0 }
func (z Size) Counted() bool    { return !z.Fixed() && z.Of.Col >= 0 }
func (z Size) Uncounted() bool  { return !z.Fixed() && z.Of.Col < 0 }
func (z Size) Uses(a Axis) bool { return !z.Fixed() && (z.Of == a || z.Product && z.By == a) }

// Value evaluates a fixed or counted size. It is negative if a header lacks the count.
func (z Size) Value(blocks [][]Row) int {
	if z.Fixed() {
		return z.Add
	}
	n := HeaderCount(blocks, z.Of)
	if n < 0 {
		return -1
	}
	if z.Product {
		return n * HeaderCount(blocks, z.By)
	}
	return n*z.Mul + z.Add
}

// MaxCount keeps products of counts from overflowing.
const MaxCount = 1 << 30

// HeaderCount reads the token that counts an axis. It returns -1 if that is not a count.
func HeaderCount(blocks [][]Row, a Axis) int {
	if v, ok := ParseInt(blocks[a.Rule][0][a.Col]); ok && v >= 0 && v < MaxCount {
		return v
	}
	return -1
}

// Uses reports whether the size of any rule depends on the axis.
func (sc *Schema) Uses(a Axis) bool {
	return slices.ContainsFunc(sc.Rules, func(r Rule) bool { return r.Rows.Uses(a) || r.Cols.Uses(a) })
}

// Length is the number of items on an axis in one case.
func (sc *Schema) Length(blocks [][]Row, a Axis) int {
	rows := blocks[a.Rule]
	switch {
	case a.Col >= 0:
		return HeaderCount(blocks, a)
	case a.Col == UncountedRows || len(rows) == 0:
		return len(rows)
	case sc.Rules[a.Rule].Chars && len(rows[0]) > 0:
		return len(rows[0][0])
	}
	return len(rows[0])
}

// match returns how many of d.rows[at:end] the rule takes, or -1 if it does not
// match. blocks is the case so far.
func (r Rule) match(d *Document, at, end int, blocks [][]Row) int {
	var n int
	switch {
	case !r.Rows.Uncounted():
		n = r.Rows.Value(blocks)
	case r.Ragged || at == end:
		n = end - at
	case r.Chars:
		n = min(int(d.sameLength[at]), end-at)
	default:
		n = min(int(d.sameWidth[at]), end-at)
	}
	if n < 0 || n > end-at {
		return -1
	}
	if n == 0 || r.Ragged {
		return n
	}
	run, width := d.sameWidth[at], len(d.Rows[at])
	if r.Chars && width > 0 {
		run, width = d.sameLength[at], len(d.Rows[at][0])
	}
	if int(run) < n || !r.Cols.Uncounted() && r.Cols.Value(blocks) != width {
		return -1
	}
	return n
}

// An Input is an input split by a schema. Edits return a new one.
type Input struct {
	LineEnding
	CaseCount, EndMarker []Row     // one row each, or none
	Cases                [][][]Row // for each case, the block of each rule
}

// Parse returns nil if the document does not match the schema.
func (sc *Schema) Parse(d *Document) *Input {
	in := &Input{LineEnding: d.LineEnding}
	at, end, wantCases := 0, len(d.Rows), -1
	if sc.HasEndMarker {
		end--
		in.EndMarker = d.Rows[end:]
	}
	if sc.HasCaseCount {
		if end < 1 || len(d.Rows[0]) == 0 || IntOrZero(d.Rows[0][0]) < 1 {
			return nil
		}
		at, wantCases, in.CaseCount = 1, IntOrZero(d.Rows[0][0]), d.Rows[:1]
	} else if !sc.MultiCase {
		wantCases = 1
	}
	for at < end && len(in.Cases) != wantCases {
		blocks, next := sc.matchCase(d, at, end)
		if next == at {
			return nil
		}
		in.Cases, at = append(in.Cases, blocks), next
	}
	if at != end || len(in.Cases) == 0 || wantCases >= 0 && len(in.Cases) != wantCases {
		return nil
	}
	return in
}

// matchCase returns the blocks of the case that starts at a row, and the row
// after it. If there is no such case, it returns nil and the same row.
func (sc *Schema) matchCase(d *Document, start, end int) (blocks [][]Row, at int) {
	blocks, at = make([][]Row, 0, len(sc.Rules)), start
	for _, r := range sc.Rules {
		n := r.match(d, at, end, blocks)
		if n < 0 {
			return nil, start
		}
		blocks, at = append(blocks, d.Rows[at:at+n]), at+n
	}
	return blocks, at
}

// Text is the inverse of Parse.
func (in *Input) Text() string {
	all := [][]Row{in.CaseCount}
	for _, blocks := range in.Cases {
		all = append(all, blocks...)
	}
	return in.Join(append(all, in.EndMarker)...)
}

func (in *Input) WithCases(cases [][][]Row) *Input {
	next := *in
	next.Cases = cases
	if in.CaseCount != nil {
		next.CaseCount = []Row{WithInt(in.CaseCount[0], 0, len(cases))}
	}
	return &next
}
