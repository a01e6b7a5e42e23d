package stress

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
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
	budgetEnd atomic.Pointer[time.Time] // see deadline

	mu          sync.Mutex // also guards the streams and the tally
	trialEnded  *sync.Cond
	streams     []*stream
	running     map[*trial]context.CancelFunc
	passed      map[string]bool // generated inputs, by group and digest
	testsPassed map[string]bool
	late        lateInputs
	found       *attempt
	foundAt     *position

	spent, spentOnLarge time.Duration // by all trials, and by those of large inputs
}

// A trial measures a generator, tries input k of a stream, or retries a late input.
type trial struct {
	stream   *stream
	k        int
	position position
	measure  bool
	retry    *attempt
}

func newSearcher(s *session) *searcher {
	x := &searcher{
		session: s, streams: s.streams(),
		running: map[*trial]context.CancelFunc{}, passed: map[string]bool{}, testsPassed: map[string]bool{},
	}
	x.trialEnded = sync.NewCond(&x.mu)
	x.startBudget()
	return x
}

// search returns the earliest failure or a smaller stored test that fails, or nil. Runs that
// are under way when the budget ends may finish, because one of them may be a TLE.
func (s *session) search(ctx context.Context) *attempt {
	notGuessed := s.drawFromGuess(ctx)
	x := newSearcher(s)
	s.Progress("searching")
	release := x.holdUnbuilt()
	var wg sync.WaitGroup
	for range s.jobs {
		wg.Go(func() { x.work(ctx) })
	}
	wg.Wait()
	release()

	f := x.found
	switch {
	case f == nil && s.tally.bruteBroken(1):
		crash := s.tally.crash
		return judgeError(crash.source, crash.tc, errors.New(crash.tc.NoAnswer))
	case f == nil:
		if fault := x.checkDraws(); fault != nil {
			return fault
		}
		x.noteUntried(notGuessed)
	case f.Verdict == result.JE:
		return f
	default:
		ctx, cancel := context.WithTimeout(ctx, max(minShrinkTime, s.Budget)/3)
		defer cancel()
		if smaller := s.smallestFailingTest(ctx, f, x.testsPassed, func(*attempt) bool { return true }); smaller != nil {
			s.tally.count(smaller, 1)
			f = smaller
		}
	}
	s.noteEdit(f)
	s.checkSeeds(ctx, x.streams, f)
	return f
}

// noteUntried says what a search that found nothing has left out. notGuessed is from drawFromGuess.
func (x *searcher) noteUntried(notGuessed string) {
	p := x.suite.Problem
	switch some := x.tally.newInputs > 0; {
	case notGuessed != "" && some:
		x.note("The problem has no generator, so the new inputs were only edits of its tests. %s", notGuessed)
	case notGuessed != "":
		x.note("The problem has no generator, so only its stored tests were tried. %s", notGuessed)
	case x.guess != nil && some && p.Validates():
		x.note("The problem has no generator, so the new inputs were guesses and edits that the validator accepted. %s", giveInputs)
	case !some && x.tally.invalid == 0 && time.Now().After(x.deadline()):
		x.note("The search ended before any new input was tried; give it a longer --budget.")
	}
	untried := 0
	for _, t := range p.Tests {
		if !x.testsPassed[t.Name] {
			untried++
		}
	}
	if all := len(p.Tests); untried > 0 {
		x.note("The search ended after %d of the problem's %s; `judge run` tries them all.", all-untried, display.Count(all, "test"))
	}
}

// work does trials until none is left or the budget has ended. However short that is, the
// search tries one input.
func (x *searcher) work(ctx context.Context) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for ctx.Err() == nil && (time.Now().Before(x.deadline()) || x.tally.inputs == 0) && !x.tally.bruteBroken(maxCrashes) {
		t := x.next()
		if t == nil {
			if len(x.running) == 0 && !x.awaitsBuild(x.foundAt) {
				return
			}
			x.trialEnded.Wait()
			continue
		}
		trialCtx, cancel := context.WithCancel(ctx)
		x.running[t] = cancel
		x.mu.Unlock()
		start := time.Now()
		f := x.doSurely(trialCtx, t)
		x.mu.Lock()
		if took := time.Since(start); t.retry == nil {
			t.stream.spent += took
			x.spent += took
			if t.stream.large() || f != nil && f.tc.Input.Size() > largeSize {
				x.spentOnLarge += took
			}
		}
		if f != nil && trialCtx.Err() == nil {
			x.record(t, f)
		}
		cancel()
		delete(x.running, t)
		x.trialEnded.Broadcast()
	}
}

// next takes the next trial, or returns nil if there is none at the moment.
func (x *searcher) next() (t *trial) {
	if len(x.late.retries) > 0 && x.retryDue() {
		t = x.nextRetry()
	}
	if t == nil {
		t = nextTrial(x.streams, x.limit(), x.pool.Served() > 0 && x.spentOnLarge > x.spent/largeShare)
	}
	if t == nil {
		t = x.nextRetry()
	}
	return t
}

// nextTrial takes the trial with the lowest priority among those that come before limit, if
// that is set. It returns nil if there is none at the moment. With delayLarge, the generators of
// large inputs get fewer turns.
func nextTrial(streams []*stream, limit *position, delayLarge bool) *trial {
	priority := func(st *stream) float64 {
		if delayLarge && st.large() {
			return st.priority() * largeDelay
		}
		return st.priority()
	}
	var best *stream
	for _, st := range streams {
		ready := !st.done && !st.busy && !st.unbuilt && (limit == nil || st.position().before(*limit))
		if ready && (best == nil || priority(st) < priority(best)) {
			best = st
		}
	}
	if best == nil {
		return nil
	}
	t := &trial{stream: best, k: best.next, position: best.position(), measure: best.step == 0}
	best.busy = t.measure || best.edits != nil
	if !t.measure {
		best.next++
		best.done = best.next == len(best.tests) // a generator has no end
	}
	return t
}

// record counts an attempt. A failure cancels the trials that come after it, so any failure
// that is recorded later has an earlier position.
func (x *searcher) record(t *trial, f *attempt) {
	if g := t.stream.generator; f.Verdict == result.JE && g != nil && g.FixedSeedsOnly {
		t.stream.done = true // it was not written for this seed, so nothing is at fault
		return
	}
	if t.retry != nil {
		x.tally.count(t.retry, -1)
	}
	x.tally.count(f, 1)
	if !f.failed() {
		if f.source.test != nil {
			x.testsPassed[f.source.test.Name] = true
		}
		x.late.record(t, f)
		x.Progress("searching: " + display.Count(x.tally.inputs, "input") + " tried")
		return
	}
	x.found, x.foundAt = f, &t.position
	for other, cancel := range x.running {
		if t.position.before(other.position) || other.retry != nil {
			cancel()
		}
	}
}

// do returns a trial's attempt, or nil if there was no input to try. It is called without the lock.
func (x *searcher) do(ctx context.Context, t *trial) *attempt {
	st := t.stream
	switch rest := max(time.Until(x.deadline()), minWait); {
	case t.retry != nil && st.edits != nil:
		return x.judgeEdit(ctx, st, t.retry.source, t.retry.tc, rest)
	case st.edits != nil:
		return x.tryEdit(ctx, st)
	case t.retry != nil:
		return x.screen(ctx, t.retry.source, t.retry.tc, rest)
	case st.generator == nil:
		return x.screen(ctx, testSource(&st.tests[t.k]), testcase.Case{}, x.wait(0))
	}
	src := x.generatorSource(st.generator, t.k)
	if !t.measure {
		return x.tryGenerated(ctx, st, src)
	}
	size, err := x.measure(ctx, st.generator)
	if x.missed(st, err) {
		size = smallSize
	} else if err != nil {
		return judgeError(src, testcase.Case{}, err)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	st.step, st.busy = stepFor(size), false
	return nil
}

// tryGenerated returns nil for an input that has passed before.
func (x *searcher) tryGenerated(ctx context.Context, st *stream, src source) *attempt {
	started := time.Now()
	input, err := x.generateWarm(ctx, &src)
	if x.missed(st, err) {
		return nil
	}
	var digest string
	if err == nil {
		digest, err = input.Digest()
	}
	if err != nil {
		return judgeError(src, testcase.Case{Input: input}, err)
	}
	key := src.group + "/" + digest
	x.mu.Lock()
	x.countInput(st, src, digest, input.Size(), started)
	repeated := x.passed[key]
	x.mu.Unlock()
	var f *attempt
	if !repeated {
		if f = x.screen(ctx, src, testcase.Case{Input: input}, x.wait(input.Size())); f == nil || f.failed() {
			return f
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.passed[key] { // also if another trial has just had the same input
		st.repeats, st.stale = st.repeats+1, st.stale+1
		st.done = st.done || st.generator.Spec != nil && st.stale >= maxStale
		return nil
	}
	st.stale = 0
	if len(x.passed) < maxPassed {
		x.passed[key] = true
	}
	return f
}
