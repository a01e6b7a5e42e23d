package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/result"
)

func init() { register(runCommand) }

func runCommand(a *app) *cobra.Command {
	var (
		all   bool
		test  string
		watch bool
	)
	cmd := &cobra.Command{
		Use:   "run PROBLEM PROGRAM",
		Short: "Grade one program",
		Long: `Grade one program on a problem's tests, and show the first failure.

PROBLEM is an id from "judge list", or a path with a slash in it. PROGRAM is a
source file, a folder of sources or an executable.

The exit code is 0 if the program is accepted, 1 if it is not, 2 for a usage
error and 3 if the judge itself failed.`,
		Example: `  judge run bossroom sol.cpp
  judge run bossroom sol.py --test 'sample/*'
  judge run ./my-problem ./a.out --all --json`,
		Args:              arguments,
		ValidArgsFunction: a.completeProblemThen(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.checkReports(); err != nil {
				return err
			}
			options := a.flags.gradeOptions()
			options.All, options.Test, options.Digest = all, test, a.json || len(a.reports.files) > 0
			run := func(options grade.Options) error { return a.run(cmd, args, options) }
			if watch {
				return a.watch(cmd, args, options, run)
			}
			return run(options)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "run every test, even after a failure")
	cmd.Flags().StringVar(&test, "test", "", "run only the tests whose name or group matches `GLOB`")
	cmd.Flags().BoolVar(&watch, "watch", false, "judge again on each save, until Ctrl-C")
	cmd.Flags().BoolVar(&a.flags.noShrink, "no-shrink", false, "do not spend a second on a smaller failing input, as is done on a terminal")
	_ = cmd.RegisterFlagCompletionFunc("test", a.completeFrom(testNames))
	a.reportFlag(cmd)
	a.problemsFlag(cmd)
	a.jobsFlag(cmd)
	a.programFlags(cmd)
	a.buildFlags(cmd)
	return cmd
}

func (a *app) run(cmd *cobra.Command, args []string, options grade.Options) error {
	s, prog, err := a.openSubmission(cmd, args)
	if err != nil {
		return err
	}
	if err := s.Check(); err != nil {
		return wrongCall(err)
	}
	a.announce(s)

	progress := a.startProgress()
	options.Progress = progress.Grading(prog.Name())
	r, err := grade.Run(cmd.Context(), s, prog, options)
	progress.Stop()
	if err != nil {
		return err
	}
	if err := a.watching.judged(r); err != nil {
		return err
	}
	a.dropTemporaryPaths(r)
	public := &result.Single(r, "").Submissions[0].Result
	if onActions() { // the output is a log that others read
		r, a.flags.noShrink = public, true
	}
	unwritten := a.writeRunReports(public, args[1])

	if a.json {
		err = a.printJSON(r)
	} else {
		smaller := a.smallerFailure(cmd.Context(), s, prog, options, r)
		a.stdout.text().RunWith(r, smaller, func(test string) string { return repeatCommand(cmd, args, test) })
	}
	switch err = cmp.Or(err, unwritten); {
	case err != nil:
		return err
	case r.JudgeFailed():
		return errJudgeFailed
	case r.Verdict != result.AC:
		return errRejected
	}
	return nil
}

// announce says which problem is about to be used, and where it came from.
func (a *app) announce(s *suite.Suite) {
	a.warnOfAllowances(s)
	out := a.stdout
	if a.json {
		out = a.stderr
	}
	out.text().Heading(s.Problem)
}

// warnOfAllowances points out a mistyped [language.ID], which could cost a correct
// program its extra time.
func (a *app) warnOfAllowances(s *suite.Suite) {
	if s.Problem.Dir == "" {
		return // a built-in's are right
	}
	for _, warning := range s.Problem.IdleAllowances(s.Builder.Languages.IDs()) {
		a.warn("%s", warning)
	}
}

// repeatCommand returns the command that runs one test again as cmd has run it.
func repeatCommand(cmd *cobra.Command, args []string, test string) string {
	flags := append([]string{"--test", test}, verdictFlags(cmd)...)
	if cmd.ArgsLenAtDash() >= 0 { // an argument may look like a flag
		return commandLine(append(append([]string{"run"}, flags...), "--", args[0], args[1])...)
	}
	return commandLine(append([]string{"run", args[0], args[1]}, flags...)...)
}

// dropTemporaryPaths keeps a result from naming files that go when the judge exits.
func (a *app) dropTemporaryPaths(r *result.Result) {
	for _, c := range r.Cases {
		if c.Failure != nil && a.temporaryCache != "" && strings.HasPrefix(c.Failure.InputPath, a.temporaryCache) {
			c.Failure.InputPath = ""
		}
	}
}
