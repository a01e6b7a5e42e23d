package guess

import (
	"context"
	"slices"

	"github.com/judge/judge/internal/spec/infer"
)

// Bounds on the search for a schema.
const (
	smallRows  = 500 // and tokens in a row; up to here, a larger example says more
	maxLeads   = 3   // examples that a search starts from
	maxChecks  = 16  // examples that each step of it must match
	maxRanked  = 250 // schemas from each search, if the examples are small
	maxSchemas = 12  // that are tried in the end
)

// A schema's own cost suits the shrinker, which tries several and loses little by a
// wrong one. A guess gets one try, on samples so small that numbers match counts by
// chance. So it adds these to the cost.
const (
	doubtRowFormula  = 14 // n+1, 2n or 3n rows
	doubtColFormula  = 12 // the same, or n-1, for a width
	doubtTuple       = 30 // a count is the width of rows that are always just 1 or 2 wide, or of three short rows
	doubtTriple      = 6
	doubtEdges       = 50 // a grid 3 wide may be weighted edges among 3 vertices
	doubtSplitRun    = 35 // rows of one width are taken in part as a grid and in part as records
	doubtFirstOfTwo  = 3  // in "5 5" before five records, the second number is the likelier count
	doubtTinyCount   = 12 // a count of rows is always the same, and at most 2
	doubtBranch      = 12 // each branch of an either that starts with a number
	doubtMixedText   = 45 // rows are taken as text, and some are only numbers
	doubtMixedArray  = 30 // an array has numbers and words
	doubtMarkerAsRow = 60 // every example ends in the likes of "0 0", and that is taken as data
	doubtOpenCases   = 25 // cases have neither a count nor an end marker
	doubtLoneMarker  = 15 // an end marker follows a single case
)

// schemas lists those that the examples seem to match, likeliest first. docs is in order of size.
func schemas(ctx context.Context, docs []*infer.Document) (found []*infer.Schema) {
	small := slices.DeleteFunc(slices.Clone(docs), func(d *infer.Document) bool {
		return len(d.Rows) > smallRows || slices.ContainsFunc(d.Rows, func(r infer.Row) bool { return len(r) > smallRows })
	})
	if len(small) == 0 {
		return infer.Schemas(docs[0], maxSchemas, spread(docs)...)
	}
	small = spread(small)
	for _, lead := range slices.Backward(small[max(0, len(small)-maxLeads):]) {
		for _, sc := range infer.Schemas(lead, maxRanked, slices.Concat(small, docs[len(docs)-1:])...) {
			if ctx.Err() != nil {
				return nil
			}
			if d := newDraft(sc, small); d != nil {
				sc.Cost += d.doubt(sc, small)
				found = append(found, sc)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *infer.Schema) int { return a.Cost - b.Cost })
	return append(found[:min(len(found), maxSchemas)], infer.AnyText())
}

// spread picks at most maxChecks examples evenly, the last included.
func spread(docs []*infer.Document) (picked []*infer.Document) {
	n := min(len(docs), maxChecks)
	for i := range n {
		picked = append(picked, docs[(i+1)*len(docs)/n-1])
	}
	return picked
}

func (d *draft) doubt(sc *infer.Schema, docs []*infer.Document) (sum int) {
	endsInData := func(doc *infer.Document) bool {
		last := doc.Rows[len(doc.Rows)-1]
		return len(doc.Rows) < 2 || !infer.IsEndMarker(last) || len(last) > len(doc.Rows[0])
	}
	if !sc.HasEndMarker && !slices.ContainsFunc(docs, endsInData) {
		sum += doubtMarkerAsRow
	}
	if sc.HasEndMarker && !sc.MultiCase && len(sc.Rules) > 1 {
		sum += doubtLoneMarker
	}
	if sc.MultiCase && !sc.HasCaseCount && !sc.HasEndMarker {
		sum += doubtOpenCases
	}
	for i, b := range d.blocks {
		sum += b.doubtAfter(d.blocks[:i])
		if n := b.count; n.of != nil && (n.add > 0 || n.mul > 1) {
			sum += doubtRowFormula
		} else if n.of != nil && len(differentWords(n.of.tokens)) == 1 && infer.IntOrZero(n.of.tokens[0])+n.add <= 2 {
			sum += doubtTinyCount
		}
		if n := b.count.of; n != nil && len(b.lines[0].columns) > 1 && len(n.line.columns) > 1 && n == n.line.columns[0] {
			if next := n.line.columns[1]; !next.isSize && slices.Equal(next.tokens, n.tokens) {
				sum += doubtFirstOfTwo
			}
		}
		for _, l := range b.lines {
			if len(b.lines) > 1 && len(l.columns) > 0 && !hasWord(l.columns[0].tokens) {
				sum += doubtBranch
			}
			for _, c := range l.columns {
				sum += c.doubt()
			}
		}
	}
	return sum
}

// doubtAfter is the doubt that b starts where it does, since its rows look like those before it.
func (b *block) doubtAfter(before []*block) int {
	switch n := len(before); {
	case n > 0 && (b.continues(before[n-1]) || before[n-1].continues(b)):
		return doubtSplitRun
	case n > 1 && b.isShortArray() && before[n-1].isShortArray() && before[n-2].isShortArray():
		return doubtTuple
	}
	return 0
}

func (c *column) doubt() (sum int) {
	mixed := func() bool { return slices.ContainsFunc(c.tokens, isNumbers) && slices.ContainsFunc(c.tokens, isWords) }
	if c.isText && c.length.of == nil && slices.ContainsFunc(c.tokens, isNumbers) {
		return doubtMixedText
	}
	if c.length.of != nil {
		if _, longest := lengthRange(c.tokens); longest <= 2 && !hasWord(c.tokens) {
			return doubtTuple
		}
		return 0
	}
	if c.count.of == nil {
		if !c.literal && mixed() {
			return doubtMixedArray
		}
		return 0
	}
	if mixed() {
		sum += doubtMixedArray
	}
	formula := c.count.add != 0 || c.count.mul > 1
	if formula {
		sum += doubtColFormula
	}
	if widths := c.lengths(); len(widths) > 0 && slices.Min(widths) == slices.Max(widths) {
		rows := c.line.block.count.of
		apart := rows != nil && rows.line != c.count.of.line // the sides of a grid are on one line
		switch width := widths[0]; {
		case width <= 2 || (formula || apart) && width <= maxTuple:
			sum += doubtTuple
		case width == 3 && rows != nil && c.looksLikeEdges():
			sum += doubtEdges
		case width == 3 && !c.line.block.once():
			sum += doubtTriple
		}
	}
	return sum
}

// looksLikeEdges reports whether each row of an array 3 wide starts with two different vertices out of 3.
func (c *column) looksLikeEdges() bool {
	seen := map[string]bool{}
	for row := range slices.Chunk(c.tokens, 3) {
		if row[0] == row[1] {
			return false
		}
		seen[row[0]], seen[row[1]] = true, true
	}
	return len(seen) == 3 && seen["1"] && seen["2"] && (seen["0"] || seen["3"])
}

// continues reports whether b is records, and every row of the grid is as wide as they are.
func (b *block) continues(grid *block) bool {
	cells, width := grid.lines[0].columns, len(b.lines[0].columns)
	if b.once() || grid.once() || len(b.lines) > 1 || width < 2 || len(cells) != 1 || !cells[0].isArray() {
		return false
	}
	return !slices.ContainsFunc(cells[0].lengths(), func(n int) bool { return n != width })
}

// isShortArray reports whether b is one row, which has a count but may as well be a record.
func (b *block) isShortArray() bool {
	columns := b.lines[0].columns
	return b.once() && len(columns) == 1 && columns[0].isArray() &&
		!slices.ContainsFunc(columns[0].lengths(), func(n int) bool { return n > infer.MaxTuple })
}
