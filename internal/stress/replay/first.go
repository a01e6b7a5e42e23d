package replay

import (
	"context"
	"sync"
)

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
