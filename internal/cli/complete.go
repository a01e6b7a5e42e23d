package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
)

// completeWith completes a flag's value from words, and never with files.
func completeWith(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// completeProblemThen completes a first argument that is a PROBLEM, and the
// other arguments as later says.
func (c *call) completeProblemThen(later cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, later
		}
		var words []string
		for _, p := range c.app.Catalog().Starting(prefix) {
			if !offered(p.ID, prefix) {
				continue
			}
			if p.Title == p.ID {
				words = append(words, p.ID)
			} else {
				words = append(words, cobra.CompletionWithDesc(p.ID, display.Escape(p.Title)))
			}
		}
		if words == nil {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeProblemOrProgram completes the arguments [PROBLEM] PROGRAM. A shell offers
// either words or files, so the first argument gets files if a source starts with what was
// typed, or if nothing was typed in a folder of samples and sources.
func (c *call) completeProblemOrProgram(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	words, directive := c.completeProblemThen(cobra.ShellCompDirectiveDefault)(cmd, args, prefix)
	entries, _ := os.ReadDir(".") // a folder that cannot be listed offers no program
	languages, _ := c.app.Languages()
	if words == nil || slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return strings.HasPrefix(e.Name(), prefix) && languages.ForFile(e.Name()) != "" && (prefix != "" || c.app.IsProblem(app.WorkingFolder))
	}) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return words, directive
}

// completeFrom completes a flag's value from the problem in the first argument, or else
// from that in the working folder.
func (c *call) completeFrom(list func(*problem.Problem) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) (words []string, _ cobra.ShellCompDirective) {
		name := app.WorkingFolder
		if len(args) > 1 || len(args) == 1 && c.app.IsProblem(args[0]) {
			name = args[0]
		}
		if p, err := c.app.Catalog().Find(name); err == nil {
			defer p.Close()
			for _, word := range list(p) {
				if offered(word, prefix) {
					words = append(words, word)
				}
			}
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}

// offered leaves out a name that the terminal or the shell would interpret.
func offered(word, prefix string) bool {
	return strings.HasPrefix(word, prefix) && display.Escape(word) == word && !strings.ContainsAny(word, "$`")
}

// testNames returns the names that --test takes: groups and tests.
func testNames(p *problem.Problem) []string {
	var names []string
	group := ""
	for _, t := range p.Tests {
		if t.Group != group && t.Group != "" {
			names = append(names, t.Group)
		}
		names, group = append(names, t.Name), t.Group
	}
	return names
}

func (c *call) completeLanguages(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	languages, _ := c.app.Languages() // a broken table leaves the built-in one
	return languages.IDs(), cobra.ShellCompDirectiveNoFileComp
}
