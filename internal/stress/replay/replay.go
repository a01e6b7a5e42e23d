// Package replay shrinks a generated input by simplifying the random choices that
// made it. The generator runs again on the edited choices, so every candidate is
// valid, whatever the format.
package replay

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"
)

const (
	// maxWork bounds the total bytes and choices generated. Without it, a generator
	// whose output has a fixed size would be replayed for a long time with no gain.
	maxWork = 4 << 20

	// Up to this many bytes, simpler choices are accepted even if the input stays as
	// long, because that often lets a later edit shorten it.
	smallInput = 128

	// window is how many candidates are generated before any is tried. It is fixed, so
	// that the number of jobs cannot change the result.
	window = 8

	// Generators draw their sizes first. So the first sizeChoices are lowered before all
	// others, and the first countChoices are tried as the count of a deleted choice.
	sizeChoices, countChoices = 4, 3
)

// An Input is a text and the choices that made it.
type Input struct {
	Text    []byte
	Choices []uint64
}

// A Generator makes an input from any choices, and returns it with the choices that
// it actually used. ok is false if it cannot.
type Generator func(choices []uint64) (in Input, ok bool)

// Shrink returns the smallest input found for which fails is true, or the best so
// far if ctx ends. fails is called from up to jobs goroutines, possibly more than
// once for a text.
func Shrink(ctx context.Context, in Input, jobs int, generate Generator, fails func(text []byte) bool) Input {
	s := &shrinker{best: in, jobs: jobs, generate: generate, fails: fails}
	for {
		before := s.best
		s.apply(ctx, min(len(s.best.Choices), sizeChoices), 1, lower)
		for size := len(s.best.Choices) / 2; size > 1; size /= 2 {
			s.apply(ctx, len(s.best.Choices), size, deleteOrZero(size))
		}
		s.apply(ctx, len(s.best.Choices), 1, lower)
		s.apply(ctx, len(s.best.Choices), 1, deleteOne)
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
	work     int // see maxWork
}

// An edit returns simpler choices that differ from c at a position, biggest change first.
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

// deleteOrZero edits a block of size choices.
func deleteOrZero(size int) edit {
	return func(c []uint64, at int) [][]uint64 {
		end := min(at+size, len(c))
		zeroed := slices.Clone(c)
		clear(zeroed[at:end])
		return [][]uint64{slices.Concat(c[:at], c[end:]), zeroed}
	}
}

// deleteOne deletes one choice, alone or while lowering an early one that may count it.
func deleteOne(c []uint64, at int) [][]uint64 {
	edited := [][]uint64{slices.Concat(c[:at], c[at+1:])}
	for count := range min(at, countChoices) {
		if c[count] > 0 {
			e := slices.Clone(edited[0])
			e[count]--
			edited = append(edited, e)
		}
	}
	return edited
}

// apply tries an edit at every step-th position below end, and again where it succeeds.
func (s *shrinker) apply(ctx context.Context, end, step int, e edit) {
	canContinue := func(at int) bool { return at < min(end, len(s.best.Choices)) && s.work < maxWork && ctx.Err() == nil }
	for at := 0; canContinue(at); {
		var candidates []Input
		var positions []int
		for ; canContinue(at) && len(candidates) < window; at += step {
			for _, choices := range e(s.best.Choices, at) {
				in, ok := s.generate(choices)
				s.work += 1 + len(in.Text) + len(choices)
				if ok && simpler(in, s.best) {
					candidates, positions = append(candidates, in), append(positions, at)
				}
			}
			if n := len(candidates); n > 0 && bytes.Equal(candidates[n-1].Text, s.best.Text) {
				at += step
				break // the same text is known to fail, so no later candidate would be used
			}
		}
		i := First(ctx, s.jobs, len(candidates), func(i int) bool {
			return bytes.Equal(candidates[i].Text, s.best.Text) || s.fails(candidates[i].Text)
		})
		if i >= 0 {
			s.best, at = candidates[i], positions[i]
		}
	}
}

func simpler(a, b Input) bool {
	if len(a.Text) != len(b.Text) {
		return len(a.Text) < len(b.Text)
	}
	return len(a.Text) <= smallInput && cmp.Or(len(a.Choices)-len(b.Choices), slices.Compare(a.Choices, b.Choices)) < 0
}

// First returns the lowest i below n for which match is true, or -1. It calls match
// from up to jobs goroutines, which cannot change the result unless ctx ends.
func First(ctx context.Context, jobs, n int, match func(i int) bool) int {
	var mu sync.Mutex
	var wg sync.WaitGroup
	next, lowest := 0, n
	for range min(max(jobs, 1), n) {
		wg.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for next < lowest && ctx.Err() == nil {
				i := next
				next++
				mu.Unlock()
				ok := match(i)
				mu.Lock()
				if ok {
					lowest = min(lowest, i)
				}
			}
		})
	}
	wg.Wait()
	if lowest == n {
		return -1
	}
	return lowest
}
