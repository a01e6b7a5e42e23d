package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/create"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/report"
)

func (c *call) newCommand() *cobra.Command {
	o := create.Options{Language: create.Languages[0]}
	cmd := &cobra.Command{
		Use:   "new ID",
		Short: "Start a problem",
		Long: `Make a small complete problem in the folder ID under --problems, to edit into
your own. It has a statement, samples, a reference, an input spec and a wrong
solution, and passes judge verify as it stands. --subtasks can go with --checker
or with --interactor.`,
		Example: `  judge new stretch --lang python
  judge new secret --interactor --subtasks`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			id := args[0]
			dir, files, err := c.app.NewProblem(id, o)
			if err != nil {
				return err
			}
			return c.print(fields(map[string]any{"problem": id, "dir": dir, "language": o.Language, "files": files}), func(t report.Terminal) {
				c.printNextSteps(t.W, id, dir, o)
			})
		},
	}
	choiceFlag(cmd, "lang", &o.Language, create.Languages, "write its programs in `LANGUAGE`: cpp, python or go")
	cmd.Flags().BoolVar(&o.Subtasks, "subtasks", false, "give its groups points")
	cmd.Flags().BoolVar(&o.Checker, "checker", false, "give it a checker program, for a task with several right outputs")
	cmd.Flags().BoolVar(&o.Interactor, "interactor", false, "make it interactive")
	c.problemsFlag(cmd)
	return cmd
}

func (c *call) printNextSteps(w io.Writer, id, dir string, o create.Options) {
	fmt.Fprintf(w, "Created %s, a small complete problem. Make it yours, in this order:\n\n", display.Escape(dir))
	ext, settings := "."+create.Extension(o.Language), "its title, limits and generated tests"
	if o.Subtasks {
		settings = "its title, limits, subtasks and generated tests"
	}
	rows := [][]string{
		{"  statement.md", "the task"},
		{"  problem.toml", settings},
		{"  input.spec", "what a valid input is; the tests are drawn from it"},
	}
	if o.Checker {
		rows = append(rows, []string{"  check" + ext, "decides whether an output is right"})
	} else if o.Interactor {
		rows = append(rows, []string{"  interact" + ext, "talks to the program, and gives the verdict"})
	}
	rows = append(rows, []string{"  solutions/", "the reference, and a wrong solution that the tests must catch"})
	if !o.Interactor {
		rows = append(rows, []string{"  brute" + ext, "a slow second opinion"})
	}
	display.Table(w, append(rows, []string{"  tests/", "samples and corner cases: delete these, and add your own"}))
	if !o.Checker && !o.Interactor {
		fmt.Fprintf(w, "\nvalidate%s and generate%[1]s are for what a spec cannot say, and unused until problem.toml names them.\n", ext)
	}
	fmt.Fprintln(w, "\nNext:")
	for _, args := range [][]string{{"show", id}, {"add", id, "--group", "sample"}, {"verify", id}} {
		fmt.Fprintln(w, " ", commandLine(append(args, c.problemsArgs()...)...))
	}
}
