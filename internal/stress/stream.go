package stress

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
)

const (
	// The tests are maxTestStep apart in the order, like a generator of 30-byte inputs.
	// If there are many, they are closer, so that all come within maxTestSpan.
	maxTestStep, maxTestSpan = 4.0, 120.0

	// A generator's step is the size of its first input to this power, so one that
	// writes 15 bytes has 160 turns to each of one that writes 5 MB.
	stepExponent = 0.4

	// timePerUnit is the time that a generator's inputs may take for each unit of the
	// order, before it is postponed in favour of faster ones.
	timePerUnit = 4 * time.Millisecond

	// Warm runs speed up only small inputs, so large ones would come to take most of the time.
	// While inputs over largeSize have had 1/largeShare of it, their generators' turns come
	// largeDelay times later. A warm search of Python gets about that much further in the order,
	// so they still have the turns of a cold one, even if large tests have used up the share.
	largeSize, largeShare, largeDelay = 64 << 10, 4, 6
)

// A position is where an input comes in the order of the search.
type position struct {
	at     float64
	stream int // its index, which breaks ties
}

func (p position) before(q position) bool {
	return cmp.Or(cmp.Compare(p.at, q.at), p.stream-q.stream) < 0
}

// A stream is a series of inputs: a generator's, the problem's tests, or edits. Input k is at
// start + (k+1) × step. A generator is first measured, at start, to find its step.
type stream struct {
	generator   *problem.Generator // nil for the tests and for edits
	edits       *editing
	tests       []problem.Test
	index       int
	start, step float64

	next  int           // the first input that no trial has taken
	spent time.Duration // by its trials
	busy  bool          // a trial is measuring it, or making its next edit
	done  bool

	unbuilt bool // its generator is still being built

	misses   int // seeds for which a spec gave no input
	lastMiss error

	variety
}

// position returns that of the stream's next trial.
func (st *stream) position() position {
	return position{st.start + float64(st.next+1)*st.step, st.index}
}

// priority is the next trial's position, or later if the stream has been slow. The
// lowest goes first.
func (st *stream) priority() float64 {
	spent := st.spent
	if st.edits != nil {
		spent *= editTimeFactor
	} else if st.generator == nil {
		return st.position().at
	}
	return max(st.position().at, st.start+float64(spent)/float64(timePerUnit))
}

// large reports whether the stream is a generator of large inputs.
func (st *stream) large() bool { return st.generator != nil && st.step > largeStep }

var largeStep = stepFor(largeSize)

func stepFor(size int64) float64 { return math.Pow(float64(size+1), stepExponent) }

// searchOnly reports whether a generator makes no tests, and so is meant for searching.
func searchOnly(g *problem.Generator) bool { return g.Count == 0 }

// streams returns the tests, the search-only generators, the other generators, the drawings,
// and then the edits.
func (s *session) streams() []*stream {
	p := s.suite.Problem
	var all []*stream
	if n := len(s.tests); n > 0 {
		all = append(all, &stream{tests: storedFirst(s.tests), step: min(maxTestStep, maxTestSpan/float64(n))})
	}
	for _, wanted := range []bool{true, false} {
		for i := range p.Generators {
			if g := &p.Generators[i]; searchOnly(g) == wanted {
				// The starts are staggered, so after an early failure later generators are never measured.
				all = append(all, &stream{generator: g, index: len(all), start: float64(len(all)) / 2})
			}
		}
	}
	for _, d := range s.drawings {
		all = append(all, &stream{generator: d.Generator, index: len(all), start: d.start + float64(len(all))/2})
	}
	return append(all, s.editStreams(len(all))...)
}

// searchedTests returns a problem's tests, and the unanswered ones but for those of a
// generator with seeds, whose own stream gives inputs that are as good.
func searchedTests(p *problem.Problem) []problem.Test {
	seeded := func(t problem.Test) bool { return t.Generator != nil && t.Generator.HasSeedMark() }
	return slices.Concat(p.Tests, slices.DeleteFunc(slices.Clone(p.Unanswered), seeded))
}

// storedFirst returns the stored tests, smallest first, and then the generated ones.
func storedFirst(tests []problem.Test) []problem.Test {
	generated := slices.DeleteFunc(slices.Clone(tests), func(t problem.Test) bool { return t.Input != nil })
	return append(suite.StoredUpTo(tests, math.MaxInt64), generated...)
}

// generatorSource returns the source of a generator's input k. Its seed is a positive int32.
func (s *session) generatorSource(g *problem.Generator, k int) source {
	seed := kit.NewRand(strconv.Itoa(s.Seed), g.Name, strconv.Itoa(k)).Int(1, g.LastSeed())
	drawn := s.isDrawing(g)
	return source{generator: g, seed: seed, drawn: drawn, guessed: drawn && s.suite.Problem.InputSpec == nil, group: g.Group}
}

// measure returns the size of a generator's first input.
func (s *session) measure(ctx context.Context, g *problem.Generator) (int64, error) {
	if size, ok := s.sizes.Load(g); ok {
		return size.(int64), nil
	}
	input, err := s.generate(ctx, s.generatorSource(g, 0))
	if err == nil {
		s.sizes.Store(g, input.Size())
	}
	return input.Size(), err
}
