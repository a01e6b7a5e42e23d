package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
)

// setHelp makes help wrap its flags to the terminal, honour --json, and refuse a
// command that does not exist.
func (a *app) setHelp(root *cobra.Command) {
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		if a.json {
			_ = a.printJSON(map[string]string{"help": helpText(cmd, 80)})
			return
		}
		_, _ = a.stdout.Write([]byte(helpText(cmd, min(a.stdout.columns(), 100))))
	})
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Short, help.Long, help.Use, help.Example = "Explain a command", "", "help [COMMAND]", "  judge help run"
	help.Args = func(_ *cobra.Command, args []string) error {
		if cmd, _, _ := root.Find(args); cmd == root {
			return a.unknownCommand(root, args)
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
