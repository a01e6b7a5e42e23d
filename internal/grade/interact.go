package grade

import (
	"context"
	"fmt"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/interactive"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// A holder is a way to hold a meeting.
type holder func(interactive.Session, context.Context) (*interactive.Outcome, error)

// interact judges prog by the interactor, and then by the checker if there is one.
func (t *trial) interact(ctx context.Context, prog *program.Program, limits runner.Limits, hold holder) (result.Case, *interactive.Transcript, error) {
	interactor, err := t.suite.Interactor(ctx, t.data)
	if err != nil {
		return result.Case{}, nil, err
	}
	checked := t.suite.Problem.ChecksLog()
	m := interactive.Session{Program: prog, Limits: limits, Interactor: interactor, Input: t.input, Answer: t.answer, KeepLog: checked}
	if m.Args, m.Files, err = t.data.Given(); err != nil {
		return result.Case{}, nil, err
	}
	o, err := hold(m, ctx)
	if err != nil {
		return result.Case{}, nil, err
	}
	defer o.Close()

	c := measured(o.Run)
	if checked && !o.ProgramFailed() && o.Check.Credit > 0 {
		if err := t.check(ctx, &c, o.Log.Reader()); err != nil {
			return result.Case{}, nil, err
		}
	}
	switch {
	case o.ProgramFailed():
		c.Failure = &result.Failure{Input: head(t.input)}
		applyFailedRun(&c, o.Run, limits, o.Stderr.Size() > limits.Output)
		if o.Run.Status == runner.WallLimit && o.Run.CPU <= limits.CPU {
			c.Message = stalled(o, limits)
		}
	case c.Verdict == "" || o.Check.Credit < c.Earned():
		if c.Failure = nil; !o.Check.Accepted() {
			c.Failure = &result.Failure{Input: head(t.input)}
		}
		applyCheck(&c, "interactor", o.Check)
	}
	if c.Failure != nil {
		c.Failure.Interactive = true
		c.Failure.Stderr, c.Failure.Dialogue = tail(&o.Stderr), retold(o.Transcript)
	}
	return c, o.Transcript, nil
}

// stalled explains a dialogue that went over the wall limit.
func stalled(o *interactive.Outcome, limits runner.Limits) string {
	cause := "it may not flush its output, or be waiting for a reply that will never come"
	switch {
	case o.Ignored:
		cause = "it may be sleeping, or writing without reading the interactor's replies"
	case o.Unread > 0:
		cause = "it or the interactor may not flush its output, so that each waits for the other"
	}
	return fmt.Sprintf("over the wall limit of %s, with %s of CPU time: %s", units.Duration(limits.Wall), units.Duration(o.Run.CPU), cause)
}

// Transcribe adds the dialogue to a failed case of an interactive problem, by
// running it again. It changes nothing else, and nothing at all if that run fails
// or the case needs none.
func Transcribe(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, input, answer suite.Data, c *result.Case) {
	if s.Problem.Interactor == nil || c.Failure == nil || c.Failure.Dialogue != nil {
		return
	}
	t, err := openTrial(ctx, s, input, answer)
	if err != nil {
		return
	}
	defer t.close()
	again, transcript, err := t.interact(ctx, prog, runLimits(limits), interactive.Session.Replay)
	if err != nil {
		return
	}
	c.Failure.Dialogue = retold(transcript)
	c.Failure.Dialogue.Differs = again.Verdict != c.Verdict || c.Verdict == result.WA && again.Message != c.Message
}

func retold(t *interactive.Transcript) *result.Dialogue {
	if t == nil {
		return nil
	}
	d := &result.Dialogue{Lines: []result.DialogueLine{}, Total: t.Total}
	for _, l := range t.Lines {
		d.Lines = append(d.Lines, result.DialogueLine{Line: l.Number, From: string(l.From), Text: validText(l.Text), Cut: l.Cut, Unended: !l.Ended})
	}
	return d
}
