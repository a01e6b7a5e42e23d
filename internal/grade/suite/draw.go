package suite

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/spec/generate"
)

// The validators may refuse maxDraws inputs for one test, or fewer if those reach
// maxDrawnBytes. Neither is a time, so every machine makes the same test or none.
const maxDraws, maxDrawnBytes = 200, 256 * units.MiB

// A DrawError says that a spec gave no input for one seed: a rule cannot be met, or the
// validators refused every draw. Another seed may still give one.
type DrawError struct{ error }

// Draw is [Suite.Generate] for a generator with a spec. shortfall is as from [generate.Input].
func (s *Suite) Draw(ctx context.Context, t problem.Test) (input testcase.Data, shortfall string, err error) {
	input, err = s.collect(ctx, func(ctx context.Context, w io.Writer) error { return s.draw(ctx, t, w, &shortfall) })
	return input, shortfall, err
}

// draw writes the input of a test whose generator has a spec: the first draw that the
// validators accept.
func (s *Suite) draw(ctx context.Context, t problem.Test, w io.Writer, shortfall *string) error {
	g := t.Generator
	drawer := func(n int) producer {
		return func(ctx context.Context, w io.Writer) (err error) {
			seed := slices.Concat([]string{g.Group, g.Size.String(), strconv.Itoa(n)}, g.Arguments(t.Seed))
			*shortfall, err = generate.Input(ctx, g.Spec, kit.NewRand(seed...), g.Size, w)
			if err != nil && ctx.Err() == nil {
				return DrawError{err}
			}
			return err
		}
	}
	if len(s.Problem.Validators) == 0 {
		return drawer(0)(ctx, w)
	}
	var drawn int64
	for n := 0; ; n++ {
		input, err := s.collect(ctx, drawer(n))
		if err != nil {
			return err
		}
		reason, err := s.askValidators(ctx, testcase.Case{Input: input}, g.Group)
		if err != nil {
			return err
		}
		if reason == "" {
			return input.Copy(ctx, w)
		}
		if drawn += input.Size(); n+1 == maxDraws || drawn > maxDrawnBytes {
			return DrawError{fmt.Errorf("the validator refused %d inputs in a row that were drawn from the spec; "+
				"add its rule to the spec, or make these inputs with a program\nof the last, it said: %s", n+1, reason)}
		}
	}
}

// drawing adds all that the inputs of a generator with a spec depend on, but its arguments.
func (d *digester) drawing(g *problem.Generator) {
	p := d.suite.Problem
	d.add("spec", g.Spec.Source(), g.Group, g.Size, generate.Version)
	for i := range p.Validators {
		d.program("validator", &p.Validators[i])
		d.add("validator arguments", p.ValidatorProtocol, fmt.Sprintf("%q", p.Group(g.Group).ValidatorArgs))
	}
}

// drawKey is to a generator with a spec what ProgramKey is to one with a program.
func (s *Suite) drawKey(ctx context.Context, g *problem.Generator) (string, error) {
	p := s.Problem
	parts := []string{memo.Build(), g.Spec.Source(), g.Group, g.Size.String(), string(p.ValidatorProtocol), cache.Key(p.Group(g.Group).ValidatorArgs...)}
	for i := range p.Validators {
		key, err := s.ProgramKey(ctx, "validator", &p.Validators[i])
		if err != nil {
			return "", err
		}
		parts = append(parts, key)
	}
	return cache.Key(parts...), nil
}
