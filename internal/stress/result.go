package stress

import (
	"context"
	"slices"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/result"
)

// maxTextBytes is the most that a Result holds of an input, an answer or an output.
const maxTextBytes = 64 << 10

// A Result is the outcome of one search.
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
	Cut       bool   `json:"cut,omitempty"`        // one of the three is truncated
	InputPath string `json:"input_path,omitempty"` // a file that holds all of the input

	// In a multi-pass problem, Input is the test's and Got is the failed pass's. See result.Failure.
	Pass      int             `json:"pass,omitempty"`
	PassInput *result.Excerpt `json:"pass_input,omitempty"`

	Bytes         int64  `json:"bytes"`
	OriginalBytes int64  `json:"original_bytes"`
	Source        string `json:"source,omitempty"` // of the input that failed first
	Flaky         bool   `json:"flaky,omitempty"`

	// Validated is false if only a guessed spec vouches for the input. Guess is then that spec,
	// and OriginalPath a file that holds the input before shrinking, if that differs. Guess is also
	// set if nothing failed, and nothing else vouched for the new inputs.
	Validated    bool   `json:"validated"`
	Guess        string `json:"guessed_spec,omitempty"`
	OriginalPath string `json:"original_path,omitempty"`

	Inputs int64 `json:"inputs"` // tried by the search

	// NewInputs are those that are not tests. Unchecked are those with no answer or
	// checker to judge the output.
	NewInputs int64 `json:"new_inputs"`
	Unchecked int64 `json:"unchecked"`

	Runs int64 `json:"runs"` // of the program, with those of shrinking
	Seed int   `json:"seed"`

	Notes         []string `json:"notes,omitempty"` // limits of the search, for people
	Interrupted   bool     `json:"interrupted,omitempty"`
	CompileOutput string   `json:"compile_output,omitempty"`
	Saved         string   `json:"saved,omitempty"` // the test that holds the input; the caller sets it

	CompileWarnings string `json:"compile_warnings,omitempty"` // see result.Result

	// Diagnosis explains the failure, or Unexplained says why not. The caller sets them.
	Diagnosis   *result.Diagnosis `json:"diagnosis,omitempty"`
	Unexplained string            `json:"-"`

	test testcase.Case // that failed

	Case   *result.Case  `json:"-"` // the failure or the JE, for display
	Data   testcase.Data `json:"-"` // all of the input
	Shrunk bool          `json:"-"` // the input differs from that of Source, though it may be as long
}

// Failed returns the failure that was found, to be explained.
func (r *Result) Failed() grade.Failed {
	return grade.Failed{Case: r.Case, Load: func(context.Context) (testcase.Case, error) { return r.test, nil }}
}

// Redact drops the input and all that may quote it, if the input comes from a hidden group.
func (r *Result) Redact() {
	const note = "The input comes from a hidden group, so it is not shown."
	if r.Case == nil || !r.Case.Hidden || slices.Contains(r.Notes, note) {
		return
	}
	r.Case.Redact()
	r.Diagnosis, r.Guess, r.OriginalPath, r.Pass, r.PassInput = nil, "", "", 0, nil
	r.Message, r.Input, r.Expected, r.Got, r.InputPath, r.Cut, r.Data = "", "", "", "", "", false, testcase.Data{}
	if r.Flaky {
		r.Notes = nil // they quote how a run ended
	}
	r.Notes = append(r.Notes, note)
}

// addPaths is grade.AddPaths. For a user who is waiting it takes pathsTime, even if ctx has ended.
func (s *session) addPaths(ctx context.Context, f *attempt, c *result.Case) {
	const pathsTime = 500 * time.Millisecond
	if s.hurry.Load() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), pathsTime)
		defer cancel()
	}
	grade.AddPaths(ctx, s.suite, s.prog, s.limits, f.tc, c)
}

// report fills in the result from f, which is the first failure or was shrunk from it.
func (s *session) report(ctx context.Context, first, f *attempt) {
	r, c := s.result, f.Case
	hidden := s.hidden(first.source) || s.hidden(f.source)
	if !hidden {
		s.addPaths(ctx, f, &c)
	}
	if c.Verdict != result.JE {
		grade.AddDialogue(ctx, s.suite, s.prog, s.limits, f.tc, &c)
	}
	ctx = context.WithoutCancel(ctx) // only files are left to read
	c.Hidden = hidden
	r.Found, r.Verdict, r.Message = c.Verdict != result.JE, c.Verdict, c.Message
	r.Case, r.test, r.Data, r.Bytes = &c, f.tc, f.tc.Input, f.tc.Input.Size()
	input := excerpt(ctx, f.tc.Input)
	r.Input, r.Expected, r.Got = input.Text, excerpt(ctx, f.tc.Answer).Text, string(display.Head(f.output, maxTextBytes))
	r.Cut = max(r.Bytes, f.tc.Answer.Size(), int64(len(f.output))) > maxTextBytes
	if c.Failure == nil && r.Bytes > 0 {
		c.Failure = &result.Failure{Input: input}
	}
	if c.Failure != nil {
		r.InputPath, _ = s.suite.Path(ctx, f.tc.Input) // the result is useful without it
		c.Failure.InputPath, r.Pass, r.PassInput = r.InputPath, c.Failure.Pass, c.Failure.PassInput
	}
	s.reportGuess(ctx, first, f)
}

// excerpt returns the start of d. A failed read only shortens it.
func excerpt(ctx context.Context, d testcase.Data) result.Excerpt {
	text, _ := d.Head(ctx, maxTextBytes)
	return result.Excerpt{Text: string(text), Size: d.Size(), After: d.Size() - int64(len(text))}
}
