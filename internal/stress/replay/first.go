package replay

import (
	"context"
	"sync"
)

// First returns the lowest i below n for which holds is true, or -1. It asks up to
// jobs at once, which cannot change the answer unless ctx ends.
func First(ctx context.Context, jobs, n int, holds func(i int) bool) int {
	var (
		mu      sync.Mutex
		workers sync.WaitGroup
	)
	next, lowest := 0, n
	for range min(max(jobs, 1), n) {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for next < lowest && ctx.Err() == nil {
				i := next
				next++
				mu.Unlock()
				ok := holds(i)
				mu.Lock()
				if ok {
					lowest = min(lowest, i)
				}
			}
		})
	}
	workers.Wait()
	if lowest == n {
		return -1
	}
	return lowest
}
