package supply

import (
	"context"
	"math"
	"strconv"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec/choices"
	"github.com/judge/judge/internal/spec/generate"
)

const (
	// A walk may ask a built-in validator so many times, and a program so many.
	builtinSteps, programSteps = 800, 50
	// It may try texts of this length in all, and each of this length at most.
	walkedBytes, maxWalkedLength = 48 << 20, 6 << 20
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

// sizesFor returns what chooses the counts of an input of a size. A Max one has a count
// that is less now and then, and an Extreme one never.
func sizesFor(size generate.Size, r *kit.Rand) func(least, most int64) int64 {
	upTo := func(least, most, above int64) int64 { return least + int64(r.Int(0, int(min(most-least, above)))) }
	return func(least, most int64) int64 {
		switch {
		case size == generate.Small:
			return upTo(least, most, kit.Pick[int64](r, 3, 5, 8, 8, 20))
		case size == generate.Medium && r.Chance(1, 2):
			return min(most, least+kit.Pick[int64](r, 100, 100, 1000))
		case size == generate.Medium:
			return upTo(least, most, kit.Pick[int64](r, 8, 15, 40, 300))
		case size == generate.Max && r.Chance(1, 4):
			return upTo(least, most, kit.Pick[int64](r, 0, 10, math.MaxInt32))
		}
		return most
	}
}
