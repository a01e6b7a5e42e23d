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

// Failed reports whether v is neither AC nor Skip.
func (v Verdict) Failed() bool { return v != AC && v != Skip }

// A Result is all that is known about one program on one problem. It is plain
// data that survives a trip through JSON: in what programs wrote, bytes that are
// not UTF-8 are spelt as \xff. Control characters are kept, so reports must
// still escape what they show.
type Result struct {
	Schema        int     `json:"schema"`
	Problem       string  `json:"problem"`
	Origin        string  `json:"origin"`
	Suite         string  `json:"suite"` // empty without Options.Digest
	Verdict       Verdict `json:"verdict"`
	Score         float64 `json:"score"`
	MaxScore      float64 `json:"max_score"`
	Partial       bool    `json:"partial,omitempty"` // only some tests were asked for
	Cached        bool    `json:"cached,omitempty"`  // every result came from Options.Memory
	Isolation     string  `json:"isolation"`
	Language      string  `json:"language"`
	Limits        Limits  `json:"limits"`
	CompileOutput string  `json:"compile_output,omitempty"` // for CE
	CompileLimit  bool    `json:"-"`                        // that CE is a broken limit, and may not happen again
	Note          string  `json:"note,omitempty"`           // how isolation may explain the first failure
	Groups        []Group `json:"groups,omitempty"`         // those with points
	Cases         []Case  `json:"cases"`                    // every test, in order
}

// Limits are those that the program ran under, with its language's allowance.
type Limits struct {
	CPU       Millis `json:"cpu_ms"`
	Wall      Millis `json:"wall_ms"`
	MemoryKiB int64  `json:"memory_kib"`
	OutputKiB int64  `json:"output_kib"`
}

// A Group is the score of one group of tests.
type Group struct {
	Name     string  `json:"name"`
	Score    float64 `json:"score"`
	MaxScore float64 `json:"max_score"`

	// BlockedBy names a required group that did not pass, which voids this one.
	BlockedBy string `json:"blocked_by,omitempty"`
}

// A Case is the outcome of one test.
type Case struct {
	Name      string  `json:"name"`
	Group     string  `json:"group"`
	Verdict   Verdict `json:"verdict"`
	CPU       Millis  `json:"cpu_ms"`
	Wall      Millis  `json:"wall_ms"`
	MemoryKiB int64   `json:"memory_kib"`

	// Hidden marks a test of a hidden group. In a graded class and in reports it
	// has neither Message nor Failure.
	Hidden bool `json:"hidden,omitempty"`

	// Credit is set for a WA that is partly right: its share of the test's worth.
	Credit float64 `json:"credit,omitempty"`

	// Message says why the test failed, or what a checker program said of an AC.
	// It is one line, except that for JE the end of the faulty program's stderr
	// may follow.
	Message string `json:"message"`

	// Failure is nil unless the program ran and failed. Only the first hundred
	// failures of a Result keep theirs.
	Failure *Failure `json:"failure,omitempty"`
}

// Earned returns the share of its worth that the test has earned.
func (c *Case) Earned() float64 {
	if c.Verdict == AC {
		return 1
	}
	return c.Credit
}

// A Failure holds a few kilobytes that show what went wrong.
type Failure struct {
	Input     Excerpt `json:"input"`                // its start
	InputPath string  `json:"input_path,omitempty"` // a file that holds all of it

	// These lie around the first difference if a comparison found one, otherwise at
	// the start. In an interactive problem they are empty, unless a checker
	// rejected what the interactor wrote for it.
	Expected Excerpt `json:"expected"`
	Got      Excerpt `json:"got"`

	Stderr   Excerpt `json:"stderr"`              // its end
	ExitCode int     `json:"exit_code,omitempty"` // for RE
	Signal   string  `json:"signal,omitempty"`    // for RE, as "SIGSEGV"

	// Feedback is the start of a checker's or an interactor's words, if Message
	// could not hold them.
	Feedback Excerpt `json:"feedback,omitzero"`

	Interactive bool `json:"interactive,omitempty"` // the input was the interactor's

	// Dialogue is set for the first failure of an interactive problem, and for any
	// that had to be run again anyway, as at the wall limit.
	Dialogue *Dialogue `json:"dialogue,omitempty"`
}

// A Dialogue is the start and the end of what a program and an interactor said
// when the test was run again.
type Dialogue struct {
	Lines   []DialogueLine `json:"lines"`
	Total   int64          `json:"total"`             // lines in all
	Differs bool           `json:"differs,omitempty"` // that run ended in another way
}

// A DialogueLine is one line of a Dialogue, without its line feed.
type DialogueLine struct {
	Line    int64  `json:"line"` // from 1
	From    string `json:"from"` // "program" or "interactor"
	Text    string `json:"text"`
	Cut     bool   `json:"cut,omitempty"`     // Text is only its start
	Unended bool   `json:"unended,omitempty"` // no line feed came
}

// An Excerpt is a piece of a stream, cut between characters.
type Excerpt struct {
	Text   string `json:"text"`
	Size   int64  `json:"size"`             // bytes in the whole stream
	Before int64  `json:"before,omitempty"` // bytes left out before Text
	After  int64  `json:"after,omitempty"`  // bytes left out after Text

	// Mark is set for the two sides of a WA.
	Mark *Mark `json:"mark,omitempty"`
}

// A Mark is the place of the first difference.
type Mark struct {
	Index int   `json:"index"` // of a character's first byte in Text, or len(Text)
	Line  int64 `json:"line"`  // in the whole stream, from 1

	// MidLine says that Text starts inside the marked line, because that is long.
	// Otherwise Text starts where a line does.
	MidLine bool `json:"mid_line,omitempty"`
}

// Millis is a time in milliseconds, exact to the microsecond.
type Millis float64

// MillisOf converts a duration.
func MillisOf(d time.Duration) Millis { return Millis(d.Microseconds()) / 1000 }

// Duration returns m as a duration.
func (m Millis) Duration() time.Duration { return time.Duration(m*1000+0.5) * time.Microsecond }

// FirstFailure returns the test that decided the verdict, or nil for AC and CE.
func (r *Result) FirstFailure() *Case {
	if i := slices.IndexFunc(r.Cases, func(c Case) bool { return c.Verdict.Failed() }); i >= 0 {
		return &r.Cases[i]
	}
	return nil
}

// JudgeFailed reports whether there is any JE, even after the first failure.
func (r *Result) JudgeFailed() bool {
	return r.Verdict == JE || slices.ContainsFunc(r.Cases, func(c Case) bool { return c.Verdict == JE })
}

// Peak returns the longest CPU time and the largest memory of any test.
func (r *Result) Peak() (cpu Millis, memoryKiB int64) {
	for _, c := range r.Cases {
		cpu, memoryKiB = max(cpu, c.CPU), max(memoryKiB, c.MemoryKiB)
	}
	return cpu, memoryKiB
}

// Marginal reports whether a case is so close to these limits that a machine of
// another speed, or one that counts memory differently, might give another verdict.
func (l Limits) Marginal(c Case) bool {
	return c.Verdict == TLE || c.Verdict == MLE || c.CPU > l.CPU/3 || c.Wall > l.Wall/3 || c.MemoryKiB > l.MemoryKiB/4*3
}

// Marginal reports whether another machine might give any of the tests another verdict.
func (r *Result) Marginal() bool { return slices.ContainsFunc(r.Cases, r.Limits.Marginal) }
