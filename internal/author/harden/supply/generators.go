package supply

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec/generate"
)

const (
	// A generator that makes no tests is run with this many seeds, to see which sizes it writes.
	measuredSeeds = 3
	// A generator gets this many seeds to write an input of the size that is wanted.
	seedsForSize = 3
)

// generators returns the programs that can give new inputs for some group.
func (s *Supply) generators() (found []*problem.Generator) {
	for i := range s.suite.Problem.Generators {
		g := &s.suite.Problem.Generators[i]
		if g.Spec == nil && (g.HasSeedMark() || g.Count == 0) && s.groupsFor(provenance{group: g.Group, generated: true}) != nil {
			found = append(found, g)
		}
	}
	return found
}

// generated returns the source of all the generators that write inputs of a size.
func (s *Supply) generated(ctx context.Context, size generate.Size) (source, error) {
	bySize, err := s.measured.Get(ctx, func(ctx context.Context) (map[generate.Size][]source, error) {
		generators := s.generators()
		sizes := make([][]generate.Size, len(generators))
		jobs, ctx := errgroup.WithContext(ctx)
		jobs.SetLimit(runtime.GOMAXPROCS(0))
		for i, g := range generators {
			jobs.Go(func() (err error) {
				sizes[i], err = s.measure(ctx, g)
				return err
			})
		}
		err := jobs.Wait()
		bySize := map[generate.Size][]source{}
		for i, g := range generators {
			slices.Sort(sizes[i])
			for _, size := range slices.Compact(sizes[i]) {
				bySize[size] = append(bySize[size], s.generatedBy(g, size))
			}
		}
		return bySize, err
	})
	return inTurn(bySize[size]...), err
}

// measure returns the sizes of a generator's first inputs, which are in the cache if they are tests.
func (s *Supply) measure(ctx context.Context, g *problem.Generator) (sizes []generate.Size, _ error) {
	seeds := measuredSeeds
	if g.Count > 0 {
		seeds = min(seeds, g.Count)
	}
	for seed := g.FirstSeed(); seed < g.FirstSeed()+seeds && seed <= g.LastSeed(); seed++ {
		tc, err := s.suite.Input(ctx, g.Test(seed))
		if err != nil {
			return nil, s.generatorError(ctx, g, err)
		}
		sizes = append(sizes, sizeOf(tc.Input.Size()))
	}
	return sizes, nil
}

// generatorError returns the error of a generator, or nil if it is allowed to fail.
func (s *Supply) generatorError(ctx context.Context, g *problem.Generator, err error) error {
	switch {
	case g.FixedSeedsOnly:
		return ctx.Err()
	case s.suite.Problem.Group(g.Group).Hidden:
		return suite.HiddenError("cannot make an input for a hidden group", err)
	}
	return err
}

// generatedBy returns the source of a generator's inputs of one size.
func (s *Supply) generatedBy(g *problem.Generator, size generate.Size) source {
	return func(ctx context.Context, k int) (Input, bool, error) {
		r := s.rand(k, g.Group, g.Name, size.String())
		for range seedsForSize {
			entry := *g
			entry.Seed, entry.Count = r.Int(1, min(maxSeed, g.LastSeed())), 1
			input, warmed, err := s.generate(ctx, &entry)
			if err != nil {
				return Input{}, false, s.generatorError(ctx, g, err)
			}
			if got := sizeOf(input.Size()); got > size || size == generate.Max && got != size {
				continue
			}
			in, ok, err := s.place(ctx, input, fmt.Sprintf("generator %s, seed %d", g.Name, entry.Seed), provenance{group: g.Group, generated: true})
			entry.Group, in.Entry, in.warm = in.Group, &entry, warmed
			return in, ok, err
		}
		return Input{}, false, nil
	}
}
