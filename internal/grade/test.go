package grade

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"time"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// outputInMemory is how much of a program's output is kept off the disk.
const outputInMemory = 512 * units.KiB

// Test judges prog, which must be built, on one test case. The result has no name,
// group or input path. Its verdict is never JE: that is the error.
func Test(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, tc testcase.Case) (result.Case, error) {
	c, _, err := Capture(ctx, s, prog, limits, tc, 0)
	return c, err
}

// Screen is Test, but accepts an output that has the very bytes of the answer without starting
// a checker program. It is for a search that runs many programs on an answer known to pass.
func Screen(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, tc testcase.Case) (result.Case, error) {
	t := newTestRun(s, prog, limits, tc)
	t.trustAnswer = len(s.Problem.Checker.Tools) > 0 && s.Kind.Output() == kind.ProgramOutput && tc.NoAnswer == ""
	err := t.judge(ctx)
	return t.result, err
}

// Capture is Test, and also returns up to n bytes from the start of the program's
// output, if the test failed and the problem's kind has such an output.
func Capture(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, tc testcase.Case, n int64) (result.Case, []byte, error) {
	t := newTestRun(s, prog, limits, tc)
	t.capture = n
	err := t.judge(ctx)
	return t.result, t.captured, err
}

// AddDialogue gives a failure of an interactive problem its dialogue, by running the
// test again. It changes nothing else, and reports whether it added one.
func AddDialogue(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, tc testcase.Case, c *result.Case) bool {
	t := newTestRun(s, prog, limits, tc)
	t.request.Transcribe = true
	if !lacksDialogue(c) || t.judge(ctx) != nil || t.dialogue == nil {
		return false
	}
	c.Failure.Dialogue = t.dialogue
	c.Failure.Dialogue.Differs = t.result.Verdict != c.Verdict || c.Verdict == result.WA && t.result.Message != c.Message ||
		t.result.Failure != nil && t.result.Failure.Pass != c.Failure.Pass
	return true
}

func lacksDialogue(c *result.Case) bool {
	return c.Failure != nil && c.Failure.Interactive && c.Failure.Dialogue == nil
}

// A testRun is one run of a program on a test case.
type testRun struct {
	suite   *suite.Suite
	request kind.Request
	limits  problem.Limits // of the ordinary build
	trace   *spool.Ends    // if set, it gets stderr
	capture int64          // how much of a failed output to keep

	unchecked   bool // no checker is to see the output
	trustAnswer bool // nor one that is the answer
	save        bool // long streams go to files
	// show, if set, says how many bytes of each stream the result is to have as Printed.
	show func(*result.Case) int64

	result   result.Case
	captured []byte
	dialogue *result.Dialogue // if the kind recorded one
}

func newTestRun(s *suite.Suite, prog *program.Program, limits problem.Limits, tc testcase.Case) *testRun {
	return &testRun{suite: s, limits: limits, request: kind.Request{Program: prog, Limits: runLimits(limits), Case: tc}}
}

func (t *testRun) judge(ctx context.Context) error {
	if prog := t.request.Program; prog != prog.Ordinary() {
		return t.judgeChecked(ctx)
	}
	return t.judgeBuild(ctx)
}

// judgeBuild judges the build that the request names, under the request's limits.
func (t *testRun) judgeBuild(ctx context.Context) error {
	lowLimit, err := fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		t.result, t.captured, t.dialogue = result.Case{}, nil, nil
		err = t.attempt(ctx)
		return t.result.Verdict != result.AC, err
	})
	if err != nil {
		t.result, t.captured = result.Case{}, nil
	} else if t.result.LowLimit = lowLimit; lowLimit != "" {
		t.result.Message += "; " + lowLimit
	}
	return err
}

func (t *testRun) attempt(ctx context.Context) error {
	// The output is checked after the run, so a slow check never stalls the program.
	output := spool.New(outputInMemory, t.suite.Builder.Cache.Temp)
	defer output.Close()
	stderr := spool.New(outputInMemory, t.suite.Builder.Cache.Temp)
	defer stderr.Close()
	if t.request.Output = output; t.save || t.show != nil {
		t.request.Stderr = lossySpool{stderr}
	}
	request := t.request
	unjudged := spool.New(outputInMemory, t.suite.Builder.Cache.Temp)
	defer unjudged.Close()
	if t.show != nil {
		request.Stdout = lossySpool{unjudged}
	}
	if t.trace != nil {
		*t.trace = spool.Ends{}
		request.Stderr = io.MultiWriter(t.trace, cmp.Or(request.Stderr, io.Discard))
	}
	o, err := t.suite.Run(ctx, request)
	if err = cmp.Or(output.Err(), err); err != nil {
		return err
	}
	c, err := t.verdict(ctx, o, output.Reader())
	if err != nil {
		return err
	}
	c.CPU, c.Wall, c.MemoryKiB = result.MillisOf(o.Run.CPU), result.MillisOf(o.Run.Wall), o.Run.Memory/units.KiB
	t.result, t.dialogue = c, o.Transcript
	if f := c.Failure; f != nil {
		f.Stderr, f.Interactive, f.Dialogue = tail(&o.Stderr), o.Interactive, t.dialogue
		if !o.Interactive {
			t.captured = read(output.Reader(), 0, t.capture)
		}
	}
	t.describeStreams(ctx, o, output.Reader(), stderr.Reader(), unjudged.Reader())
	return t.describePass(ctx, o, output.Reader())
}

// verdict combines how the program ended, what the kind decided and what the checker
// says of the output.
func (t *testRun) verdict(ctx context.Context, o *kind.Outcome, output *io.SectionReader) (c result.Case, err error) {
	tc := t.request.Case
	tc.Input = o.Input
	if o.Failure == "" && t.suite.Kind.Output() != kind.NoOutput && (o.Check == nil || o.Check.Credit > 0) {
		if t.unchecked {
			c = unchecked(tc)
		} else if t.trustAnswer && isAnswer(ctx, tc, output) {
			c = result.Case{Verdict: result.AC}
		} else {
			c, err = check(ctx, t.suite, tc, output)
		}
		if err != nil || o.Check == nil || c.Earned() <= o.Check.Credit {
			return c, err
		}
	}

	input, answer, release, err := tc.Open(ctx)
	if err != nil {
		return c, err
	}
	defer release()
	failure := &result.Failure{Input: head(input)}
	if t.suite.Kind.Output() == kind.ProgramOutput {
		failure.Expected, failure.Got = head(answer), head(output)
	}
	if o.Failure == "" {
		role, _ := t.suite.Kind.Tool()
		return caseOf(role, *o.Check, failure), nil
	}
	// After a broken limit, the signal is only the judge's own.
	if o.Run.Status == runner.Failed || o.Run.Status == runner.Signaled {
		failure.ExitCode, failure.Signal = max(o.Run.ExitCode, 0), ending.SignalName(o.Run.Signal)
	}
	return result.Case{Verdict: verdictOf(o.Run.Status), Message: o.Failure, Failure: failure}, nil
}

// isAnswer reports whether an output has the bytes of the answer. The checker meets any error again.
func isAnswer(ctx context.Context, tc testcase.Case, output *io.SectionReader) bool {
	if output.Size() != tc.Answer.Size() {
		return false
	}
	answer, err := tc.Answer.ReadAll(ctx)
	return err == nil && bytes.Equal(answer, read(output, 0, output.Size()))
}

func runLimits(l problem.Limits) runner.Limits {
	return runner.Limits{CPU: l.Time, Wall: 3*l.Time + time.Second, Memory: l.Memory, Output: l.Output}
}

// verdictOf returns the verdict of a run that ended badly.
func verdictOf(status runner.Status) result.Verdict {
	switch status {
	case runner.CPULimit, runner.WallLimit:
		return result.TLE
	case runner.MemoryLimit:
		return result.MLE
	case runner.OutputLimit:
		return result.OLE
	}
	return result.RE
}
