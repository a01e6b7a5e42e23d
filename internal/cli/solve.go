package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
)

func init() { register(solveCommand) }

func solveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve PROBLEM",
		Short: "Print the reference's answer to stdin",
		Long: `Read one input from stdin and print the answer of the problem's reference.

An input that breaks the problem's rules is refused with exit code 1.`,
		Example:           "  judge solve bossroom < input.txt",
		Args:              arguments,
		ValidArgsFunction: a.completeProblemThen(cobra.ShellCompDirectiveNoFileComp),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.solve(cmd, args[0]) },
	}
	a.problemsFlag(cmd)
	a.buildFlags(cmd)
	return cmd
}

func (a *app) solve(cmd *cobra.Command, name string) error {
	ctx := cmd.Context()
	p, err := a.findProblem(cmd, name)
	if err != nil {
		return err
	}
	if p.Interactor != nil {
		return wrongCallf("problem %q is interactive, so an input alone has no answer", p.ID)
	}
	if p.Reference == nil {
		return wrongCallf("problem %q has no reference; %s", p.ID, p.Advice.AddReference)
	}
	s, err := a.openSuite(p)
	if err != nil {
		return err
	}
	input, err := s.Read(ctx, a.stdin(ctx))
	if err != nil {
		return err
	}

	progress := a.startProgress()
	progress.Doing("solving")
	answer, err := validateAndSolve(ctx, s, input)
	progress.Stop()
	if err != nil {
		return err
	}
	if !a.json {
		return answer.Copy(ctx, a.stdout)
	}
	var text strings.Builder
	if err := answer.Copy(ctx, &text); err != nil {
		return err
	}
	return a.printJSON(map[string]string{"problem": p.ID, "answer": text.String()})
}

func validateAndSolve(ctx context.Context, s *suite.Suite, input testcase.Data) (testcase.Data, error) {
	tc, reason, err := s.ValidateTyped(ctx, testcase.Case{Input: input}, "")
	if err != nil {
		return testcase.Data{}, err
	}
	if reason != "" {
		return testcase.Data{}, codedError{fmt.Errorf("the input is not valid: %s", reason), exitRejected}
	}
	tc, err = s.Solve(ctx, tc)
	return tc.Answer, err
}

// stdin returns the judge's input as a reader that an interrupt wakes.
func (a *app) stdin(ctx context.Context) io.Reader {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(a.stderr, a.stderr.palette().Dim("Type or paste the input, then press Ctrl-D."))
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, os.Stdin)
		w.CloseWithError(wrongCall(err))
	}()
	return r
}
