package guess

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/spec/infer"
)

const (
	maxBranches = 10 // kinds of rows in one block
	maxTuple    = 4  // tokens; a row this short may be a record, even if a number equals its width
	maxRecord   = 8  // tokens; a longer row is an array
)

// A draft is a spec in the making.
type draft struct {
	caseCount *block   // the line that counts the cases, or nil
	cases     repeat   // how the blocks repeat
	blocks    []*block // of one case
	endMarker string   // a last line that ends no repeat, or ""

	docs  []*infer.Document // the examples
	docOf []int             // for each case, its example
}

// A repeat says how often lines come. The zero value is once.
type repeat struct {
	count count
	until string // a line
	eof   bool
	most  int // for those two: the most rounds in an example
}

func (r repeat) once() bool { return r == repeat{} }

// A count is mul*of+add, or of*by, or add alone if of is nil. The zero value is no count.
type count struct {
	of, by   *column
	mul, add int
}

// A block is the rows that one rule of the schema matches.
type block struct {
	repeat
	lines []*line // more than one are the branches of an either
	rules []rule
}

// A line is the rows that have the same columns.
type line struct {
	block   *block
	columns []*column
	caseOf  []int32 // for each row
	rules   []rule  // about its array
}

// A column is one item of the spec, with the values that it took.
type column struct {
	line    *line
	count   count // for an array
	length  count // for a text whose length is counted
	literal bool  // it is always tokens[0]
	isText  bool  // even if it is all digits
	isSize  bool  // it counts rows, values or characters
	tokens  []string
	rowOf   []int32   // for each token, its row of the line
	places  []*string // for each token, where it stands in its example

	pattern string // of a text
	*number        // or nil
	name    string
}

func (c *column) isArray() bool { return c.count != count{} }

// isScalar reports whether c is a whole number that comes once in a case.
func (c *column) isScalar() bool {
	return c.isWhole() && !c.isArray() && c.line.block.once() && len(c.line.block.lines) == 1
}

// A record is a row, and the case that it is in.
type record struct {
	infer.Row
	inCase int32
}

// newDraft lays the examples out by a schema that they all match. It returns nil if a spec cannot say the same.
func newDraft(sc *infer.Schema, docs []*infer.Document) *draft {
	d, all := &draft{docs: docs}, &infer.Input{}
	var caseCounts []record
	var casesInEach []int
	for i, doc := range docs {
		in := sc.Parse(doc)
		if in == nil {
			return nil
		}
		all.Cases, casesInEach = append(all.Cases, in.Cases...), append(casesInEach, len(in.Cases))
		if sc.HasCaseCount {
			caseCounts = append(caseCounts, record{in.CaseCount[0], int32(len(d.docOf))})
		}
		d.docOf = append(d.docOf, slices.Repeat([]int{i}, len(in.Cases))...)
		if sc.HasEndMarker {
			marker := strings.Join(in.EndMarker[0], " ")
			if marker == "" || d.endMarker != "" && marker != d.endMarker {
				return nil
			}
			d.endMarker = marker
		}
	}
	switch {
	case sc.HasCaseCount:
		if !sameWidth(caseCounts) {
			return nil
		}
		d.caseCount = &block{}
		t := d.caseCount.addRecords(caseCounts).columns[0]
		t.isSize, d.cases.count = true, count{of: t, mul: 1}
	case slices.Max(casesInEach) > 1 || sc.HasEndMarker && !sc.Rules[len(sc.Rules)-1].Rows.Uncounted() && len(docs[0].Rows[0]) == len(strings.Fields(d.endMarker)):
		d.cases = d.uncounted(casesInEach)
	}
	sc.LearnFields(all)
	for ri := range sc.Rules {
		if !d.addBlock(sc, ri, all.Cases) {
			return nil
		}
	}
	return d
}

// uncounted is the repeat for what ends the input, given how often it came in each example.
func (d *draft) uncounted(times []int) (r repeat) {
	switch {
	case d.endMarker != "":
		r.until, r.most, d.endMarker = d.endMarker, slices.Max(times), ""
	case slices.Min(times) == slices.Max(times):
		r.count.add = times[0]
	default:
		r.eof, r.most = true, slices.Max(times)
	}
	return r
}

// addBlock adds the rows of one rule, and reports whether a spec can say how many there are.
func (d *draft) addBlock(sc *infer.Schema, ri int, cases [][][]infer.Row) bool {
	r, b := sc.Rules[ri], &block{}
	var rows []record
	times := make([]int, len(cases))
	for ci, blocks := range cases {
		times[ci] = len(blocks[ri])
		for _, row := range blocks[ri] {
			rows = append(rows, record{row, int32(ci)})
		}
	}
	switch {
	case len(rows) == 0:
		return false
	case r.Rows.Counted():
		b.count = d.count(r.Rows)
	case r.Rows.Fixed():
	case ri == len(sc.Rules)-1 && d.cases.once():
		b.repeat = d.uncounted(times)
	case slices.Min(times) == slices.Max(times):
		b.count.add = times[0]
	default:
		return false
	}
	if b.count == (count{add: 1}) {
		b.count = count{}
	}
	switch {
	case r.Chars && r.Cols.Counted():
		b.addText(rows).length = d.count(r.Cols)
	case r.Cols.Counted():
		b.addLine(rows, 0, d.count(r.Cols))
	default:
		b.addRows(rows, sc.Tagged[ri])
	}
	d.blocks = append(d.blocks, b)
	return !r.Header || len(b.lines) == 1 && len(b.lines[0].columns) == r.Cols.Add
}

// count translates a size of the schema, and marks the columns that it uses.
func (d *draft) count(z infer.Size) count {
	use := func(a infer.Axis) *column {
		c := d.blocks[a.Rule].lines[0].columns[a.Col]
		c.isSize = true
		return c
	}
	n := count{of: use(z.Of), mul: z.Mul, add: z.Add}
	if z.Product {
		n.by = use(z.By)
	}
	return n
}

// addRows adds rows whose width no earlier line gives.
func (b *block) addRows(rows []record, tagged bool) {
	if sameWidth(rows) {
		if kinds := byKind(rows, true); kinds != nil && !b.once() && looksLikeQueries(rows, kinds, tagged) {
			b.addBranches(kinds, true)
		} else {
			b.addRecords(rows)
		}
		return
	}
	for at := range maxRecord {
		if !slices.ContainsFunc(rows, func(r record) bool { return !infer.StartsWithCount(r.Row[min(at, len(r.Row)):]) }) {
			b.addOwnCount(rows, at)
			return
		}
	}
	if kinds := byKind(rows, true); kinds != nil && tagged && len(kinds) < len(rows) {
		b.addBranches(kinds, true)
	} else if kinds := byKind(rows, false); kinds != nil && !slices.ContainsFunc(rows, func(r record) bool { return hasWord(r.Row) }) {
		b.addBranches(kinds, false)
	} else {
		b.addText(rows)
	}
}

func hasWord(tokens []string) bool { return slices.ContainsFunc(tokens, isWords) }

// isNumbers reports whether a text has only what numbers and spaces are written with.
func isNumbers(text string) bool { return !isWords(text) && strings.ContainsAny(text, "0123456789") }
func isWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return kindOf(r) != '0' && r != '-' && r != '.' && r != ' ' })
}

func sameWidth(rows []record) bool {
	return !slices.ContainsFunc(rows, func(r record) bool { return len(r.Row) != len(rows[0].Row) })
}

// byKind groups rows by their width, and by their first token if byTag is set. It returns nil if there are too many groups.
func byKind(rows []record, byTag bool) (kinds [][]record) {
	for _, r := range rows {
		i := slices.IndexFunc(kinds, func(kind []record) bool {
			return len(kind[0].Row) == len(r.Row) && (!byTag || len(r.Row) == 0 || kind[0].Row[0] == r.Row[0])
		})
		if i < 0 {
			if i, kinds = len(kinds), append(kinds, nil); i == maxBranches {
				return nil
			}
		}
		kinds[i] = append(kinds[i], r)
	}
	slices.SortStableFunc(kinds, func(a, b []record) int { return slices.Compare(a[0].Row, b[0].Row) })
	return kinds
}

// looksLikeQueries reports whether rows of one width start with a kind that gives the rest their meaning.
func looksLikeQueries(rows []record, kinds [][]record, tagged bool) bool {
	if len(kinds) < 2 || len(rows[0].Row) < 3 || len(rows[0].Row) > maxRecord || len(rows) < 2*len(kinds) {
		return false
	}
	first := kinds[0][0].Row[0]
	if !infer.IsInt(first) {
		return tagged
	}
	// The first column of a small graph has few values too, but the second has hardly more.
	last := infer.IntOrZero(kinds[len(kinds)-1][0].Row[0])
	return (first == "0" || first == "1") && last-infer.IntOrZero(first) == len(kinds)-1 && (tagged || len(kinds) == 2) &&
		slices.ContainsFunc(rows, func(r record) bool { return infer.IntOrZero(r.Row[1]) > last }) &&
		slices.ContainsFunc(rows, func(r record) bool { return r.Row[0] == r.Row[1] || infer.IntOrZero(r.Row[1]) > 2*last })
}

func (b *block) addBranches(kinds [][]record, tagged bool) {
	for _, rows := range kinds {
		if width := len(rows[0].Row); tagged && width > 0 {
			b.addLine(rows, min(width, maxRecord), count{add: max(0, width-maxRecord)}).columns[0].literal = true
		} else {
			b.addRecords(rows)
		}
	}
}

// addRecords adds rows of one width.
func (b *block) addRecords(rows []record) *line {
	width := len(rows[0].Row)
	// Rows that nothing counts, as many as they are wide, are a board.
	if width > maxRecord || width > 2 && b.count == (count{add: width}) && !slices.ContainsFunc(rows, func(r record) bool { return hasWord(r.Row) }) {
		return b.addLine(rows, 0, count{add: width})
	}
	return b.addLine(rows, width, count{})
}

// addOwnCount adds rows in which the token at one place counts those after it.
func (b *block) addOwnCount(rows []record, at int) {
	l := b.addLine(rows, at+1, count{mul: 1})
	l.columns[at].isSize, l.columns[at+1].count.of = true, l.columns[at]
}

// addText adds rows as one text each, spaces included.
func (b *block) addText(rows []record) *column {
	joined := make([]record, len(rows))
	for i, r := range rows {
		if joined[i] = r; len(r.Row) != 1 {
			joined[i].Row = infer.Row{strings.Join(r.Row, " ")}
		}
	}
	c := b.addLine(joined, 1, count{}).columns[0]
	c.isText = true
	return c
}

// addLine adds rows that start with some single values, and end with an array if rest is a count.
func (b *block) addLine(rows []record, singles int, rest count) *line {
	l := &line{block: b}
	for range singles {
		l.columns = append(l.columns, &column{line: l})
	}
	if rest != (count{}) {
		l.columns = append(l.columns, &column{line: l, count: rest})
	}
	for i, r := range rows {
		l.caseOf = append(l.caseOf, r.inCase)
		for at, token := range r.Row {
			c := l.columns[min(at, singles)]
			c.tokens, c.rowOf, c.places = append(c.tokens, token), append(c.rowOf, int32(i)), append(c.places, &r.Row[at])
		}
	}
	b.lines = append(b.lines, l)
	return l
}

// columns lists all that have a name, in the order of the spec.
func (d *draft) columns() (all []*column) {
	blocks := d.blocks
	if d.caseCount != nil {
		blocks = append([]*block{d.caseCount}, blocks...)
	}
	for _, b := range blocks {
		for _, l := range b.lines {
			all = append(all, l.columns...)
		}
	}
	return slices.DeleteFunc(all, func(c *column) bool { return c.literal })
}

// describeColumns gives each column bounds or a pattern.
func (d *draft) describeColumns() {
	var scalars []*column
	noLists := d.cases.once() && !slices.ContainsFunc(d.columns(), func(c *column) bool { return c.isArray() || !c.line.block.once() })
	for i, c := range d.columns() {
		if !c.isText {
			c.number = parseNumbers(c.tokens)
		}
		if c.length.of != nil {
			c.pattern = alphabet(c.tokens)
			continue
		}
		if c.number == nil {
			c.pattern = patternOf(c.tokens)
			continue
		}
		c.order = i
		c.setRange()
		if noLists && c.isScalar() && !c.isSize && len(c.values) < manyValues {
			c.hi = roundUp(max(c.hi, loneValue, onlyValue/len(d.columns())))
		}
		if c.line.block == d.caseCount {
			c.lo, c.hi = 1, max(c.most, 2)
			continue
		}
		c.relate(scalars)
		if c.isScalar() {
			scalars = append(scalars, c)
		}
	}
}

// hedge narrows the counts that the examples leave open to two readings, so that an input is valid under both.
func (d *draft) hedge() {
	for _, b := range d.blocks {
		n := b.count.of
		if n == nil || !n.isWhole() {
			continue
		}
		// Three rows of three numbers are as often records as a square.
		if l := b.lines[0]; len(l.columns) == 1 && l.columns[0].count.of == n && n.least == n.most && n.most <= maxTuple {
			n.lo, n.hi = n.most, n.most
		}
		// In "4 3 3" before three rows, either 3 may be the count.
		for _, c := range n.line.columns {
			if len(n.line.columns) > 2 && c.isScalar() && !c.isSize && c.order > n.order && slices.Equal(c.values, n.values) {
				c.lo, c.hi, c.lower, c.upper = n.lo, n.hi, []bound{{n, 0}}, []bound{{n, 0}}
			}
		}
	}
}
