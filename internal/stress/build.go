package stress

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/result"
)

// With a budget under minEarlyBudget, a search waits for all the generators. What it tried while
// they were built would be far more than was asked for.
const minEarlyBudget = time.Second

// whileBuilding is how far in the order a search goes while a generator is being built. That covers
// the tests. Going on would take the cores from the compilers.
var whileBuilding = position{at: maxTestSpan + 1}

// build builds all programs in parallel, and returns when only generators are left. A fault in
// one of the problem's is reported when it is first needed. stop ends the builds.
func (s *session) build(ctx context.Context) (stop func(), err error) {
	s.Progress("building " + s.prog.Name())
	building, cancel := context.WithCancel(ctx)
	s.builds = s.suite.StartBuilds(building, s.jobs)
	if err = s.prog.Build(ctx); err == nil {
		s.builds.WaitForJudging()
		if s.Budget < minEarlyBudget {
			s.builds.Wait()
		}
	}
	return func() { cancel(); s.builds.Wait() }, err
}

// holdUnbuilt keeps each generator's stream from the jobs until it is built. The budget starts
// when the last one is, so that no compiler eats into it. Call release when the jobs have ended.
func (x *searcher) holdUnbuilt() (release func()) {
	var waiting sync.WaitGroup
	ended := make(chan struct{})
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, st := range x.streams {
		if st.generator == nil {
			continue
		}
		if built := x.builds.Pending(st.generator); built != nil {
			st.unbuilt = true
			x.budgetEnd.Store(nil)
			waiting.Go(func() {
				select {
				case <-built:
				case <-ended:
				}
				x.mu.Lock()
				defer x.mu.Unlock()
				st.unbuilt = false
				x.startBudget()
				x.trialEnded.Broadcast()
			})
		}
	}
	return func() { close(ended); waiting.Wait() }
}

func (x *searcher) startBudget() {
	if !x.awaitsBuild(nil) {
		x.budgetEnd.Store(new(time.Now().Add(x.Budget)))
	}
}

// deadline returns the end of the budget, which moves on until that has started.
func (x *searcher) deadline() time.Time {
	if end := x.budgetEnd.Load(); end != nil {
		return *end
	}
	return time.Now().Add(x.Budget)
}

// awaitsBuild reports whether a stream is being built that comes before limit, if that is set.
func (x *searcher) awaitsBuild(limit *position) bool {
	return slices.ContainsFunc(x.streams, func(st *stream) bool { return st.unbuilt && (limit == nil || st.position().before(*limit)) })
}

// limit returns the position before which trials are taken at the moment, or nil for any.
func (x *searcher) limit() *position {
	if x.foundAt == nil && x.budgetEnd.Load() == nil {
		return &whileBuilding
	}
	return x.foundAt
}

// doSurely is do, and again with the ordinary builds if a quick one may have caused a JE.
func (x *searcher) doSurely(ctx context.Context, t *trial) *attempt {
	f, g := x.do(ctx, t), t.stream.generator
	reported := f != nil && f.Verdict == result.JE && (g == nil || !g.FixedSeedsOnly)
	if !reported || ctx.Err() != nil || !suite.UsedQuickBuild(ctx) {
		return f
	}
	return x.do(suite.Ordinary(ctx), t)
}

// passedDraft returns the attempt on a test's draft if the program passes that, or else nil.
func (s *session) passedDraft(ctx context.Context, src source, wait time.Duration) *attempt {
	tc, ok := s.suite.Draft(ctx, *src.test)
	if !ok {
		return nil
	}
	sol, err := s.answerTest(ctx, *src.test, tc, wait)
	if err != nil || sol.lack == bruteCrashed { // which may end in a JE
		return nil
	}
	if f := s.run(ctx, src, sol); !f.failed() {
		return f
	}
	return nil
}
