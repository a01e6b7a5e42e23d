package app

import (
	"context"
	"fmt"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/spec"
)

// A Spec is the text of a problem's spec.
type Spec struct {
	Problem string `json:"problem"`
	Text    string `json:"spec"`
	Guessed bool   `json:"guessed"`
}

// Spec returns a problem's spec, or else a guessed one.
func (a *App) Spec(ctx context.Context, name string) (*Spec, error) {
	s, err := a.openInputs(ctx, name)
	if err != nil {
		return nil, err
	}
	p := s.Problem
	defer p.Close()
	if p.InputSpec != nil {
		return &Spec{Problem: p.ID, Text: string(p.SpecFile.Text)}, nil
	}
	text, _, err := a.guess(ctx, s)
	return &Spec{Problem: p.ID, Text: text, Guessed: true}, err
}

// openInputs opens a problem for a command that only describes or makes inputs. The
// caller closes the problem.
func (a *App) openInputs(ctx context.Context, name string) (*suite.Suite, error) {
	a.inputsOnly = true
	p, err := a.open(name, true)
	if err != nil {
		return nil, err
	}
	s, err := a.openSuite(p)
	if err != nil {
		p.Close()
		return nil, err
	}
	a.warnIfRefused(ctx, s)
	return s, nil
}

func (a *App) guess(ctx context.Context, s *suite.Suite) (string, *spec.Spec, error) {
	p := s.Problem
	if len(p.Tests)+len(p.Unanswered)+len(p.Generators) == 0 {
		return "", nil, Usagef("problem %q has no spec, and no tests to guess one from; %s, or give --gen PROGRAM", p.ID, p.Advice.AddTests)
	}
	progress := a.ui.StartProgress()
	defer progress.Stop()
	progress.Doing("guessing a spec")
	text, guessed, err := s.Guess(ctx)
	if err != nil {
		return "", nil, usage(fmt.Errorf("cannot guess a spec for problem %q: %w", p.ID, err))
	}
	return text, guessed, nil
}

// warnIfRefused tells of a sample that the spec refuses. That is no error: a spec may have
// been narrowed to suit a brute force.
func (a *App) warnIfRefused(ctx context.Context, s *suite.Suite) {
	if t, reason := s.RefusedExample(ctx); reason != "" {
		rules := s.Problem.SpecFile.Name
		if len(s.Problem.Group(t.Group).Constraints) > 0 {
			rules += fmt.Sprintf(", with the constraints of group %q,", t.Group)
		}
		a.warn("%s refuses test %s: %s\ncorrect whichever is wrong, unless the spec is meant to be narrower than the statement",
			rules, t.Name, reason)
	}
}
