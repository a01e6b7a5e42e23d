package verify

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// patience is how many setbacks end a sweep. Each may have cost a time-out, and
// more of them would say nothing new.
const patience = 3

// stage does some work side by side, and waits for all of it.
func (v *verifier) stage(ctx context.Context, work ...func(context.Context)) {
	v.done, v.total = 0, 0
	each(work, func(_ int, w func(context.Context)) { w(ctx) })
	v.notes, v.pending = append(v.notes, v.pending...), nil
}

func each[T any](items []T, do func(int, T)) {
	var wg sync.WaitGroup
	for i, item := range items {
		wg.Go(func() { do(i, item) })
	}
	wg.Wait()
}

// A sweep is one step, to be taken on several tests.
type sweep struct {
	doing string
	step  func(*test) (setback bool)

	// known reports whether the step needs no job. Sweeps that have it run side by
	// side on the same tests, and so their steps report no findings.
	known func(*test) bool
}

// sweep starts the step on each test in order, as jobs come free, until its
// patience ends. It returns the tests that a single job would have reached, so
// that the number of jobs changes no result.
func (v *verifier) sweep(ctx context.Context, tests []*test, s sweep) []*test {
	var (
		wg       sync.WaitGroup
		setbacks atomic.Int64
		setback  = make([]bool, len(tests))
		started  int
	)
	v.advance(0, len(tests), "")
	for i, t := range tests {
		step := func() {
			if setback[i] = s.step(t); setback[i] {
				setbacks.Add(1)
			}
			v.advance(1, 0, s.doing)
		}
		if setbacks.Load() >= patience || ctx.Err() != nil {
			break
		}
		if s.known != nil && s.known(t) {
			step()
		} else if release := v.job(); setbacks.Load() < patience {
			wg.Go(func() { defer release(); step() })
		} else {
			release()
			break
		}
		started++
	}
	wg.Wait()
	v.advance(len(tests)-started, 0, "")
	for i, n := 0, 0; i < started; i++ {
		if setback[i] {
			if n++; n == patience {
				if s.known == nil {
					v.retract(tests[i+1 : started])
				}
				return tests[:i+1]
			}
		}
	}
	return tests[:started]
}

// job waits for a free job. After an interrupt, those at work end at once.
func (v *verifier) job() (release func()) {
	v.slots <- struct{}{}
	return func() { <-v.slots }
}

func (v *verifier) advance(done, total int, doing string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.done, v.total = v.done+done, v.total+total
	if v.progress != nil && doing != "" {
		v.progress(v.done, v.total, doing)
	}
}

func filter(tests []*test, keep func(*test) bool) []*test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return !keep(t) })
}

func usable(t *test) bool { return t.usable }

// split sorts tests into lists by a key, and keeps their order.
func split[K comparable](tests []*test, key func(*test) K) [][]*test {
	var lists [][]*test
	index := map[K]int{}
	for _, t := range tests {
		i, ok := index[key(t)]
		if !ok {
			i, index[key(t)] = len(lists), len(lists)
			lists = append(lists, nil)
		}
		lists[i] = append(lists[i], t)
	}
	return lists
}

func group(t *test) string { return t.Group }
