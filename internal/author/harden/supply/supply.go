// Package supply gives harden its candidates: valid inputs of each size, each with its group.
//
// A source is a series of inputs of one size. The sources are the problem's generators with new
// seeds (generators.go), draws from its spec (draws.go), and edits of valid inputs (edits.go).
// Every input is one that something vouches for (valid.go), and it joins a restricted group
// only on evidence (groups.go).
package supply

import (
	"context"
	"errors"
	"strconv"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/internal/spec/generate"
)

// An Input is a valid input that may become a test.
type Input struct {
	Case   testcase.Case // with no answer
	Group  string
	Origin string // for people: "generator random, seed 7"

	// Entry, if set, is a [[generator]] with Count 1 whose test has these bytes. Its Name is yet to be made unique.
	Entry *problem.Generator
}

// ErrNoSource is the error of a problem for which nothing can vouch for a new input.
var ErrNoSource = errors.New("nothing says which new inputs are valid; describe the input in " + problem.DefaultSpec +
	" (`judge spec` prints a guess to start from), or add a generator, or a validator that refuses invalid inputs")

const (
	// An input of at most these many bytes counts as small, and as medium.
	smallBytes, mediumBytes = 600, 64 << 10

	// sourcesTried is how many sources are asked for one input.
	sourcesTried = 3

	// maxSeed keeps the seeds in test names short.
	maxSeed = 999_999
)

// A source returns input k of its series, or false if that one is not valid.
type source func(ctx context.Context, k int) (Input, bool, error)

// A Supply is safe for concurrent use. What it returns depends only on the problem, the seed
// and the arguments, provided that the problem's generators repeat themselves.
type Supply struct {
	suite  *suite.Suite
	seed   int
	forced string // the group that the user chose, or ""

	groups    []group // those that may get a test, the most general first
	validates bool    // the spec or a validator vouches for an input that it accepts
	sources   map[generate.Size][]source

	near once.Map[string, source] // by the digest of the input that is edited
}

// New returns the supply of a problem. If group is set, every input is for that group.
func New(ctx context.Context, s *suite.Suite, seed int, group string) (*Supply, error) {
	x := &Supply{suite: s, seed: seed, forced: group, sources: map[generate.Size][]source{}}
	for _, step := range []func(context.Context) error{x.findGroups, x.checkValidators, x.addGenerators, x.addDraws, x.addEdits} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if len(x.sources) == 0 {
		return nil, ErrNoSource
	}
	return x, nil
}

// Next returns input k, from 0, of a size: Small, Medium or Max. If there is none for
// this k, there may still be one for another. Inputs may repeat.
func (s *Supply) Next(ctx context.Context, size generate.Size, k int) (Input, bool, error) {
	return inTurn(s.sources[size])(ctx, k)
}

// inTurn returns a source that takes from each of some in turn. Where one has nothing, the next stands in.
func inTurn(sources []source) source {
	return func(ctx context.Context, k int) (in Input, ok bool, err error) {
		n := len(sources)
		for i := 0; i < min(n, sourcesTried) && !ok && err == nil; i++ {
			in, ok, err = sources[(k+i)%n](ctx, k/n)
		}
		return in, ok, err
	}
}

func (s *Supply) add(size generate.Size, sources ...source) {
	if len(sources) > 0 {
		s.sources[size] = append(s.sources[size], inTurn(sources))
	}
}

// rand returns the random source for input k of whatever has these names.
func (s *Supply) rand(k int, names ...string) *kit.Rand {
	return kit.NewRand(append([]string{strconv.Itoa(s.seed), strconv.Itoa(k)}, names...)...)
}

func sizeOf(input testcase.Data) generate.Size {
	switch {
	case input.Size() <= smallBytes:
		return generate.Small
	case input.Size() <= mediumBytes:
		return generate.Medium
	}
	return generate.Max
}
