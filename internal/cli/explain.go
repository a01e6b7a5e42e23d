package cli

import (
	"github.com/spf13/cobra"
)

// explainFlag adds --explain to a command that judges one program.
func explainFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("explain", false, "after a failure, name its cause and its line (default on a terminal)")
}

// explains reports whether a failure is to be explained.
func (c *call) explains(cmd *cobra.Command) bool {
	if !cmd.Flags().Changed("explain") {
		debug, _ := cmd.Flags().GetBool("debug") // false if the command has no such flag
		return debug || c.attended()
	}
	on, _ := cmd.Flags().GetBool("explain")
	return on
}

// attended reports whether a person is waiting for the result, as none is for a log or for JSON.
func (c *call) attended() bool { return !c.json && c.stdout.terminal() && !onActions() }
