package generate

import (
	"bytes"
	"slices"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// A round that fails is drawn again, until one of these is reached.
const (
	roundTries = 100
	roundWork  = 1_000_000
)

func (g *generator) steps(b *block) (err error) {
	outer := g.here
	g.here, g.at, b.open = b, b.order, true
	for i := 0; i < len(b.steps) && err == nil; i++ {
		b.step = i
		switch s := b.steps[i]; {
		case s.loop != nil:
			err = g.repeat(s.loop)
		case s.branches != nil:
			err = g.either(s)
		case s.rule != nil:
			g.spend(int64(len(s.rule.Text)))
			if broken := g.env.Check(s.rule.Rule); broken != nil {
				err = unmet(s.pos, s.rule.Text, lastTry{broken})
			}
		default:
			err = g.line(s)
		}
	}
	g.here, b.open = outer, b.parent == nil
	return err
}

type lastTry struct{ error }

func (t lastTry) Error() string { return "every try failed, the last since " + t.error.Error() }

func (g *generator) line(s *step) error {
	start := len(g.out)
	for _, n := range s.line {
		if err := g.item(n); err != nil {
			return err
		}
	}
	if len(g.out) > start { // each value is followed by a space
		g.out[len(g.out)-1] = '\n'
		return nil
	}
	g.out = append(g.out, '\n')
	return g.charge(s.pos, 1)
}

func (g *generator) item(n *name) (err error) {
	if n.Kind == spec.Literal {
		g.out = append(append(g.out, n.Literal...), ' ')
		return g.charge(n.Pos, int64(len(n.Literal))+1)
	}
	g.at = n.order
	count := int64(1)
	if n.Count != nil {
		if count, err = g.counted(n.Pos, n.Count); err != nil || count == 0 {
			return err
		}
		if n.even = n.sorted != nil || g.rand.Chance(3, 4); !n.constant {
			n.style = g.newStyle(n)
		}
	}
	g.current = n
	if n.Kind == spec.Text {
		err = g.texts(n, count)
	} else {
		err = g.numbers(n, count)
	}
	g.current, n.left = nil, 0
	return err
}

func (g *generator) counted(pos spec.Pos, x *spec.Expr) (int64, error) {
	count, err := g.env.Count(x)
	if err != nil {
		return 0, unmet(pos, x.Text, err)
	}
	if count > refuseWeight {
		return 0, tooLarge(pos)
	}
	return count, nil
}

func (g *generator) repeat(b *block) error {
	count, err := g.countRounds(b)
	if err != nil {
		return err
	}
	g.at, g.here.step = b.order-1, g.here.step+1
	limit, least := g.here.limit-g.weigh(g.here, g.here.step, heaviest), max(1, g.weigh(b, 0, heaviest))
	g.here.step--
	b.even = g.rand.Chance(1, 2) && (count > 3 || g.size < large) || slices.ContainsFunc(b.names, func(n *name) bool { return n.sorted != nil && n.Count == nil })
	g.restyle(b)
	start := g.weight
	for b.left = count - 1; b.left >= 0 && err == nil; b.left-- {
		if b.limit = limit - b.left*min(least, refuseWeight); b.even || g.size < large {
			b.limit = g.weight + (limit-g.weight)/(b.left+1)
		}
		if err = g.round(b); b.rounds != nil && b.rounds.trade.unlimited && g.weight-start > usualWeight {
			break
		}
	}
	if b.left = 0; b.rounds != nil && !b.repeat.EOF {
		g.out = append(append(g.out, b.repeat.Until...), '\n')
	}
	return err
}

func (g *generator) countRounds(b *block) (int64, error) {
	if b.rounds == nil {
		return g.counted(b.repeat.Pos, b.repeat.Count)
	}
	g.at = b.rounds.order
	count, err := g.drawSize(b.rounds, g.bounds(b.rounds))
	if g.last[b.rounds.id] = count; whole(count) > refuseWeight {
		return 0, tooLarge(b.repeat.Pos)
	}
	return whole(count), err
}

func (g *generator) round(b *block) (err error) {
	length, weight, work, wild := len(g.out), g.weight, g.work, g.wild
	g.env.Save(&b.mark)
	for tries := 1; ; tries++ {
		g.env.Round(b.repeat)
		err = g.steps(b)
		if err == nil && b.rounds != nil && !b.repeat.EOF {
			if first, _, _ := bytes.Cut(g.out[length:], []byte("\n")); string(first) == b.repeat.Until {
				err = unmet(b.repeat.Pos, "repeat until", "each round starts with the closing line")
			}
		}
		if err == nil && g.weight == weight {
			err = g.charge(b.repeat.Pos, 1)
		}
		if err == nil || tries == roundTries || g.work-work > roundWork || !g.spend(20) {
			g.wild = wild
			return err
		}
		g.env.Restore(&b.mark)
		g.out, g.weight, g.wild = g.out[:length], weight, wild || tries > 3
		g.restyle(b)
	}
}

// either takes a branch by the odds, or else the next one that works.
func (g *generator) either(s *step) (err error) {
	total := 0
	for _, b := range s.branches {
		total += b.odds
	}
	first := 0
	for ticket := g.rand.Int(0, total-1); ticket >= s.branches[first].odds; first++ {
		ticket -= s.branches[first].odds
	}
	length, weight, mark := len(g.out), g.weight, &s.branches[0].mark
	g.env.Save(mark)
	for i := range s.branches {
		b := s.branches[(first+i)%len(s.branches)]
		for _, other := range s.branches {
			other.shut = other != b
		}
		g.at, b.open, b.limit = b.order, true, g.here.limit
		if c := g.broken(b.checks); c != nil {
			err, b.open = unmet(c.pos, c.text, "no branch allows it"), false
		} else {
			err = g.steps(b)
		}
		if err == nil || !g.spend(int64(20+len(s.branches))) {
			break
		}
		g.env.Restore(mark)
		g.out, g.weight = g.out[:length], weight
	}
	for _, b := range s.branches {
		b.shut = false
	}
	return err
}

// restyle chooses how the rounds of b fill in their names, and mix their branches.
func (g *generator) restyle(b *block) {
	for _, n := range b.names {
		n.style, n.constant = g.newStyle(n), g.rand.Chance(1, 2)
	}
	g.work += int64(4 * len(b.names))
	g.remix(b)
}

func (g *generator) remix(b *block) {
	for _, s := range b.steps {
		uneven := s.branches != nil && g.rand.Chance(2, 3)
		for _, branch := range s.branches {
			if branch.odds = 1; uneven {
				branch.odds = kit.Pick(g.rand, 1, 1, 4, 20, 500)
			}
			g.remix(branch)
		}
	}
}
