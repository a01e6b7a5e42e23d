package verify

import (
	"context"
	"sync"
	"sync/atomic"
)

// maxFailures ends a step. Each failure may have cost a timeout, and more of them
// would say nothing new.
const maxFailures = 3

// A step is work to do on each of several tests.
type step[R any] struct {
	doing string                 // for progress
	work  func(*test) (R, error) // runs in parallel; an error is a failure
	apply func(*test, R, error)  // is called afterwards, in order

	cached func(*test) (R, bool) // optional: a result that needs no job
	failed func(R) bool          // optional: a result that is a failure too
}

// run does the step on each test until maxFailures have failed, and returns the tests
// that it skipped. Parallel jobs may get further than a single one would; what they
// did there is not applied, so that the number of jobs changes no result.
func (s step[R]) run(ctx context.Context, v *verifier, tests []*test) (skipped []*test) {
	var (
		results, errs = make([]R, len(tests)), make([]error, len(tests))
		failures      atomic.Int64
		jobs          sync.WaitGroup
		started       int
	)
	failed := func(i int) bool { return errs[i] != nil || s.failed != nil && s.failed(results[i]) }
	stopped := func() bool { return failures.Load() >= maxFailures || ctx.Err() != nil }
	finish := func(i int) {
		if failed(i) {
			failures.Add(1)
		}
		v.advance(1, 0, s.doing)
	}
	v.advance(0, len(tests), "")
	for ; started < len(tests) && !stopped(); started++ {
		i := started
		if s.cached != nil {
			if r, ok := s.cached(tests[i]); ok {
				results[i] = r
				finish(i)
				continue
			}
		}
		release := v.acquireJob()
		if stopped() {
			release()
			break
		}
		jobs.Go(func() {
			defer release()
			results[i], errs[i] = s.work(tests[i])
			finish(i)
		})
	}
	jobs.Wait()
	v.advance(len(tests)-started, 0, "")

	i := 0
	for n := 0; i < started && n < maxFailures; i++ {
		s.apply(tests[i], results[i], errs[i])
		if failed(i) {
			n++
		}
	}
	return tests[i:]
}

// acquireJob waits for a free slot. It needs no context: an interrupt frees them all.
func (v *verifier) acquireJob() (release func()) {
	v.slots <- struct{}{}
	return func() { <-v.slots }
}

// advance adds to the counts of the present stage, and shows them unless doing is "".
func (v *verifier) advance(done, total int, doing string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.done, v.total = v.done+done, v.total+total
	if v.progress != nil && doing != "" {
		v.progress(v.done, v.total, doing)
	}
}

func inParallel[T any](items []T, do func(int, T)) {
	var wg sync.WaitGroup
	for i, item := range items {
		wg.Go(func() { do(i, item) })
	}
	wg.Wait()
}
