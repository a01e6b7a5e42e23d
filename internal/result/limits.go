package result

import (
	"slices"
	"time"
)

// Limits are those that the program ran under, with its language's allowance.
type Limits struct {
	CPU       Millis `json:"cpu_ms"`
	Wall      Millis `json:"wall_ms"`
	MemoryKiB int64  `json:"memory_kib"`
	OutputKiB int64  `json:"output_kib"`
}

// Thresholds of Marginal. A result that is not marginal is reused on other machines, so
// they leave a wide margin. Time varies most, with the processor and its load; memory
// varies less, with how it is measured and with the runtime's version.
const (
	maxSlowdown        = 3 // another machine may take this many times as long
	safeMemoryQuarters = 3 // memory is safe up to this many quarters of the limit
)

// Marginal reports whether a case is so close to these limits that another machine
// might give it another verdict.
func (l Limits) Marginal(c Case) bool {
	return c.Verdict == TLE || c.Verdict == MLE ||
		c.CPU > l.CPU/maxSlowdown || c.Wall > l.Wall/maxSlowdown ||
		c.MemoryKiB > l.MemoryKiB/4*safeMemoryQuarters
}

// Marginal reports whether another machine might give any of the tests another verdict.
func (r *Result) Marginal() bool { return slices.ContainsFunc(r.Cases, r.Limits.Marginal) }

// Millis is a time in milliseconds, exact to the microsecond.
type Millis float64

// MillisOf converts a duration.
func MillisOf(d time.Duration) Millis { return Millis(d.Microseconds()) / 1000 }

// Duration returns m as a duration.
func (m Millis) Duration() time.Duration { return time.Duration(m*1000+0.5) * time.Microsecond }
