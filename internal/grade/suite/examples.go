package suite

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/judge/judge/internal/problem"
)

// maxExamples is how many stored tests a brute force or a checker is tried on.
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
	tests := slices.DeleteFunc(StoredUpTo(s.Problem.Tests, maxSize), func(t problem.Test) bool { return t.Answer == nil || s.Problem.Group(t.Group).Hidden })
	return tests[:min(len(tests), maxExamples)]
}

// A finding is found out once, unless the context of that attempt ends.
type finding struct {
	mu           sync.Mutex
	known, value bool
	err          error
}

func (f *finding) get(ctx context.Context, find func() (bool, error)) (bool, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.known {
		f.value, f.err = find()
		f.known = ctx.Err() == nil
	}
	return f.value, f.err
}
