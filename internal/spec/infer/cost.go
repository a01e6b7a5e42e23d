package infer

import "slices"

// The cost of a schema is the sum of these. Each part costs more the rarer it is in
// real formats, or the more easily it matches by chance. Only the ratios matter.
const (
	rewardCount    = 20 // a header number is first explained as a count: the best evidence there is
	rewardCoverage = 40 // ranks a prefix by the share of rows it covers, since the rest will cost too

	costAnyText        = 400 // the fallback, which matches every document
	costCaseCount      = 5
	costCaseCountExtra = 25 // a second token follows the number of cases
	costUncountedCases = 15
	costEndMarker      = 10

	costRule            = 10
	costHeaderToken     = 10
	costHeaderWord      = 5 // a header token that is not a number
	costRecords         = 8 // a block of fixed width
	costRecordColumn    = 2
	costRagged          = 35
	costRaggedRow       = 30 // extra for a single row, which explains nothing
	costRaggedUncounted = 60 // extra for taking all the remaining rows
	costDigitsAsChars   = 12 // a short number is read as a string
	costSplitRun        = 20 // the block ends inside a run of equally wide lists

	costUncounted    = 45
	costMinusOne     = 8  // n-1, as for the edges of a tree
	costFormula      = 12 // n+1, 2n, 3n or n*m
	costMultiple     = 2  // extra for each multiple of n in those
	costSmallFormula = 8  // extra for any of them if n is at most 2
	costEmptyBlock   = 5
	costReusedCount  = 2
	costSkippedCount = 1 // counts are usually used from left to right
	costNarrow       = 4 // a count is the width of what may be just pairs or triples
	costNarrowReused = 15
)

// ruleCost is the cost of adding a rule that matches the next n rows.
func (p *prefix) ruleCost(d *Document, r Rule, n int) int {
	first := d.Rows[p.at]
	cost := costRule + p.sizeCost(r.Rows, n == 0, Size{})
	if n > 0 && r.Rows.Counted() && len(first) > MaxTuple && int(d.sameWidth[p.at]) > n {
		cost += costSplitRun
	}
	switch {
	case r.Header:
		words := slices.DeleteFunc(slices.Clone(first), IsInt)
		return cost + costHeaderToken*len(first) + costHeaderWord*len(words)
	case r.Ragged && r.Rows.Fixed():
		return cost + costRagged + costRaggedRow
	case r.Ragged && r.Rows.Uncounted():
		return cost + costRagged + costRaggedUncounted
	case r.Ragged:
		return cost + costRagged
	case r.Cols.Fixed():
		return cost + costRecords + costRecordColumn*r.Cols.Add
	case r.Chars && r.Cols.Counted() && len(first) == 1 && IsInt(first[0]) && len(first[0]) < 10:
		cost += costDigitsAsChars
	}
	return cost + p.sizeCost(r.Cols, false, r.Rows)
}

// sizeCost is the cost of one size of a new rule. If z is its columns, rows is
// its rows, and otherwise zero.
func (p *prefix) sizeCost(z Size, empty bool, rows Size) int {
	if z.Fixed() {
		return 0
	}
	if z.Uncounted() {
		return costUncounted
	}
	cost, n := 0, HeaderCount(p.blocks, z.Of)
	switch {
	case z.Add < 0:
		cost = costMinusOne
	case z.Add > 0 || z.Mul > 1 || z.Product:
		cost = costFormula + costMultiple*z.Mul
	}
	if n <= 2 && cost > 0 {
		cost += costSmallFormula
	}
	used := func(a Axis) bool { return p.Uses(a) || rows.Uses(a) }
	narrow := !rows.Fixed() && n <= MaxTuple
	switch {
	case empty:
		return cost + costEmptyBlock
	case used(z.Of) && narrow && !rows.Uses(z.Of):
		return cost + costReusedCount + costNarrowReused
	case used(z.Of):
		return cost + costReusedCount
	case narrow:
		cost += costNarrow
	}
	if z.Of.Col > 0 && !used(Axis{z.Of.Rule, z.Of.Col - 1}) {
		cost += costSkippedCount
	}
	return cost - rewardCount
}
