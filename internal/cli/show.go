package cli

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
)

func (c *call) showCommand() *cobra.Command {
	var lang string
	cmd := &cobra.Command{
		Use:   "show PROBLEM",
		Short: "Show a problem's statement, limits and samples",
		Example: `  judge show bossroom
  judge show knights --lang ko`,
		ValidArgsFunction: c.completeProblemThen(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, details, err := c.app.Show(cmd.Context(), args[0], lang, localeLanguage())
			if err != nil {
				return err
			}
			var unprinted error
			err = c.print(&details, func(t report.Terminal) { unprinted = t.Problem(p, details) })
			return cmp.Or(err, unprinted)
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "", "show the statement in language `CODE`, such as en or ko (default from the locale)")
	_ = cmd.RegisterFlagCompletionFunc("lang", c.completeFrom(statementLanguages))
	c.problemsFlag(cmd)
	c.buildFlags(cmd)
	return cmd
}

func statementLanguages(p *problem.Problem) []string {
	return slices.Sorted(maps.Keys(p.Statements))
}

// localeLanguage returns "ko" for a locale such as ko_KR.UTF-8.
func localeLanguage() string {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	return strings.ToLower(locale[:strings.IndexAny(locale+".", "_-.@")])
}
