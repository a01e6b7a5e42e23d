package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

func (c *call) stressCommand() *cobra.Command {
	var o app.StressOptions
	cmd := &cobra.Command{
		Use:   "stress [PROBLEM] PROGRAM",
		Short: "Find the smallest input that breaks a program",
		Long: `Run a program on generated inputs and the problem's tests, until it fails or the
budget ends. Then shrink the input, and show it with the expected output and the
actual one. Ctrl-C shows the best so far.

With PROBLEM left out it is the working folder, which needs no tests if --gen or
--spec is given. New inputs come from the generators and the spec, or else from a
spec that is guessed from the samples. If only a guess vouches for the input
shown, the result says "not validated": check that input against the statement.

Answers come from --brute, else the reference, else the problem's brute force.
With none, a checker that needs no answer decides; failing that, only crashes and
broken limits are found. The result says what was not checked.

--save warns if its test changes the verdict of one of the problem's solutions.

The exit code is 0 if no failure was found, 1 if one was, 2 for a usage error and
3 if the problem or the judge is at fault.`,
		Example: `  judge stress sol.cpp --brute brute.py
  judge stress sol.cpp --brute brute.py --gen gen.py
  judge stress bossroom sol.cpp
  judge stress bossroom sol.cpp --budget 60s --seed 7
  judge stress ./my-problem sol.py --from big.txt --save`,
		ValidArgsFunction: c.completeProblemOrProgram,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Problem, o.Program = problemAndProgram(args)
			o.Stdin = c.stdin(cmd.Context())
			return withRightOrder(cmd, args, c.stress(cmd, o))
		},
	}
	f := cmd.Flags()
	valueFlag(cmd, "budget", &o.Budget, units.ParseDuration, "search for at most `TIME` (default 10s)")
	f.IntVar(&o.Seed, "seed", 0, "repeat the search that printed seed `N` (default a new one)")
	f.StringVar(&o.From, "from", "", "shrink the input in `FILE` in place of a search; - is stdin")
	f.BoolVar(&o.Save, "save", false, "add the input that was found to the problem's tests")
	f.StringVar(&o.Group, "group", "", "the `GROUP` that --save adds to and --from is validated for")
	completeWith(cmd, "seed")
	_ = cmd.RegisterFlagCompletionFunc("group", c.completeFrom(add.Groups))
	coldFlag(cmd, &o.Cold)
	explainFlag(cmd)
	c.problemsFlag(cmd)
	c.overrideFlags(cmd)
	c.jobsFlag(cmd)
	c.programFlags(cmd)
	c.defineFlag(cmd)
	c.buildFlags(cmd)
	return cmd
}

func coldFlag(cmd *cobra.Command, cold *bool) {
	cmd.Flags().BoolVar(cold, "cold", false, "start a fresh process for every input of the search")
}

func (c *call) stress(cmd *cobra.Command, o app.StressOptions) error {
	switch {
	case givenEmpty(cmd, "from"):
		return app.Usagef("--from is empty; give it a file, or leave it out")
	case o.Group != "" && !o.Save && o.From == "":
		return app.Usagef("--group needs --save or --from")
	case !cmd.Flags().Changed("seed"):
		o.Seed = newSeed()
	}
	o.Explain = c.explains(cmd)
	o.Searched = func(r *stress.Result) { c.printText(r, func(t report.Terminal) { t.Stress(r) }) }
	r, err := c.app.Stress(cmd.Context(), o)
	if r != nil {
		err = cmp.Or(c.print(r, func(t report.Terminal) { t.Explanation(r.Diagnosis, r.Unexplained) }), err)
	}
	switch {
	case err != nil:
		return err
	case r.Interrupted:
		return errInterrupted
	case r.Verdict == result.JE:
		return errJudgeFailed
	case r.Verdict != "":
		return errRejected
	}
	return nil
}
