package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/kit"
)

const (
	// needProtocol changes whenever an older worker would misread an order.
	needProtocol  = "judge protocol 1"
	needBuiltin   = "built-in "
	needIsolation = "isolation "
)

// programsOf returns those of a problem's programs that grading may run.
func programsOf(s *suite.Suite) (specs []*program.Spec) {
	p := s.Problem
	add := func(spec *program.Spec) {
		if spec != nil && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	for _, tool := range s.Tools() {
		add(&tool.Program)
	}
	for _, t := range p.Tests {
		if t.Input == nil {
			add(&t.Generator.Program)
		}
		if t.Answer == nil {
			add(p.Reference)
		}
	}
	if p.Reference != nil && p.Reference.Builtin != "" { // it is given only valid inputs
		add(p.Reference)
		for i := range p.Validators {
			add(&p.Validators[i])
		}
	}
	return specs
}

// problemNeeds returns what a worker must have for any submission to a problem.
func problemNeeds(ctx context.Context, s *suite.Suite) ([]string, error) {
	needs, builtins := []string{needProtocol}, []string{}
	if s.Problem.Dir == "" {
		builtins = append(builtins, s.Problem.ID)
	}
	for _, spec := range programsOf(s) {
		if id, _, ok := strings.Cut(spec.Builtin, "/"); ok {
			builtins = append(builtins, id)
			continue
		}
		prog, err := s.Builder.Open(*spec)
		if err != nil {
			return nil, err
		}
		needs = append(needs, prog.Need())
	}
	for _, id := range set(builtins) {
		need, err := builtinNeed(ctx, s.Builder, id)
		if err != nil {
			return nil, err
		}
		needs = append(needs, need)
	}
	return needs, nil
}

// builtinNeed names a built-in problem as this binary has it.
func builtinNeed(ctx context.Context, b *program.Builder, id string) (string, error) {
	i := slices.IndexFunc(b.Builtins, func(p kit.Builtin) bool { return p.ID == id })
	if i < 0 {
		return "", fmt.Errorf("there is no built-in problem %q", id)
	}
	p, err := problem.Load(b.Builtins[i].Files, id, "")
	if err != nil {
		return "", err
	}
	digest, err := suite.New(p, b).Digest(ctx)
	return fmt.Sprintf("%s%s (version %.8s)", needBuiltin, id, digest), err
}

// meets reports whether the machine of b has what a need names.
func meets(ctx context.Context, b *program.Builder, need string) bool {
	if rest, ok := strings.CutPrefix(need, needBuiltin); ok {
		id, _, _ := strings.Cut(rest, " ")
		own, err := builtinNeed(ctx, b, id)
		return err == nil && own == need
	}
	return need == needProtocol || need == needIsolation+string(b.Runner.Isolation()) || b.Meets(ctx, need)
}

// set returns the words of some lists in order, each once, without "".
func set(lists ...[]string) []string {
	words := slices.DeleteFunc(slices.Concat(lists...), func(word string) bool { return word == "" })
	slices.Sort(words)
	return slices.Compact(words)
}
