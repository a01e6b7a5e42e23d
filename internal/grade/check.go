package grade

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/result"
)

// messageBytes bounds the part of a tool's words that goes into Case.Message.
const messageBytes = 240

// Check judges any output by the problem's checker, built-in or its own. The
// verdict is AC or WA, and an error is the checker's failure. In an interactive
// problem the output stands for what the interactor writes for the checker.
func Check(ctx context.Context, s *suite.Suite, input, answer, output suite.Data) (result.Case, error) {
	if p := s.Problem; p.Interactor != nil && !p.ChecksLog() {
		return result.Case{}, fmt.Errorf("problem %q is interactive, so there is no output to check", p.ID)
	}
	t, err := openTrial(ctx, s, input, answer)
	if err != nil {
		return result.Case{}, err
	}
	defer t.close()
	got, release, err := output.Section(ctx)
	if err != nil {
		return result.Case{}, err
	}
	defer release()
	var c result.Case
	err = t.check(ctx, &c, got)
	return c, err
}

// A trial is an input and its answer, open for judging.
type trial struct {
	suite         *suite.Suite
	data          suite.Data // the input
	input, answer *io.SectionReader
	close         func()
}

func openTrial(ctx context.Context, s *suite.Suite, input, answer suite.Data) (*trial, error) {
	in, releaseInput, err := input.Section(ctx)
	if err != nil {
		return nil, err
	}
	ans, releaseAnswer, err := answer.Section(ctx)
	if err != nil {
		releaseInput()
		return nil, err
	}
	return &trial{s, input, in, ans, func() { releaseInput(); releaseAnswer() }}, nil
}

// failure shows the start of each text.
func (t *trial) failure(output *io.SectionReader) *result.Failure {
	return &result.Failure{Input: head(t.input), Expected: head(t.answer), Got: head(output)}
}

// check gives c the verdict of an output.
func (t *trial) check(ctx context.Context, c *result.Case, output *io.SectionReader) error {
	tools, err := t.suite.Checkers(ctx, t.data)
	if err != nil {
		return err
	}
	if tools == nil {
		return t.compare(c, output)
	}
	var worst protocol.CheckResult
	for i, tool := range tools {
		ruling, err := tool.Check(ctx, t.input, t.answer, output)
		if err != nil {
			return err
		}
		if i == 0 || ruling.Credit < worst.Credit {
			worst = ruling
		}
		if worst.Credit == 0 {
			break
		}
	}
	if !worst.Accepted() {
		c.Failure = t.failure(output)
	}
	applyCheck(c, "checker", worst)
	return nil
}

func (t *trial) compare(c *result.Case, output *io.SectionReader) error {
	diff, err := t.suite.Comparison(t.data).Check(io.NewSectionReader(t.answer, 0, t.answer.Size()), output)
	if err == nil && diff == nil && t.suite.Problem.Checker.SameGaps {
		diff, err = compareGaps(t.answer, output)
	}
	if err != nil {
		return fmt.Errorf("cannot check the output: %w", err)
	}
	if c.Verdict = result.AC; diff != nil {
		c.Verdict, c.Message = result.WA, diff.Message
		c.Failure = &result.Failure{Input: head(t.input), Expected: around(t.answer, diff.Answer), Got: around(output, diff.Output)}
	}
	return nil
}

// rule gives c the verdict of a tool. Unless that accepts, c must have a Failure.
func applyCheck(c *result.Case, role string, r protocol.CheckResult) {
	line, _, _ := strings.Cut(r.Message, "\n")
	shown := display.Head([]byte(strings.TrimSpace(line)), messageBytes)
	c.Verdict, c.Message, c.Credit = result.AC, display.Escape(string(shown)), 0
	if len(shown) < len(strings.TrimSpace(line)) {
		c.Message += "…"
	}
	if r.Accepted() {
		return
	}
	c.Verdict, c.Credit = result.WA, r.Credit
	if len(shown) < len(r.Message) {
		c.Failure.Feedback = head(io.NewSectionReader(strings.NewReader(r.Message), 0, int64(len(r.Message))))
	}
	if r.Credit == 0 {
		c.Message = cmp.Or(c.Message, "the "+role+" gave no reason")
		return
	}
	percent := min(max(math.Round(r.Credit*1000), 1), 999) / 10 // never 0 or 100
	c.Message = strings.TrimSuffix(fmt.Sprintf("partly right (%v%%): %s", percent, c.Message), ": ")
}
