package suite

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
)

// The keys in this file are for the cache of one machine. Each changes whenever the
// thing that it identifies may have changed. None builds or runs a program, or reads
// a large file that it has read before.

// ProgramKey identifies one of the problem's programs.
func (s *Suite) ProgramKey(ctx context.Context, role string, spec *program.Spec) (string, error) {
	p, err := s.Open(role, spec)
	if err != nil {
		return "", err
	}
	key, err := p.Key(ctx)
	return key, ProgramError(role, spec, err)
}

// InputKey identifies a test's input.
func (s *Suite) InputKey(ctx context.Context, t problem.Test) (string, error) {
	key, err := s.inputKey(ctx, t)
	if t.Checksums != (problem.Checksums{}) {
		key = cache.Key(key, t.Checksums.Input, t.Checksums.Answer)
	}
	return key, err
}

func (s *Suite) inputKey(ctx context.Context, t problem.Test) (string, error) {
	if t.Input != nil {
		return s.fileDigest(ctx, t.Input)
	}
	key, err := s.generatorKey(ctx, t.Generator)
	return cache.Key(append([]string{key}, t.Generator.Arguments(t.Seed)...)...), err
}

func (s *Suite) generatorKey(ctx context.Context, g *problem.Generator) (string, error) {
	if g.Spec != nil {
		return s.drawKey(ctx, g)
	}
	return s.ProgramKey(ctx, "generator", &g.Program)
}

// AnswerKey identifies a test's answer, together with InputKey.
func (s *Suite) AnswerKey(ctx context.Context, t problem.Test) (string, error) {
	if t.Answer != nil {
		return s.fileDigest(ctx, t.Answer)
	}
	if !s.Solves() {
		return "", nil
	}
	p := s.Problem
	key, err := s.solverKey(ctx, s.SolverRole(), p.Solver(), t)
	if err != nil || !s.BruteSolves() || p.Reference == nil {
		return key, err
	}
	reference, err := s.solverKey(ctx, "reference", p.Reference, t)
	return cache.Key(key, reference), err
}

// solverKey identifies what a solver writes for a test, together with InputKey.
func (s *Suite) solverKey(ctx context.Context, role string, spec *program.Spec, t problem.Test) (string, error) {
	solver, err := s.ProgramKey(ctx, role, spec)
	parts := []string{solver, s.Kind.Settings()}
	if role == bruteRole { // the limits decide which tests it answers
		parts = append(parts, fmt.Sprint(s.Problem.Limits, s.Problem.Allowances, s.Problem.GivenTimeLimit))
	}
	if role, tool := s.Kind.Tool(); tool != nil && err == nil {
		var key string
		key, err = s.ProgramKey(ctx, role, &tool.Program)
		parts = slices.Concat(parts, []string{key}, tool.Args, t.Rules.Args)
	}
	return cache.Key(parts...), err
}

// RulesKey identifies a test's own rules.
func RulesKey(r problem.Rules) string {
	key := fmt.Sprintf("%#v %q %v", r.Compare, r.Args, r.MaxScore) + programRulesKey(r)
	if r.OnlyArgs {
		key += " only"
	}
	return key
}

// programRulesKey identifies the arguments and files that a test gives the program.
// It is "" if there are none.
func programRulesKey(r problem.Rules) string {
	key := ""
	if len(r.ProgramArgs) > 0 {
		key = fmt.Sprintf("%q", r.ProgramArgs)
	}
	if r.Files != nil {
		key += folderDigest(r.Files.FS, r.Files.Path)
	}
	return key
}

// CheckerKey identifies, together with RulesKey, all that decides whether a run is right.
func (s *Suite) CheckerKey(ctx context.Context) (string, error) {
	var settings strings.Builder
	d := digester{suite: s, w: &settings}
	d.checking()
	parts := []string{settings.String()}
	for _, t := range s.Tools() {
		key, err := s.ProgramKey(ctx, t.Role, &t.Program)
		if err != nil {
			return "", err
		}
		if parts = append(parts, key); t.KeepScore {
			parts = append(parts, "keep score")
		}
	}
	return cache.Key(parts...), d.err
}

func folderDigest(fsys fs.FS, dir string) string {
	files, err := program.ReadFiles(fsys, dir)
	if err != nil {
		return err.Error() // whatever uses the folder fails too
	}
	return files.Digest()
}
