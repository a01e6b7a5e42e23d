package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/report"
)

// Main runs the judge with the given arguments and returns its exit code.
func Main(args []string) int {
	if code, served := app.Serve(args); served {
		return code
	}
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	c := newCall(ctx)
	c.app.Detach = true
	defer c.resumeCommands()
	defer c.app.Close()
	c.handleSignals(interrupt)

	root := c.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !c.started {
		// The flags were not all read, and a script still needs its document.
		c.json = asksForJSON(args)
		err = withUsage(cmd, err)
	}
	if err != nil && cmd.Name() == "grade" && !c.graded {
		c.reportFailure(err, args)
	}
	return c.exit(err, args)
}

func (c *call) rootCommand() *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:   "judge COMMAND",
		Short: "Grade programs as an online judge does",
		Example: `  judge list
  judge show bossroom
  judge run bossroom sol.cpp
  judge run sol.cpp`,
		Args: c.unknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case showVersion:
				return c.printVersion()
			case c.json:
				return app.Usagef("no command given; `judge help` lists them")
			}
			return cmd.Help()
		},
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			// Cobra checks this after the hook, too late to count as a usage error.
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			c.started, c.app.ProblemsGiven = true, cmd.Flags().Changed("problems")
			c.stopCommands(cmd)
			return nil
		},
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.SetFlagErrorFunc(c.flagError)
	root.Flags().BoolVar(&showVersion, "version", false, "print the version")
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON document on stdout, and nothing else")
	root.PersistentFlags().Var(choice(&c.color, colorModes), "color", "colour the output `WHEN`: auto, always or never")
	completeWith(root, "color", colorModes...)
	root.AddCommand(
		c.runCommand(), c.stressCommand(), c.showCommand(), c.solveCommand(), c.specCommand(), c.genCommand(), c.listCommand(), c.receiveCommand(),
		c.gradeCommand(), c.reportCommand(), c.workerCommand(),
		c.newCommand(), c.addCommand(), c.verifyCommand(), c.hardenCommand(), c.exportCommand(),
		c.doctorCommand(), c.cleanCommand(), c.completionCommand(), c.versionCommand(),
	)
	for _, cmd := range root.Commands() {
		cmd.Args = arguments
		if len(argumentNames(cmd)) == 0 {
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
	}
	c.setHelp(root)
	return root
}

// unknownCommand explains a first argument that names no command.
func (c *call) unknownCommand(root *cobra.Command, args []string) error {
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
	if c.app.IsProblem(args[0]) {
		hint = fmt.Sprintf("did you mean `%s`?", commandLine("show", args[0]))
		if len(args) > 1 {
			hint = fmt.Sprintf("did you mean `%s`?", commandLine("run", args[0], args[1]))
		}
	} else if near := suggest.Nearest(args[0], names); near != "" {
		hint = fmt.Sprintf("did you mean %q?", near)
	} else if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
		hint = fmt.Sprintf("did you mean `%s`?", commandLine("run", args[0]))
	}
	return app.Usagef("unknown command %q; %s", args[0], hint)
}

// argumentNames returns the words of a command's Use line between its name and its flags.
func argumentNames(cmd *cobra.Command) []string {
	use, _, _ := strings.Cut(cmd.Use, " --")
	return strings.Fields(use)[1:]
}

// arguments checks a command's arguments against the names in its Use line,
// where [NAME] is optional and NAME... repeats.
func arguments(cmd *cobra.Command, args []string) error {
	names := argumentNames(cmd)
	required := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, "[") })
	switch {
	case len(args) < len(required):
		return fmt.Errorf("missing %s", strings.Join(required[len(args):], " and "))
	case cmd.Name() == "stress" && len(args) == 3:
		return fmt.Errorf("unexpected argument %q; a brute force goes after --brute, and a generator after --gen", args[2])
	case len(args) > len(names) && !strings.Contains(cmd.Use, "..."):
		return fmt.Errorf("unexpected argument %q", args[len(names)])
	}
	return nil
}

// problemAndProgram reads the arguments [PROBLEM] PROGRAM.
func problemAndProgram(args []string) (problem, program string) {
	if len(args) == 1 {
		return app.WorkingFolder, args[0]
	}
	return args[0], args[1]
}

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
