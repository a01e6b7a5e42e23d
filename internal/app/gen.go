package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

// GenOptions say which input [App.Gen] makes.
type GenOptions struct {
	Problem string
	Seed    int
	Size    generate.Size
	Group   string

	Public bool // the input goes to a log that others read, so it cannot be a hidden test
}

// A Generated is one new input.
type Generated struct {
	Problem   string
	Input     testcase.Data
	Generator string // the name of the one that printed it; "" if it was drawn from a spec
	Guessed   bool   // that spec is a guess
}

// Gen makes one input: from the problem's spec, else a generator, else a guessed spec.
func (a *App) Gen(ctx context.Context, o GenOptions) (_ *Generated, err error) {
	s, err := a.openInputs(ctx, o.Problem)
	if err != nil {
		return nil, err
	}
	p := s.Problem
	defer p.Close()
	if err := p.CheckGroup(o.Group); err != nil {
		return nil, Usagef("--group: %w", err)
	}
	if o.Public && p.Group(o.Group).Hidden {
		return nil, Usagef("group %q is hidden, so its inputs are not printed in a CI log; `judge export` writes its tests to files", o.Group)
	}
	made := &Generated{Problem: p.ID}
	rules := p.SpecOf(o.Group)
	switch {
	case rules != nil && (a.Overrides.Gen == "" || a.Overrides.Spec != ""):
		made.Input, err = a.draw(ctx, s, rules, o)
	case len(p.Generators) > 0:
		made.Input, made.Generator, err = a.runGenerators(ctx, s, o)
	default:
		made.Guessed = true
		if _, rules, err = a.guess(ctx, s); err == nil {
			made.Input, err = a.draw(ctx, s, rules, o)
		}
	}
	return made, err
}

func (a *App) draw(ctx context.Context, s *suite.Suite, rules *spec.Spec, o GenOptions) (testcase.Data, error) {
	progress := a.ui.StartProgress()
	progress.Doing("generating")
	input, shortfall, err := s.Draw(ctx, problem.SpecGenerator(rules, o.Group, o.Size).Test(o.Seed))
	progress.Stop()
	if errors.As(err, new(suite.DrawError)) {
		return input, usage(err)
	}
	if err == nil && shortfall != "" {
		a.warn("this input is smaller than the spec allows: %s", shortfall)
	}
	return input, err
}

// generatorsFor returns the generators to run: one that the seed picks, or for a size all.
func (a *App) generatorsFor(p *problem.Problem, o GenOptions) ([]*problem.Generator, error) {
	var generators []*problem.Generator
	for i := range p.Generators {
		if g := &p.Generators[i]; g.Group == o.Group || o.Group == "" && !p.Group(g.Group).Hidden || a.Overrides.Gen != "" {
			generators = append(generators, g)
		}
	}
	switch {
	case generators == nil && o.Group == "":
		return nil, Usagef("each generator of problem %q belongs to a hidden group; name one with --group", p.ID)
	case generators == nil:
		return nil, Usagef("problem %q has no spec, and no generator in group %q; leave --group out", p.ID, o.Group)
	case o.Size == generate.Mixed:
		return generators[o.Seed%len(generators):][:1], nil
	case len(generators) == 1:
		a.warn("--size has no effect: there is no spec, and only one generator to choose from")
	}
	return generators, nil
}

// runGenerators returns the smallest, the middle or the largest of their inputs, and the name of the one that printed it.
func (a *App) runGenerators(ctx context.Context, s *suite.Suite, o GenOptions) (testcase.Data, string, error) {
	generators, err := a.generatorsFor(s.Problem, o)
	if err != nil {
		return testcase.Data{}, "", err
	}
	progress := a.ui.StartProgress()
	defer progress.Stop()
	progress.Doing("generating")
	inputs := map[*problem.Generator]testcase.Data{}
	for _, g := range generators {
		seed := o.Seed
		if seed > g.LastSeed() {
			seed = (seed-1)%g.LastSeed() + 1
		}
		input, err := s.Generate(ctx, g.Test(seed))
		if err != nil {
			return input, "", err
		}
		inputs[g] = input
	}
	slices.SortStableFunc(generators, func(a, b *problem.Generator) int { return cmp.Compare(inputs[a].Size(), inputs[b].Size()) })
	at := map[generate.Size]int{generate.Medium: len(generators) / 2, generate.Max: len(generators) - 1}[min(o.Size, generate.Max)]
	return inputs[generators[at]], generators[at].Name, nil
}
