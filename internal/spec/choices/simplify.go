package choices

import (
	"slices"

	"github.com/judge/judge/internal/spec"
)

// Only an input with this few numbers, or branches, has each of them edited alone.
const maxAlone = 64

// Simplifications returns edits that keep every list but simplify values: first those of
// all values of a name, then of single values and branches. Each returns a valid text, or nil.
func (c *Choices) Simplifications() (edits []func() []byte) {
	byName, numbers := make([][]*value, len(c.spec.Vars)), []*value(nil)
	var branches []*part
	c.root.walk(func(_ *block, p *part) bool {
		if it, ok := p.of.(*spec.Item); ok && it.Kind == spec.Number {
			for i := range p.values {
				byName[it.Var.ID], numbers = append(byName[it.Var.ID], &p.values[i]), append(numbers, &p.values[i])
			}
		} else if _, ok := p.of.(*spec.Either); ok {
			branches = append(branches, p)
		}
		return true
	})
	add := func(r replayer) {
		r.Choices = c
		edits = append(edits, func() []byte { return r.replay(c.root) })
	}
	for _, values := range slices.Backward(byName) {
		if len(values) > 1 {
			add(replayer{number: ranked(values, 0)})
			add(replayer{number: ranked(values, 1)})
		}
	}
	for i := 0; i < len(numbers) && len(numbers) <= maxAlone; i++ {
		add(replayer{number: ranked(numbers[i:i+1], 0)})
	}
	for i := 0; i < len(branches) && len(branches) <= maxAlone; i++ {
		for branch := range branches[i].of.(*spec.Either).Branches {
			add(replayer{branch: func(p *part) int {
				if p != branches[i] {
					return -1
				}
				return branch
			}})
		}
	}
	return edits
}

// ranked returns an edit that puts the least of some values at the simplest of its range,
// and each greater one a step above the last.
func ranked(values []*value, step uint64) func(v *value, lo spec.Int) spec.Int {
	var rank map[*value]uint64
	return func(v *value, lo spec.Int) spec.Int {
		if rank == nil {
			rank = ranks(values)
		}
		n, ok := rank[v]
		if !ok {
			return v.number
		}
		if lo.Less(spec.Int{}) {
			lo = spec.Int{}
		}
		return lo.Plus(n * step)
	}
}

// ranks returns, for each value, how many distinct ones are below it.
func ranks(values []*value) map[*value]uint64 {
	sorted := slices.SortedFunc(slices.Values(values), func(a, b *value) int { return a.number.Cmp(b.number) })
	rank, n := make(map[*value]uint64, len(values)), uint64(0)
	for i, v := range sorted {
		if i > 0 && v.number != sorted[i-1].number {
			n++
		}
		rank[v] = n
	}
	return rank
}
