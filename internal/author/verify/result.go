package verify

import (
	"cmp"
	"slices"

	"github.com/judge/judge/internal/result"
)

// A Level says how severe a finding is.
type Level string

// The levels, and the status of a check that found nothing.
const (
	Fault     Level = "fault"     // the problem is unsound
	Unchecked Level = "unchecked" // this machine could not tell
	Warning   Level = "warning"
	OK        Level = "ok"
)

// The checks, in the order in which they are reported.
const (
	checkTests      = "tests"
	checkGenerators = "generators"
	checkInputs     = "inputs"
	checkValidator  = "validator"
	checkAnswers    = "answers"
	checkChecker    = "checker"
	checkInvalid    = "invalid"
	checkReference  = "reference"
	checkBrute      = "brute"
	checkSolutions  = "solutions"
	checkTimeLimit  = "time-limit"
)

var (
	checks = []string{checkTests, checkGenerators, checkInputs, checkValidator, checkAnswers, checkChecker, checkInvalid, checkReference, checkBrute, checkSolutions, checkTimeLimit}
	levels = []Level{Fault, Unchecked, Warning}
)

// A Result is all that was learnt about one problem. Its text is not escaped.
type Result struct {
	Problem   string     `json:"problem"`
	Origin    string     `json:"origin"`
	Tests     int        `json:"tests"`
	Sound     bool       `json:"sound"` // no fault, and nothing unchecked
	Checks    []Check    `json:"checks"`
	Findings  []Finding  `json:"findings"`
	Solutions []Solution `json:"solutions"`
	Runs      int        `json:"runs"` // of a solution on a test, not counting cached ones

	// SuggestedTimeLimit is 0 if the times of the right solutions are not known.
	SuggestedTimeLimit result.Millis `json:"suggested_time_limit_ms,omitempty"`
}

// Count returns the number of findings of a level.
func (r *Result) Count(level Level) (n int) {
	for _, f := range r.Findings {
		if f.Level == level {
			n++
		}
	}
	return n
}

// Redact drops what findings and summaries reveal of hidden tests.
func (r *Result) Redact() {
	for i, f := range r.Findings {
		r.Findings[i].Message = cmp.Or(f.redacted, f.Message)
	}
	for i, c := range r.Checks {
		r.Checks[i].Summary = cmp.Or(c.redacted, c.Summary)
	}
}

// A Check sums up one kind of work. One that does not apply is left out.
type Check struct {
	Name    string `json:"name"`
	Status  Level  `json:"status"` // of its most severe finding
	Summary string `json:"summary"`

	redacted string // if set, Redact puts it in place of Summary
}

// A Finding is one thing to fix.
type Finding struct {
	Level   Level    `json:"level"`
	Check   string   `json:"check"`
	File    string   `json:"file"`
	Tests   []string `json:"tests,omitempty"` // the message is about the first
	Message string   `json:"message"`
	Fix     string   `json:"fix"`

	test     *test  // the first, or nil
	redacted string // if set, Redact puts it in place of Message
}

// A Solution is how one example program did.
type Solution struct {
	File      string        `json:"file"`
	Reference bool          `json:"reference,omitempty"`
	Expected  []string      `json:"expected"`
	OK        bool          `json:"ok"`
	TimeLimit result.Millis `json:"time_limit_ms"`
	CPU       result.Millis `json:"cpu_ms"` // on its slowest test
	Tally                   // over all tests
	Groups    []GroupResult `json:"groups"`
	Own       *result.Own   `json:"package_result,omitempty"`

	allowanceIDs []string // of its language
}

// A GroupResult is how a solution did on one group.
type GroupResult struct {
	Name string `json:"name"`
	Tally
}

// A Tally counts the verdicts of some tests.
type Tally struct {
	Verdict result.Verdict `json:"verdict"` // of the first that failed; SKIP if none ran
	Failed  int            `json:"failed"`
	Skipped int            `json:"skipped"`
}

func countVerdicts(cases []result.Case) Tally {
	t := Tally{Verdict: result.Skip}
	for _, c := range cases {
		if c.Verdict == result.Skip {
			t.Skipped++
			continue
		}
		if t.Failed == 0 {
			t.Verdict = c.Verdict
		}
		if c.Verdict.Failed() {
			t.Failed++
		}
	}
	return t
}

func hasVerdict(verdicts []string, v result.Verdict) bool {
	return slices.Contains(verdicts, string(v))
}
