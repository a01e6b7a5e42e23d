package generate

import (
	"math"
	"slices"

	"github.com/judge/judge/internal/spec"
)

// isLight reports whether the rest of the current round can stay within its weight.
func (g *generator) isLight() bool {
	return g.weight+g.weigh(g.here, g.here.step, heaviest) <= g.here.limit
}

func lightest(a, b int64) int64 { return min(a, b) }
func heaviest(a, b int64) int64 { return max(a, b) }

// weigh returns the least weight of what is left of b, from one of its steps on. Of the
// branches of an either it counts the one that pick prefers.
func (g *generator) weigh(b *block, from int, pick func(a, b int64) int64) (weight int64) {
	for _, s := range b.steps[from:] {
		weight += g.weighStep(s, pick)
	}
	return min(weight, math.MaxInt32)
}

func (g *generator) weighStep(s *step, pick func(a, b int64) int64) (weight int64) {
	g.work++
	if s.loop != nil {
		return whole(mul(g.rounds(s.loop).lo, spec.IntOf(max(1, g.weigh(s.loop, 0, pick)))))
	}
	for i, b := range s.branches {
		if each := g.weigh(b, 0, pick); i == 0 {
			weight = each
		} else {
			weight = pick(weight, each)
		}
	}
	for _, n := range s.line {
		each, count := spec.IntOf(numberWeight), one
		switch {
		case n.order < g.at:
			continue
		case n.Kind == spec.Literal:
			each = spec.IntOf(int64(len(n.Literal)) + 1)
		case n.Kind == spec.Text:
			each = g.value(n).lo.Plus(textWeight)
		}
		if n == g.current {
			count = spec.IntOf(n.left + 1)
		} else if n.Count != nil {
			count = greater(zero, g.estimate(n.Count).lo)
		}
		weight += whole(mul(each, count))
	}
	return weight
}

func (g *generator) heaviestStep() spec.Pos {
	return slices.MaxFunc(g.root.steps, func(a, b *step) int { return int(g.weighStep(a, lightest) - g.weighStep(b, lightest)) }).pos
}
