package stress

import (
	"cmp"
	"slices"
	"time"
)

const (
	// The search first waits maxWait for a brute force. That falls with each late input, to
	// minWait or waitFactor times the quickest answer. Until there is one, the program's
	// quickest run stands in for it, to allow for a busy machine.
	maxWait, minWait, waitFactor = time.Second, 100 * time.Millisecond, 3

	// An input is late at once if it is larger than slowSizes late ones, and they are larger
	// than all that were answered. Every probeEvery-th is still waited for, as size may mislead.
	slowSizes, probeEvery = 2, 16

	// noWait is the wait that does not start the brute force.
	noWait time.Duration = -1

	// maxLate bounds the memory of the inputs that are kept for a retry.
	maxLate = 16

	// Retries begin after a fifth of the budget, or retryAfter, when there are inputs to choose from.
	retryAfter = 2 * time.Second
)

// lateInputs are those that passed without an answer, because the search stopped waiting
// for the brute force.
type lateInputs struct {
	retries         []*trial // of the smallest, which the brute force is likeliest to finish
	waitedFor       int
	quickestRun     time.Duration
	sizes           []int64 // the smallest that were waited for, above largestAnswered
	largestAnswered int64
	tooLarge        int // inputs that were larger than those
}

// wait returns how long a new input of this size waits for the brute force.
func (x *searcher) wait(size int64) time.Duration {
	x.mu.Lock()
	defer x.mu.Unlock()
	l := &x.late
	if len(l.sizes) == slowSizes && size > l.sizes[slowSizes-1] {
		if l.tooLarge++; l.tooLarge%probeEvery != 0 {
			return noWait
		}
	}
	falling := maxWait / time.Duration(1+l.waitedFor)
	return max(minWait, falling, min(waitFactor*cmp.Or(x.tally.quickest, l.quickestRun), max(maxWait, x.Budget/5)))
}

// record learns from an attempt that passed, and keeps it for a retry if it is late.
func (l *lateInputs) record(t *trial, f *attempt) {
	size, wall := f.tc.Input.Size(), f.Wall.Duration()
	l.quickestRun = min(cmp.Or(l.quickestRun, wall), wall)
	switch {
	case f.lack == answered && f.bruteTime > 0:
		l.largestAnswered = max(l.largestAnswered, size)
	case f.lack != bruteLate || t.retry != nil:
		return
	case f.bruteTime > 0:
		l.waitedFor++
		l.sizes = append(l.sizes, size)
	}
	l.sizes = slices.DeleteFunc(l.sizes, func(size int64) bool { return size <= l.largestAnswered })
	slices.Sort(l.sizes)
	l.sizes = l.sizes[:min(len(l.sizes), slowSizes)]
	if f.Unchecked {
		l.retries = append(l.retries, &trial{stream: t.stream, position: t.position, retry: f})
		slices.SortStableFunc(l.retries, func(a, b *trial) int { return cmp.Compare(a.retry.tc.Input.Size(), b.retry.tc.Input.Size()) })
		l.retries = slices.Delete(l.retries, min(len(l.retries), maxLate), len(l.retries))
	}
}

// retryDue reports whether a retry goes before new inputs. Retries get half of the jobs, and
// an odd job joins them for the second half of the budget.
func (x *searcher) retryDue() bool {
	spent, jobs := x.Budget-time.Until(x.deadline()), x.jobs
	if spent > x.Budget/2 {
		jobs++
	}
	retries := 0
	for t := range x.running {
		if t.retry != nil {
			retries++
		}
	}
	return retries < jobs/2 && spent > min(retryAfter, x.Budget/5)
}

// nextRetry takes the smallest late input, to give the brute force all its time. It
// returns nil if there is none, or a failure is known.
func (x *searcher) nextRetry() (t *trial) {
	if l := &x.late; len(l.retries) > 0 && x.found == nil {
		t, l.retries = l.retries[0], l.retries[1:]
	}
	return t
}
