package supply

import (
	"context"
	"strconv"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec/choices"
	"github.com/judge/judge/internal/spec/generate"
)

const (
	// A walk may ask a built-in validator so many times, and a program so many.
	builtinSteps, programSteps = 600, 40
	// It may try texts of this length in all, and each of this length at most.
	walkedBytes, maxWalkedLength = 24 << 20, 6 << 20
	// A walk starts from an example every so often, and otherwise where the last ended.
	walksInChain = 8
)

// walked returns the source of walks to inputs of a size.
func (s *Supply) walked(f format, size generate.Size) source {
	if len(f.examples) == 0 {
		return inTurn()
	}
	if size >= generate.Max {
		return func(ctx context.Context, k int) (Input, bool, error) {
			return s.placeWalk(ctx, f, s.walk(ctx, f, f.examples[k%len(f.examples)], size, s.rand(k, "walk", size.String())))
		}
	}
	chain := func(name int) source {
		var last []byte
		return series(func(ctx context.Context, k int) (Input, bool, error) {
			r := s.rand(k, "walk", size.String(), strconv.Itoa(name))
			if last == nil || k%walksInChain == 0 {
				last = kit.Pick(r, f.examples...)
			}
			last = s.walk(ctx, f, last, size, r)
			return s.placeWalk(ctx, f, last)
		})
	}
	return inTurn(chain(0), chain(1), chain(2)) // so that several jobs can walk at once
}

func (s *Supply) placeWalk(ctx context.Context, f format, text []byte) (Input, bool, error) {
	if text == nil {
		return Input{}, false, ctx.Err()
	}
	return s.placeText(ctx, text, f.name(), provenance{group: s.groups[0].Name})
}

// walk returns a valid input of a size that is reached from start, or nil.
func (s *Supply) walk(ctx context.Context, f format, start []byte, size generate.Size, r *kit.Rand) []byte {
	from, err := choices.Recover(ctx, f.spec, start)
	if err != nil {
		return nil
	}
	to := choices.Walk{Rand: r, Steps: programSteps, Bytes: walkedBytes, MaxLength: maxWalkedLength, Size: sizesFor(size, r)}
	to.Valid = func(text []byte) bool { return s.generalRefusal(ctx, text) == "" }
	if s.builtinValidator() != nil {
		to.Steps = builtinSteps
	} else if size >= generate.Max {
		to.Steps *= 4 // it does not go on from another
	}
	switch size {
	case generate.Small:
		to.MaxLength = smallBytes
	case generate.Medium:
		to.MaxLength, to.Bytes = mediumBytes, 8*mediumBytes
	}
	return from.Walk(ctx, to)
}

// sizesFor returns what chooses the counts of an input of a size. A Max one has a count that is
// less now and then, and an Extreme one never. Most others are crowded: the first count is
// small and the rest are large, since things meet only where there are many in little room.
func sizesFor(size generate.Size, r *kit.Rand) func(least, most int64, first bool) int64 {
	crowded := size == generate.Medium && r.Chance(3, 4) || size == generate.Small && r.Chance(1, 2)
	return func(least, most int64, first bool) int64 {
		between := func(lo, hi int) int64 { return min(most, least+int64(r.Int(lo, hi))) }
		switch {
		case crowded && first && size == generate.Small:
			return between(1, 4)
		case crowded && first:
			return between(2, kit.Pick(r, 5, 8, 12))
		case crowded && size == generate.Small:
			return between(5, 30)
		case crowded:
			return kit.Pick(r, between(5, 30), between(30, 200), between(100, 300))
		case size == generate.Small:
			return between(0, kit.Pick(r, 3, 5, 8, 8, 20))
		case size == generate.Medium:
			return between(0, kit.Pick(r, 15, 40, 300, 1000))
		case size == generate.Max && r.Chance(1, 4):
			return between(0, kit.Pick(r, 0, 10, int(most-least)))
		}
		return most
	}
}
