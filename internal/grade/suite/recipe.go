package suite

import (
	"context"
	"fmt"
	"io"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
)

// The keys in this file change whenever what they stand for may have changed.
// None builds or runs a program, or reads a large file that it has read before.

// ProgramKey stands for one of the problem's programs on this machine.
func (s *Suite) ProgramKey(ctx context.Context, role string, spec *program.Spec) (string, error) {
	return s.key(ctx, call{role: role, spec: spec})
}

// InputKey stands for a test's input.
func (s *Suite) InputKey(ctx context.Context, t problem.Test) (string, error) {
	key, err := s.inputKey(ctx, t)
	if t.Sums != (problem.Sums{}) {
		key = cache.Key(key, t.Sums.Input, t.Sums.Answer)
	}
	return key, err
}

func (s *Suite) inputKey(ctx context.Context, t problem.Test) (string, error) {
	if t.Input != nil {
		return s.fileKey(ctx, t.Input)
	}
	key, err := s.ProgramKey(ctx, "generator", &t.Generator.Program)
	return cache.Key(append([]string{key}, t.Generator.Arguments(t.Seed)...)...), err
}

// AnswerKey stands, together with InputKey, for a test's answer.
func (s *Suite) AnswerKey(ctx context.Context, t problem.Test) (string, error) {
	switch {
	case t.Answer != nil:
		return s.fileKey(ctx, t.Answer)
	case s.Problem.Reference == nil, s.Problem.Interactor != nil && !s.logAnswers():
		return "", nil
	}
	key, err := s.ProgramKey(ctx, "reference", s.Problem.Reference)
	if err == nil && s.logAnswers() {
		return s.logKey(ctx, key, Data{rules: t.Rules})
	}
	return key, err
}

// RulesKey stands for the ways in which a test is judged differently from the rest.
func RulesKey(t problem.Test) string {
	return fmt.Sprintf("%#v %q %v", t.Rules.Compare, t.Rules.Args, t.Rules.MaxScore) + givenKey(t.Rules)
}

// CheckerKey stands, together with RulesKey, for all that decides whether an output
// is right.
func (s *Suite) CheckerKey(ctx context.Context) (string, error) {
	p := s.Problem
	parts := []string{fmt.Sprintf("%#v %t %t", p.Checker.Compare, p.Checker.CompareLog, p.Checker.SameGaps)}
	add := func(role string, tool *problem.Tool) error {
		key, err := s.ProgramKey(ctx, role, &tool.Program)
		parts = append(parts, role, key, fmt.Sprintf("%s %q %v %t %t", tool.Protocol, tool.Args, tool.MaxScore, tool.NoScore, tool.Trimmed))
		return err
	}
	for i := range p.Checker.Tools {
		if err := add("checker", &p.Checker.Tools[i]); err != nil {
			return "", err
		}
	}
	if p.Interactor != nil {
		if err := add("interactor", p.Interactor); err != nil {
			return "", err
		}
	}
	return cache.Key(parts...), nil
}

func (s *Suite) fileKey(ctx context.Context, file *problem.File) (string, error) {
	data, err := s.stored(ctx, file)
	if err != nil {
		return "", err
	}
	return data.Digest()
}

// Regenerate returns a generated test's input. Unlike Input, it always runs the
// generator.
func (s *Suite) Regenerate(ctx context.Context, t problem.Test) (Data, error) {
	c := call{role: "generator", spec: &t.Generator.Program, args: t.Generator.Arguments(t.Seed), test: t.Name}
	return s.collect(ctx, func(w io.Writer) error { return s.produce(ctx, c, w) })
}
