package shrink

import (
	"math/rand/v2"
	"slices"
)

// maxMisses is how many spans of one size may be tried in vain in a long list.
const maxMisses = 24

// ends lists ever longer starts and ends of n items to keep. They are cheap to
// try, and most faults show in a few items.
func ends(n int) []span {
	var out []span
	for k := 1; k < n/2; k += max(k, 3*(k/8*8)) {
		out = append(out, span{0, k, true}, span{n - k, n, true})
	}
	return out
}

// reduce cuts ever shorter spans from a list. length gives its present length;
// attempt cuts the first span that it can and returns its index, or -1.
func (s *search) reduce(length func() int, attempt func([]span) int) {
	s.reduceTo(1, length, attempt)
}

// reduceTo is reduce that stops at spans of length/finest if finest is above 1.
func (s *search) reduceTo(finest int, length func() int, attempt func([]span) int) {
	if n := length(); n > 4 {
		attempt(ends(n))
	}
	for step := (length() + 1) / 2; step > 0 && !s.over(); step /= 2 {
		if finest > 1 && step < length()/finest {
			return
		}
		won := false
		for hi := length(); hi > 0; {
			var spans []span
			for ; hi > 0 && (len(spans) < maxMisses || length() <= 64); hi -= step {
				if lo := max(hi-step, 0); hi-lo < length() {
					spans = append(spans, span{lo: lo, hi: hi})
				}
			}
			i := attempt(spans)
			if i < 0 {
				break
			}
			won, hi = true, spans[i].lo
		}
		if !won && length() > 16*maxMisses && step*maxMisses < length() {
			step /= 4
		}
		if step = min(step, length()); step == 3 {
			step = 4
		}
	}
}

// A cutter cuts cases and axes by one schema.
type cutter struct {
	*search
	m        *model
	thorough bool
}

func (s *search) cutAll(sc *schema, thorough bool) {
	c := &cutter{s, sc.read(s.page()), thorough}
	if c.m == nil || s.over() {
		return
	}
	c.cutCases()
	c.m.study()
	// What was refused may be allowed now that the values are plainer.
	for _, plans := range sc.plans {
		for _, p := range plans {
			if p.wins > 0 || len(s.best) > tiny {
				p.invalid = min(p.invalid, 2*p.valid+1)
			}
		}
	}
	if len(s.best) > tiny {
		c.cutCorners()
		c.cutToEnds()
	}
	// No axis is cut finely while another may still give way in bulk.
	for _, finest := range []int{4, 1} {
		for again := true; again; {
			before := len(s.best)
			for i := 0; i < min(len(c.m.cases), 8); i++ {
				for _, a := range sc.axes() {
					c.cutAxis(i, a, finest)
				}
			}
			again = len(s.best) < before-before/8
		}
	}
}

// take adopts the first of a series of models that fails.
func (c *cutter) take(list series, build func(i int) *model) int {
	list.build = func(i int) string { return textOf(build(i)) }
	i, _ := c.first(list)
	if i >= 0 {
		c.m = build(i)
	}
	return i
}

func (c *cutter) cutCases() {
	c.reduce(func() int { return len(c.m.cases) }, func(spans []span) int {
		return c.take(series{n: len(spans)}, func(i int) *model {
			return c.m.withCases(pick(c.m.cases, spans[i].survivors(len(c.m.cases))))
		})
	})
}

// ranked returns the plans of an axis, the most promising first.
func (m *model) ranked(a axis) []*plan {
	plans := slices.Clone(m.plans[a])
	slices.SortStableFunc(plans, func(p, q *plan) int { return q.score() - p.score() })
	return plans
}

// cutCorners cuts all axes at once, which spares tries on a large input.
func (c *cutter) cutCorners() {
	if len(c.m.cases) > 1 || len(c.best) < 50*tiny {
		return
	}
	sizes := []int{8, 32, 128}
	c.take(series{n: len(sizes)}, func(i int) *model {
		m := c.m
		for _, a := range m.axes() {
			if m.governs(a) && m.length(m.cases[0], a) > sizes[i] {
				if next := m.cutCase(0, a, &plan{}, appendRange(nil, 0, sizes[i]), nil); next != nil {
					m = next
				}
			}
		}
		return m
	})
}

// cutToEnds looks on every axis for a few items that suffice.
func (c *cutter) cutToEnds() {
	axes := c.m.axes()
	// Cutting vertices takes their edges along, but not the other way round.
	slices.SortStableFunc(axes, func(a, b axis) int { return c.m.length(c.m.cases[0], a) - c.m.length(c.m.cases[0], b) })
	for _, a := range axes {
		if n := c.m.length(c.m.cases[0], a); len(c.best) > 50*tiny && n > 64 && n <= len(c.best) && len(c.m.plans[a]) > 0 {
			c.attempt(0, a, slices.DeleteFunc(ends(n), func(sp span) bool { return sp.hi-sp.lo < 4 || sp.lo > 0 || sp.hi > n/8 }), nil)
		}
	}
}

func (c *cutter) cutAxis(at int, a axis, finest int) {
	length := func() int { return c.m.length(c.m.cases[at], a) }
	if len(c.m.plans[a]) == 0 || length() < 1 || length() > maxItems || c.over() {
		return
	}
	plans := c.m.ranked(a)
	// A count far above the size of the text is too long to walk through.
	sparse := func() bool { return length() > max(small, len(c.best)) }
	c.take(series{n: min(len(plans), 6), skip: func(i int) bool {
		return len(plans[i].refs) == 0 || plans[i].refuted(2) || plans[i].mode == contract && sparse()
	}}, func(i int) *model { return c.m.cutCase(at, a, plans[i], c.m.named(at, a, plans[i]), nil) })
	if sparse() {
		return
	}
	c.reduceTo(finest, length, func(spans []span) int { return c.attempt(at, a, spans, nil) })
	if c.m.square(a) && finest == 1 {
		c.cutSquare(at, a)
	}
	if length() == 1 && c.m.governs(a) && c.thorough {
		c.take(series{n: 1}, func(int) *model { return c.m.cutCase(at, a, &plan{}, nil, nil) })
	}
}

// cutSquare cuts rows of a square grid together with other columns.
func (c *cutter) cutSquare(at int, a axis) {
	for again := true; again; {
		n := c.m.length(c.m.cases[at], a)
		var rows, cols []span
		for step := n / 2; step > 0; step /= 2 {
			rows = append(rows, span{lo: 0, hi: step}, span{lo: n - step, hi: n})
			cols = append(cols, span{lo: n - step, hi: n}, span{lo: 0, hi: step})
		}
		for i := 0; n <= 7 && n > 1 && c.thorough && i < n*n; i++ {
			rows, cols = append(rows, span{lo: i / n, hi: i/n + 1}), append(cols, span{lo: i % n, hi: i%n + 1})
		}
		// What matters may lie at the edges, with the slack anywhere between.
		rng := rand.New(rand.NewPCG(uint64(n), 0))
		for i := 0; n > 7 && c.thorough && i < 2*maxMisses; i++ {
			step := max(n>>(2+i/8), 1)
			r, col := rng.IntN(n-step+1), rng.IntN(n-step+1)
			rows, cols = append(rows, span{lo: r, hi: r + step}), append(cols, span{lo: col, hi: col + step})
		}
		again = c.attempt(at, a, rows, cols) >= 0
	}
}

// attempt tries each span by the plans that the validator has not refuted,
// until enough of them have given a valid input.
func (c *cutter) attempt(at int, a axis, spans, cols []span) int {
	plans, n := c.m.ranked(a), c.m.length(c.m.cases[at], a)
	patience, enough := 2, 2
	if c.thorough {
		patience, enough = 4, 3
	}
	if cols != nil {
		enough--
	}
	valid, refused := make([]int, len(spans)), make([]int, len(spans))
	i := c.take(series{
		n: len(spans) * len(plans),
		skip: func(i int) bool {
			sp, p := i/len(plans), plans[i%len(plans)]
			// The best plan is spared, for it may only have been unlucky.
			return valid[sp] >= enough || p.refuted(patience) && (p != plans[0] || p.refuted(4*patience)) ||
				refused[sp] >= 3 && plans[0].wins > 0 || spans[sp].keep && refused[sp] >= 4
		},
		note: func(i int, o Outcome, fresh bool) {
			sp, p := i/len(plans), plans[i%len(plans)]
			// A list may be refused for being too short, whatever the plan.
			left := n - (spans[sp].hi - spans[sp].lo)
			if spans[sp].keep {
				left = n - left
			}
			if o != Invalid || left > 2 {
				p.record(o)
			}
			if fresh && o == Invalid {
				refused[sp]++
			} else if fresh || p == plans[0] && o == Passes {
				valid[sp]++
			}
		},
	}, func(i int) *model {
		sp := i / len(plans)
		var across []int
		if cols != nil {
			across = cols[sp].survivors(n)
		}
		return c.m.cutCase(at, a, plans[i%len(plans)], spans[sp].survivors(n), across)
	})
	if i < 0 {
		return -1
	}
	return i / len(plans)
}
