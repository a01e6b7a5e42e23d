package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/display"
)

func (c *call) specCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spec [PROBLEM]",
		Short: "Print a problem's input spec, or guess one",
		Long: `Print the problem's input spec. If it has none, print one that is guessed from its
stored tests and its generators' outputs, leaving out hidden groups.

With PROBLEM left out it is the working folder. Save a guess there as input.spec and
correct it against the statement: every command then uses that file.`,
		Example: `  judge spec > input.spec
  judge spec --gen gen.py
  judge spec ./my-problem`,
		ValidArgsFunction: c.completeProblemThen(cobra.ShellCompDirectiveNoFileComp),
		RunE:              func(cmd *cobra.Command, args []string) error { return c.spec(cmd.Context(), problemOrHere(args)) },
	}
	c.problemsFlag(cmd)
	c.overrideFlags(cmd, "brute", "validator", "checker", "tolerance", "ignore-case")
	c.buildFlags(cmd)
	return cmd
}

// problemOrHere reads the argument [PROBLEM].
func problemOrHere(args []string) string {
	if len(args) == 0 {
		return app.WorkingFolder
	}
	return args[0]
}

func (c *call) spec(ctx context.Context, name string) error {
	s, err := c.app.Spec(ctx, name)
	if err != nil {
		return err
	}
	if c.json {
		return c.print(noHiddenTests{s}, nil)
	}
	if s.Guessed {
		c.note("This spec is a guess. Check it against the statement, above all its bounds.")
	}
	if c.stdout.terminal() {
		s.Text = display.EscapeLines(s.Text)
	}
	_, err = io.WriteString(c.stdout, s.Text)
	return err
}

// note prints a remark on stderr, for a command whose stdout holds only data.
func (c *call) note(text string) {
	fmt.Fprintln(c.stderr, c.stderr.palette().Dim(display.Escape(text)))
}
