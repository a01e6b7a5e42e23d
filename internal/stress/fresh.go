package stress

import (
	"bufio"
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/stress/replay"
	"github.com/judge/judge/internal/stress/shrink"
)

// A small failure is often quicker to find afresh than to reach by edits, and a
// second start can get past a dead end of the first.
const (
	freshSize = 2048 // a generator whose first input is larger is not asked

	builtinDraws, programDraws = 128, 16 // of each generator at a time
	freshRuns                  = 256     // of the smallest of those

	restarts = 2
)

// fresh looks among new inputs below a size for one that fails, smallest first.
func (k *shrinker) fresh(ctx context.Context, below int) (candidate, bool) {
	var origins []origin
	for _, g := range k.searchers() {
		if size, err := k.measure(ctx, g); err != nil || size > freshSize {
			continue
		}
		draws := programDraws
		if g.Program.Builtin != "" {
			draws = builtinDraws
		}
		for i := range draws {
			origins = append(origins, k.draw(g, -1-k.drawn-i)) // the search counts upwards
		}
	}
	k.drawn += builtinDraws

	pool := make([]candidate, len(origins))
	replay.First(ctx, k.jobs, len(origins), func(i int) bool {
		var text bytes.Buffer
		if input, err := k.generate(ctx, origins[i]); err == nil && input.Size() < int64(below) && input.Copy(ctx, &text) == nil {
			pool[i] = candidate{text.Bytes(), origins[i]}
		}
		return false
	})
	pool = slices.DeleteFunc(pool, func(c candidate) bool { return c.text == nil })
	slices.SortStableFunc(pool, func(a, b candidate) int { return len(a.text) - len(b.text) })
	if len(pool) > freshRuns { // thin them out, so that larger ones get their turn
		for i := range freshRuns {
			pool[i] = pool[i*len(pool)/freshRuns]
		}
		pool = pool[:freshRuns]
	}
	i := replay.First(ctx, k.jobs, len(pool), func(i int) bool { return k.try(ctx, pool[i].origin, pool[i].text) == shrink.Fails })
	if i < 0 {
		return candidate{}, false
	}
	return pool[i], true
}

// searchers returns the generators that are meant for searching, or if none is, all.
func (k *shrinker) searchers() []*problem.Generator {
	var all, meant []*problem.Generator
	for i := range k.suite.Problem.Generators {
		g := &k.suite.Problem.Generators[i]
		if all = append(all, g); g.Count == 0 {
			meant = append(meant, g)
		}
	}
	if meant == nil {
		return all
	}
	return meant
}

// restart shrinks further failures, where generating them costs next to nothing.
func (k *shrinker) restart(ctx context.Context) {
	if !slices.ContainsFunc(k.searchers(), func(g *problem.Generator) bool { return g.Program.Builtin != "" }) {
		return
	}
	for range restarts {
		c, ok := k.fresh(ctx, 2*len(k.best.text))
		if !ok {
			return
		}
		k.reduce(ctx, c)
	}
}

// recorded returns the choices behind c, if a built-in generator made it, and the
// way to replay others.
func (k *shrinker) recorded(ctx context.Context, c candidate) (replay.Input, replay.Generator, bool) {
	g := c.origin.generator
	if g == nil || ctx.Err() != nil {
		return replay.Input{}, nil, false
	}
	builtins := k.suite.Builder.Builtins
	id, _, _ := strings.Cut(g.Program.Builtin, "/")
	at := slices.IndexFunc(builtins, func(b kit.Builtin) bool { return b.ID == id })
	if at < 0 {
		return replay.Input{}, nil, false
	}
	args := g.Arguments(c.origin.seed)
	generate := func(r *kit.Rand) (replay.Input, bool) {
		var text bytes.Buffer
		out := bufio.NewWriter(&text)
		ok := ctx.Err() == nil && builtins[at].Generate(r, args, out) == nil && out.Flush() == nil
		return replay.Input{Text: text.Bytes(), Choices: r.Choices()}, ok
	}
	in, ok := generate(kit.NewRand(args...).Record())
	return in, func(choices []uint64) (replay.Input, bool) { return generate(kit.Replay(choices)) }, ok && bytes.Equal(in.Text, c.text)
}
