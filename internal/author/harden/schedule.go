package harden

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// headStart is added to the time of every account, so that shares also order those that have had none.
const headStart = 20 * time.Millisecond

// An account is the time that some tasks have had, and the share that they are due.
type account struct {
	share float64
	spent time.Duration

	running int           // steps
	last    time.Duration // of its latest step
}

// turn is least for the account that is next. A running step counts as taking as long as the
// latest did, or very long if it is the first, so that slow steps do not hold up every job at once.
func (a *account) turn() float64 {
	return float64(headStart+a.spent+time.Duration(a.running)*cmp.Or(a.last, time.Hour)) / a.share
}

// levelWith keeps an account that starts late from taking all the time until it has caught up with another.
func (a *account) levelWith(other *account) {
	a.spent = time.Duration(float64(other.spent) * a.share / other.share)
}

// A task is work that is done in steps. A step that ctx has cut short can be taken again.
type task struct {
	queue, owner *account // queues share the time, and a queue's time is shared among its owners
	step         func(ctx context.Context) (done bool)
	running      bool
}

// A schedule gives time to tasks by their shares. Work that is cheap thus gets many steps,
// and no slow program or large input can take the whole budget.
type schedule struct {
	mu      sync.Mutex
	changed sync.Cond
	tasks   []*task
}

func newSchedule() *schedule {
	s := &schedule{}
	s.changed.L = &s.mu
	return s
}

// add adds tasks. Among tasks of one owner, they go before those that are there.
func (s *schedule) add(tasks ...*task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = slices.Concat(tasks, s.tasks)
	s.changed.Broadcast()
}

func (s *schedule) setShare(a *account, share float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a.share = share
}

// finished reports whether every task is done.
func (s *schedule) finished() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.tasks) == 0
}

// run takes steps until every task is done or ctx ends. It starts none after until.
func (s *schedule) run(ctx context.Context, jobs int, until time.Time) {
	var all sync.WaitGroup
	for range jobs {
		all.Go(func() {
			for t := s.take(ctx, until); t != nil; t = s.take(ctx, until) {
				start := time.Now()
				done := t.step(ctx)
				s.giveBack(t, done, time.Since(start))
			}
		})
	}
	all.Wait()
}

// take returns the task whose turn it is, or nil. If all are running, it waits for one.
func (s *schedule) take(ctx context.Context, until time.Time) (next *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.tasks) > 0 && ctx.Err() == nil && time.Now().Before(until) {
		for _, t := range s.tasks {
			if !t.running && (next == nil || cmp.Or(cmp.Compare(t.queue.turn(), next.queue.turn()), cmp.Compare(t.owner.turn(), next.owner.turn())) < 0) {
				next = t
			}
		}
		if next != nil {
			next.running = true
			next.queue.running++
			next.owner.running++
			break
		}
		s.changed.Wait()
	}
	return next
}

func (s *schedule) giveBack(t *task, done bool, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range []*account{t.queue, t.owner} {
		a.spent, a.running, a.last = a.spent+took, a.running-1, took
	}
	if t.running = false; done {
		s.tasks = slices.DeleteFunc(s.tasks, func(other *task) bool { return other == t })
	}
	s.changed.Broadcast()
}
