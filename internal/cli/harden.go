package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/report"
)

func (c *call) hardenCommand() *cobra.Command {
	// A fixed seed lets a second call resume from the cache, and save what the first proposed.
	o := app.HardenOptions{Seed: 1}
	cmd := &cobra.Command{
		Use:   "harden [PROBLEM]",
		Short: "Find what a problem's tests miss",
		Long: `Make small changes to the problem's right solutions, find those that the tests
accept, and search for inputs that break them or reach a bound that no test
reaches. Then propose the fewest tests that do so, and extra ones if many
changed solutions were accepted.

The problem needs a reference or --brute, and a spec, a validator or a
generator. With PROBLEM left out it is the working folder.

Only --save writes to the problem. Ctrl-C shows what was found so far and saves
nothing, and the next call resumes from the cache.

The exit code is 0 if no gap was found or a test was saved for each, 1 if gaps
remain, 2 for a usage error and 3 if the problem or the judge is at fault.`,
		Example: `  judge harden ./my-problem
  judge harden ./my-problem --save
  judge harden ./my-problem --against submissions --budget 5m
  judge harden --brute brute.py --spec input.spec`,
		ValidArgsFunction: c.completeProblemThen(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Problem = problemOrHere(args)
			return c.harden(cmd, o)
		},
	}
	f := cmd.Flags()
	f.Var(value[string]{&o.Against, parsePath("a folder or a zip file of submissions")}, "against", "also break the submissions in `DIR`, or in a zip file, that pass, laid out as for grade")
	_ = cmd.MarkFlagFilename("against", "zip")
	valueFlag(cmd, "budget", &o.Budget, units.ParseDuration, "search for at most `TIME` (default 60s)")
	valueFlag(cmd, "seed", &o.Seed, parseSeed, "try the inputs of seed `N`")
	f.BoolVar(&o.Save, "save", false, "add the proposed tests to the problem")
	f.Var(value[string]{&o.Group, parsePath("a group")}, "group", "make every new test for `GROUP` (default the group that each fits)")
	_ = cmd.RegisterFlagCompletionFunc("group", c.completeFrom(add.Groups))
	coldFlag(cmd, &o.Cold)
	c.problemsFlag(cmd)
	c.overrideFlags(cmd)
	c.jobsFlag(cmd)
	c.limitFlags(cmd)
	c.buildFlags(cmd)
	return cmd
}

func (c *call) harden(cmd *cobra.Command, o app.HardenOptions) error {
	r, err := c.app.Harden(cmd.Context(), o)
	if r != nil {
		next := report.HardenNext{
			Saving: o.Save,
			Verify: commandLine(slices.Concat([]string{"verify", o.Problem}, verdictFlags(cmd))...),
			Export: commandLine(slices.Concat([]string{"export", "--format", "judge", o.Problem, "DIR"}, c.problemsArgs())...),
		}
		err = cmp.Or(c.print(r, func(t report.Terminal) { t.Hardened(r, next) }), err)
	}
	switch {
	case err != nil:
		return err
	case r.Interrupted:
		return errInterrupted
	case r.Conflict != nil || r.Open() > 0:
		return errRejected
	}
	return nil
}
