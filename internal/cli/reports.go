package cli

import (
	"strings"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
	"github.com/spf13/cobra"
)

// reportFlag adds --report. The command calls openReports before it prints anything.
func (c *call) reportFlag(cmd *cobra.Command) {
	names := report.FormatNames()
	cmd.Flags().StringArrayVar(&c.reportRequests, "report", nil, "write a report, as `FORMAT=FILE`: "+strings.Join(names, ", ")+" (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("report", func(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(word, "=") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var starts []string
		for _, name := range names {
			starts = append(starts, name+"=")
		}
		return starts, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
	})
}

// openReports checks the reports against the paths that the command reads. If one goes
// to stdout, the text for people moves to stderr.
func (c *call) openReports(inputs ...string) (*app.Reports, error) {
	reports, err := c.app.OpenReports(app.ReportOptions{
		Requests: c.reportRequests, Inputs: append(inputs, c.app.Overrides.Files()...),
		Stdout: c.stdout, Stderr: c.stderr, StdoutTaken: c.json, Roster: c.roster, PartOfClass: c.partOfClass,
	})
	if err == nil && reports.OnStdout {
		c.stdout = c.stderr
	}
	return reports, err
}

// rosterFlag adds --roster, which openReports reads.
func (c *call) rosterFlag(cmd *cobra.Command) {
	cmd.Flags().Func("roster", "match the authors to the class in `FILE`: Canvas's or Moodle's export, or a list of names and ids", func(name string) error {
		c.roster = &name
		return nil
	})
}

// reportFailure gives Gradescope its results.json when `grade` ends with an error. It
// looks for that among the arguments, since a bad flag stops the parser.
func (c *call) reportFailure(err error, args []string) {
	o := app.ReportOptions{Stdout: c.stdout, Stderr: c.stderr, StdoutTaken: c.json}
	for i, arg := range args {
		flag, value, _ := strings.Cut(arg, "=")
		switch {
		case i > 0 && args[i-1] == "--report":
			o.Requests = append(o.Requests, arg)
		case flag == "--report":
			o.Requests = append(o.Requests, value)
		default:
			o.Inputs = append(o.Inputs, arg, value)
		}
	}
	message := withoutCredentials(result.RedactError(err), args)
	if c.interrupted.Load() {
		message = "interrupted"
	}
	c.app.ReportFailure(o, message)
}

// warnLast gives warnings after a batch's table, which would bury them if they came first.
func (c *call) warnLast(warnings []string) {
	for _, warning := range warnings {
		c.Warn(warning)
	}
}

func failUnderFlag(cmd *cobra.Command, points **float64) {
	valueFlag(cmd, "fail-under", points, parsePoints, "exit 1 for a score under `POINTS`, instead of for any that is not accepted")
}

// batchStatus returns what ends a command whose result is b.
func batchStatus(b *result.Batch, failUnder *float64) error {
	if outcome := b.Exit(failUnder); outcome != result.Passed {
		return status(outcome)
	}
	return nil
}
