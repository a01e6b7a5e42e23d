package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/report"
)

func (c *call) gradeCommand() *cobra.Command {
	var (
		o         app.GradeOptions
		failUnder *float64
	)
	cmd := &cobra.Command{
		Use:   "grade DIR|FILE.zip",
		Short: "Grade many submissions",
		Long: `Grade every submission in a folder or a zip file: a download from Canvas or
Moodle, clones from GitHub Classroom or BaekjoonHub, one person's work, or files
named WHO/PROBLEM.ext, PROBLEM/WHO.ext or WHO/PROBLEM/. With --problem, names
need not include the problem. Results are cached, so a second run grades only
what changed.

Problems are read from disk only where a flag names them.

The exit code is 0 if all are accepted, 1 if one is not, 2 for a usage error and
3 if the judge itself failed on one.`,
		Example: `  judge grade submissions --problems problems --report html=class.html
  judge grade submissions.zip --problem bossroom --fail-under 0
  judge grade . --changed origin/main --shard 1/4 --json
  judge grade submissions --queue nats://localhost:4222`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"zip"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Dir, o.Changed, o.Queue = args[0], ifGiven(cmd, "changed"), ifGiven(cmd, "queue")
			return c.grade(cmd, o, failUnder)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Problem, "problem", "", "grade everything on the problem `ID`, or on a path with a slash in it")
	o.Layout = app.Layouts()[0]
	choiceFlag(cmd, "layout", &o.Layout, app.Layouts(), "read the files as the layout `NAME`: "+strings.Join(app.Layouts(), ", "))
	flags.String("changed", "", "grade only what differs from the git `REF`")
	valueFlag(cmd, "shard", &o.Shard, parseShard, "grade only part `I/N` of the submissions, from 1/N to N/N")
	queueFlag(cmd, new(string), "have the workers of the NATS server at `URL` do the grading")
	failUnderFlag(cmd, &failUnder)
	flags.BoolVar(&o.All, "all", false, "run every test, even after a failure")
	flags.BoolVar(&o.Explain, "explain", false, "name the cause and the line of each first failure, unless its test is hidden")
	completeWith(cmd, "changed")
	_ = cmd.RegisterFlagCompletionFunc("problem", func(cmd *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
		return c.completeProblemThen(cobra.ShellCompDirectiveNoFileComp)(cmd, nil, word)
	})
	c.overrideFlags(cmd, "gen", "validator")
	c.problemsFlag(cmd)
	problems := flags.Lookup("problems")
	problems.DefValue, problems.Usage = "", "look for problem ids in `DIR`, before the built-ins (default none)"
	c.jobsFlag(cmd)
	c.programFlags(cmd)
	c.buildFlags(cmd)
	c.reportFlag(cmd)
	c.rosterFlag(cmd)
	return cmd
}

func (c *call) grade(cmd *cobra.Command, o app.GradeOptions, failUnder *float64) error {
	if givenEmpty(cmd, "problem") {
		return app.Usagef("--problem is empty; `judge list` shows the problems")
	}
	c.partOfClass = o.Changed != nil || o.Shard.Count > 1
	reports, err := c.openReports(o.Dir, o.Problem)
	if err != nil {
		return err
	}
	o.OnePerson = slices.ContainsFunc(c.reportRequests, func(r string) bool { return strings.HasPrefix(r, "gradescope=") })
	o.NothingChanged = func() { c.stderr.text().Unchanged(*o.Changed) }
	b, err := c.app.Grade(cmd.Context(), o)
	if err != nil {
		return err
	}
	c.graded = true
	warnings := reports.MatchRoster(b)
	err = c.print(b, func(t report.Terminal) {
		fmt.Fprintf(t.W, "%s\n\n", t.Palette.Dim("layout: "+b.Layout))
		t.Batch(b)
	})
	c.warnLast(warnings)
	err = cmp.Or(reports.Write(b), err)
	c.annotate(b, o.Dir, warnings)
	return cmp.Or(err, batchStatus(b, failUnder))
}
