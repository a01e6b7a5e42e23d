package stress

import (
	"context"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/result"
)

// textBytes is the most that a Result holds of each text.
const textBytes = 64 << 10

// A Result tells of one search.
type Result struct {
	Problem string `json:"problem"`

	// Found is set for a counterexample. Verdict may be CE or JE without one, and is
	// empty if nothing failed.
	Found   bool           `json:"found"`
	Verdict result.Verdict `json:"verdict"`
	Message string         `json:"message,omitempty"`

	Input     string `json:"input"`
	Expected  string `json:"expected"`
	Got       string `json:"got"`
	Cut       bool   `json:"cut,omitempty"`        // one of the three is only a beginning
	InputPath string `json:"input_path,omitempty"` // a file that holds all of the input

	Bytes         int64  `json:"bytes"`
	OriginalBytes int64  `json:"original_bytes"`
	Source        string `json:"source,omitempty"` // of the input that failed first
	Flaky         bool   `json:"flaky,omitempty"`

	Inputs int64 `json:"inputs"` // tried by the search
	Runs   int64 `json:"runs"`   // of the program, with those of shrinking
	Seed   int   `json:"seed"`

	Notes         []string `json:"notes,omitempty"` // what bounds the result
	Interrupted   bool     `json:"interrupted,omitempty"`
	CompileOutput string   `json:"compile_output,omitempty"`
	Saved         string   `json:"saved,omitempty"` // the test that holds the input; the caller sets it

	Case   *result.Case  `json:"-"` // the failure or the JE, for display
	Data   testcase.Data `json:"-"` // all of the input
	Shrunk bool          `json:"-"` // it is no longer the input of Source, though it may be as long
}

// Redact drops the input and all that may quote it, if the input comes from a hidden group.
func (r *Result) Redact() {
	if r.Case == nil || !r.Case.Hidden {
		return
	}
	r.Case.Redact()
	r.Message, r.Input, r.Expected, r.Got, r.InputPath, r.Cut = "", "", "", "", "", false
	if r.Flaky {
		r.Notes = nil // they quote how a run ended
	}
	r.Notes = append(r.Notes, "The input comes from a hidden group, so it is not shown.")
}

// show puts f, which shrinking made of first, in the result.
func (s *session) show(ctx context.Context, first, f *finding) {
	r, c := s.result, f.outcome
	c.Hidden = s.hidden(first.origin) || s.hidden(f.origin)
	ctx = context.WithoutCancel(ctx) // only files are left to read
	r.Found, r.Verdict, r.Message = c.Verdict != result.JE, c.Verdict, c.Message
	r.Case, r.Data, r.Bytes = &c, f.tc.Input, f.tc.Input.Size()
	input, _ := f.tc.Input.Head(ctx, textBytes) // a failed read only shortens it
	answer, _ := f.tc.Answer.Head(ctx, textBytes)
	r.Input, r.Expected = string(input), string(answer)
	r.Got = string(display.Head(f.output, textBytes))
	r.Cut = max(f.tc.Input.Size(), f.tc.Answer.Size(), int64(len(f.output))) > textBytes
	if c.Failure == nil && r.Bytes > 0 {
		c.Failure = &result.Failure{Input: result.Excerpt{Text: r.Input, Size: r.Bytes, After: r.Bytes - int64(len(r.Input))}}
	}
	if c.Failure != nil {
		r.InputPath, _ = s.suite.Path(ctx, f.tc.Input) // the result stands without it
		c.Failure.InputPath = r.InputPath
	}
}
