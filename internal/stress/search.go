package stress

import (
	"context"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/result"
)

// maxPassed bounds the memory that a long search uses to skip repeated inputs.
const maxPassed = 1 << 20

// A searcher hands out jobs to workers, and keeps the earliest failure.
type searcher struct {
	*session
	deadline time.Time

	mu          sync.Mutex // also guards the streams and result.Inputs
	jobEnded    *sync.Cond
	streams     []*stream
	running     map[*job]context.CancelFunc
	passed      map[string]bool // generated inputs, by group and digest
	testsPassed int
	found       *attempt
	foundAt     *position
}

// A job measures a generator, or tries input k of a stream.
type job struct {
	stream   *stream
	k        int
	position position
	measure  bool
}

// search returns the earliest failure, or nil. Runs that are under way when the
// budget ends may finish, because one of them may be a TLE.
func (s *session) search(ctx context.Context) *attempt {
	x := &searcher{session: s, deadline: time.Now().Add(s.Budget), streams: s.streams(), running: map[*job]context.CancelFunc{}, passed: map[string]bool{}}
	x.jobEnded = sync.NewCond(&x.mu)
	s.Progress("searching")
	var workers sync.WaitGroup
	for range s.jobs {
		workers.Go(func() { x.work(ctx) })
	}
	workers.Wait()
	for _, st := range x.streams {
		s.warnIfConstant(st, x.found != nil)
	}
	if all := len(s.suite.Problem.Tests); x.found == nil && x.testsPassed < all {
		s.note("The search ended after %d of the problem's %s; `judge run` tries them all.", x.testsPassed, display.Count(all, "test"))
	}
	return x.found
}

// work does jobs until none is left or the budget has ended. However short that is, the
// search tries one input.
func (x *searcher) work(ctx context.Context) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for ctx.Err() == nil && (time.Now().Before(x.deadline) || x.result.Inputs == 0) {
		j := nextJob(x.streams, x.foundAt)
		if j == nil {
			if len(x.running) == 0 {
				return
			}
			x.jobEnded.Wait()
			continue
		}
		jobCtx, cancel := context.WithCancel(ctx)
		x.running[j] = cancel
		x.mu.Unlock()
		start := time.Now()
		f := x.do(jobCtx, j)
		x.mu.Lock()
		j.stream.spent += time.Since(start)
		if f != nil && jobCtx.Err() == nil {
			x.record(j, f)
		}
		cancel()
		delete(x.running, j)
		x.jobEnded.Broadcast()
	}
}

// nextJob takes the job with the lowest priority among those that come before limit, if
// that is set. It returns nil if there is none at the moment.
func nextJob(streams []*stream, limit *position) *job {
	var best *stream
	for _, st := range streams {
		ready := !st.done && !st.measuring && (limit == nil || st.position().before(*limit))
		if ready && (best == nil || st.priority() < best.priority()) {
			best = st
		}
	}
	if best == nil {
		return nil
	}
	j := &job{stream: best, k: best.next, position: best.position(), measure: best.step == 0}
	if j.measure {
		best.measuring = true
	} else {
		best.next++
		best.done = best.next == len(best.tests) // a generator has no end
	}
	return j
}

// record keeps a failure and cancels the jobs that come after it, so any failure that
// is recorded later has an earlier position.
func (x *searcher) record(j *job, f *attempt) {
	if g := j.stream.generator; f.Verdict == result.JE && g != nil && g.FixedSeedsOnly {
		j.stream.done = true // it was not written for this seed, so nothing is at fault
		return
	}
	x.found, x.foundAt = f, &j.position
	x.result.Inputs++
	for other, cancel := range x.running {
		if j.position.before(other.position) {
			cancel()
		}
	}
}

// do returns a job's failure, or nil. It is called without the lock.
func (x *searcher) do(ctx context.Context, j *job) *attempt {
	st := j.stream
	if st.generator == nil {
		return x.tryTest(ctx, testSource(&st.tests[j.k]))
	}
	src := x.generatorSource(st.generator, j.k)
	if !j.measure {
		return x.tryGenerated(ctx, st, src)
	}
	size, err := x.measure(ctx, st.generator)
	if err != nil {
		return judgeError(src, testcase.Case{}, err)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	st.step, st.measuring = stepFor(size), false
	return nil
}

func (x *searcher) tryTest(ctx context.Context, src source) *attempt {
	if f := x.judgeTest(ctx, src); f != nil {
		return f
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.testsPassed++
	x.countPass()
	return nil
}

func (x *searcher) tryGenerated(ctx context.Context, st *stream, src source) *attempt {
	input, err := x.generate(ctx, src)
	var digest string
	if err == nil {
		digest, err = input.Digest()
	}
	if err != nil {
		return judgeError(src, testcase.Case{Input: input}, err)
	}
	key := src.group + "/" + digest
	x.mu.Lock()
	st.countInput(digest, input.Size())
	repeated := x.passed[key]
	x.mu.Unlock()
	if repeated {
		return nil
	}
	if f := x.judgeInput(ctx, src, input); f != nil {
		return f
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.passed[key] { // another job may have had the same input
		x.countPass()
	}
	if len(x.passed) < maxPassed {
		x.passed[key] = true
	}
	return nil
}

func (x *searcher) countPass() {
	x.result.Inputs++
	x.Progress("searching: " + display.Count(int(x.result.Inputs), "input") + " tried")
}
