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
	language := create.Languages[0]
	cmd := &cobra.Command{
		Use:   "new ID",
		Short: "Start a problem",
		Long: `Make a small complete problem in the folder ID under --problems, to edit into
your own. It has a statement, samples, a reference, a brute force, an input spec
and a wrong solution, and passes judge verify as it stands.`,
		Example:           "  judge new stretch --lang python",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			id := args[0]
			dir, files, err := c.app.NewProblem(id, language)
			if err != nil {
				return err
			}
			return c.print(fields(map[string]any{"problem": id, "dir": dir, "language": language, "files": files}), func(t report.Terminal) {
				c.printNextSteps(t.W, id, dir, "."+create.Extension(language))
			})
		},
	}
	choiceFlag(cmd, "lang", &language, create.Languages, "write its programs in `LANGUAGE`: cpp, python or go")
	c.problemsFlag(cmd)
	return cmd
}

func (c *call) printNextSteps(w io.Writer, id, dir, ext string) {
	fmt.Fprintf(w, "Created %s, a small complete problem. Make it yours, in this order:\n\n", display.Escape(dir))
	display.Table(w, [][]string{
		{"  statement.md", "the task"},
		{"  problem.toml", "its title, limits and generated tests"},
		{"  input.spec", "what a valid input is; the tests are drawn from it"},
		{"  solutions/", "the reference, and a wrong solution that the tests must catch"},
		{"  brute" + ext, "a slow second opinion"},
		{"  tests/", "samples and corner cases: delete these, and add your own"},
	})
	fmt.Fprintf(w, "\nvalidate%s and generate%[1]s are for what a spec cannot say, and unused until problem.toml names them.\n", ext)
	fmt.Fprintln(w, "\nNext:")
	for _, args := range [][]string{{"show", id}, {"add", id, "--group", "sample"}, {"verify", id}} {
		fmt.Fprintln(w, " ", commandLine(append(args, c.problemsArgs()...)...))
	}
}
