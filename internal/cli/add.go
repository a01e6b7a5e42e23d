package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
)

func init() { register(addCommand) }

func addCommand(a *app) *cobra.Command {
	var (
		options add.Options
		answer  string
	)
	cmd := &cobra.Command{
		Use:   "add PROBLEM [FILE...]",
		Short: "Add tests from files, a folder or stdin",
		Long: `Clean and validate each input, get its answer from the reference, check that
against the brute force, and store NAME.in and NAME.ans in the problem's tests.

Duplicates are skipped and nothing is overwritten. If one input is refused,
nothing is written and the exit code is 1. Tests for a built-in problem go to
ID/tests under --problems, where the next run finds them.`,
		Example: `  judge add bossroom corner.txt --name corner
  judge add bossroom < input.txt
  judge add sum cases/ --group large`,
		Args:              arguments,
		ValidArgsFunction: a.completeProblemThen(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.add(cmd, args[0], args[1:], answer, options)
			if errors.As(err, new(add.UsageError)) {
				return wrongCall(err)
			}
			return err
		},
	}
	f := cmd.Flags()
	f.StringVar(&options.Name, "name", "", "call the test `NAME`, or several NAME-1, NAME-2 (default added-1, added-2)")
	f.StringVar(&options.Group, "group", "", "put the tests in `GROUP`, which a problem with points requires")
	f.StringVar(&answer, "answer", "", "check the answer in `FILE` against the reference's, or store it if there is none")
	completeWith(cmd, "name")
	_ = cmd.RegisterFlagCompletionFunc("group", a.completeFrom(add.Groups))
	a.problemsFlag(cmd)
	a.buildFlags(cmd)
	return cmd
}

func (a *app) add(cmd *cobra.Command, name string, paths []string, answer string, options add.Options) error {
	ctx := cmd.Context()
	for _, flag := range []string{"name", "answer", "problems"} {
		if f := cmd.Flags().Lookup(flag); f.Changed && f.Value.String() == "" {
			return wrongCallf("--%s is empty; give it a value, or leave it out", flag)
		}
	}
	a.startRunner()
	p, err := a.problemToExtend(cmd, name)
	if err != nil {
		return err
	}
	options.Problems = a.flags.problems
	if err := options.Check(p); err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{add.Stdin}
	}
	inputs, warnings, err := add.Read(ctx, paths, answer, func() io.Reader { return a.stdin(ctx) })
	if err != nil {
		return err
	}
	s, err := a.openSuite(p)
	if err != nil {
		return err
	}

	progress := a.startProgress()
	progress.Doing("checking " + display.Count(len(inputs), "input"))
	result, err := add.Tests(ctx, s, inputs, options)
	progress.Stop()
	if err != nil {
		return err
	}
	warnings = append(warnings, result.Warnings...)
	if len(p.Validators) == 0 && result.Count(add.Added) > 0 {
		warnings = append(warnings, fmt.Sprintf("problem %q has no validator, so nothing checked the input against its rules", p.ID))
	}
	for _, warning := range warnings {
		a.warn("%s", warning)
	}
	if a.json {
		err = a.printJSON(map[string]any{"problem": p.ID, "added": result.Count(add.Added), "tests": result.Tests})
	} else {
		a.printAdded(p, result)
	}
	if err == nil && result.Count(add.Refused) > 0 {
		return errRejected
	}
	return err
}

// problemToExtend is findProblem, except that --problems may be yet to be made.
func (a *app) problemToExtend(cmd *cobra.Command, name string) (*problem.Problem, error) {
	if _, err := os.Lstat(a.flags.problems); errors.Is(err, fs.ErrNotExist) {
		cmd.Flags().Lookup("problems").Changed = false
	}
	return a.findProblem(cmd, name)
}

func (a *app) printAdded(p *problem.Problem, r *add.Result) {
	palette := a.stdout.palette()
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(a.stdout, "  %s %s\n", palette.Dim(label), display.Escape(text))
		}
	}
	for _, t := range r.Tests {
		source, name := display.Escape(t.Source), display.Escape(t.Name)
		switch t.Status {
		case add.Refused:
			fmt.Fprintf(a.stderr, "%s %s: %s\n", a.stderr.palette().Bad("refused"), source, indentLater(display.EscapeLines(t.Reason)))
		case add.Duplicate:
			fmt.Fprintf(a.stdout, "%s %s: a duplicate of %s\n", palette.Warn("skipped"), source, name)
		case add.Added:
			fmt.Fprintf(a.stdout, "%s %s from %s\n", palette.Good("added"), name, source)
			detail("input  ", t.Input)
			detail("answer ", t.Answer)
			detail("cleaned", strings.Join(t.Cleaned, ", "))
			if len(t.Kept) > 0 {
				detail("kept   ", strings.Join(t.Kept, ", ")+", which may matter to this problem")
			}
			detail("brute  ", t.Brute)
		}
	}
	added, id := r.Count(add.Added), display.Escape(p.ID)
	switch refused := r.Count(add.Refused); {
	case refused > 0 && len(r.Tests) > 1:
		fmt.Fprintf(a.stdout, "Nothing was written: %d of %d inputs refused.\n", refused, len(r.Tests))
	case added == 0:
		fmt.Fprintln(a.stdout, "Nothing was written.")
	default:
		fmt.Fprintf(a.stdout, "Added %s to %s, which now has %d.\n", display.Count(added, "test"), id, len(p.Tests)+added)
	}
}
