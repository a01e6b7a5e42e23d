package kind

import (
	"context"
	"fmt"
	"io"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/interactive"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

// interactiveKind connects the program to an interactor, which reads the test and
// gives the verdict. A testlib interactor may also write a log for the checker.
type interactiveKind struct{ p *problem.Problem }

func (interactiveKind) Name() string { return "interactive" }

func (k interactiveKind) Output() Output {
	if k.p.ChecksLog() {
		return ToolOutput
	}
	return NoOutput
}

func (k interactiveKind) Tool() (string, *problem.Tool) { return "interactor", k.p.Interactor }

func (k interactiveKind) Settings() string {
	if k.p.Checker.CompareLog {
		return "compare log"
	}
	return ""
}

func (k interactiveKind) Run(ctx context.Context, r Request) (*Outcome, error) {
	files, err := r.Case.Files()
	if err != nil {
		return nil, err
	}
	r.Limits.Scratch = ScratchFor(files)
	input, answer, release, err := r.Case.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	session := interactive.Session{
		Program: r.Program, Args: r.Case.Rules.ProgramArgs, Files: files, Limits: r.Limits, Stderr: r.Stderr,
		Interactor: r.Tool, Input: input, Answer: answer, KeepLog: k.p.ChecksLog() || k.p.MultiPass(),
	}
	run := session.Run
	if r.Transcribe {
		run = session.Transcribe
	}
	got, err := run(ctx)
	if err != nil {
		return nil, err
	}
	defer got.Close()

	o := &Outcome{
		Run: got.Run, Input: r.Case.Input, Stderr: got.Stderr,
		Check: &got.Check, CheckedBy: r.Tool.String(), Interactive: true, Transcript: got.Transcript,
	}
	switch {
	case !got.ProgramFailed():
		_, err = io.Copy(r.Output, got.Log.Reader())
	case got.Run.Status == runner.WallLimit && got.Run.CPU <= r.Limits.CPU:
		o.Failure = describeStall(got, r.Limits)
	default:
		o.Failure = o.describeFailure(r.Limits)
	}
	return o, err
}

// describeStall explains a dialogue that went over the wall limit.
func describeStall(o *interactive.Outcome, limits runner.Limits) string {
	cause := "it may not flush its output, or be waiting for a reply that will never come"
	switch {
	case o.Endless:
		cause = "it may be asking for ever, or writing without reading the interactor's replies"
	case o.Ignored:
		cause = "it may be sleeping, or writing without reading the interactor's replies"
	case o.Unread > 0:
		cause = "it or the interactor may not flush its output, so that each waits for the other"
	}
	return fmt.Sprintf("over the wall limit of %s, with %s of CPU time: %s", units.Duration(limits.Wall), units.Duration(o.Run.CPU), cause)
}
