package cli

import (
	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/report"
)

func (c *call) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the problems",
		Long:  "List the problems in --problems and the built-in ones. One that cannot be loaded\ngets a warning.",
		Example: `  judge list
  judge list --problems course/week1 --json`,
		RunE: func(*cobra.Command, []string) error {
			problems, broken, err := c.app.List()
			if err != nil {
				return err
			}
			return c.print(noHiddenTests{report.NewProblemList(problems, broken)}, func(t report.Terminal) { t.Problems(problems) })
		},
	}
	c.problemsFlag(cmd)
	return cmd
}
