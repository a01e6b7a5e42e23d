package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

func (c *call) runCommand() *cobra.Command {
	var (
		o               app.RunOptions
		watch, noShrink bool
		input           string
	)
	cmd := &cobra.Command{
		Use:   "run [PROBLEM] PROGRAM",
		Short: "Grade one program",
		Long: `Grade one program on a problem's tests, and show the first failure.

PROBLEM is an id from "judge list", or a path with a slash in it. Left out, it is
the working folder, with samples such as 1.in and 1.ans. PROGRAM is a source file,
a folder of sources or an executable.

The exit code is 0 if the program is accepted, 1 if it is not, 2 for a usage
error and 3 if the judge itself failed.`,
		Example: `  judge run sol.cpp
  judge run sol.cpp --input in.txt -D LOCAL
  judge run bossroom sol.cpp
  judge run bossroom sol.py --test 'sample/*'
  judge run ./my-problem ./a.out --all --json`,
		ValidArgsFunction: c.completeProblemOrProgram,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Problem, o.Program = problemAndProgram(args)
			switch {
			case givenEmpty(cmd, "input"):
				return app.Usagef("--input is empty; give it a file, or - for stdin")
			case input != "" && o.Test != "":
				return app.Usagef("--input cannot go with --test, since it takes the place of the tests; drop one of them")
			case input != "":
				o.Input = &app.Input{Path: input, Stdin: c.stdin(cmd.Context())}
			}
			reports, err := c.openReports(o.Problem, o.Program, input)
			if err != nil {
				return err
			}
			o.Digest = c.json || len(c.reportRequests) > 0
			p := runPrinter{c, cmd, args, reports, !noShrink}
			if watch {
				return withRightOrder(cmd, args, p.watch(cmd.Context(), o))
			}
			return withRightOrder(cmd, args, p.once(cmd.Context(), o))
		},
	}
	cmd.Flags().BoolVar(&o.All, "all", false, "run every test, even after a failure")
	cmd.Flags().StringVar(&o.Test, "test", "", "run only the tests whose name or group matches `GLOB`")
	cmd.Flags().StringVar(&input, "input", "", "run once on the input in `FILE`, and show all that is printed; - is stdin")
	cmd.Flags().BoolVar(&o.Debug, "debug", false, "judge a build with run-time checks, to find undefined behaviour that happens to pass")
	cmd.Flags().BoolVar(&watch, "watch", false, "judge again on each save, until Ctrl-C")
	cmd.Flags().BoolVar(&noShrink, "no-shrink", false, "do not spend a second on a smaller failing input, as is done on a terminal")
	_ = cmd.RegisterFlagCompletionFunc("test", c.completeFrom(testNames))
	explainFlag(cmd)
	c.reportFlag(cmd)
	c.problemsFlag(cmd)
	c.overrideFlags(cmd)
	c.jobsFlag(cmd)
	c.programFlags(cmd)
	c.defineFlag(cmd)
	c.buildFlags(cmd)
	return cmd
}

// A runPrinter prints the result of `judge run`, or of each round with --watch.
type runPrinter struct {
	*call
	cmd     *cobra.Command
	args    []string
	reports *app.Reports
	shrink  bool
}

func (p runPrinter) once(ctx context.Context, o app.RunOptions) error {
	run, err := p.app.Run(ctx, o)
	if err != nil {
		return err
	}
	defer run.Close()
	switch err := p.printRun(ctx, run); {
	case err != nil:
		return err
	case run.Result.JudgeFailed():
		return errJudgeFailed
	case run.Result.Verdict != result.AC:
		return errRejected
	}
	return nil
}

// printRun prints the verdict at once. A smaller input and the diagnosis follow as they are found.
func (p runPrinter) printRun(ctx context.Context, run *app.Run) error {
	p.printText(run.Result, func(t report.Terminal) { t.Run(run.Result, p.repeatCommand) })
	explain := func(*stress.Result) string { return "" }
	if p.explains(p.cmd) {
		explain = run.StartExplaining(ctx)
	}
	var smaller *stress.Result
	if p.shrink && p.attended() {
		if smaller = run.Smaller(ctx); smaller != nil {
			p.printText(smaller, func(t report.Terminal) { t.Smaller(smaller) })
		}
	}
	why := explain(smaller)
	if !run.Result.Given && stdinHasInput() {
		defer p.Warn("stdin was not read; to run the program on it, add --input -")
	}

	b := result.Single(run.Result, p.args[len(p.args)-1])
	p.annotate(b, ".", nil)
	unwritten := p.reports.WriteRun(b)
	return cmp.Or(p.print(run.Result, func(t report.Terminal) { t.Explanation(run.Result.Diagnosis, why) }), unwritten)
}

// repeatCommand returns the command that runs one test again in the same way.
func (p runPrinter) repeatCommand(test string) string {
	flags := append([]string{"--test", test}, verdictFlags(p.cmd)...)
	if p.cmd.ArgsLenAtDash() >= 0 { // an argument may look like a flag
		return commandLine(slices.Concat([]string{"run"}, flags, []string{"--"}, p.args)...)
	}
	return commandLine(slices.Concat([]string{"run"}, p.args, flags)...)
}

func (p runPrinter) watch(ctx context.Context, o app.RunOptions) error {
	if p.json {
		return app.Usagef("--watch cannot go with --json, which promises one document: watching gives a result for each save; drop one of them")
	}
	stdoutOpen := func() bool { return p.stdout.err.Load() == nil }
	return p.app.Watch(ctx, o, app.WatchOptions{
		Ignore: append(p.reports.Paths(), "/dev/fd/1", "/dev/fd/2"),
		Begin: func(round int, changed []string) bool {
			p.stdout.text().Round(round, time.Now(), changed, p.stdout.terminal())
			return stdoutOpen()
		},
		Retried: func(c result.Case) {
			p.aside(func() { p.printText(&c, func(t report.Terminal) { t.Retried(c) }) })
		},
		Judged:  p.printRun,
		Dropped: func(why string) { fmt.Fprintln(p.stdout, p.stdout.palette().Dim(why)) },
		Waiting: func(err error) bool {
			if err != nil {
				p.printError(errorText(withRightOrder(p.cmd, p.args, err)))
			}
			fmt.Fprintln(p.stderr, p.stderr.palette().Dim("watching for a save; Ctrl-C ends"))
			return stdoutOpen()
		},
	})
}
