package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/create"
	"github.com/judge/judge/internal/base/display"
)

func init() { register(newCommand) }

func newCommand(a *app) *cobra.Command {
	language := create.Languages[0]
	cmd := &cobra.Command{
		Use:   "new ID",
		Short: "Start a problem",
		Long: `Make a small complete problem in the folder ID under --problems, to edit into
your own. It has a statement, samples, a reference, a brute force, a validator,
a generator and a wrong solution, and passes judge verify as it stands.`,
		Example:           "  judge new stretch --lang python",
		Args:              arguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.newProblem(cmd, args[0], language) },
	}
	cmd.Flags().Var(choice{&language, create.Languages}, "lang", "write its programs in `LANGUAGE`: cpp, python or go")
	completeWith(cmd, "lang", create.Languages...)
	a.problemsFlag(cmd)
	return cmd
}

func (a *app) newProblem(cmd *cobra.Command, id, language string) error {
	if a.flags.problems == "" {
		return wrongCallf(`--problems is empty; write "." for the working folder`)
	}
	if err := create.CheckID(a.catalog(), id); err != nil {
		return wrongCall(err)
	}
	files, err := create.Create(a.flags.problems, id, language)
	if err != nil {
		return err
	}
	dir := filepath.Join(a.flags.problems, id)
	if a.json {
		return a.printJSON(map[string]any{"problem": id, "dir": dir, "language": language, "files": files})
	}

	ext := "." + create.Extension(language)
	fmt.Fprintf(a.stdout, "Created %s, a small complete problem. Make it yours, in this order:\n\n", display.Escape(dir))
	display.Table(a.stdout, [][]string{
		{"  statement.md", "the task"},
		{"  problem.toml", "its title, limits and generated tests"},
		{"  validate" + ext, "the rules of an input"},
		{"  solutions/", "the reference, and a wrong solution that the tests must catch"},
		{"  brute" + ext, "a slow second opinion"},
		{"  generate" + ext, "random inputs"},
		{"  tests/", "samples and corner cases: delete these, and add your own"},
	})
	var where []string
	if cmd.Flags().Changed("problems") {
		where = []string{"--problems", a.flags.problems}
	}
	fmt.Fprintln(a.stdout, "\nNext:")
	for _, call := range [][]string{{"show", id}, {"add", id, "--group", "sample"}, {"verify", id}} {
		fmt.Fprintln(a.stdout, " ", commandLine(slices.Concat(call, where)...))
	}
	return nil
}
