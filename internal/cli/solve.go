package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *call) solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve PROBLEM",
		Short: "Print the reference's answer to stdin",
		Long: `Read one input from stdin and print the answer of the problem's reference.

An input that breaks the problem's rules is refused with exit code 1.`,
		Example:           "  judge solve bossroom < input.txt",
		ValidArgsFunction: c.completeProblemThen(cobra.ShellCompDirectiveNoFileComp),
		RunE:              func(cmd *cobra.Command, args []string) error { return c.solve(cmd.Context(), args[0]) },
	}
	c.problemsFlag(cmd)
	c.overrideFlags(cmd, "gen", "checker", "tolerance", "ignore-case")
	c.buildFlags(cmd)
	return cmd
}

func (c *call) solve(ctx context.Context, name string) error {
	id, answer, err := c.app.Solve(ctx, name, c.stdin(ctx))
	if err != nil {
		return err
	}
	if !c.json {
		return answer.Copy(ctx, c.stdout) // it may be too large for memory
	}
	text, err := answer.ReadAll(ctx)
	if err != nil {
		return err
	}
	return c.print(fields(map[string]any{"problem": id, "answer": string(text)}), nil)
}
