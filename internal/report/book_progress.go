package report

import (
	"time"

	"github.com/judge/judge/internal/result"
)

// Batch returns the callback that is told of each of total graded submissions. It
// shows how many are done, and the time left.
func (p *Progress) Batch(total int) func(*result.Submission) {
	p.Count(0, 0, total, "grading")
	// The pace counts from the first result that took work, or a resumed run would
	// seem nearly over.
	done, failed, timed, since := 0, 0, 0, time.Now()
	return func(s *result.Submission) {
		if done++; s.Verdict != result.AC {
			failed++
		}
		if s.Cached && timed == 0 {
			since = time.Now()
			p.Count(done, failed, total, "grading")
			return
		}
		timed++
		left := time.Since(since) / time.Duration(timed) * time.Duration(total-done)
		p.Count(done, failed, total, "about "+max(left.Round(time.Second), time.Second).String()+" left")
	}
}
