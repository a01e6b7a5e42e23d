package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

// stdoutInMemory is how much of a solver's stdout is kept off the disk.
const stdoutInMemory = 512 * units.KiB

// filesKind gives the input as a file in the program's working folder, or takes the
// output from one, or both.
//
// A submission must use the files, as it must at the problem's own judge. A solver may
// use the streams in their place, as brute forces are usually written.
type filesKind struct {
	standard
	io problem.IO
}

func (filesKind) Name() string { return "file-based" }

func (k filesKind) Settings() string { return fmt.Sprintf("files %q %q", k.io.Input, k.io.Output) }

func (k filesKind) Run(ctx context.Context, r Request) (*Outcome, error) {
	if r.Program.Builtin() { // it knows only the streams
		return k.standard.Run(ctx, r)
	}
	given, err := r.Case.Files()
	if err != nil {
		return nil, err
	}
	o := &Outcome{Input: r.Case.Input}
	cmd := runner.Command{Args: r.Case.Rules.ProgramArgs, Files: given, Stdout: r.Output, Stderr: o.Stderr.Also(r.Stderr), Limits: r.Limits}
	cmd.Limits.Scratch = cmp.Or(ScratchFor(given), freeScratch)

	if k.io.Input == "" || r.Solver {
		stdin, release, err := r.Case.Input.Open(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
		cmd.Stdin = stdin
	}
	if k.io.Input != "" {
		cmd.Limits.Scratch += r.Case.Input.Size()
	}

	var printed spool.Tail
	stdout := spool.New(stdoutInMemory, r.Cache.Temp)
	defer stdout.Close()
	file := outputFile{name: k.io.Output, limit: r.Limits.Output}
	cmd.Before = func(dir *os.Root) error {
		if file.name != "" { // a driver's folder may hold one from a run of its author's
			if err := dir.RemoveAll(file.name); err != nil {
				return err
			}
		}
		file.given = append(plainFiles(dir), k.io.Input)
		return writeInput(ctx, dir, k.io.Input, r.Case.Input)
	}
	if file.name != "" {
		if cmd.Stdout = printed.Also(r.Stdout); r.Solver {
			cmd.Stdout = printed.Also(stdout)
		}
		cmd.Limits.Scratch += file.limit
		cmd.After = func(dir *os.Root) error { return file.read(dir, r.Output) }
	}

	if o.Run, err = r.Program.Run(ctx, cmd); err != nil {
		return nil, err
	}
	switch {
	case file.size > file.limit: // however the run ended: on stdout, it would have been stopped there
		o.Run.Status = runner.OutputLimit
		o.Failure = "over the output limit of " + units.Size(file.limit) + " in " + file.name
	case o.Run.Status != runner.OK:
		if o.Failure = o.describeFailure(r.Limits); o.Run.Status == runner.OutputLimit && printed.Size() >= r.Limits.Output {
			o.Failure += " on stdout"
		}
	case file.name == "":
	case r.Solver:
		err = file.answerFrom(stdout, r.Output)
	case file.fault != "":
		o.Check = &protocol.CheckResult{Message: file.describe(printed.Size())}
	}
	return o, err
}

// writeInput makes a copy, since a program may open its input for writing too, as C++'s
// fstream does. The program may run as another user.
func writeInput(ctx context.Context, dir *os.Root, name string, input testcase.Data) error {
	if name == "" {
		return nil
	}
	f, err := dir.Create(name)
	if err == nil {
		err = cmp.Or(f.Chmod(0o666), input.Copy(ctx, f), f.Close())
	}
	if err != nil {
		return fmt.Errorf("writing the input to %s: %w", name, err)
	}
	return nil
}

// answerFrom makes a solver's stdout its answer, if it wrote no file at all. If the answer
// could be in either of two places, that is an error and not a guess.
func (f *outputFile) answerFrom(stdout *spool.Spool, answer io.Writer) error {
	printed := stdout.Reader()
	switch {
	case f.fault == missing && f.other == "":
		_, err := io.Copy(answer, printed)
		return err
	case f.fault != "" || f.size == 0 && printed.Size() > 0:
		return errors.New(f.describe(printed.Size()) + "; write the answer to " + f.name + ", or to stdout and to no file")
	}
	return nil
}
