package suite

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/warm"
)

// maxExamples is how many stored tests a brute force, a checker or a spec is tried on.
const maxExamples = 8

// StoredUpTo returns those tests whose input is a file of at most this size, smallest first.
// A file that cannot be found counts as empty, so that loading it reports the cause.
func StoredUpTo(all []problem.Test, size int64) (tests []problem.Test) {
	sizes := map[*problem.File]int64{}
	for _, t := range all {
		if t.Input == nil {
			continue
		}
		if info, err := fs.Stat(t.Input.FS, t.Input.Path); err == nil {
			sizes[t.Input] = info.Size()
		}
		if sizes[t.Input] <= size {
			tests = append(tests, t)
		}
	}
	slices.SortStableFunc(tests, func(a, b problem.Test) int { return cmp.Compare(sizes[a.Input], sizes[b.Input]) })
	return tests
}

// examples returns the smallest tests that have a stored answer and may be quoted.
func (s *Suite) examples(maxSize int64) []problem.Test {
	tests := slices.DeleteFunc(s.visible(StoredUpTo(s.Problem.Tests, maxSize)), func(t problem.Test) bool { return t.Answer == nil })
	return tests[:min(len(tests), maxExamples)]
}

// visible removes the hidden tests from a list.
func (s *Suite) visible(tests []problem.Test) []problem.Test {
	return slices.DeleteFunc(tests, func(t problem.Test) bool { return s.Problem.Group(t.Group).Hidden })
}

// RefusedExample returns one of the smallest stored tests that the spec refuses, and why. The
// reason is "" if there is none. Whatever uses a test reports that it cannot be read.
func (s *Suite) RefusedExample(ctx context.Context) (t problem.Test, reason string) {
	if s.Problem.InputSpec == nil {
		return t, ""
	}
	tests := s.visible(StoredUpTo(s.Problem.Tests, smallSize))
	for _, t := range tests[:min(len(tests), maxExamples)] {
		if tc, err := s.Input(ctx, t); err == nil {
			_, reason, _ := validateTyped(ctx, tc, t.Group, s.askSpec)
			if reason != "" {
				return t, reason
			}
		}
	}
	return t, ""
}

// A finding is found out once, with fresh runs, unless the context of that attempt ends.
type finding[T any] struct {
	mu    sync.Mutex
	known bool
	value T
	err   error
}

func (f *finding[T]) get(ctx context.Context, find func(context.Context) (T, error)) (T, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.known {
		f.value, f.err = find(warm.Without(ctx))
		f.known = ctx.Err() == nil
	}
	return f.value, f.err
}
