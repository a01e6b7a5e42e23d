package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/report"
)

func (c *call) reportCommand() *cobra.Command {
	var (
		against   string
		failUnder *float64
	)
	cmd := &cobra.Command{
		Use:   "report RESULT.json...",
		Short: "Merge results, compare them, or write them in another format",
		Long: `Read what "judge grade" or "judge run" wrote as JSON, and show it or write it in
other formats. Several files, such as shards, are merged. - is stdin.

The exit code is 0 if every submission is accepted, 1 if one is not, 2 for a
usage error or a file that cannot be read, and 3 if the results hold a JE.`,
		Example: `  judge report shard-*.json --report csv=grades.csv --report html=class.html
  judge report new.json --against old.json --fail-under 0`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if givenEmpty(cmd, "against") {
				return app.Usagef("--against is empty; give it a file, or leave it out")
			}
			return c.report(cmd.Context(), args, against, failUnder)
		},
	}
	cmd.Flags().StringVar(&against, "against", "", "show whose verdict or score differs from that in `OLD.json`")
	failUnderFlag(cmd, &failUnder)
	_ = cmd.MarkFlagFilename("against", "json")
	c.reportFlag(cmd)
	c.rosterFlag(cmd)
	c.encodingFlag(cmd)
	return cmd
}

func (c *call) report(ctx context.Context, files []string, against string, failUnder *float64) error {
	reports, err := c.openReports(append([]string{against}, files...)...)
	if err != nil {
		return err
	}
	b, warnings, err := app.Merge(ctx, files, against, os.Stdin)
	if err != nil {
		return err
	}
	warnings = append(warnings, reports.MatchRoster(b)...)
	err = c.print(b, func(t report.Terminal) {
		t.Batch(b)
		if against != "" {
			t.Changes(b.Changes, against)
		}
	})
	c.warnLast(warnings)
	err = cmp.Or(err, reports.Write(b))
	c.annotate(b, ".", warnings)
	return cmp.Or(err, batchStatus(b, failUnder))
}
