package html

import (
	"math"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// A detail is what the index leaves out of a submission; assets/data.js describes
// its fields. Tests are in columns, which compress far better than rows.
type detail struct {
	Language  string             `json:"language"`
	Isolation string             `json:"isolation"`
	Limits    result.Limits      `json:"limits"`
	Partial   bool               `json:"partial,omitempty"`
	Cached    bool               `json:"cached,omitempty"`
	Compiler  string             `json:"compiler,omitempty"`
	Message   string             `json:"message,omitempty"`
	Note      string             `json:"note,omitempty"`
	Groups    []result.Group     `json:"groups,omitempty"`
	Verdicts  []result.Verdict   `json:"verdicts"`
	CPU       []int64            `json:"cpu"`
	Memory    []int64            `json:"memory"`
	Hidden    []bool             `json:"hidden"`
	Extras    map[int]testExtras `json:"remarks"` // by index of the test
}

// A testExtras holds the fields that only some tests have.
type testExtras struct {
	Credit  float64  `json:"credit,omitempty"`
	Message string   `json:"message,omitempty"`
	Failure *failure `json:"failure,omitempty"`
}

type failure struct {
	Input       excerpt          `json:"input"`
	Expected    excerpt          `json:"expected"`
	Got         excerpt          `json:"got"`
	Stderr      excerpt          `json:"stderr"`
	Feedback    excerpt          `json:"feedback"`
	Interactive bool             `json:"interactive,omitempty"`
	Dialogue    *result.Dialogue `json:"dialogue,omitempty"`
}

// An excerpt is split at its mark, because JavaScript does not index strings by byte.
type excerpt struct {
	Text   string `json:"text"`
	Rest   string `json:"rest,omitempty"`
	Line   int64  `json:"line,omitempty"`
	Size   int64  `json:"size"`
	Before int64  `json:"before,omitempty"`
	After  int64  `json:"after,omitempty"`
}

func newDetail(s *result.Submission) detail {
	n := len(s.Cases)
	d := detail{
		Language: display.Escape(s.Language), Isolation: display.Escape(s.Isolation), Limits: s.Limits,
		Partial: s.Partial, Cached: s.Cached, Compiler: s.CompileOutput, Message: s.Message, Note: s.Note,
		Groups:   s.Groups,
		Verdicts: make([]result.Verdict, n), CPU: make([]int64, n), Memory: make([]int64, n), Hidden: make([]bool, n),
		Extras: map[int]testExtras{},
	}
	for i := range s.Cases {
		c := &s.Cases[i]
		d.Verdicts[i], d.Memory[i], d.Hidden[i] = c.Verdict, c.MemoryKiB, c.Hidden
		d.CPU[i] = int64(math.Round(float64(c.CPU) * 10))
		if r := (testExtras{c.Credit, c.Message, newFailure(c.Failure)}); r != (testExtras{}) && !c.Hidden {
			d.Extras[i] = r
		}
	}
	return d
}

func newFailure(f *result.Failure) *failure {
	if f == nil {
		return nil
	}
	return &failure{
		Input: newExcerpt(f.Input), Expected: newExcerpt(f.Expected), Got: newExcerpt(f.Got),
		Stderr: newExcerpt(f.Stderr), Feedback: newExcerpt(f.Feedback),
		Interactive: f.Interactive, Dialogue: f.Dialogue,
	}
}

func newExcerpt(e result.Excerpt) excerpt {
	x := excerpt{Text: e.Text, Size: e.Size, Before: e.Before, After: e.After}
	if e.Mark != nil {
		at := min(max(e.Mark.Index, 0), len(e.Text)) // a batch may come from an edited file
		x.Text, x.Rest, x.Line = e.Text[:at], e.Text[at:], e.Mark.Line
	}
	return x
}
