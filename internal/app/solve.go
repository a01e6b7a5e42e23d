package app

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
)

// ErrInvalidInput says that the problem's spec or validator has refused the input of Solve.
var ErrInvalidInput = errors.New("the input is not valid")

// Solve returns a problem's id, and its solver's answer to the input in stdin.
func (a *App) Solve(ctx context.Context, name string, stdin func() io.Reader) (id string, answer testcase.Data, err error) {
	p, err := a.openProblem(name)
	if err != nil {
		return "", answer, err
	}
	defer p.Close()
	if k := kind.Of(p); k.Output() != kind.ProgramOutput {
		return "", answer, Usagef("problem %q is %s, so an input alone has no answer", p.ID, k.Name())
	}
	if p.Solver() == nil {
		return "", answer, Usagef("problem %q has no reference; %s", p.ID, p.Advice.AddReference)
	}
	s, err := a.openSuite(p)
	if err != nil {
		return "", answer, err
	}
	input, err := s.Read(ctx, fsutil.Limit(stdin(), add.MaxSize))
	if errors.Is(err, fsutil.ErrTooLarge) {
		err = Usagef("stdin: %w", err)
	}
	if err != nil {
		return "", answer, err
	}

	progress := a.ui.StartProgress()
	defer progress.Stop()
	progress.Doing("solving")
	tc, reason, err := s.ValidateTyped(ctx, testcase.Case{Input: input}, "")
	if err == nil && reason != "" {
		err = fmt.Errorf("%w: %s", ErrInvalidInput, reason)
	}
	if err == nil {
		tc, err = s.Solve(ctx, tc)
	}
	if err == nil && tc.NoAnswer != "" {
		err = errors.New(tc.NoAnswer)
	}
	return p.ID, tc.Answer, err
}
