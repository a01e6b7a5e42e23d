package grade

import (
	"context"
	"sync"

	"github.com/judge/judge/internal/result"
)

// maxFailures bounds the excerpts in a Result, and so its size.
const maxFailures = 100

// A schedule judges the selected tests with several jobs, and records their results
// one by one in judging order, as a single job would have.
type schedule struct {
	scores   *scorer
	selected []int
	all      bool
	judge    func(ctx context.Context, at int) result.Case
	done     func(done int, c *result.Case) // told of each selected test, in order
	spare    chan struct{}                  // see Options.Spare
	cases    []result.Case                  // by position; all skipped at first

	mu       sync.Mutex
	started  int // counts selected tests, as does recorded
	recorded int
	running  map[int]context.CancelFunc
	finished map[int]result.Case // waiting for their turn to be recorded
	failures int
	halted   bool // by a JE, after which no result can be trusted
}

// run returns once every job has stopped. Unless ctx has ended, all selected
// tests are then recorded.
func (s *schedule) run(ctx context.Context, jobs int) {
	s.running, s.finished = map[int]context.CancelFunc{}, map[int]result.Case{}
	var others sync.WaitGroup
	over := make(chan struct{})
	for range min(jobs, len(s.selected)) - 1 {
		others.Go(func() {
			if s.spare != nil {
				select {
				case token := <-s.spare:
					defer func() { s.spare <- token }()
				case <-over:
					return
				}
			}
			s.work(ctx)
		})
	}
	s.work(ctx)
	close(over)
	others.Wait()
}

func (s *schedule) work(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.started < len(s.selected) && ctx.Err() == nil {
		at := s.selected[s.started]
		s.started++
		if s.skippable(at) {
			continue
		}
		testCtx, cancel := context.WithCancel(ctx)
		s.running[at] = cancel
		s.mu.Unlock()
		c := s.judge(testCtx, at)
		s.mu.Lock()
		delete(s.running, at)
		if testCtx.Err() == nil {
			s.finish(at, c)
		}
		cancel()
	}
}

// skippable never goes back from true to false, so a cancelled test is never missed.
func (s *schedule) skippable(at int) bool { return !s.all && (s.halted || s.scores.skippable(at)) }

func (s *schedule) finish(at int, c result.Case) {
	if s.failures >= maxFailures {
		c.Failure = nil
	}
	s.finished[at] = c
	if c.Verdict.Failed() {
		s.scores.fail(at, c)
	}
	s.advance()
	if s.scores.firstFail != never {
		for other, cancel := range s.running {
			if s.skippable(other) {
				cancel()
			}
		}
	}
}

// advance records results until it meets a test that matters and has not finished.
func (s *schedule) advance() {
	for s.recorded < len(s.selected) {
		at := s.selected[s.recorded]
		c, finished := s.finished[at]
		if !s.skippable(at) {
			if !finished {
				return
			}
			s.record(at, c)
		}
		delete(s.finished, at)
		s.recorded++
		s.done(s.recorded, &s.cases[at])
	}
}

func (s *schedule) record(at int, c result.Case) {
	if s.failures >= maxFailures {
		c.Failure = nil
	} else if c.Failure != nil {
		s.failures++
	}
	s.halted = s.halted || c.Verdict == result.JE
	s.cases[at] = c
}
