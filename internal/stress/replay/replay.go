// Package replay shrinks a generated input by simplifying the random choices that
// made it. The generator runs again on the edited choices, so every candidate is
// valid, whatever the format.
package replay

import (
	"bytes"
	"cmp"
	"context"
	"slices"
)

const (
	// effort bounds the bytes and choices generated in all. A generator of a fixed
	// size would otherwise be replayed at length, and in vain.
	effort = 4 << 20

	// An input up to this size may change without getting shorter, which often opens
	// the way to a shorter one.
	plainSize = 128

	// batch is how many edits are tried side by side. It is fixed, so that the number
	// of jobs cannot change the result.
	batch = 8
)

// An Input is a text and the choices that made it.
type Input struct {
	Text    []byte
	Choices []uint64
}

// A Generator makes an input from any choices, and returns those that it really
// made. ok is false if it cannot.
type Generator func(choices []uint64) (in Input, ok bool)

// Shrink returns the smallest input found for which fails is true, or the best so
// far if ctx ends. fails is called from up to jobs goroutines, and may be asked
// about a text again.
func Shrink(ctx context.Context, in Input, jobs int, generate Generator, fails func(text []byte) bool) Input {
	s := &shrinker{best: in, jobs: jobs, generate: generate, fails: fails}
	for {
		before := s.best
		s.sweep(ctx, min(len(s.best.Choices), 4), 1, lower) // sizes are drawn first
		for size := len(s.best.Choices) / 2; size > 1; size /= 2 {
			s.sweep(ctx, len(s.best.Choices), size, blocks(size))
		}
		s.sweep(ctx, len(s.best.Choices), 1, lower)
		s.sweep(ctx, len(s.best.Choices), 1, drop)
		if len(s.best.Text) == len(before.Text) {
			return s.best
		}
	}
}

type shrinker struct {
	best     Input
	jobs     int
	generate Generator
	fails    func([]byte) bool
	spent    int
}

// An edit returns simpler choices that differ from c at a position, boldest first.
type edit func(c []uint64, at int) [][]uint64

func lower(c []uint64, at int) (edited [][]uint64) {
	v := c[at]
	for _, to := range slices.Compact([]uint64{0, min(1, v/2), v / 2, v - v/4 - 1, v - 1}) {
		if to < v {
			e := slices.Clone(c)
			e[at] = to
			edited = append(edited, e)
		}
	}
	return edited
}

// blocks deletes or zeroes size choices.
func blocks(size int) edit {
	return func(c []uint64, at int) [][]uint64 {
		end := min(at+size, len(c))
		zeroed := slices.Clone(c)
		clear(zeroed[at:end])
		return [][]uint64{slices.Concat(c[:at], c[end:]), zeroed}
	}
}

// drop deletes one choice, alone or while lowering an early one that may count it.
func drop(c []uint64, at int) [][]uint64 {
	edited := [][]uint64{slices.Concat(c[:at], c[at+1:])}
	for count := range min(at, 3) {
		if c[count] > 0 {
			e := slices.Clone(edited[0])
			e[count]--
			edited = append(edited, e)
		}
	}
	return edited
}

// sweep applies an edit at every step below end, and again where it succeeds.
func (s *shrinker) sweep(ctx context.Context, end, step int, e edit) {
	going := func(at int) bool { return at < min(end, len(s.best.Choices)) && s.spent < effort && ctx.Err() == nil }
	for at := 0; going(at); {
		var candidates []Input
		var places []int
		for ; going(at) && len(candidates) < batch; at += step {
			for _, choices := range e(s.best.Choices, at) {
				in, ok := s.generate(choices)
				s.spent += 1 + len(in.Text) + len(choices)
				if ok && simpler(in, s.best) {
					candidates, places = append(candidates, in), append(places, at)
				}
			}
			if n := len(candidates); n > 0 && bytes.Equal(candidates[n-1].Text, s.best.Text) {
				at += step
				break // it needs no run, so whatever follows it would be made in vain
			}
		}
		i := First(ctx, s.jobs, len(candidates), func(i int) bool {
			return bytes.Equal(candidates[i].Text, s.best.Text) || s.fails(candidates[i].Text)
		})
		if i >= 0 {
			s.best, at = candidates[i], places[i]
		}
	}
}

func simpler(a, b Input) bool {
	if len(a.Text) != len(b.Text) {
		return len(a.Text) < len(b.Text)
	}
	return len(a.Text) <= plainSize && cmp.Or(len(a.Choices)-len(b.Choices), slices.Compare(a.Choices, b.Choices)) < 0
}
