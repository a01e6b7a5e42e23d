package suite

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/guess"
)

// A guess is made from at most this many stored tests and generated inputs, and this many bytes.
const (
	guessStored, guessGenerated, guessGenerators = 40, 24, 8
	guessBytes                                   = 2 * units.MiB
)

// guessName is what errors call a guessed spec.
const guessName = "the guessed spec"

// Guess returns a spec that is guessed from the stored tests and the outputs of the
// generators, leaving out hidden groups. It guesses only once.
func (s *Suite) Guess(ctx context.Context) (text string, sp *spec.Spec, err error) {
	g, err := s.guessed.get(ctx, func(ctx context.Context) (g guessed, err error) {
		g.text, g.spec, err = s.GuessWith(ctx)
		return g, err
	})
	return g.text, g.spec, err
}

// GuessWith is Guess with more examples, which the spec then accepts too. It guesses anew each time.
func (s *Suite) GuessWith(ctx context.Context, more ...[]byte) (text string, sp *spec.Spec, err error) {
	examples, err := s.guessExamples(ctx)
	if err != nil {
		return "", nil, err
	}
	if examples = append(examples, more...); examples == nil {
		return "", nil, errors.New("there is no input to guess from: it takes a sample or a generator's output that is not hidden, not empty, and at most " + units.Size(guessBytes))
	}
	if text, err = guess.Spec(ctx, examples); err == nil {
		sp, err = spec.Parse(guessName, []byte(text))
	}
	return text, sp, err
}

type guessed struct {
	text string
	spec *spec.Spec
}

// guessExamples returns the inputs to guess from, smallest first.
func (s *Suite) guessExamples(ctx context.Context) ([][]byte, error) {
	stored := s.visible(StoredUpTo(slices.Concat(s.Problem.Tests, s.Problem.Unanswered), guessBytes))
	tests := slices.Concat(stored[:min(len(stored), guessStored)], s.generatedExamples())
	inputs, errs := make([][]byte, len(tests)), make([]error, len(tests))
	var jobs errgroup.Group
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range tests {
		jobs.Go(func() error {
			tc, err := s.Input(ctx, t)
			if err == nil && tc.Input.Size() <= guessBytes {
				inputs[i], err = tc.Input.ReadAll(ctx)
			}
			if t.Generator == nil || !t.Generator.FixedSeedsOnly {
				errs[i] = err
			}
			return nil
		})
	}
	_ = jobs.Wait()
	if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
		return nil, err
	}

	slices.SortStableFunc(inputs, func(a, b []byte) int { return len(a) - len(b) })
	var examples [][]byte
	seen, total := map[string]bool{"": true}, 0
	for _, input := range inputs {
		if !seen[string(input)] && total+len(input) <= guessBytes {
			examples, seen[string(input)], total = append(examples, input), true, total+len(input)
		}
	}
	return examples, nil
}

// generatedExamples shares some seeds among the generators. Those that make no tests go first,
// since they are meant for searching and so give small inputs.
func (s *Suite) generatedExamples() (tests []problem.Test) {
	generators := s.Problem.VisibleGenerators()
	slices.SortStableFunc(generators, func(a, b *problem.Generator) int { return min(a.Count, 1) - min(b.Count, 1) })
	generators = generators[:min(len(generators), guessGenerators)]
	for _, g := range generators {
		for seed := 1; seed <= min(guessGenerated/len(generators), g.LastSeed()); seed++ {
			tests = append(tests, g.Test(seed))
		}
	}
	return tests
}
