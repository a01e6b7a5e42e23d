package cli

import (
	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/verify"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
)

func init() { register(verifyCommand) }

func verifyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [PROBLEM...]",
		Short: "Check a problem itself",
		Long: `Check a problem's inputs, answers, generators, checker and solutions. With no
PROBLEM, check all that "judge list" shows. Only what a change affects runs again.

The exit code is 0 if every problem is sound, 1 for a fault, 2 for a problem that
cannot be loaded and 3 if something could not be checked on this machine.`,
		Example: `  judge verify ./my-problem
  judge verify --problems course/week1 --json`,
		Args: arguments,
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
			return a.completeProblemThen(cobra.ShellCompDirectiveNoFileComp)(cmd, nil, prefix)
		},
		RunE: a.verify,
	}
	a.problemsFlag(cmd)
	a.jobsFlag(cmd)
	a.buildFlags(cmd)
	return cmd
}

func (a *app) verify(cmd *cobra.Command, names []string) error {
	a.startRunner()
	problems, broken, err := a.problemsToVerify(cmd, names)
	if err != nil {
		return err
	}
	all := report.Verification{Problems: []*verify.Result{}, Broken: []string{}}
	var worst status
	for _, err := range broken {
		a.warn("%v", err)
		all.Broken, worst = append(all.Broken, err.Error()), exitWrongCall
	}
	for i, p := range problems {
		if i > 0 && !a.json {
			_, _ = a.stdout.Write([]byte("\n"))
		}
		r, err := a.verifyProblem(cmd, p)
		if err != nil {
			return err
		}
		all.Problems = append(all.Problems, r)
		if r.Count(verify.Unchecked) > 0 {
			worst = errJudgeFailed
		} else if !r.Sound {
			worst = max(worst, errRejected)
		}
	}
	if all.Sound = worst == 0; a.json {
		if err := a.printJSON(all); err != nil {
			return err
		}
	}
	if all.Sound {
		return nil
	}
	return worst
}

// problemsToVerify loads the named problems, or else all that can be loaded.
func (a *app) problemsToVerify(cmd *cobra.Command, names []string) (problems []*problem.Problem, broken []error, err error) {
	for _, name := range names {
		p, err := a.findProblem(cmd, name)
		if err != nil {
			return nil, nil, err
		}
		problems = append(problems, p)
	}
	if len(names) > 0 {
		return problems, nil, nil
	}
	if err := a.checkProblemsFlag(cmd); err != nil {
		return nil, nil, err
	}
	problems, broken = a.catalog().List()
	for _, p := range problems {
		for _, warning := range p.Warnings {
			a.warn("%s", warning)
		}
	}
	return problems, broken, nil
}

func (a *app) verifyProblem(cmd *cobra.Command, p *problem.Problem) (*verify.Result, error) {
	s, err := a.openSuite(p)
	if err != nil {
		return nil, err
	}
	for _, caveat := range p.VerifyWarnings {
		a.warn("%s", caveat)
	}
	if s, err = a.timed(cmd.Context(), s); err != nil {
		return nil, err
	}
	a.announce(s)
	progress := a.startProgress()
	r, err := verify.Run(cmd.Context(), s, verify.Options{
		Jobs:     int(a.flags.jobs),
		Progress: func(done, total int, doing string) { progress.Count(done, 0, total, doing) },
	})
	progress.Stop()
	if err == nil && !a.json {
		a.stdout.text().Verified(r)
	}
	return r, err
}
