package grade

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/grade/interactive"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// outputInMemory is how much of a job's output stays off the disk.
const outputInMemory = 512 * units.KiB

// Test judges prog, which must be built, on any input and answer. The case has no
// name, group or input path. Its verdict is never JE: that is the error.
func Test(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, input, answer suite.Data) (result.Case, error) {
	return runTest(ctx, s, prog, limits, input, answer, func(*io.SectionReader) {})
}

// Capture is Test, and also returns up to n bytes from the start of a failed output.
// An interactive problem has none.
func Capture(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, input, answer suite.Data, n int64) (c result.Case, output []byte, err error) {
	c, err = runTest(ctx, s, prog, limits, input, answer, func(r *io.SectionReader) { output = read(r, 0, n) })
	return c, output, err
}

func runTest(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, input, answer suite.Data, failed func(output *io.SectionReader)) (result.Case, error) {
	t, err := openTrial(ctx, s, input, answer)
	if err != nil {
		return result.Case{}, err
	}
	defer t.close()
	if s.Problem.Interactor != nil {
		c, _, err := t.interact(ctx, prog, runLimits(limits), interactive.Session.Run)
		return c, err
	}

	// The output is checked after the run, so a slow check never stalls the program.
	stdout := spool.New(outputInMemory, s.Builder.Cache.Temp)
	defer stdout.Close()
	var stderr spool.Tail
	stdin, _, _ := t.input.Outer()
	cmd := runner.Command{Stdin: stdin.(suite.Reader), Stdout: stdout, Stderr: &stderr, Limits: runLimits(limits)}
	if cmd.Args, cmd.Files, err = input.Given(); err != nil {
		return result.Case{}, err
	}
	run, err := prog.Run(ctx, cmd)
	if err = cmp.Or(stdout.Err(), err); err != nil {
		return result.Case{}, err
	}

	c, output := measured(run), stdout.Reader()
	if run.Status != runner.OK {
		c.Failure = t.failure(output)
		applyFailedRun(&c, run, cmd.Limits, stderr.Size() > output.Size())
	} else if err := t.check(ctx, &c, output); err != nil {
		return result.Case{}, err
	}
	if c.Failure != nil {
		c.Failure.Stderr = tail(&stderr)
		failed(output)
	}
	return c, nil
}

// measured returns a case that has no verdict yet.
func measured(run runner.Result) result.Case {
	return result.Case{CPU: result.MillisOf(run.CPU), Wall: result.MillisOf(run.Wall), MemoryKiB: run.Memory / units.KiB}
}

// fail gives c, which has a Failure, the verdict of a run that ended badly.
func applyFailedRun(c *result.Case, run runner.Result, limits runner.Limits, mostOnStderr bool) {
	c.Verdict, c.Message = verdictOf(run.Status), ending.Describe(run, limits)
	if c.Verdict == result.OLE && mostOnStderr {
		c.Message += " on stderr"
	}
	// After a broken limit, the signal is only the judge's own.
	if run.Status == runner.Failed || run.Status == runner.Signaled {
		c.Failure.ExitCode, c.Failure.Signal = max(run.ExitCode, 0), ending.SignalName(run.Signal)
	}
}

func runLimits(l problem.Limits) runner.Limits {
	return runner.Limits{CPU: l.Time, Wall: 3*l.Time + time.Second, Memory: l.Memory, Output: l.Output}
}

// verdictOf returns the verdict of a run whose output has not been checked.
func verdictOf(status runner.Status) result.Verdict {
	switch status {
	case runner.OK:
		return result.AC
	case runner.CPULimit, runner.WallLimit:
		return result.TLE
	case runner.MemoryLimit:
		return result.MLE
	case runner.OutputLimit:
		return result.OLE
	}
	return result.RE
}
