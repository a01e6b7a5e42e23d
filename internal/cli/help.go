package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/report"
)

// setHelp makes help wrap its flags to the terminal, honour --json, and refuse a
// command that does not exist.
func (c *call) setHelp(root *cobra.Command) {
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		_ = c.print(fields(map[string]any{"help": helpText(cmd, 80)}), func(t report.Terminal) {
			fmt.Fprint(t.W, helpText(cmd, min(t.Columns, 100)))
		})
	})
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Short, help.Long, help.Use, help.Example = "Explain a command", "", "help [COMMAND]", "  judge help run"
	help.Args = func(_ *cobra.Command, args []string) error {
		if cmd, _, _ := root.Find(args); cmd == root {
			return c.unknownCommand(root, args)
		}
		return nil
	}
}

func helpText(cmd *cobra.Command, columns int) string {
	cmd.InheritedFlags() // merges them into cmd.Flags
	sections := []string{cmd.Long, "Usage:\n  " + cmd.UseLine()}
	if cmd.Long == "" {
		sections[0] = cmd.Short + "."
	}
	if cmd.HasSubCommands() {
		lines := []string{"Commands:"}
		for _, sub := range cmd.Commands() {
			if !sub.Hidden {
				lines = append(lines, "  "+display.Pad(sub.Name(), sub.NamePadding())+" "+sub.Short)
			}
		}
		sections = append(sections, strings.Join(lines, "\n"))
	}
	sections = append(sections, "Examples:\n"+cmd.Example, "Flags:\n"+cmd.Flags().FlagUsagesWrapped(columns))
	return strings.Join(sections, "\n\n")
}
