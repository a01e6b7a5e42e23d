package result

import (
	"slices"
	"time"
)

// Schema is the version of the JSON that a Result marshals to.
const Schema = 1

// A Verdict is the judgement of one test or of a whole program.
type Verdict string

// The verdicts.
const (
	AC   Verdict = "AC"   // accepted
	WA   Verdict = "WA"   // wrong answer
	TLE  Verdict = "TLE"  // over the time limit or the wall limit
	MLE  Verdict = "MLE"  // over the memory limit
	OLE  Verdict = "OLE"  // over the output limit
	RE   Verdict = "RE"   // crashed, or ended with a code other than 0
	CE   Verdict = "CE"   // did not compile
	JE   Verdict = "JE"   // the judge or the problem is at fault
	Skip Verdict = "SKIP" // not run
)

// Verdicts lists those that a whole program can get, in the order that reports use.
var Verdicts = []Verdict{AC, WA, TLE, MLE, OLE, RE, CE, JE}

// Failed reports whether v is neither AC nor Skip.
func (v Verdict) Failed() bool { return v != AC && v != Skip }

// A Result is the outcome of one program on one problem.
type Result struct {
	Schema        int     `json:"schema"`
	Problem       string  `json:"problem"`
	Origin        string  `json:"origin"`
	Suite         string  `json:"suite"` // a digest of the tests, if one was asked for
	Verdict       Verdict `json:"verdict"`
	Score         float64 `json:"score"`
	MaxScore      float64 `json:"max_score"`
	Partial       bool    `json:"partial,omitempty"` // only some tests were asked for
	Cached        bool    `json:"cached,omitempty"`  // every case came from the result cache
	Isolation     string  `json:"isolation"`
	Language      string  `json:"language"`
	Standard      string  `json:"standard,omitempty"` // as "C++17", if it was named or is not the default
	Limits        Limits  `json:"limits"`
	CompileOutput string  `json:"compile_output,omitempty"` // for CE
	CompileLimit  bool    `json:"-"`                        // the CE is a compiler over its limits, and may not recur
	Note          string  `json:"note,omitempty"`           // what may explain the failure, with a line for each cause
	SourceNote    string  `json:"-"`                        // the part of Note that no test has a bearing on
	Groups        []Group `json:"groups,omitempty"`         // those with points
	Cases         []Case  `json:"cases"`                    // every test, in order

	// Own is what an ICPC package makes of the cases, if it has rules of its own for that.
	Own *Own `json:"package_result,omitempty"`

	// Given says that the only case is the user's own input.
	Given bool `json:"-"`

	// CompileWarnings are those that point at bugs. Only `judge run` fills them in.
	CompileWarnings string `json:"compile_warnings,omitempty"`

	// Diagnosis explains the first failure, if that was asked for and a cause was found.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`

	// ExplainFailed says that this machine could not look for one as well as another may.
	ExplainFailed bool `json:"-"`
}

// A Group is the score of one group of tests.
type Group struct {
	Name     string  `json:"name"`
	Score    float64 `json:"score"`
	MaxScore float64 `json:"max_score"`

	// BlockedBy names a required group that did not pass, which voids this one.
	BlockedBy string `json:"blocked_by,omitempty"`

	// Includes names the other groups whose tests count in this one.
	Includes []string `json:"includes,omitempty"`
}

// Counts reports whether a case counts in the group's score.
func (g Group) Counts(c Case) bool { return c.Group == g.Name || slices.Contains(g.Includes, c.Group) }

// A Case is the outcome of one test.
type Case struct {
	Name      string  `json:"name"`
	Group     string  `json:"group"`
	Verdict   Verdict `json:"verdict"`
	CPU       Millis  `json:"cpu_ms"`
	Wall      Millis  `json:"wall_ms"`
	MemoryKiB int64   `json:"memory_kib"`

	// Hidden marks a test of a hidden group. Once redacted, it has neither Message
	// nor Failure.
	Hidden bool `json:"hidden,omitempty"`

	// Unchecked marks an AC that only says that the run ended well, as there was no answer.
	Unchecked bool `json:"unchecked,omitempty"`

	// Credit is set for a WA that is partly right: its share of the test's points.
	Credit float64 `json:"credit,omitempty"`

	// Score is what an ICPC package's validator gave an output that it accepted.
	Score *float64 `json:"score,omitempty"`

	// Message says why the test failed, or is a checker program's comment on an AC.
	// It is one line, except that for JE the end of the faulty program's stderr
	// may follow.
	Message string `json:"message"`

	// LowLimit, with which Message then ends, warns that the machine may have caused the failure.
	LowLimit string `json:"-"`

	// Failure is nil unless the program ran and failed. Only the first hundred
	// failures of a Result keep theirs.
	Failure *Failure `json:"failure,omitempty"`

	// Printed is set by `judge run` for the user's own input. It is also set for a test that
	// passed, if that has no answer or is the only one asked for.
	*Printed
}

// Earned returns the share of the test's points that the program earned.
func (c *Case) Earned() float64 {
	if c.Verdict == AC {
		return 1
	}
	return c.Credit
}

// firstCase returns the first test that match accepts, or nil.
func (r *Result) firstCase(match func(Case) bool) *Case {
	if i := slices.IndexFunc(r.Cases, match); i >= 0 {
		return &r.Cases[i]
	}
	return nil
}

// FirstFailure returns the test that decided the verdict, or nil for AC and CE.
func (r *Result) FirstFailure() *Case {
	return r.firstCase(func(c Case) bool { return c.Verdict.Failed() })
}

// FirstJE returns the first test whose verdict is JE, or nil.
func (r *Result) FirstJE() *Case { return r.firstCase(func(c Case) bool { return c.Verdict == JE }) }

// JudgeFailed reports whether there is any JE, even after the first failure.
func (r *Result) JudgeFailed() bool { return r.Verdict == JE || r.FirstJE() != nil }

// Peak returns the longest CPU time and the largest memory of any test.
func (r *Result) Peak() (cpu Millis, memoryKiB int64) {
	for _, c := range r.Cases {
		cpu, memoryKiB = max(cpu, c.CPU), max(memoryKiB, c.MemoryKiB)
	}
	return cpu, memoryKiB
}

// Limits are those that the program ran under, with its language's allowance.
type Limits struct {
	CPU       Millis `json:"cpu_ms"`
	Wall      Millis `json:"wall_ms"`
	MemoryKiB int64  `json:"memory_kib"`
	OutputKiB int64  `json:"output_kib"`
}

// Waited reports whether a case went over the wall limit and not over the time limit.
func (l Limits) Waited(c Case) bool { return c.Verdict == TLE && l.Wall > 0 && c.CPU < l.CPU }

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

// Millis is a time in milliseconds, exact to the microsecond.
type Millis float64

// MillisOf converts a duration.
func MillisOf(d time.Duration) Millis { return Millis(d.Microseconds()) / 1000 }

// Duration returns m as a duration.
func (m Millis) Duration() time.Duration { return time.Duration(m*1000+0.5) * time.Microsecond }
