// Package protocol calls a problem's own checker or interactor in the testlib or
// the ICPC way, and reads its ruling.
//
// An error is the tool's failure or the judge's. What a tool cannot have meant as
// a ruling, such as a crash, a broken limit or an unknown exit code, is an error.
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

// ownFiles is the room for what a tool writes, besides the files that it is given.
const ownFiles = 256 * units.MiB

// filteredInMemory is how much of a filtered text is kept off the disk.
const filteredInMemory = 512 * units.KiB

// A Tool is a checker or an interactor that is built and ready to run.
type Tool struct {
	problem.Tool
	Role   string // "checker" or "interactor"
	Built  *program.Program
	Limits runner.Limits
	Cache  *cache.Cache // lends a folder for the files that the tool writes
}

// A CheckResult is what a tool made of an output or a dialogue.
type CheckResult struct {
	Credit  float64 // 1 accepts, 0 rejects, and a share between is partly right
	Message string  // the tool's own words: not escaped, and at most some kilobytes
}

// Accepted reports whether the ruling gives full credit.
func (r CheckResult) Accepted() bool { return r.Credit == 1 }

// Check asks a checker about an output.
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
	c := t.newCall()
	if t.Protocol == problem.ICPC {
		c.cmd.Args = []string{c.give(inputName, input), c.give(answerName, answer), c.giveFeedback()}
		c.cmd.Stdin = rewound(output)
	} else {
		c.cmd.Args = []string{c.give(inputName, input), c.give(outputName, output), c.give(answerName, answer)}
	}
	ruling, _, err := t.call(ctx, c)
	return ruling, err
}

// An Interaction is one run of an interactor.
type Interaction struct {
	Input, Answer *io.SectionReader
	Stdin, Stdout *os.File // pipes

	// Log, if set, receives the file that a testlib interactor writes for the checker.
	Log io.Writer
}

// Interact runs an interactor, and returns its ruling and what it used.
func (t *Tool) Interact(ctx context.Context, in Interaction) (CheckResult, runner.Result, error) {
	c := t.newCall()
	if t.Protocol == problem.ICPC {
		c.cmd.Args = []string{c.give(inputName, in.Input), c.give(answerName, in.Answer), c.giveFeedback()}
	} else {
		c.cmd.Args = []string{c.give(inputName, in.Input), outputName, c.give(answerName, in.Answer)}
		c.log = in.Log
	}
	c.cmd.Stdin, c.cmd.Stdout = in.Stdin, in.Stdout
	c.cmd.Limits.Output = 0 // or the runner would stand between the two programs
	return t.call(ctx, c)
}

func (t *Tool) call(ctx context.Context, c *call) (CheckResult, runner.Result, error) {
	var stderr, stdout capture
	c.cmd.Args = slices.Concat(c.cmd.Args, t.Args)
	c.cmd.Files, c.cmd.Stderr = c.files, &stderr
	if c.cmd.Stdout == nil {
		c.cmd.Stdout = &stdout
	}
	if t.Protocol == problem.ICPC || c.log != nil {
		dir, remove, err := t.Cache.TempDir()
		if err != nil {
			return CheckResult{}, runner.Result{}, err
		}
		defer remove()
		c.cmd.KeepIn = dir
	}
	run, err := t.Built.Run(ctx, c.cmd)
	if err != nil {
		return CheckResult{}, run, fmt.Errorf("%s: %w", t, err)
	}

	var ruling CheckResult
	said := cmp.Or(stderr.String(), stdout.String())
	feedback := feedback(filepath.Join(c.cmd.KeepIn, feedbackName))
	if t.Protocol == problem.ICPC {
		said = feedback.message(said, run)
	}
	switch {
	case run.Status != runner.OK && run.Status != runner.Failed:
		err = errors.New(ending.Describe(run, c.cmd.Limits))
	case t.Protocol == problem.ICPC:
		ruling, err = icpcRuling(run.ExitCode, said, feedback.read, t.MaxScore)
	default:
		ruling, err = testlibRuling(run.ExitCode, said, t.MaxScore)
	}
	if err != nil {
		return CheckResult{}, run, t.fault(err, said)
	}
	return ruling, run, c.copyLog()
}

func (t *Tool) String() string { return "the " + t.Role + " " + display.Escape(t.Built.Name()) }

// fault puts an error down to the tool, and adds its last words.
func (t *Tool) fault(err error, said string) error {
	const shown = 1024
	if said != "" {
		said = "\n" + display.EscapeLines(string(display.Tail([]byte(said), shown)))
	}
	return fmt.Errorf("%s failed: %w%s", t, err, said)
}

// share turns a score into credit. fix says what to do about one that is too large.
func share(text string, full float64, fix string) (float64, error) {
	const noise = 1e-9 // of a score that was computed, then printed
	text = strings.TrimSpace(text)
	score, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(score) || score < 0:
		return 0, fmt.Errorf("its score %.40q is not a number from 0 to %v", text, full)
	case score/full > 1+noise:
		return 0, fmt.Errorf("its score %v is above the full score of %v; %s", score, full, fix)
	case score/full > 1-noise:
		return 1, nil
	}
	return math.Abs(score / full), nil // not -0
}

const setMaxScore = "set max_score beside its program in " + problem.ConfigFile + ", or the test's full score in another tool's package"
