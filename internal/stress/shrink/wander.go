package shrink

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// patience is how many tries a walk may spend without finding a shorter input.
const patience = 300

// wander escapes a local minimum. It cuts an item and redraws values at once,
// and in between drifts to other failing inputs of about the same size, from
// which a cut may work. It reports whether the best input got shorter.
func (s *search) wander() bool {
	if s.over() || len(s.best) > small {
		return false
	}
	start, here := len(s.best), s.model()
	budget := min(patience, 20*start)
	spent := 0
	for round := uint64(0); spent < budget && round < 24+uint64(spent/3) && len(s.best) >= start; round++ {
		sh := here.sheet()
		// Drifting is easy, so most rounds are kept for cuts.
		drift := round%2 == 1
		_, text := s.first(series{
			n: 24, loose: true,
			skip: func(i int) bool { return spent >= budget || drift && i >= 8 },
			note: func(_ int, _ Outcome, fresh bool) {
				if fresh {
					spent++
				}
			},
			build: func(i int) string {
				rng := rand.New(rand.NewPCG(round<<8|uint64(i), uint64(start)))
				if drift {
					if text := sh.redraw(rng, 1+rng.IntN(3), true); len(text) <= start+start/3 && text != here.text() {
						return text
					}
					return ""
				}
				if text := here.leap(rng); len(text) < start {
					return text
				}
				return ""
			},
		})
		if text != "" {
			if next := here.read(splitPage(text)); next != nil {
				here = next
			}
		}
	}
	return len(s.best) < start-start/tiny*8
}

// leap returns a random input near the model, mostly with an item or two fewer.
func (m *model) leap(rng *rand.Rand) string {
	cuts := []int{0, 1, 1, 1, 1, 1, 2, 2}[rng.IntN(8)]
	for tries := 0; cuts > 0 && tries < 8; tries++ {
		if next := m.randomCut(rng); next != nil {
			m, cuts = next, cuts-1
		}
	}
	sh := m.sheet()
	if rng.IntN(4) == 0 {
		sh.swap(rng)
	}
	return sh.redraw(rng, []int{0, 1, 1, 2, 3, 5, 8, 30}[rng.IntN(8)], false)
}

func (m *model) randomCut(rng *rand.Rand) *model {
	c := rng.IntN(len(m.cases))
	if len(m.cases) > 1 && rng.IntN(4) == 0 {
		return m.withCases(slices.Delete(slices.Clone(m.cases), c, c+1))
	}
	axes := m.axes()
	if len(axes) == 0 {
		return nil
	}
	a := axes[rng.IntN(len(axes))]
	n, plans := m.length(m.cases[c], a), m.ranked(a)
	if n < 2 || n > tiny || len(plans) == 0 {
		return nil
	}
	p := plans[rng.IntN(1+rng.IntN(min(len(plans), 3)))]
	i, j := rng.IntN(n), rng.IntN(n)
	var cols []int
	if m.square(a) && rng.IntN(4) > 0 {
		cols = span{lo: j, hi: j + 1}.survivors(n)
	}
	if rng.IntN(3) == 0 {
		m = m.absorb(c, a, i, j)
	}
	return m.cutCase(c, a, p, span{lo: i, hi: i + 1}.survivors(n), cols)
}

// absorb adds the last number of item i to that of item j, so that a sum
// outlives the cut of i.
func (m *model) absorb(c int, a axis, i, j int) *model {
	parts := slices.Clone(m.cases[c])
	sum := func(x, y string) string {
		u, ok := integer(x)
		v, _ := integer(y)
		if !ok {
			return x
		}
		return strconv.Itoa(u + v)
	}
	for ri, r := range m.rules {
		rows := slices.Clone(parts[ri])
		switch {
		case r.chars || r.ragged:
		case r.cols.follows(a) && len(rows) == 1 && max(i, j) < len(rows[0]):
			rows[0] = replaced(rows[0], j, sum(rows[0][j], rows[0][i]))
		case r.rows.follows(a) && r.cols.mul == 0 && r.cols.add%2 == 1 && max(i, j) < len(rows):
			last := r.cols.add - 1
			rows[j] = replaced(rows[j], last, sum(rows[j][last], rows[i][last]))
		}
		parts[ri] = rows
	}
	return m.withCase(c, parts)
}

// swap exchanges two characters of a field. No single change can move a mark that
// must occur just once, such as the start in a maze.
func (sh *sheet) swap(rng *rand.Rand) {
	fields := groups(sh.where(func(c cell, _ string) bool { return c.word }), byField)
	if len(fields) == 0 {
		return
	}
	cells := fields[rng.IntN(len(fields))]
	c, d := cells[rng.IntN(len(cells))], cells[rng.IntN(len(cells))]
	at := []int{rng.IntN(len(sh.at(c))), rng.IntN(len(sh.at(d)))}
	to := []string{sh.at(d)[at[1]:][:1], sh.at(c)[at[0]:][:1]}
	sh.rows = sh.changed([]cell{c, d}, func(i int, old string) string { return old[:at[i]] + to[i] + old[at[i]+1:] })
}

// redraw returns the text with up to n values changed. With grow, a number may
// jump to the largest that its field held, which lets an overflow need fewer.
func (sh *sheet) redraw(rng *rand.Rand, n int, grow bool) string {
	if len(sh.cells) == 0 {
		return sh.join(sh.rows)
	}
	cells, fields := make([]cell, n), groups(sh.cells, byField)
	for i := range cells {
		// A grid must not crowd out the few values that stand beside it.
		from := [][]cell{sh.cells, fields[rng.IntN(len(fields))]}[rng.IntN(2)]
		cells[i] = from[rng.IntN(len(from))]
	}
	return sh.join(sh.changed(cells, func(i int, old string) string {
		c := cells[i]
		peers := fields[slices.IndexFunc(fields, func(cells []cell) bool { return cells[0].field == c.field })]
		peer, seen := sh.at(peers[rng.IntN(len(peers))]), sh.seen[c.field]
		if seen == nil {
			return peer
		}
		v, number := integer(old)
		if c.word || !number {
			return redrawWord(rng, old, peer, seen, c.word)
		}
		if !seen.numeric {
			return peer
		}
		lo, hi := min(seen.lo, 1), min(seen.hi, sh.limit(c.field))
		switch choice := rng.IntN(8); {
		case len(old) > 3 && choice < 4, grow && choice == 0 && len(old) > 1:
			top, _ := integer("999999999999999999"[:min(len(old), 18)])
			if v < 0 {
				return strconv.Itoa(seen.lo)
			}
			return strconv.Itoa([]int{hi, min(top, hi), top / 10, v / 2}[rng.IntN(4)])
		case choice < 2 && peer != old:
			return peer
		case choice < 4:
			v += 2*rng.IntN(2) - 1
		case choice < 6:
			v = max(lo, -2) + rng.IntN(4)
		default:
			v = max(lo, 0) + rng.IntN(max(min(hi, 9)-max(lo, 0), 0)+1)
		}
		return strconv.Itoa(max(min(v, hi), lo))
	}))
}

// limit is the length of an axis whose items the field seems to name.
func (m *model) limit(f field) int {
	limit := maxCount * maxCount
	for _, a := range m.axes() {
		if plans := m.ranked(a); len(plans) > 0 && plans[0].refs[f] && plans[0].wins > 0 && len(m.cases) == 1 {
			limit = min(limit, m.length(m.cases[0], a)-1+plans[0].base)
		}
	}
	return limit
}

func redrawWord(rng *rand.Rand, old, peer string, seen *values, counted bool) string {
	sample := seen.samples[rng.IntN(len(seen.samples))]
	if !counted && len(seen.samples) < maxSamples && seen.n > 2*len(seen.samples) {
		return sample
	}
	if len(seen.samples) > 1 && rng.IntN(3) == 0 || seen.letter == 0 || seen.lo > 0 {
		peer += sample[:min(len(sample), 64)]
	} else {
		peer += string([]byte{seen.letter, seen.letter + byte(min(seen.hi, 1))})
	}
	out := []byte(old)
	if !counted && len(out) > 1 && rng.IntN(2) == 0 {
		at := rng.IntN(len(out))
		return string(slices.Delete(out, at, at+1))
	}
	if len(out) > 0 {
		out[rng.IntN(len(out))] = peer[rng.IntN(len(peer))]
	}
	return string(out)
}
