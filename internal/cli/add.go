package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/report"
)

func (c *call) addCommand() *cobra.Command {
	var o app.AddOptions
	cmd := &cobra.Command{
		Use:   "add PROBLEM [FILE...]",
		Short: "Add tests from files, a folder or stdin",
		Long: `Clean and validate each input, get its answer from the reference, check that
against the brute force, and store NAME.in and NAME.ans in the problem's tests.

Duplicates are skipped and nothing is overwritten. If one input is refused,
nothing is written and the exit code is 1. Tests for a built-in problem go to
ID/tests under --problems, where the next run finds them.`,
		Example: `  judge add bossroom corner.txt --name corner
  judge add bossroom < input.txt
  judge add sum cases/ --group large`,
		ValidArgsFunction: c.completeProblemThen(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Problem, o.Paths, o.Stdin = args[0], args[1:], c.stdin(cmd.Context())
			return c.add(cmd, o)
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.Name, "name", "", "call the test `NAME`, or several NAME-1, NAME-2 (default added-1, added-2)")
	f.StringVar(&o.Group, "group", "", "put the tests in `GROUP`, which a problem with points requires")
	f.StringVar(&o.Answer, "answer", "", "check the answer in `FILE` against the reference's, or store it if there is none")
	completeWith(cmd, "name")
	_ = cmd.RegisterFlagCompletionFunc("group", c.completeFrom(add.Groups))
	c.problemsFlag(cmd)
	c.overrideFlags(cmd, "gen")
	c.buildFlags(cmd)
	return cmd
}

func (c *call) add(cmd *cobra.Command, o app.AddOptions) error {
	for _, flag := range []string{"name", "answer", "problems"} {
		if givenEmpty(cmd, flag) {
			return app.Usagef("--%s is empty; give it a value, or leave it out", flag)
		}
	}
	r, err := c.app.Add(cmd.Context(), o)
	if err == nil {
		err = c.print(r, func(t report.Terminal) { c.printAdded(t.W, t.Palette, r) })
	}
	if err == nil && r.Count(add.Refused) > 0 {
		return errRejected
	}
	return err
}

func (c *call) printAdded(w io.Writer, palette display.Palette, r *add.Result) {
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %s %s\n", palette.Dim(label), display.Escape(text))
		}
	}
	for _, t := range r.Tests {
		source, name := display.Escape(t.Source), display.Escape(t.Name)
		switch t.Status {
		case add.Refused:
			fmt.Fprintf(c.stderr, "%s %s: %s\n", c.stderr.palette().Bad("refused"), source, formatMessage(t.Reason))
		case add.Duplicate:
			fmt.Fprintf(w, "%s %s: a duplicate of %s\n", palette.Warn("skipped"), source, name)
		case add.Added:
			fmt.Fprintf(w, "%s %s from %s\n", palette.Good("added"), name, source)
			detail("input  ", t.Input)
			detail("answer ", t.Answer)
			detail("cleaned", strings.Join(t.Cleaned, ", "))
			if len(t.Kept) > 0 {
				detail("kept   ", strings.Join(t.Kept, ", ")+", which may matter to this problem")
			}
			detail("brute  ", t.Brute)
		}
	}
	switch refused := r.Count(add.Refused); {
	case refused > 0 && len(r.Tests) > 1:
		fmt.Fprintf(w, "Nothing was written: %d of %d inputs refused.\n", refused, len(r.Tests))
	case r.Added == 0:
		fmt.Fprintln(w, "Nothing was written.")
	default:
		fmt.Fprintf(w, "Added %s to %s, which now has %d.\n", display.Count(r.Added, "test"), display.Escape(r.Problem), r.Total)
	}
}
