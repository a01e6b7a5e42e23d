package stress

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
)

const (
	// The suite's tests are spread over at most this much of the order.
	testsSpan, testStep = 120.0, 4.0

	// timeStep is the time that a generator may use for each unit of the order before
	// it has to let cheaper ones go first.
	timeStep = 4 * time.Millisecond
)

// A source is a series of inputs: a generator's, or the suite's tests. Input k has
// the place start + (k+1) × step, and a generator is measured at start.
type source struct {
	generator *problem.Generator // nil for the tests
	rank      int                // breaks ties between places
	start     float64
	step      float64 // 0 until measured
	measuring bool
	next      int
	spent     time.Duration

	first        string // digest of an input
	alike        int    // inputs with that digest
	varies, done bool
}

// A place is a position in the order of the search.
type place struct {
	at   float64
	rank int
}

func (p place) before(q place) bool { return cmp.Or(cmp.Compare(p.at, q.at), p.rank-q.rank) < 0 }

func (src *source) place() place { return place{src.start + float64(src.next+1)*src.step, src.rank} }

// urgency is the next input's place, put back if the source has been dear.
func (src *source) urgency() float64 {
	if src.generator == nil {
		return src.place().at
	}
	return max(src.place().at, src.start+float64(src.spent)/float64(timeStep))
}

// stepFor spaces inputs by size: a generator of 15 bytes has 160 turns to each of
// one that writes 5 MB.
func stepFor(size int64) float64 { return math.Pow(float64(size+1), 0.4) }

// sources returns the tests, the generators meant for searching, and then the rest.
func (s *session) sources() []*source {
	p := s.suite.Problem
	var all []*source
	if n := len(p.Tests); n > 0 {
		all = append(all, &source{step: min(testStep, testsSpan/float64(n))})
	}
	switch {
	case p.NeedsStoredAnswers():
		s.note("The problem has no reference, so only its stored tests were tried.")
		return all
	case len(p.Generators) == 0:
		s.note("The problem has no generator, so only its stored tests were tried.")
	}
	for _, forSearch := range []bool{true, false} {
		for i := range p.Generators {
			if g := &p.Generators[i]; forSearch == (g.Count == 0) {
				all = append(all, &source{generator: g, rank: len(all), start: float64(len(all)) / 2})
			}
		}
	}
	return all
}

// draw returns the origin of a generator's input k. Its seed is a positive int32.
func (s *session) draw(g *problem.Generator, k int) origin {
	seed := kit.NewRand(strconv.Itoa(s.Seed), g.Name, strconv.Itoa(k)).Int(1, g.LastSeed())
	return origin{generator: g, seed: seed, group: g.Group}
}

// measure returns the size of a generator's first input.
func (s *session) measure(ctx context.Context, g *problem.Generator) (int64, error) {
	if size, ok := s.sizes.Load(g); ok {
		return size.(int64), nil
	}
	input, err := s.generate(ctx, s.draw(g, 0))
	if err == nil {
		s.sizes.Store(g, input.Size())
	}
	return input.Size(), err
}

// saw retires a generator that gives one input again and again. A short input may
// do that by chance for a while.
func (src *source) saw(digest string, size int64) {
	src.first = cmp.Or(src.first, digest)
	src.varies = src.varies || digest != src.first
	src.alike++
	src.done = src.done || !src.varies && (src.alike >= 32 || src.alike >= 4 && size > 1024)
}

// warnIfConstant warns of a generator that ignores its seed, unless it is plainly
// meant to write one test.
func (s *session) warnIfConstant(src *source, found bool) {
	g := src.generator
	if g == nil || g.Program.Builtin != "" || g.FixedSeedsOnly || src.varies || src.alike < 3 || found && !src.done {
		return
	}
	seeded := slices.ContainsFunc(g.Args, func(arg string) bool { return strings.Contains(arg, "{seed}") })
	if seeded || g.Count != 1 || len(s.suite.Problem.Generators) == 1 {
		s.Warn(fmt.Sprintf("the %d inputs of generator %s were all the same; it should take {seed} in its args and seed its random numbers with that", src.alike, g.Name))
	}
}
