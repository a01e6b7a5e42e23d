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

// A searcher hands out trials to parallel jobs, and keeps the earliest failure.
type searcher struct {
	*session
	deadline time.Time

	mu          sync.Mutex // also guards the streams and result.Inputs
	trialEnded  *sync.Cond
	streams     []*stream
	running     map[*trial]context.CancelFunc
	passed      map[string]bool // generated inputs, by group and digest
	testsPassed int
	found       *attempt
	foundAt     *position
}

// A trial measures a generator, or tries input k of a stream.
type trial struct {
	stream   *stream
	k        int
	position position
	measure  bool
}

// search returns the earliest failure, or nil. Runs that are under way when the
// budget ends may finish, because one of them may be a TLE.
func (s *session) search(ctx context.Context) *attempt {
	x := &searcher{session: s, deadline: time.Now().Add(s.Budget), streams: s.streams(), running: map[*trial]context.CancelFunc{}, passed: map[string]bool{}}
	x.trialEnded = sync.NewCond(&x.mu)
	s.Progress("searching")
	var wg sync.WaitGroup
	for range s.jobs {
		wg.Go(func() { x.work(ctx) })
	}
	wg.Wait()
	for _, st := range x.streams {
		s.warnIfConstant(st, x.found != nil)
	}
	if all := len(s.suite.Problem.Tests); x.found == nil && x.testsPassed < all {
		s.note("The search ended after %d of the problem's %s; `judge run` tries them all.", x.testsPassed, display.Count(all, "test"))
	}
	return x.found
}

// work does trials until none is left or the budget has ended. However short that is, the
// search tries one input.
func (x *searcher) work(ctx context.Context) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for ctx.Err() == nil && (time.Now().Before(x.deadline) || x.result.Inputs == 0) {
		t := nextTrial(x.streams, x.foundAt)
		if t == nil {
			if len(x.running) == 0 {
				return
			}
			x.trialEnded.Wait()
			continue
		}
		trialCtx, cancel := context.WithCancel(ctx)
		x.running[t] = cancel
		x.mu.Unlock()
		start := time.Now()
		f := x.do(trialCtx, t)
		x.mu.Lock()
		t.stream.spent += time.Since(start)
		if f != nil && trialCtx.Err() == nil {
			x.record(t, f)
		}
		cancel()
		delete(x.running, t)
		x.trialEnded.Broadcast()
	}
}

// nextTrial takes the trial with the lowest priority among those that come before limit, if
// that is set. It returns nil if there is none at the moment.
func nextTrial(streams []*stream, limit *position) *trial {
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
	t := &trial{stream: best, k: best.next, position: best.position(), measure: best.step == 0}
	if t.measure {
		best.measuring = true
	} else {
		best.next++
		best.done = best.next == len(best.tests) // a generator has no end
	}
	return t
}

// record keeps a failure and cancels the trials that come after it, so any failure that
// is recorded later has an earlier position.
func (x *searcher) record(t *trial, f *attempt) {
	if g := t.stream.generator; f.Verdict == result.JE && g != nil && g.FixedSeedsOnly {
		t.stream.done = true // it was not written for this seed, so nothing is at fault
		return
	}
	x.found, x.foundAt = f, &t.position
	x.result.Inputs++
	for other, cancel := range x.running {
		if t.position.before(other.position) {
			cancel()
		}
	}
}

// do returns a trial's failure, or nil. It is called without the lock.
func (x *searcher) do(ctx context.Context, t *trial) *attempt {
	st := t.stream
	if st.generator == nil {
		return x.tryTest(ctx, testSource(&st.tests[t.k]))
	}
	src := x.generatorSource(st.generator, t.k)
	if !t.measure {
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
	if !x.passed[key] { // another trial may have had the same input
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
