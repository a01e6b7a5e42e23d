package cli

import (
	"strings"

	"github.com/spf13/cobra"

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

// completeFrom completes a flag's value from the problem in the first argument.
func (c *call) completeFrom(list func(*problem.Problem) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) (words []string, _ cobra.ShellCompDirective) {
		if len(args) == 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		if p, err := c.app.Catalog().Find(args[0]); err == nil {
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
