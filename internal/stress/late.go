package stress

import (
	"cmp"
	"slices"
	"time"
)

const (
	// The search first waits a tenth of the budget for a brute force, up to maxWait. That falls
	// with each late input, to minWait or waitFactor times the quickest answer.
	maxWait, minWait, waitFactor = time.Second, 100 * time.Millisecond, 3

	// maxLate bounds the memory of the inputs that are kept for a retry.
	maxLate = 16

	// After this many late inputs and no answer, the brute force is probably always slow.
	slowAfter = 5
)

// A lateInput passed without an answer, because the search stopped waiting for the brute force.
type lateInput struct {
	*attempt
	trial *trial
}

// wait returns how long a new input waits for the brute force.
func (x *searcher) wait() time.Duration {
	x.mu.Lock()
	defer x.mu.Unlock()
	falling := min(maxWait, x.Budget/10) / time.Duration(1+x.everLate)
	return max(falling, minWait, waitFactor*x.tally.quickest)
}

// keepLate keeps the smallest late inputs, which the brute force is likeliest to finish.
func (x *searcher) keepLate(t *trial, f *attempt) {
	x.everLate++
	x.late = append(x.late, lateInput{f, t})
	slices.SortStableFunc(x.late, func(a, b lateInput) int { return cmp.Compare(a.tc.Input.Size(), b.tc.Input.Size()) })
	x.late = slices.Delete(x.late, min(len(x.late), maxLate), len(x.late))
}

// retryDue reports whether a retry goes before new inputs. Retries get half of the jobs. An
// odd job joins them for the second half of the budget, or if new inputs get no answers.
func (x *searcher) retryDue() bool {
	jobs := x.jobs
	if time.Until(x.deadline) < x.Budget/2 || x.tally.quickest == 0 && x.everLate >= slowAfter {
		jobs++
	}
	retries := 0
	for t := range x.running {
		if t.retry != nil {
			retries++
		}
	}
	return retries < jobs/2
}

// nextRetry takes the smallest late input, to give the brute force all its time. It
// returns nil if there is none, or a failure is known.
func (x *searcher) nextRetry() *trial {
	if len(x.late) == 0 || x.found != nil {
		return nil
	}
	l := x.late[0]
	x.late = x.late[1:]
	return &trial{stream: l.trial.stream, position: l.trial.position, retry: l.attempt}
}
