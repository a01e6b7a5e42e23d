package app

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// An Input is the user's own input to [App.Run].
type Input struct {
	Path  string // a file, or "-" for Stdin
	Stdin func() io.Reader

	kept *add.Input // what a stream gave, for later rounds of a watch
}

// isStream reports whether the input can be read only once.
func (in *Input) isStream() bool {
	info, err := os.Stat(in.Path)
	return in.Path == add.Stdin || err == nil && !info.Mode().IsRegular()
}

func (in *Input) read(ctx context.Context) (*add.Input, error) {
	if in.kept != nil {
		return in.kept, nil
	}
	if info, err := os.Stat(in.Path); in.Path != add.Stdin && err == nil && info.IsDir() {
		return nil, Usagef("--input %q is a folder; name one file", in.Path)
	}
	inputs, _, err := add.Read(ctx, []string{in.Path}, "", in.Stdin)
	if err != nil {
		return nil, err
	}
	if in.isStream() {
		in.kept = &inputs[0]
	}
	return &inputs[0], nil
}

// openGiven reads and validates the user's input. One that is not valid is run all the same,
// as it may be meant to try out a part of the program.
func (a *App) openGiven(ctx context.Context, s *suite.Suite, in *Input) (*grade.Given, error) {
	input, err := in.read(ctx)
	if err != nil {
		return nil, err
	}
	given := &grade.Given{Name: input.Source, Hidden: isHiddenInput(s.Problem, in.Path)}
	if given.Input, err = s.Read(ctx, bytes.NewReader(input.Text)); err != nil {
		return nil, err
	}
	if tests := testsOfInput(s.Problem, in.Path); tests != nil && tests[0].Answer != nil && s.Problem.LacksSolver() {
		a.warn("the stored answer is not used with --input; for that, give --test %s", display.ShellQuote(tests[0].Name))
	}
	progress := a.ui.StartProgress()
	defer progress.Stop()
	progress.Doing("validating")
	tc, reason, err := s.ValidateTyped(ctx, testcase.Case{Input: given.Input}, "")
	switch given.Invalid = reason != ""; {
	case given.Hidden && err != nil:
		return nil, suite.HiddenError(given.Name+" could not be validated", err)
	case err != nil:
		return nil, err
	case !given.Invalid:
		given.Input = tc.Input
	case given.Hidden: // a warning is not redacted
		a.warn("%s is not a valid input", given.Name)
	default:
		a.warn("%s is not a valid input: %s", given.Name, reason)
	}
	return given, nil
}

// testsOfInput returns the stored tests whose input is this very file.
func testsOfInput(p *problem.Problem, file string) (tests []problem.Test) {
	given, err := os.Stat(file)
	for _, t := range p.Tests {
		if err == nil && t.Input != nil && sameFile(given, t.Input.Disk) {
			tests = append(tests, t)
		}
	}
	return tests
}

func isHiddenInput(p *problem.Problem, file string) bool {
	return slices.ContainsFunc(testsOfInput(p, file), func(t problem.Test) bool { return p.Group(t.Group).Hidden })
}
