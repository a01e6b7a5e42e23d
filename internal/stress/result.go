package stress

import (
	"context"
	"io"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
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

	Case   *result.Case `json:"-"` // the failure or the JE, for display
	Data   suite.Data   `json:"-"` // all of the input
	Shrunk bool         `json:"-"` // it is no longer the input of Source, though it may be as long
}

// show puts f in the result.
func (s *session) show(ctx context.Context, f *finding) {
	r, c := s.result, f.outcome
	ctx = context.WithoutCancel(ctx) // only files are left to read
	r.Found, r.Verdict, r.Message = c.Verdict != result.JE, c.Verdict, c.Message
	r.Case, r.Data, r.Bytes = &c, f.input, f.input.Size()
	r.Input, r.Expected = beginning(ctx, f.input), beginning(ctx, f.answer)
	r.Got = string(display.Head(f.output, textBytes))
	r.Cut = max(f.input.Size(), f.answer.Size(), int64(len(f.output))) > textBytes
	if c.Failure == nil && r.Bytes > 0 {
		c.Failure = &result.Failure{Input: result.Excerpt{Text: r.Input, Size: r.Bytes, After: r.Bytes - int64(len(r.Input))}}
	}
	if c.Failure != nil {
		r.InputPath, _ = s.suite.Path(ctx, f.input) // the result stands without it
		c.Failure.InputPath = r.InputPath
	}
}

func beginning(ctx context.Context, d suite.Data) string {
	r, release, err := d.Open(ctx)
	if err != nil {
		return ""
	}
	defer release()
	text, _ := io.ReadAll(io.LimitReader(r, textBytes+4)) // a failed read only shortens it
	return string(display.Head(text, textBytes))
}
