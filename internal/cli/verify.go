package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/verify"
	"github.com/judge/judge/internal/report"
)

func (c *call) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [PROBLEM...]",
		Short: "Check a problem itself",
		Long: `Check a problem's inputs, answers, generators, checker and solutions. With no
PROBLEM, check all that "judge list" shows. Only what a change affects runs again.

The exit code is 0 if every problem is sound, 1 for a fault, 2 for a problem that
cannot be loaded and 3 if something could not be checked on this machine.`,
		Example: `  judge verify ./my-problem
  judge verify --problems course/week1 --json`,
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
			return c.completeProblemThen(cobra.ShellCompDirectiveNoFileComp)(cmd, nil, prefix)
		},
		RunE: c.verify,
	}
	c.problemsFlag(cmd)
	c.overrideFlags(cmd)
	c.jobsFlag(cmd)
	c.limitFlags(cmd)
	c.buildFlags(cmd)
	return cmd
}

func (c *call) verify(cmd *cobra.Command, names []string) error {
	all, err := c.app.Verify(cmd.Context(), names, onActions(), func(r *verify.Result, last bool) {
		c.printText(r, func(t report.Terminal) {
			if t.Verified(r); !last {
				fmt.Fprintln(t.W)
			}
		})
	})
	if err == nil {
		err = c.print(all, func(report.Terminal) {})
	}
	switch {
	case err != nil || all.Sound:
		return err
	case slices.ContainsFunc(all.Problems, func(r *verify.Result) bool { return r.Count(verify.Unchecked) > 0 }):
		return errJudgeFailed
	case len(all.Broken) > 0:
		return status(exitUsage)
	}
	return errRejected
}
