package stress

import (
	"context"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/result"
)

// remembered bounds the inputs that a long search recognises as repeats.
const remembered = 1 << 20

// A search tries inputs roughly by their places. It puts off those that are dear,
// but after a failure goes back for all that come before it, so neither timing nor
// the number of jobs changes which failure is reported.
type search struct {
	*session
	deadline time.Time

	mu      sync.Mutex
	changed *sync.Cond // a job has ended
	sources []*source
	running map[*job]bool
	passed  map[string]bool
	tests   int // that have passed
	found   *finding
	foundAt place
}

// A job measures a generator, or tries input k of a source.
type job struct {
	source  *source
	k       int
	place   place
	measure bool
	cancel  context.CancelFunc
}

// search returns the earliest failure, or nil. Runs that are under way when the
// budget ends may finish: one of them may be the TLE that is sought.
func (s *session) search(ctx context.Context) *finding {
	x := &search{session: s, deadline: time.Now().Add(s.Budget), sources: s.sources(), running: map[*job]bool{}, passed: map[string]bool{}}
	x.changed = sync.NewCond(&x.mu)
	s.Progress("searching")
	var workers sync.WaitGroup
	for range s.jobs {
		workers.Go(func() { x.work(ctx) })
	}
	workers.Wait()
	for _, src := range x.sources {
		s.warnIfConstant(src, x.found != nil)
	}
	if all := len(s.suite.Problem.Tests); x.found == nil && x.tests < all {
		s.note("The search ended after %d of the problem's %s; `judge run` tries them all.", x.tests, display.Count(all, "test"))
	}
	return x.found
}

func (x *search) work(ctx context.Context) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for ctx.Err() == nil && (time.Now().Before(x.deadline) || x.result.Inputs == 0 && x.found == nil) {
		j := x.take()
		if j == nil {
			if len(x.running) == 0 {
				return
			}
			x.changed.Wait()
			continue
		}
		var own context.Context
		own, j.cancel = context.WithCancel(ctx)
		x.running[j] = true
		x.mu.Unlock()
		start := time.Now()
		f := x.do(own, j)
		x.mu.Lock()
		j.source.spent += time.Since(start)
		if g := j.source.generator; f != nil && f.outcome.Verdict == result.JE && g != nil && g.FixedSeedsOnly {
			j.source.done = j.source.done || own.Err() == nil
		} else if f != nil && own.Err() == nil {
			x.record(j, f)
		}
		j.cancel()
		delete(x.running, j)
		x.changed.Broadcast()
	}
}

// take returns the most urgent job that could still matter, or nil.
func (x *search) take() *job {
	var best *source
	for _, src := range x.sources {
		if !src.done && !src.measuring && (x.found == nil || src.place().before(x.foundAt)) && (best == nil || src.urgency() < best.urgency()) {
			best = src
		}
	}
	if best == nil {
		return nil
	}
	j := &job{source: best, k: best.next, place: best.place(), measure: best.step == 0}
	if best.measuring = j.measure; !j.measure {
		best.next++
	}
	if best.generator == nil {
		best.done = best.next == len(x.suite.Problem.Tests)
	}
	return j
}

// record keeps a failure and ends the jobs that come after it.
func (x *search) record(j *job, f *finding) {
	x.found, x.foundAt = f, j.place
	x.result.Inputs++
	for other := range x.running {
		if j.place.before(other.place) {
			other.cancel()
		}
	}
}

// do does a job, and takes the lock as it needs it.
func (x *search) do(ctx context.Context, j *job) *finding {
	src := j.source
	if src.generator == nil {
		f := x.judgeTest(ctx, &x.suite.Problem.Tests[j.k])
		if f == nil {
			x.pass(func() { x.tests++ })
		}
		return f
	}
	o := x.draw(src.generator, j.k)
	if j.measure {
		size, err := x.measure(ctx, src.generator)
		if err != nil {
			return &finding{origin: o, outcome: faultCase(err)}
		}
		x.mu.Lock()
		defer x.mu.Unlock()
		src.step, src.measuring = stepFor(size), false
		return nil
	}

	input, err := x.generate(ctx, o)
	var digest string
	if err == nil {
		digest, err = input.Digest()
	}
	if err != nil {
		return fault(o, testcase.Case{Input: input}, err)
	}
	key := o.group + "/" + digest
	x.mu.Lock()
	src.saw(digest, input.Size())
	known := x.passed[key]
	x.mu.Unlock()
	if known {
		return nil
	}
	f := x.judge(ctx, o, testcase.Case{Input: input})
	if f == nil {
		x.pass(func() {
			if x.passed[key] {
				x.result.Inputs-- // another job had the same input
			} else if len(x.passed) < remembered {
				x.passed[key] = true
			}
		})
	}
	return f
}

// pass counts an input that passed, and calls update under the lock.
func (x *search) pass(update func()) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.result.Inputs++
	update()
	x.Progress("searching: " + display.Count(int(x.result.Inputs), "input") + " tried")
}
