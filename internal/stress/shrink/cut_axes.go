package shrink

import (
	"math/rand/v2"
	"slices"
)

const (
	maxCases             = 8 // only the first cases have their axes cut; cutCases removes most others
	maxUnusedStrategies  = 6 // strategies for which the items that nothing refers to are cut at once
	maxExhaustiveSquare  = 7 // up to this side, every row of a square grid is tried with every column
	maxInvalidPerSpan    = 3 // a span that so many strategies cannot cut is itself the likely cause
	maxInvalidPerEndSpan = 4

	// A strategy is ruled out after this many invalid candidates (see ruledOut), and a
	// span is given up after this many valid ones that pass. Thorough cuts allow more.
	quickMaxInvalid, thoroughMaxInvalid = 2, 4
	quickMaxValid, thoroughMaxValid     = 2, 3
)

// A cutter cuts cases and axes by one schema.
type cutter struct {
	*search
	in       *parsedInput // the best input
	thorough bool
}

// cutBy cuts all that it can by one schema, if the best input matches that.
func (s *search) cutBy(sc *schema, thorough bool) {
	c := &cutter{s, sc.parse(s.doc()), thorough}
	if c.in == nil || s.stopped() {
		return
	}
	c.cutCases()
	c.in.analyze()
	// Strategies that were ruled out may work now that the values are simpler.
	for _, strategies := range sc.strategies {
		for _, st := range strategies {
			if st.failing > 0 || len(s.best) > tinyInput {
				st.invalid = min(st.invalid, 2*st.valid+1)
			}
		}
	}
	c.truncateAllAxes()
	c.truncateEachAxis()
	// Coarse cuts on all axes come before fine cuts on any.
	for _, coarse := range []bool{true, false} {
		for again := true; again; {
			before := len(s.best)
			for ci := range min(len(c.in.Cases), maxCases) {
				for _, a := range sc.axes() {
					c.cutAxis(ci, a, coarse)
				}
			}
			again = len(s.best) < before-before/8
		}
	}
}

// firstFailingInput is firstFailing for parsed candidates. It keeps c.in up to date.
func (c *cutter) firstFailingInput(list candidates, build func(i int) *parsedInput) int {
	list.build = func(i int) string { return build(i).text() }
	i := c.firstFailing(list)
	if i >= 0 {
		c.in = build(i)
	}
	return i
}

func (c *cutter) length(ci int, a axis) int { return c.in.Length(c.in.Cases[ci], a) }

func (c *cutter) cutCases() {
	c.cutSpans(false, func() int { return len(c.in.Cases) }, func(spans []span) int {
		return c.firstFailingInput(candidates{n: len(spans)}, func(i int) *parsedInput {
			return c.in.withCases(pick(c.in.Cases, spans[i].remaining(len(c.in.Cases))))
		})
	})
}

// truncateAllAxes keeps the first items of all axes at once, which saves tries on a large input.
func (c *cutter) truncateAllAxes() {
	if len(c.in.Cases) > 1 || len(c.best) < largeInput {
		return
	}
	lengths := []int{8, 32, 128}
	c.firstFailingInput(candidates{n: len(lengths)}, func(i int) *parsedInput {
		in := c.in
		for _, a := range filter(in.axes(), in.Uses) {
			if next := in.cutCase(0, a, &strategy{}, appendRange(nil, 0, lengths[i]), nil); next != nil {
				in = next
			}
		}
		return in
	})
}

// truncateEachAxis keeps the first few items of each long axis of a large input.
func (c *cutter) truncateEachAxis() {
	axes := c.in.axes()
	// Shortest first: cutting vertices also cuts their edges, but not the reverse.
	slices.SortStableFunc(axes, func(a, b axis) int { return c.length(0, a) - c.length(0, b) })
	for _, a := range axes {
		if n := c.length(0, a); len(c.best) > largeInput && n > shortList && n <= len(c.best) && len(c.in.strategies[a]) > 0 {
			c.cutFirstSpan(0, a, filter(endSpans(n), func(sp span) bool { return sp.lo == 0 && sp.hi >= 4 && sp.hi <= n/8 }), nil)
		}
	}
}

// cutAxis cuts the items of an axis in case ci: first all that no index refers to, then spans.
func (c *cutter) cutAxis(ci int, a axis, coarse bool) {
	length := func() int { return c.length(ci, a) }
	if len(c.in.strategies[a]) == 0 || length() < 1 || length() > maxItems || c.stopped() {
		return
	}
	strategies := c.in.rankedStrategies(a)
	// Work for each item is too slow if there are far more items than bytes.
	sparse := func() bool { return length() > max(smallInput, len(c.best)) }
	c.firstFailingInput(candidates{n: min(len(strategies), maxUnusedStrategies), skip: func(i int) bool {
		st := strategies[i]
		return len(st.indexFields) == 0 || st.ruledOut(quickMaxInvalid) || st.mode == contractEdge && sparse()
	}}, func(i int) *parsedInput {
		return c.in.cutCase(ci, a, strategies[i], c.in.referencedItems(ci, a, strategies[i]), nil)
	})
	if sparse() {
		return
	}
	c.cutSpans(coarse, length, func(spans []span) int { return c.cutFirstSpan(ci, a, spans, nil) })
	if c.in.square(a) && !coarse {
		c.cutSquare(ci, a)
	}
	if length() == 1 && c.in.Uses(a) && c.thorough { // cutSpans never empties a list
		c.firstFailingInput(candidates{n: 1}, func(int) *parsedInput { return c.in.cutCase(ci, a, &strategy{}, nil, nil) })
	}
}

// cutSquare cuts rows of a square grid together with columns of other numbers.
func (c *cutter) cutSquare(ci int, a axis) {
	for again := true; again; {
		n := c.length(ci, a)
		var rows, cols []span
		add := func(r, col, step int) { rows, cols = append(rows, spanAt(r, step)), append(cols, spanAt(col, step)) }
		for step := n / 2; step > 0; step /= 2 {
			add(0, n-step, step)
			add(n-step, 0, step)
		}
		if c.thorough && n > maxExhaustiveSquare {
			// The cells that matter may be at the borders, so try random spans between them.
			rng := rand.New(rand.NewPCG(uint64(n), 0))
			for i := range 2 * maxMisses {
				step := max(n>>(2+i/8), 1)
				add(rng.IntN(n-step+1), rng.IntN(n-step+1), step)
			}
		} else if c.thorough && n > 1 {
			for i := range n * n {
				add(i/n, i%n, 1)
			}
		}
		again = c.cutFirstSpan(ci, a, rows, cols) >= 0
	}
}

// cutFirstSpan tries each span with the strategies that are not ruled out, and returns
// the index of the one that it cut, or -1. cols is nil, or the columns to cut with each.
func (c *cutter) cutFirstSpan(ci int, a axis, spans, cols []span) int {
	strategies, n := c.in.rankedStrategies(a), c.length(ci, a)
	maxInvalid, maxValid := quickMaxInvalid, quickMaxValid
	if c.thorough {
		maxInvalid, maxValid = thoroughMaxInvalid, thoroughMaxValid
	}
	if cols != nil {
		maxValid--
	}
	top, split := strategies[0], func(i int) (int, *strategy) { return i / len(strategies), strategies[i%len(strategies)] }
	valid, invalid := make([]int, len(spans)), make([]int, len(spans))
	i := c.firstFailingInput(candidates{
		n: len(spans) * len(strategies),
		skip: func(i int) bool {
			si, st := split(i)
			// The top strategy gets more chances, since it may only have been unlucky.
			return valid[si] >= maxValid || st.ruledOut(maxInvalid) && (st != top || st.ruledOut(4*maxInvalid)) ||
				invalid[si] >= maxInvalidPerSpan && top.failing > 0 || spans[si].keep && invalid[si] >= maxInvalidPerEndSpan
		},
		observe: func(i int, o Outcome, isNew bool) {
			si, st := split(i)
			left := n - (spans[si].hi - spans[si].lo)
			if spans[si].keep {
				left = n - left
			}
			if o != Invalid || left > 2 { // a very short list may be invalid with any strategy
				st.record(o)
			}
			if isNew && o == Invalid {
				invalid[si]++
			} else if isNew || st == top && o == Passes {
				valid[si]++
			}
		},
	}, func(i int) *parsedInput {
		si, st := split(i)
		var keptCols []int
		if cols != nil {
			keptCols = cols[si].remaining(n)
		}
		return c.in.cutCase(ci, a, st, spans[si].remaining(n), keptCols)
	})
	if i < 0 {
		return -1
	}
	return i / len(strategies)
}
