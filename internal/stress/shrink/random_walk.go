package shrink

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/judge/judge/internal/spec/infer"
)

const (
	maxWalkTries     = 300 // without finding a shorter input
	walkTriesPerByte = 20  // a very short input has few neighbors, and gets fewer
	minWalkRounds    = 24  // a walk that finds few new candidates ends after about this many
	shorterPerRound  = 24
	sidewaysPerRound = 8   // fewer, because a sideways step succeeds easily
	maxWalkItems     = 400 // one item fewer on a longer axis changes too little
)

// randomWalk escapes a local minimum, and reports whether it made progress. Even
// rounds cut items and change values at once. Odd rounds step sideways, to another
// failing input of about the same size, from which a cut may work.
func (s *search) randomWalk() bool {
	if s.stopped() || len(s.best) > smallInput {
		return false
	}
	start, current := len(s.best), s.parseBest()
	tries, maxTries := 0, min(maxWalkTries, walkTriesPerByte*start)
	for round := 0; tries < maxTries && round < minWalkRounds+tries/3 && len(s.best) >= start; round++ {
		g, sideways := current.valueGrid(), round%2 == 1
		build := func(i int) string {
			rng := rand.New(rand.NewPCG(uint64(round<<8|i), uint64(start)))
			if sideways {
				if text := g.mutate(rng, 1+rng.IntN(3), true); len(text) <= start+start/3 && text != current.text() {
					return text
				}
			} else if text := current.randomNeighbor(rng); len(text) < start {
				return text
			}
			return ""
		}
		i := s.firstFailing(candidates{
			n: shorterPerRound, allowLarger: true, build: build,
			skip: func(i int) bool { return tries >= maxTries || sideways && i >= sidewaysPerRound },
			observe: func(_ int, _ Outcome, isNew bool) {
				if isNew {
					tries++
				}
			},
		})
		if i >= 0 {
			if next := current.parse(infer.Tokenize(build(i))); next != nil {
				current = next
			}
		}
	}
	return s.madeProgress(start)
}

func oneOf[T any](rng *rand.Rand, items ...T) T { return items[rng.IntN(len(items))] }

// randomNeighbor returns the text with some values changed, and usually an item or two fewer.
func (in *parsedInput) randomNeighbor(rng *rand.Rand) string {
	cuts := oneOf(rng, 0, 1, 1, 1, 1, 1, 2, 2)
	for attempts := 0; cuts > 0 && attempts < 8; attempts++ {
		if next := in.randomCut(rng); next != nil {
			in, cuts = next, cuts-1
		}
	}
	g := in.valueGrid()
	if rng.IntN(4) == 0 {
		g.swapChars(rng)
	}
	return g.mutate(rng, oneOf(rng, 0, 1, 1, 2, 3, 5, 8, 30), false)
}

// randomCut cuts one case or one item. It returns nil if its choice cannot be cut.
func (in *parsedInput) randomCut(rng *rand.Rand) *parsedInput {
	ci := rng.IntN(len(in.Cases))
	if len(in.Cases) > 1 && rng.IntN(4) == 0 {
		return in.withCases(slices.Delete(slices.Clone(in.Cases), ci, ci+1))
	}
	axes := in.axes()
	if len(axes) == 0 {
		return nil
	}
	a := oneOf(rng, axes...)
	n, strategies := in.Length(in.Cases[ci], a), in.rankedStrategies(a)
	if n < 2 || n > maxWalkItems || len(strategies) == 0 {
		return nil
	}
	st := strategies[rng.IntN(1+rng.IntN(min(len(strategies), 3)))] // one of the top three, mostly the first
	i, j := rng.IntN(n), rng.IntN(n)
	var keptCols []int
	if in.square(a) && rng.IntN(4) > 0 {
		keptCols = spanAt(j, 1).remaining(n)
	}
	if rng.IntN(3) == 0 {
		in = in.addItem(ci, a, i, j)
	}
	return in.cutCase(ci, a, st, spanAt(i, 1).remaining(n), keptCols)
}

// addItem adds the value of item i to that of item j, so that cutting i keeps their
// sum. The value is an array's element, or the last column of a record of odd width.
func (in *parsedInput) addItem(ci int, a axis, i, j int) *parsedInput {
	blocks := slices.Clone(in.Cases[ci])
	add := func(r row, col int, token string) row {
		if v, ok := infer.ParseInt(r[col]); ok {
			return infer.WithInt(r, col, v+infer.IntOrZero(token))
		}
		return r
	}
	for ri, r := range in.Rules {
		rows := slices.Clone(blocks[ri])
		switch {
		case r.Chars || r.Ragged:
		case r.Cols.Uses(a) && len(rows) == 1 && max(i, j) < len(rows[0]):
			rows[0] = add(rows[0], j, rows[0][i])
		case r.Rows.Uses(a) && r.Cols.Fixed() && r.Cols.Add%2 == 1 && max(i, j) < len(rows):
			rows[j] = add(rows[j], r.Cols.Add-1, rows[i][r.Cols.Add-1])
		}
		blocks[ri] = rows
	}
	return in.withCase(ci, blocks)
}

// swapChars exchanges two characters of a field. No single change can move a
// character that must occur exactly once, such as the start of a maze.
func (g *valueGrid) swapChars(rng *rand.Rand) {
	fields := groupBy(filter(g.cells, func(c cell) bool { return c.chars }), byField)
	if len(fields) == 0 {
		return
	}
	cells := oneOf(rng, fields...)
	c, d := oneOf(rng, cells...), oneOf(rng, cells...)
	at := []int{rng.IntN(len(g.token(c))), rng.IntN(len(g.token(d)))}
	to := []string{g.token(d)[at[1]:][:1], g.token(c)[at[0]:][:1]}
	g.rows = g.edited([]cell{c, d}, func(i int, old string) string { return old[:at[i]] + to[i] + old[at[i]+1:] })
}

// mutate returns the text with up to n random values changed. With grow, a number may
// jump to the largest of its field, so that an overflow needs fewer numbers.
func (g *valueGrid) mutate(rng *rand.Rand, n int, grow bool) string {
	if len(g.cells) == 0 {
		return g.Join(g.rows)
	}
	cells, fields := make([]cell, n), groupBy(g.cells, byField)
	for i := range cells {
		// Half the time pick a field first, or a grid would get nearly all changes.
		cells[i] = oneOf(rng, oneOf(rng, g.cells, oneOf(rng, fields...))...)
	}
	return g.Join(g.edited(cells, func(i int, old string) string {
		c := cells[i]
		peers := fields[slices.IndexFunc(fields, func(cells []cell) bool { return cells[0].field == c.field })]
		switch peer, st := g.token(oneOf(rng, peers...)), g.Stats[c.field]; {
		case st != nil && (c.chars || !infer.IsInt(old)):
			return mutateWord(rng, old, peer, st, c.chars)
		case st != nil && st.Numeric:
			return mutateInt(rng, old, peer, st.Lo, min(st.Hi, g.maxIndex(c.field)), grow)
		default:
			return peer
		}
	}))
}

// maxIndex is the largest valid value of a field that is known to index an axis.
func (in *parsedInput) maxIndex(f field) int {
	limit := infer.MaxCount * infer.MaxCount
	for _, a := range in.axes() {
		if st := in.rankedStrategies(a); len(st) > 0 && st[0].indexFields[f] && st[0].failing > 0 && len(in.Cases) == 1 {
			limit = min(limit, in.Length(in.Cases[0], a)-1+st[0].base)
		}
	}
	return limit
}

// mutateInt returns an extreme value, peer (another of the field), an adjacent
// value or a small one. least and hi are the field's range.
func mutateInt(rng *rand.Rand, old, peer string, least, hi int, grow bool) string {
	v, lo := infer.IntOrZero(old), min(least, 1)
	switch choice := rng.IntN(8); {
	case len(old) > 3 && choice < 4, grow && choice == 0 && len(old) > 1:
		if v < 0 {
			return strconv.Itoa(least)
		}
		return strconv.Itoa(oneOf(rng, hi, min(nines(len(old)), hi), nines(len(old)-1), v/2))
	case choice < 2 && peer != old:
		return peer
	case choice < 4:
		v += oneOf(rng, -1, 1)
	case choice < 6:
		v = max(lo, -2) + rng.IntN(4)
	default:
		v = max(lo, 0) + rng.IntN(max(min(hi, 9)-max(lo, 0), 0)+1)
	}
	return strconv.Itoa(max(min(v, hi), lo))
}

// mutateWord swaps a keyword for another, deletes a character, or replaces one by
// a character that the field has held.
func mutateWord(rng *rand.Rand, old, peer string, st *infer.FieldStats, fixedLength bool) string {
	sample := oneOf(rng, st.Samples...)
	if !fixedLength && st.Keywords() {
		return sample
	}
	pool := []byte(peer)
	if len(st.Samples) > 1 && rng.IntN(3) == 0 || st.Letter == 0 || st.Lo > 0 {
		pool = append(pool, sample[:min(len(sample), 64)]...)
	} else {
		pool = append(pool, st.Letter, st.Letter+byte(min(st.Hi, 1)))
	}
	out := []byte(old)
	if !fixedLength && len(out) > 1 && rng.IntN(2) == 0 {
		at := rng.IntN(len(out))
		return old[:at] + old[at+1:]
	}
	if len(out) > 0 {
		out[rng.IntN(len(out))] = oneOf(rng, pool...)
	}
	return string(out)
}
