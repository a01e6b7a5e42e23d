package supply

import (
	"context"
	"errors"
	"fmt"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec/generate"
)

// addDraws adds draws from the spec. Half are for the most general group, and the rest for those
// that narrow the spec.
func (s *Supply) addDraws(context.Context) error {
	if s.suite.Problem.InputSpec == nil {
		return nil
	}
	for _, size := range []generate.Size{generate.Small, generate.Medium, generate.Max} {
		var narrowed []source
		for _, g := range s.groups[1:] {
			if len(g.Constraints) > 0 {
				narrowed = append(narrowed, s.drawn(g, size))
			}
		}
		s.add(size, s.drawn(s.groups[0], size))
		s.add(size, narrowed...)
	}
	return nil
}

// drawn returns the source of a group's draws from the spec, as a [[generator]] makes them.
func (s *Supply) drawn(g group, size generate.Size) source {
	return func(ctx context.Context, k int) (Input, bool, error) {
		entry := problem.SpecGenerator(s.suite.Problem.SpecOf(g.Name), g.Name, size)
		entry.Seed, entry.Count = s.rand(k, g.Name, size.String()).Int(1, maxSeed), 1
		input, err := s.suite.Generate(ctx, entry.Test(entry.Seed))
		if errors.As(err, new(suite.DrawError)) {
			return Input{}, false, nil
		} else if err != nil {
			return Input{}, false, s.generatorError(ctx, entry, err)
		}
		origin := fmt.Sprintf("the spec, size %s, seed %d", size, entry.Seed)
		return Input{testcase.Case{Input: input, Rules: g.rules}, g.Name, origin, entry}, true, nil
	}
}
