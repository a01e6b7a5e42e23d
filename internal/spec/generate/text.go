package generate

import (
	"slices"
	"unicode/utf8"

	"github.com/judge/judge/internal/spec"
)

// texts writes count values of n.
func (g *generator) texts(n *name, count int64) error {
	for n.left = count - 1; n.left >= 0; n.left-- {
		var text string
		var err error
		if n.sorted != nil {
			text, err = g.sortedText(n)
		} else {
			text, err = g.text(n)
		}
		if err != nil {
			return err
		}
		g.setText(n, text)
		g.out = append(append(g.out, text...), ' ')
	}
	return nil
}

func (g *generator) setText(n *name, text string) {
	g.last[n.id] = spec.IntOf(int64(utf8.RuneCountInString(text)))
	g.env.SetText(n.Item, text)
}

// anyLength leaves the length of a text to the choices in its pattern.
const anyLength = -1

func (g *generator) text(n *name) (string, error) {
	bounds, length := g.bounds(n), int64(anyLength)
	if bounds.empty() {
		return "", unmet(n.Pos, n.text(), "no text matches it")
	}
	if n.role == sizing || len(n.checks) > 0 {
		var v spec.Int
		var err error
		if n.role == sizing {
			v, err = g.drawSize(n, bounds)
		} else {
			v, err = g.drawStyled(n, &style{unit: 1}, bounds)
		}
		if length = whole(v); err != nil {
			return "", err
		}
	}
	if !n.constant && n.Count == nil && n.pattern.grows {
		n.style = g.newStyle(n)
	}
	w := writer{g, n, &n.style, len(n.checks) == 0 && (n.Count != nil || n.block.depth > 0)}
	start, weight := len(g.out), g.weight
	var r *rule
	for tries := 0; tries == 0 || tries < 1000+50*len(r.seen); tries++ {
		if err := g.charge(n.Pos, textWeight); err != nil {
			break
		}
		if _, err := w.write(n.pattern, length); err != nil {
			return "", err
		}
		text := string(g.out[start:])
		if g.out = g.out[:start]; n.unique == nil {
			return text, nil
		}
		if r = g.repeats(n, hashText(text)); r == nil {
			return text, nil
		}
		// Any letters will do now, and then any length nearby.
		if g.weight, w.style = weight, (&style{unit: 1}); tries%2 == 1 && length != anyLength {
			other := bounds.clamp(spec.IntOf(length + int64(g.rand.Int(-1, 1))))
			if g.allows(n, n.checks, point(other)) {
				length = whole(other)
			}
		}
	}
	if r == nil {
		return "", g.charge(n.Pos, 0)
	}
	return "", unmet(r.Pos, r.Text, "too few texts are left")
}

// sortedText draws all the texts that are sure to come at once, and then hands them out in order.
func (g *generator) sortedText(n *name) (string, error) {
	r := n.sorted
	i := g.drawn(n, r.depth)
	if i == 0 {
		count := max(1, whole(g.remaining(n, r.depth).lo))
		var mark spec.Mark
		g.env.Save(&mark)
		left, rounds := n.left, map[*block]int64{}
		for b := n.block; b.depth > r.depth; b = b.parent {
			rounds[b], b.left = b.left, 0
		}
		limit := g.here.limit
		g.here.limit = g.weight + product(limit-g.weight, count/(left+1))
		var err error
		r.texts, n.even = r.texts[:0], true
		for n.left = count - 1; n.left >= 0 && err == nil; n.left-- {
			var text string
			text, err = g.text(n)
			r.texts = append(r.texts, text)
			g.setText(n, text)
		}
		g.env.Restore(&mark)
		for b := n.block; b.depth > r.depth; b = b.parent {
			b.left = rounds[b]
		}
		if n.left, g.here.limit = left, limit; err != nil {
			return "", err
		}
		slices.Sort(r.texts)
	}
	if i < len(r.texts) {
		return r.texts[i], nil
	}
	text := r.texts[len(r.texts)-1]
	return text, g.charge(n.Pos, textWeight+int64(len(text)))
}

// A writer appends one text to the output.
type writer struct {
	*generator
	name  *name
	style *style
	loose bool // a choice may now and then miss the length, so that every choice appears
}

// write appends a text that p matches, as near to a length as it easily can, and returns its length.
func (w writer) write(p *pattern, length int64) (int64, error) {
	if !w.spend(2) {
		return 0, w.charge(w.name.Pos, 0)
	}
	switch p.Op {
	case spec.Class:
		return w.run(p, 1)
	case spec.Choice:
		return w.write(w.choose(p, length), length)
	case spec.Sequence:
		return w.share(int64(len(p.subs)), func(i int64) *pattern { return p.subs[i] }, p, length)
	}
	least, most := w.repetitions(p)
	if most < least {
		return 0, unmet(w.name.Pos, w.name.text(), "no text matches it")
	}
	sub := p.subs[0]
	shortest, longest := w.lengths(sub)
	counts := interval{spec.IntOf(least), spec.IntOf(most)}
	switch {
	case longest < max(1, shortest):
		counts.hi = counts.lo
	case length != anyLength:
		counts = interval{counts.clamp(spec.IntOf((length + longest - 1) / longest)), counts.clamp(spec.IntOf(length / max(1, shortest)))}
		counts.lo = lesser(counts.lo, counts.hi)
	}
	count := whole(counts.lo.Plus(w.upTo(counts.span())))
	if sub.Op == spec.Class {
		return w.run(sub, count)
	}
	return w.share(count, func(int64) *pattern { return sub }, nil, length)
}

func (w writer) choose(p *pattern, length int64) *pattern {
	if w.loose && w.rand.Chance(1, 4) {
		length = anyLength
	}
	var best *pattern
	var least int64
	ties := 0
	for _, sub := range p.subs {
		shortest, longest := w.lengths(sub)
		var miss int64
		switch {
		case longest < shortest:
			miss = 2 * endless
		case length >= 0:
			miss = max(0, shortest-length, length-longest)
		}
		if best == nil || miss < least {
			least, ties = miss, 0
		}
		if miss == least {
			if ties++; w.rand.Chance(1, ties) {
				best = sub
			}
		}
	}
	w.work += int64(len(p.subs))
	return best
}

// share writes count parts, and divides a length among them. all is their sequence, unless they are alike.
func (w writer) share(count int64, part func(int64) *pattern, all *pattern, length int64) (written int64, err error) {
	var restLo, restHi int64
	if all == nil {
		lo, hi := w.lengths(part(0))
		restLo, restHi = product(count, lo), product(count, min(hi, max(length, lo)))
	}
	for i := int64(0); all != nil && i < count; i++ {
		lo, hi := w.lengths(part(i))
		restLo, restHi = restLo+lo, restHi+min(hi, max(length, lo))
	}
	for i := int64(0); i < count && err == nil; i++ {
		mine := int64(anyLength)
		if length != anyLength {
			lo, hi := w.lengths(part(i))
			hi = min(hi, max(length, lo))
			restLo, restHi = restLo-lo, restHi-hi
			most := max(lo, min(hi, length-written-restLo))
			least := min(most, max(lo, length-written-restHi))
			mine = least + int64(w.upTo(uint64(most-least)))
		}
		var n int64
		n, err = w.write(part(i), mine)
		written += n
	}
	return written, err
}

// run appends count letters of a class.
func (w writer) run(class *pattern, count int64) (int64, error) {
	if count > 0 && class.size == 0 {
		return 0, unmet(w.name.Pos, w.name.text(), "a class has no character that a line can hold")
	}
	if err := w.charge(w.name.Pos, count); err != nil {
		return 0, err
	}
	start, out := len(w.out), slices.Grow(w.out, int(count))
	for left := count - 1; left >= 0; left-- {
		offset := rune(w.styled(w.style, class.size-1, 0, left))
		for _, r := range class.letters {
			if offset <= r.Hi-r.Lo {
				out = utf8.AppendRune(out, r.Lo+offset)
				break
			}
			offset -= r.Hi - r.Lo + 1
		}
	}
	if run := out[start:]; count > 2 && int64(len(run)) == count && w.style.mirror {
		for i := range len(run) / 2 {
			run[len(run)-1-i] = run[i]
		}
	}
	w.out = out
	return count, nil
}
