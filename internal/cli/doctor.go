package cli

import (
	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/report"
)

func (c *call) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what this machine offers, and how to get the rest",
		Long: `Show the level of isolation, how time and memory are counted, the cache folder
and each language's toolchain, with the fix for whatever is missing.

The exit code is 0 even if something is missing. To require a level, name it
with --isolation.`,
		Example: `  judge doctor
  judge doctor --isolation full --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			d, err := c.app.Doctor(cmd.Context())
			if err != nil {
				return err
			}
			return c.print(noHiddenTests{d}, func(t report.Terminal) { t.Doctor(d) })
		},
	}
	c.buildFlags(cmd)
	_ = cmd.Flags().MarkHidden("include") // these change nothing here
	_ = cmd.Flags().MarkHidden("encoding")
	return cmd
}
