package choices

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// A Walk says where [Choices.Walk] goes, and what it may spend.
type Walk struct {
	Rand  *kit.Rand
	Valid func(text []byte) bool

	// Size returns the value to aim for, for a count or a length that has this range. first
	// is set for the first in the input, which is usually the size of a board or a graph.
	Size func(least, most int64, first bool) int64

	MaxLength    int // of the text
	Steps, Bytes int // the most texts to try, and their total length
}

// A move is one way in which a walk changes the input. It is bolder after each step that is
// accepted, and half as bold after each that is not.
type move struct {
	of     any // a *spec.Item or a *spec.Repeat
	resize bool
	extent int64 // how much a size changes in a step, or how many values or rounds are redrawn
	left   int64 // values or rounds that are still to be redrawn
	misses int   // in a row
}

// A walker is the state of one walk.
type walker struct {
	Walk
	first   any           // the item or the repeat of the first size
	targets map[any]int64 // of the sizes, by item or repeat
	windows map[*spec.Item]window
	texts   map[*spec.Item][]string // that each item has had
}

// Walk returns another valid input, or nil. It is for a validator that refuses nearly all that is
// drawn from the spec, as when rectangles must not overlap. It takes the sizes towards random
// targets and redraws the values, in steps as large as the validator accepts.
func (c *Choices) Walk(ctx context.Context, to Walk) (text []byte) {
	w := &walker{Walk: to, targets: map[any]int64{}, windows: map[*spec.Item]window{}, texts: map[*spec.Item][]string{}}
	c.root.walk(func(_ *block, p *part) bool {
		if it, ok := p.of.(*spec.Item); ok && it.Kind == spec.Text && len(p.values) > 0 {
			w.texts[it] = append(w.texts[it], p.values[0].text)
		}
		return true
	})
	// The second pass goes on where the first made room. Sizes come first, as values depend on them.
	for _, resize := range []bool{true, false, true, false} {
		moves := c.moves(resize)
		if resize && len(moves) > 0 {
			w.first = moves[0].of
		}
		kit.Shuffle(w.Rand, moves)
		keep, keepBytes := w.Steps*3/5, w.Bytes*2/5 // for the later passes
		for len(moves) > 0 && w.Steps > keep && w.Bytes > keepBytes && ctx.Err() == nil {
			m := moves[0]
			next, done := w.try(c, m)
			if next != nil {
				if found, err := Recover(ctx, c.spec, next); err == nil {
					c, text = found, next
				}
			}
			if moves = moves[1:]; !done && m.misses < 4+to.Steps/16 {
				moves = append(moves, m)
			}
		}
	}
	return text
}

// moves returns those that change sizes, or else those that redraw the rest.
func (c *Choices) moves(resize bool) (moves []*move) {
	c.root.walk(func(_ *block, p *part) bool {
		isSize, count := false, int64(len(p.values)+len(p.blocks))
		switch of := p.of.(type) {
		case *spec.Either:
			return true
		case *spec.Repeat:
			isSize = resize && of.Count == nil
		case *spec.Item:
			isSize = c.counters[of.Var]
		}
		if isSize != resize || count == 0 {
			return true
		}
		i := slices.IndexFunc(moves, func(m *move) bool { return m.of == p.of })
		if i < 0 {
			i, moves = len(moves), append(moves, &move{of: p.of, resize: resize})
		}
		m := moves[i]
		if m.left += count; resize {
			m.extent = maxSize
		} else {
			m.extent = m.left
		}
		return true
	})
	return moves
}

// try makes one step of a move. It returns the new text if that is valid, and whether the move is done.
func (w *walker) try(c *Choices, m *move) (text []byte, done bool) {
	roomy := *c
	roomy.size = max(c.size, w.MaxLength)
	s := &step{walker: w, move: m, rand: w.Rand, counters: c.counters, count: c.count(m.of), timid: m.misses%2 == 1}
	text = replayer{Choices: &roomy, vary: s}.replay(c.root)
	w.Steps--
	if w.Bytes -= max(len(text), c.size); m.resize && s.moved == 0 {
		return nil, true
	}
	if m.resize {
		m.extent = s.moved
	}
	if text == nil || !w.Valid(text) {
		m.extent, m.misses = max(1, m.extent/2), m.misses+1
		if m.resize && m.extent > 8 { // a limit may be far below the target
			m.extent /= 2
		}
		return nil, false
	}
	m.left, m.extent, m.misses = m.left-m.extent, min(2*m.extent, maxSize), 0
	return text, !m.resize && m.left <= 0
}

// count returns how many values an item has, or rounds a repeat.
func (c *Choices) count(of any) (n int) {
	c.root.walk(func(_ *block, p *part) bool {
		if p.of == of {
			n += len(p.values) + len(p.blocks)
		}
		return true
	})
	return n
}

func length(text string) int64 { return int64(utf8.RuneCountInString(text)) }
