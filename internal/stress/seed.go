package stress

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
)

const (
	// A generator is retired once its first inputs are all the same. Short inputs may
	// repeat by chance, so it takes more of them.
	retireShortAfter, retireLongAfter, longInput = 32, 4, 1024

	// After warnAfter equal inputs, a generator probably ignores its seed.
	warnAfter = 3

	// Within clockTick, a generator that seeds from time(0) gets another seed.
	clockTick = 1100 * time.Millisecond

	// To tell whether generators use their seed, each is run with at most otherSeeds more, and
	// all within seedCheckTime.
	otherSeeds, seedCheckTime = 6, 2 * time.Second
)

// A variety records how much a generator's inputs differ.
type variety struct {
	generated, repeats int
	stale              int // repeats since the last new input
	first              source
	firstDigest        string
	varies             bool
	retireFrom         time.Time
}

// takesSeed reports whether a generator is a program that is meant to vary with its seed,
// and not to write one test.
func (s *session) takesSeed(g *problem.Generator) bool {
	if g == nil || inProcess(g) || g.FixedSeedsOnly {
		return false
	}
	return g.HasSeedMark() || g.Count != 1 || len(s.suite.Problem.Generators) == 1
}

// countInput records a generated input, and retires a generator that proves constant.
// started is when the generator was called.
func (s *session) countInput(st *stream, src source, digest string, size int64, started time.Time) {
	if st.generated++; st.generated == 1 {
		st.first = src
		if s.takesSeed(st.generator) {
			st.retireFrom = time.Now().Add(clockTick)
		}
	}
	st.firstDigest = cmp.Or(st.firstDigest, digest)
	st.varies = st.varies || digest != st.firstDigest
	enough := st.generated >= retireShortAfter || st.generated >= retireLongAfter && size > longInput
	if !st.varies && enough && started.After(st.retireFrom) {
		st.done = true
	}
}

// checkSeeds tells of the generators that ignore their seed, where that has weakened the
// search or keeps it from being repeated. found is the search's failure, or nil.
func (s *session) checkSeeds(ctx context.Context, streams []*stream, found *attempt) {
	ctx, cancel := context.WithTimeout(ctx, seedCheckTime)
	defer cancel()
	for _, st := range streams {
		g := st.generator
		switch {
		case !s.takesSeed(g):
		case found != nil && found.source.test == nil && found.source.generator == g:
			if s.ignoresSeed(ctx, st) {
				s.note("Generator %s ignores its seed, so --seed may not find this input again. %s", g.Name, seedAdvice(g))
			}
		case found != nil && !st.done: // the search was too short to tell
		case !st.varies && st.generated >= warnAfter:
			s.Warn(fmt.Sprintf("the %d inputs of generator %s were all the same", st.generated, g.Name))
			s.note("Generator %s gave only one input. %s", g.Name, seedAdvice(g))
		case 2*st.repeats > st.generated && s.ignoresSeed(ctx, st):
			s.note("Generator %s ignores its seed, and gave only %s in %d runs. If it uses time(0), that changes once a second. %s",
				g.Name, display.Count(st.generated-st.repeats, "new input"), st.generated, seedAdvice(g))
		}
	}
}

// ignoresSeed reports whether a generator gives another input for its first seed when it is
// run again, or the same input for every seed.
func (s *session) ignoresSeed(ctx context.Context, st *stream) bool {
	differs := func(src source) bool {
		input, err := s.generate(ctx, src)
		digest, _ := input.Digest()
		return err == nil && digest != st.firstDigest
	}
	varies := st.varies
	for k := 1; k <= otherSeeds && !varies; k++ {
		varies = differs(s.generatorSource(st.generator, -k))
	}
	// This run is the last, in case the clock's second changed during the others.
	return (!varies || differs(st.first)) && ctx.Err() == nil
}

func seedAdvice(g *problem.Generator) string {
	switch {
	case !g.HasSeedMark():
		return "Put " + problem.SeedMark + " in its args, and seed its random numbers with that."
	case g.Args[0] == problem.SeedMark:
		return "Seed its random numbers with its first argument."
	}
	return "Seed its random numbers with the " + problem.SeedMark + " in its args."
}
