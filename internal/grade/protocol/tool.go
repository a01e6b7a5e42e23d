// Package protocol runs a problem's own checker or interactor (a tool) by the testlib
// or the ICPC protocol, and turns its exit code and messages into a [CheckResult].
//
// A tool that crashes, breaks a limit or exits with an unknown code has given no verdict.
// That is an error, and every error is the fault of the tool or of the judge.
package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

const (
	scratchLimit     = 256 * units.MiB // for what a tool writes, on top of the files that it gets
	filteredInMemory = 512 * units.KiB // a longer filtered text goes to disk

	maxScoreHint = "set max_score beside its program in " + problem.ConfigFile + ", or the test's full score in another tool's package"
)

// A Tool is a checker or an interactor that is built and ready to run.
type Tool struct {
	problem.Tool
	Role   string // "checker" or "interactor"
	Built  *program.Program
	Limits runner.Limits
	Cache  *cache.Cache // has the temporary folders for the files that the tool writes
	Pass   *Pass        // the one to judge, in a multi-pass problem
}

// A CheckResult is a tool's verdict on an output or a dialogue.
type CheckResult struct {
	Credit  float64  // 1 accepts, 0 rejects, and a value between is partly right
	Score   *float64 // see problem.Tool.KeepScore
	Message string   // the tool's own text: not escaped, and at most some kilobytes
	Next    *Pass    // set if the tool asks for another pass, and then the verdict is still open
}

// Accepted reports whether the result gives full credit.
func (r CheckResult) Accepted() bool { return r.Credit == 1 }

// Check runs a checker on an output.
func (t *Tool) Check(ctx context.Context, input, answer, output *io.SectionReader) (CheckResult, error) {
	if t.Filter != nil {
		for _, data := range []**io.SectionReader{&answer, &output} {
			filtered := spool.New(filteredInMemory, t.Cache.Temp)
			defer filtered.Close()
			if err := t.Filter.Copy(filtered, io.NewSectionReader(*data, 0, (*data).Size())); err != nil {
				return CheckResult{}, err
			}
			*data = filtered.Reader()
		}
	}
	c := t.newCommand()
	if t.Protocol == problem.ICPC {
		c.Args = []string{c.addFile(inputName, input), c.addFile(answerName, answer), c.addFeedbackDir()}
		c.Stdin = rewind(output)
	} else {
		c.Args = []string{c.addFile(inputName, input), c.addFile(outputName, output), c.addFile(answerName, answer)}
	}
	result, _, err := t.run(ctx, c)
	return result, err
}

// An Interaction is one run of an interactor.
type Interaction struct {
	Input, Answer *io.SectionReader
	Stdin, Stdout *os.File // pipes
	Started       func()   // see runner.Command

	// Log, if set, receives the file that a testlib interactor writes for the checker.
	Log io.Writer
}

// Interact runs an interactor, and returns its verdict and how its run went.
func (t *Tool) Interact(ctx context.Context, in Interaction) (CheckResult, runner.Result, error) {
	c := t.newCommand()
	if t.Protocol == problem.ICPC {
		c.Args = []string{c.addFile(inputName, in.Input), c.addFile(answerName, in.Answer), c.addFeedbackDir()}
	} else {
		c.Args = []string{c.addFile(inputName, in.Input), outputName, c.addFile(answerName, in.Answer)}
		c.log = in.Log
	}
	c.Stdin, c.Stdout, c.Started = in.Stdin, in.Stdout, in.Started
	c.Limits.Output = 0 // to count it, the runner would put itself between the two sides
	return t.run(ctx, c)
}

func (t *Tool) run(ctx context.Context, c *command) (CheckResult, runner.Result, error) {
	var stderr, stdout headTailBuffer
	c.Args = slices.Concat(c.Args, t.Args)
	if t.Pass != nil {
		t.Pass.restore(c)
	}
	c.Files, c.Stderr = c.scratch, &stderr
	if c.Stdout == nil {
		c.Stdout = &stdout
	}
	if t.Protocol == problem.ICPC || c.log != nil {
		dir, remove, err := t.Cache.TempDir()
		if err != nil {
			return CheckResult{}, runner.Result{}, err
		}
		defer remove()
		c.KeepIn = dir
	}
	var badFeedback error
	if t.Protocol == problem.ICPC {
		c.After = func(scratch *os.Root) error { badFeedback = checkFeedback(scratch); return nil }
	}
	run, err := t.Built.Run(ctx, c.Command)
	if err != nil {
		return CheckResult{}, run, fmt.Errorf("%s: %w", t, err)
	}

	var result CheckResult
	message := cmp.Or(stderr.String(), stdout.String())
	feedback := feedbackDir(filepath.Join(c.KeepIn, feedbackName))
	if t.Protocol == problem.ICPC {
		message = feedback.message(message, run, t.Pass)
	}
	switch {
	case run.Status != runner.OK && run.Status != runner.Failed:
		err = errors.New(ending.Describe(run, c.Limits))
	case badFeedback != nil:
		err = badFeedback
	case t.Protocol == problem.ICPC:
		result, err = parseICPC(run.ExitCode, message, feedback.read, t.MaxScore)
		if err == nil && t.KeepScore && run.ExitCode == icpcAccepted {
			result.Score, err = keptScore(feedback.read, t.MaxScore)
		}
		if err == nil {
			result.Next, err = feedback.nextPass(t.Pass, run.ExitCode)
		}
	default:
		result, err = parseTestlib(run.ExitCode, message, t.MaxScore)
	}
	if err != nil {
		return CheckResult{}, run, t.failure(err, message)
	}
	return result, run, c.copyLog()
}

func (t *Tool) String() string { return "the " + t.Role + " " + display.Escape(t.Built.Name()) }

// failure reports err as the fault of the tool, followed by the end of its message.
func (t *Tool) failure(err error, message string) error {
	const maxShown = 1024
	if message != "" {
		message = "\n" + display.EscapeLines(string(display.Tail([]byte(message), maxShown)))
	}
	return fmt.Errorf("%s failed: %w%s", t, err, message)
}

// parseCredit turns a score into a fraction of full. hint says how to fix one above full.
func parseCredit(text string, full float64, hint string) (float64, error) {
	const epsilon = 1e-9 // the rounding error of a printed score
	text = strings.TrimSpace(text)
	score, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(score) || score < 0:
		return 0, fmt.Errorf("its score %.40q is not a number from 0 to %v", text, full)
	case score/full > 1+epsilon:
		return 0, fmt.Errorf("its score %v is above the full score of %v; %s", score, full, hint)
	case score/full > 1-epsilon:
		return 1, nil
	}
	return math.Abs(score / full), nil // not -0
}
