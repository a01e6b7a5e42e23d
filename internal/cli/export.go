package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/report"
)

func (c *call) exportCommand() *cobra.Command {
	format := app.ExportFormats[0]
	cmd := &cobra.Command{
		Use:   "export PROBLEM DIR",
		Short: "Write out a problem with its tests and answers",
		Long: `Write a problem into DIR. A file that is already there is never changed.

  judge        a problem folder with every test stored
  icpc         a 2025-09 ICPC package, as BAPCtools reads
  icpc-legacy  a legacy ICPC package, as problemtools and DOMjudge read
  tests        NAME.in and NAME.ans for every test, in one folder

For all but tests, DIR must be new or empty.`,
		Example:           "  judge export bossroom mine\n  judge export bossroom package --format icpc",
		ValidArgsFunction: c.completeProblemThen(cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[1]
			id, tests, err := c.app.Export(cmd.Context(), args[0], dir, format)
			if err != nil {
				return err
			}
			return c.print(fields(map[string]any{"problem": id, "format": format, "dir": dir, "tests": tests}), func(t report.Terminal) {
				fmt.Fprintf(t.W, "Wrote %s to %s.\n", display.Count(tests, "test"), display.Escape(dir))
			})
		},
	}
	choiceFlag(cmd, "format", &format, app.ExportFormats, "write `FORMAT`: "+strings.Join(app.ExportFormats, ", "))
	c.problemsFlag(cmd)
	c.jobsFlag(cmd)
	c.limitFlags(cmd)
	c.buildFlags(cmd)
	return cmd
}
