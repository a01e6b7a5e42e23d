package kind

import (
	"context"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

// standard is the usual kind, which the IOI calls a batch task: the program reads
// stdin and writes stdout.
type standard struct{}

func (standard) Name() string { return "standard" }

func (standard) Output() Output { return ProgramOutput }

func (standard) Tool() (string, *problem.Tool) { return "", nil }

func (standard) Settings() string { return "" }

func (standard) Run(ctx context.Context, r Request) (*Outcome, error) {
	files, err := r.Case.Files()
	if err != nil {
		return nil, err
	}
	r.Limits.Scratch = ScratchFor(files)
	stdin, release, err := r.Case.Input.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	o := &Outcome{Input: r.Case.Input}
	o.Run, err = r.Program.Run(ctx, runner.Command{
		Args: r.Case.Rules.ProgramArgs, Files: files, Stdin: stdin, Stdout: r.Output, Stderr: o.Stderr.Also(r.Stderr), Limits: r.Limits,
	})
	if err != nil {
		return nil, err
	}
	if o.Run.Status != runner.OK {
		o.Failure = o.describeFailure(r.Limits)
	}
	return o, nil
}
