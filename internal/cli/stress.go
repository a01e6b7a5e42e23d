package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

func init() { register(stressCommand) }

type stressFlags struct {
	budget      duration
	seed        int
	from, group string
	save        bool
}

func stressCommand(a *app) *cobra.Command {
	var flags stressFlags
	cmd := &cobra.Command{
		Use:   "stress PROBLEM PROGRAM",
		Short: "Find the smallest input that breaks a program",
		Long: `Run a program against the reference on generated inputs and the problem's tests,
until it fails or the budget ends. Then shrink the input, and show it with the
expected output and the actual one. Ctrl-C shows the best so far.

The exit code is 0 if no failure was found, 1 if one was, 2 for a usage error and
3 if the problem or the judge is at fault.`,
		Example: `  judge stress bossroom sol.cpp
  judge stress bossroom sol.cpp --budget 60s --seed 7
  judge stress ./my-problem sol.py --from big.txt --save`,
		Args:              arguments,
		ValidArgsFunction: a.completeProblemThen(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.stress(cmd, args, flags)
			if errors.As(err, new(add.UsageError)) {
				return wrongCall(err)
			}
			return err
		},
	}
	f := cmd.Flags()
	f.Var(&flags.budget, "budget", "search for at most `TIME` (default 10s)")
	f.IntVar(&flags.seed, "seed", 0, "repeat the search that printed seed `N` (default a new one)")
	f.StringVar(&flags.from, "from", "", "shrink the input in `FILE` in place of a search; - is stdin")
	f.BoolVar(&flags.save, "save", false, "add the input that was found to the problem's tests")
	f.StringVar(&flags.group, "group", "", "the `GROUP` that --save adds to and --from is validated for")
	completeWith(cmd, "budget")
	completeWith(cmd, "seed")
	_ = cmd.RegisterFlagCompletionFunc("group", a.completeFrom(add.Groups))
	a.problemsFlag(cmd)
	a.jobsFlag(cmd)
	a.programFlags(cmd)
	a.buildFlags(cmd)
	return cmd
}

func (a *app) stress(cmd *cobra.Command, args []string, flags stressFlags) error {
	ctx := cmd.Context()
	switch {
	case cmd.Flags().Changed("from") && flags.from == "":
		return wrongCallf("--from is empty; give it a file, or leave it out")
	case flags.group != "" && !flags.save && flags.from == "":
		return wrongCallf("--group needs --save or --from")
	case !cmd.Flags().Changed("seed"):
		flags.seed = 1 + rand.IntN(999_999)
	}
	s, prog, err := a.openSubmission(cmd, args)
	if err != nil {
		return err
	}
	if err := stress.Check(s, flags.from != ""); err != nil {
		return wrongCall(err)
	}
	saving := add.Options{Problems: a.flags.problems, Group: flags.group}
	if flags.save {
		if err := saving.Check(s.Problem); err != nil {
			return err
		}
	}
	options := stress.Options{Grade: a.flags.gradeOptions(), Budget: time.Duration(flags.budget), Seed: flags.seed}
	if flags.from != "" {
		if options.From, err = a.givenInput(ctx, s, flags); err != nil {
			return err
		}
	}
	a.announce(s)

	progress := a.startProgress()
	options.Progress, options.Warn = progress.Doing, func(text string) { a.warn("%s", text) }
	r, err := stress.Run(ctx, s, prog, options)
	var unsaved error
	if err == nil && flags.save && r.Found && !r.Interrupted {
		progress.Doing("saving")
		unsaved = a.saveFound(ctx, s, r, saving)
	}
	progress.Stop()
	if err != nil {
		return err
	}
	a.dropTemporaryInput(r)
	if a.json {
		err = a.printJSON(r)
	} else {
		a.stdout.text().Stress(r)
	}
	switch err = cmp.Or(err, unsaved); {
	case err != nil:
		return err
	case r.Interrupted:
		return status(exitInterrupted)
	case r.Verdict == result.JE:
		return errJudgeFailed
	case r.Verdict != "":
		return errRejected
	}
	return nil
}

// givenInput reads and validates the file of --from.
func (a *app) givenInput(ctx context.Context, s *suite.Suite, flags stressFlags) (*stress.Given, error) {
	inputs, _, err := add.Read(ctx, []string{flags.from}, "", func() io.Reader { return a.stdin(ctx) })
	if err != nil {
		return nil, err
	}
	if len(inputs) != 1 {
		return nil, wrongCallf("--from %q holds %d inputs; name one file", flags.from, len(inputs))
	}
	input, err := s.Read(ctx, bytes.NewReader(inputs[0].Text))
	if err != nil {
		return nil, wrongCall(err)
	}
	tc, reason, err := s.ValidateTyped(ctx, testcase.Case{Input: input}, flags.group)
	if reason != "" {
		return nil, wrongCallf("%s is not a valid input: %s", inputs[0].Source, reason)
	}
	return &stress.Given{Name: inputs[0].Source, Group: flags.group, Input: tc.Input}, err
}

// saveFound adds a counterexample as a test, unless it is one already.
func (a *app) saveFound(ctx context.Context, s *suite.Suite, r *stress.Result, options add.Options) error {
	var text bytes.Buffer
	if err := r.Data.Copy(ctx, &text); err != nil {
		return err
	}
	added, err := add.Tests(ctx, s, []add.Input{{Source: "the input found", Text: text.Bytes()}}, options)
	if err != nil {
		return fmt.Errorf("the input was not saved: %w", err)
	}
	for _, warning := range added.Warnings {
		a.warn("%s", warning)
	}
	switch t := added.Tests[0]; t.Status {
	case add.Added:
		r.Saved = t.Name
		r.Notes = append(r.Notes, "Saved as test "+t.Name+", in "+t.Input)
	case add.Duplicate:
		r.Notes = append(r.Notes, "Nothing was saved: the input is already test "+t.Name+".")
	default:
		a.warn("the input was not saved: %s", t.Reason)
	}
	return nil
}

// smallerFailure shrinks the first failure of a run, for a person at a terminal.
func (a *app) smallerFailure(ctx context.Context, s *suite.Suite, prog *program.Program, options grade.Options, run *result.Result) *stress.Result {
	if a.flags.noShrink || a.json || !a.stdout.terminal() || !run.Verdict.Failed() {
		return nil
	}
	progress := a.startProgress()
	defer progress.Stop()
	progress.Doing("looking for a smaller input")
	smaller := stress.Smaller(ctx, s, prog, options, run)
	if smaller != nil {
		a.dropTemporaryInput(smaller)
	}
	return smaller
}

// dropTemporaryInput keeps a result from naming a file that goes when the judge exits.
func (a *app) dropTemporaryInput(r *stress.Result) {
	if a.temporaryCache != "" && strings.HasPrefix(r.InputPath, a.temporaryCache) {
		r.InputPath, r.Case.Failure.InputPath = "", ""
	}
}
