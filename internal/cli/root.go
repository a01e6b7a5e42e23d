package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/problems"
)

var commands []func(*app) *cobra.Command

// register adds a command. Each command's file calls it from init.
func register(command func(*app) *cobra.Command) {
	commands = append(commands, command)
}

// Main runs the judge with the given arguments and returns its exit code.
func Main(args []string) int {
	if code, served := program.ServeBuiltin(problems.All(), args); served {
		return code
	}

	a := newApp()
	defer a.close()
	root := rootCommand(a)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(a.interruptible())
	if err != nil && !a.started {
		// The flags were not all read, and a script still needs its document.
		a.json = asksForJSON(args)
		err = usageError(cmd, err)
	}
	return a.exit(err, args)
}

func rootCommand(a *app) *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:   "judge COMMAND",
		Short: "Grade programs as an online judge does",
		Example: `  judge list
  judge show bossroom
  judge run bossroom sol.cpp`,
		Args: a.unknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case showVersion:
				return a.printVersion()
			case a.json:
				return wrongCallf("no command given; `judge help` lists them")
			}
			return cmd.Help()
		},
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			// Cobra checks these after this hook, too late to count as usage errors.
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := cmd.ValidateFlagGroups(); err != nil {
				return err
			}
			a.started, a.reports.cmd = true, cmd
			a.stopCommands(cmd)
			return nil
		},
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(a.flagError)
	root.Flags().BoolVar(&showVersion, "version", false, "print the version")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON document on stdout, and nothing else")
	root.PersistentFlags().Var(choice{&a.color, colorModes}, "color", "colour the output `WHEN`: auto, always or never")
	completeWith(root, "color", colorModes...)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	a.setHelp(root)
	return root
}

// unknownCommand explains a first argument that names no command.
func (a *app) unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			names = append(names, cmd.Name())
		}
	}
	hint := "the commands are " + strings.Join(names, ", ")
	if _, err := a.catalog().Find(args[0]); err == nil {
		hint = fmt.Sprintf("did you mean `%s`?", commandLine("show", args[0]))
		if len(args) > 1 {
			hint = fmt.Sprintf("did you mean `%s`?", commandLine("run", args[0], args[1]))
		}
	} else if near := suggest.Nearest(args[0], names); near != "" {
		hint = fmt.Sprintf("did you mean %q?", near)
	}
	return wrongCallf("unknown command %q; %s", args[0], hint)
}

// arguments checks a command's arguments against the names in its Use line,
// where [NAME] is optional and NAME... repeats.
func arguments(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	var missing []string
	for _, name := range names[min(len(args), len(names)):] {
		if !strings.HasPrefix(name, "[") {
			missing = append(missing, name)
		}
	}
	switch {
	case len(missing) > 0:
		return fmt.Errorf("missing %s", strings.Join(missing, " and "))
	case len(args) > len(names) && !strings.Contains(cmd.Use, "..."):
		return fmt.Errorf("unexpected argument %q", args[len(names)])
	}
	return nil
}
