package guess

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/spec/infer"
)

const (
	maxMagnitude = 4e18 // so that the difference of two numbers fits
	maxDecimals  = 15

	smallSize  = 8    // nearly every problem allows a size up to here
	smallValue = 9    // and a value up to here, unless it is one of a few codes
	maxCodes   = 4    // values up to here that repeat much are codes, even if an earlier number is as small
	loneValue  = 20   // an input of a few numbers needs this much room to differ from the examples
	onlyValue  = 40   // and this much, if it is one number
	unlikely   = 0.02 // what has a lower chance than this is no accident
	fullReach  = 0.9  // values that come this near to a number are bounded by it, however many they are
	manyValues = 16   // with this many, what was not seen is probably not allowed
)

// A number is what is known of a numeric column. A real is scaled to a whole number.
type number struct {
	values      []int
	decimals    int
	least, most int    // of the values
	order       int    // among the columns
	role        string // u or v, for an end of an edge

	// A value is at least lo and each of lower, and at most hi and each of upper.
	lo, hi       int
	lower, upper []bound
	simpleOn     *column // it counts the edges of a simple graph with so many vertices
	directed     bool    // of that graph
}

// A bound is the value of an earlier column, plus add.
type bound struct {
	*column
	add int
}

func (c *column) isWhole() bool { return c.number != nil && c.decimals == 0 }

// parseNumbers returns nil unless all the tokens are numbers as a spec reads them.
func parseNumbers(tokens []string) *number {
	if len(tokens) == 0 {
		return &number{least: 1, most: 1}
	}
	n := &number{values: make([]int, len(tokens))}
	for _, token := range tokens {
		if dot := strings.IndexByte(token, '.'); dot >= 0 {
			n.decimals = max(n.decimals, len(token)-dot-1)
		}
	}
	if n.decimals > maxDecimals {
		return nil
	}
	for i, token := range tokens {
		v, ok := infer.ParseInt(token)
		if !ok || n.decimals > 0 {
			if v, ok = parseScaled(token, n.decimals); !ok {
				return nil
			}
		}
		n.values[i] = v
	}
	n.least, n.most = slices.Min(n.values), slices.Max(n.values)
	return n
}

func parseScaled(token string, decimals int) (int, bool) {
	whole, fraction, dot := strings.Cut(token, ".")
	digits, negative := strings.CutPrefix(whole, "-")
	if digits == "" || digits[0] == '+' || digits[0] == '0' && len(digits) > 1 || dot && fraction == "" {
		return 0, false
	}
	v, err := strconv.Atoi(whole + fraction + strings.Repeat("0", decimals-len(fraction)))
	return v, err == nil && -maxMagnitude <= v && v <= maxMagnitude && (v != 0 || !negative)
}

// byChance reports whether n values, drawn evenly from a range, may well all fall in that share of it.
func byChance(share float64, n int) bool { return math.Pow(share, float64(n)) > unlikely }

// setRange sets the constant bounds: those that were seen, widened where that is probably legal.
func (c *column) setRange() {
	c.lo, c.hi = c.least, c.most
	n := len(c.values)
	switch {
	case c.decimals > 0:
		if c.lo == c.hi {
			c.lo, c.hi = min(c.lo, c.lo/2), max(c.hi, c.hi/2)
		}
	case c.isSize:
		// Nine problems in ten allow a size of 1. But a generator that never prints it may not be allowed to,
		// and one that often comes near it probably shows the least size.
		if n < manyValues {
			c.lo, c.hi = min(c.lo, 1), max(c.hi, smallSize)
		} else if c.least > 4 || c.least == c.most {
			c.lo = min(c.lo, 2)
		}
	case c.least > 0:
		// Values that vary stay above the least one seen, since a problem often forbids those
		// below. Small ones in a list are probably indices.
		mayFall := c.least == c.most || !c.isScalar() && c.least <= smallValue
		if c.isScalar() && c.least == c.most || mayFall && byChance(float64(c.most-c.least+1)/float64(c.most), n-1) {
			c.lo = 1
			// Wide values that come back to 2 probably start there, and so may a number that a generator never makes 1.
			if c.least == 2 && c.most > smallValue && c.repeats(2) || c.isScalar() && n >= manyValues {
				c.lo = min(c.least, 2)
			}
		}
		if c.most > 2 && c.most < smallValue && !c.hasFewCodes() {
			c.hi = smallValue
		} else if c.isScalar() && n < 3 {
			c.hi = max(c.hi, maxCodes)
		}
	case c.least < 0 && c.most > 1 && -c.least < c.most && c.least != -1 && n < manyValues:
		c.lo = -c.most
	}
}

// repeats reports whether v comes more than once.
func (n *number) repeats(v int) bool {
	return slices.Contains(n.values[slices.Index(n.values, v)+1:], v)
}

// roundUp rounds a positive number up to one significant digit.
func roundUp(v int) int {
	unit := 1
	for unit <= v/10 {
		unit *= 10
	}
	return (v + unit - 1) / unit * unit
}

// hasFewCodes reports whether the values repeat so much that they are probably all there are.
func (c *column) hasFewCodes() bool { return len(c.values) > 3*(c.most-c.least+1)/2 }

// valueAt returns the value that c had when value i of a later column was read.
func (c *column) valueAt(later *column, i int) int {
	row := later.rowOf[i]
	if c.line != later.line {
		row = later.line.caseOf[row]
	}
	return c.values[row]
}

// A comparison sums up how a column's values stand to those of an earlier one.
type comparison struct {
	least, most  int     // of the earlier value minus the later
	reach, depth float64 // the largest share that the later is of the earlier, and the reverse
}

func (c *column) compare(earlier *column) comparison {
	r := comparison{least: math.MaxInt, most: math.MinInt}
	base := float64(min(0, c.least, earlier.least) - 1)
	for i, v := range c.values {
		e := earlier.valueAt(c, i)
		if r.least, r.most = min(r.least, e-v), max(r.most, e-v); r.least < 0 && r.most > 0 {
			break
		}
		share := (float64(v) - base) / (float64(e) - base)
		r.reach, r.depth = max(r.reach, share), max(r.depth, 1/share)
	}
	return r
}

// relate bounds c by the earlier numbers that it never passes: the scalars of its case, and those on its own line.
func (c *column) relate(scalars []*column) {
	if !c.isWhole() || len(c.values) == 0 || c.lo == c.hi {
		return
	}
	earlier := slices.Clone(scalars)
	if !c.line.block.once() || len(c.line.block.lines) > 1 {
		before := c.line.columns[:slices.Index(c.line.columns, c)]
		earlier = append(earlier, slices.DeleteFunc(slices.Clone(before), func(e *column) bool { return !e.isWhole() })...)
	}
	n, own := len(c.values), c.line.block.count.of
	near := func(share float64) bool { return share >= fullReach || byChance(share, n) }
	for _, e := range slices.Backward(earlier) {
		inRow := !e.isScalar()
		if e.lo == e.hi || c.isSize && e.isSize && !inRow && n < manyValues || inRow && n < 3 {
			continue
		}
		if inRow && n < 6 && c.order-e.order > 2 {
			continue // as in "l r" or "x1 y1 x2 y2", a bound in a row stands near
		}
		r := c.compare(e)
		if c.most <= e.least && !near(float64(c.most+1)/float64(e.most+1)) {
			continue // c stays low however high e is
		}
		// Among many values, a bound is no accident if the two ranges overlap.
		overlap := n >= manyValues && c.most > e.least && c.least < e.most
		strict := 0
		if n > 3 && (inRow || c.isScalar()) || c.least == 0 && !c.isScalar() {
			strict = 1
		}
		switch {
		case r.least >= 0 && (overlap || near(r.reach)) && (c.least >= 0 || c.mayBeParent() || inRow || e.least < 0):
			b := bound{e, -min(r.least, strict)}
			if !slices.ContainsFunc(c.upper, func(u bound) bool { return u.column != own && u.isBelow(b) }) {
				c.upper = append(c.upper, b)
			}
			codes := e.isSize && len(c.line.columns) == 1 && c.hasFewCodes() && c.most <= maxCodes
			if !inRow && !c.isScalar() && r.reach > 0.5 && !codes {
				c.hi = max(c.hi, e.hi+b.add)
			}
		case r.most <= 0 && (overlap || near(r.depth)) && (inRow || c.isScalar() && (!e.isSize || n > 3)):
			b := bound{e, min(-r.most, strict)}
			if !slices.ContainsFunc(c.lower, b.isBelow) {
				c.lower = append(c.lower, b)
			}
		}
	}
	// A list's own length is a poor bound when there is a better one.
	if len(c.upper) > 1 && own != nil && slices.ContainsFunc(c.upper, func(u bound) bool { return u.column != own && u.isScalar() && u.order < own.order }) {
		c.upper = slices.DeleteFunc(c.upper, func(u bound) bool { return u.column == own })
	}
	slices.Reverse(c.upper)
}

// mayBeParent reports whether the values may be indices from 0, with -1 for none.
func (c *column) mayBeParent() bool { return c.least == -1 && slices.Contains(c.values, 0) }

// isBelow reports whether the bounds so far make b at most other.
func (b bound) isBelow(other bound) bool {
	switch {
	case b.column == other.column:
		return b.add <= other.add
	case b.order > other.order:
		return slices.ContainsFunc(b.upper, func(u bound) bool { return u.column == other.column && u.add+b.add <= other.add })
	}
	return slices.ContainsFunc(other.lower, func(l bound) bool { return l.column == b.column && b.add <= l.add+other.add })
}

// keepBelow makes a at most b, by a bound on whichever comes later.
func keepBelow(a, b bound) {
	replace := func(bounds []bound, with bound) []bound {
		return append(slices.DeleteFunc(bounds, func(old bound) bool { return old.column == with.column }), with)
	}
	switch {
	case a.column == b.column || a.isBelow(b):
	case a.order > b.order:
		a.upper = replace(a.upper, bound{b.column, b.add - a.add})
	default:
		b.lower = replace(b.lower, bound{a.column, a.add - b.add})
	}
}

// reconcileBounds narrows earlier columns so that the range of a later one is never empty.
func (d *draft) reconcileBounds() {
	for _, c := range slices.Backward(d.columns()) {
		if c.number == nil {
			continue
		}
		for n := c.simpleOn; n != nil && n.lo < n.least && n.lo*(n.lo-1)/2 < c.lo; {
			n.lo++
		}
		for _, u := range c.upper {
			u.lo = max(u.lo, c.lo-u.add)
		}
		for _, l := range c.lower {
			l.hi = min(l.hi, c.hi-l.add)
			for _, u := range c.upper {
				keepBelow(l, u)
			}
		}
	}
	// A constant bound goes as far as the others let it, and is then not printed.
	for _, c := range d.columns() {
		if c.number == nil {
			continue
		}
		c.upper = slices.DeleteFunc(c.upper, func(u bound) bool { return u.lo+u.add >= c.hi && u.hi+u.add > c.hi })
		c.lower = slices.DeleteFunc(c.lower, func(l bound) bool { return l.hi+l.add <= c.lo && l.lo+l.add < c.lo })
		for _, u := range c.upper {
			c.hi = min(c.hi, u.hi+u.add)
		}
		for _, l := range c.lower {
			c.lo = max(c.lo, l.lo+l.add)
		}
	}
}
