package stress

import (
	"bytes"
	"context"
	"slices"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec/generate"
	"github.com/judge/judge/internal/stress/replay"
	"github.com/judge/judge/internal/stress/shrink"
)

const (
	// A generator whose first input is over maxSampleSize is unlikely to write a small one.
	maxSampleSize = 2048

	// How many inputs a sample takes from each generator: more from one that
	// needs no process. At most maxSampleRuns of them all are judged.
	builtinSamples, programSamples, maxSampleRuns = 128, 16, 256

	// restarts is how many further failures are shrunk, to get past a dead end of the first.
	restarts = 2
)

// sample generates new inputs, and returns the smallest below a size that fails. That is
// often quicker than reaching a small failure by edits.
func (k *shrinker) sample(ctx context.Context, below int) (candidate, bool) {
	var pool []candidate
	for _, g := range k.sampledGenerators() {
		if size, err := k.measure(ctx, g); err != nil || size > maxSampleSize {
			continue
		}
		n := programSamples
		if k.isCheap(g) {
			n = builtinSamples
		}
		for i := range n {
			pool = append(pool, candidate{source: k.generatorSource(g, -1-k.sampled-i)}) // the search counts upwards
		}
	}
	k.sampled += builtinSamples

	replay.First(ctx, k.jobs, len(pool), func(i int) bool {
		if input, err := k.generateWarm(ctx, &pool[i].source); err == nil && input.Size() < int64(below) {
			if text, err := input.ReadAll(ctx); err == nil {
				pool[i].text = text
			}
		}
		return false
	})
	pool = slices.DeleteFunc(pool, func(c candidate) bool { return len(c.text) == 0 })
	slices.SortStableFunc(pool, func(a, b candidate) int { return len(a.text) - len(b.text) })
	if len(pool) > maxSampleRuns { // thin them out evenly, so that larger ones are tried too
		for i := range maxSampleRuns {
			pool[i] = pool[i*len(pool)/maxSampleRuns]
		}
		pool = pool[:maxSampleRuns]
	}
	i := replay.First(ctx, k.jobs, len(pool), func(i int) bool { return k.try(ctx, pool[i].source, pool[i].text) == shrink.Fails })
	if i < 0 {
		return candidate{}, false
	}
	if c := pool[i]; c.source.warm && !k.generates(ctx, c) {
		k.goCold(ctx)
		k.sampled -= builtinSamples // the same seeds again
		return k.sample(ctx, below)
	}
	return pool[i], true
}

// generates reports whether a fresh run of its generator gives the text of c.
func (k *shrinker) generates(ctx context.Context, c candidate) bool {
	input, err := k.generate(ctx, c.source)
	if err != nil {
		return false
	}
	text, err := input.ReadAll(ctx)
	return err == nil && bytes.Equal(text, c.text)
}

// sampledGenerators returns the search-only generators, or all if there is none, and the
// drawings of small inputs.
func (k *shrinker) sampledGenerators() (list []*problem.Generator) {
	for i := range k.suite.Problem.Generators {
		list = append(list, &k.suite.Problem.Generators[i])
	}
	if slices.ContainsFunc(list, searchOnly) {
		list = slices.DeleteFunc(list, func(g *problem.Generator) bool { return !searchOnly(g) })
	}
	for _, d := range k.drawings {
		// A failure that needs no guess is not given up for one that does.
		if d.Size == generate.Small && (k.vouched(k.generatorSource(d.Generator, 0)) || k.first.source.guessed) {
			list = append(list, d.Generator)
		}
	}
	return list
}

// inProcess reports whether a generator is built in, or draws from a spec.
func inProcess(g *problem.Generator) bool { return g.Program.Builtin != "" || g.Spec != nil }

// isCheap reports whether a generator's inputs need no process, not even a validator's to filter them.
func (k *shrinker) isCheap(g *problem.Generator) bool {
	return inProcess(g) && (g.Spec == nil || len(k.suite.Problem.Validators) == 0)
}

// restart shrinks further failures, if sampling is cheap. They
// may start at up to twice the best size.
func (k *shrinker) restart(ctx context.Context) {
	if !slices.ContainsFunc(k.sampledGenerators(), k.isCheap) {
		return
	}
	for range restarts {
		c, ok := k.sample(ctx, 2*len(k.best.text))
		if !ok {
			return
		}
		k.reduce(ctx, c)
	}
}
