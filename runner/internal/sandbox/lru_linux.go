package sandbox

import (
	"slices"

	"github.com/judge/judge/runner/internal/view"
)

// An lru caches a value for each of the most recently used views.
type lru[T any] struct {
	size    int
	drop    func(T)
	entries []lruEntry[T] // the latest last
}

type lruEntry[T any] struct {
	manifest view.Manifest
	value    T
}

func (r *lru[T]) get(manifest view.Manifest, build func() (T, error)) (value T, err error) {
	if i := slices.IndexFunc(r.entries, func(e lruEntry[T]) bool { return e.manifest == manifest }); i >= 0 {
		value = r.entries[i].value
		r.entries = slices.Delete(r.entries, i, i+1)
	} else if value, err = build(); err != nil {
		return value, err
	}
	if r.entries = append(r.entries, lruEntry[T]{manifest, value}); len(r.entries) > r.size {
		r.drop(r.entries[0].value)
		r.entries = slices.Delete(r.entries, 0, 1)
	}
	return value, nil
}
