// Package supply gives harden its candidates: valid inputs of each size, each with its group.
//
// A source is a series of inputs of one size (source.go). The sources are the problem's generators
// with new seeds (generators.go), draws from its spec (draws.go), and edits of valid inputs
// (edits.go). With a validator and no spec, a spec is guessed and widened to the validator's ranges
// (format.go). Where the validator refuses most draws, walks lead from one valid input to the
// next (walks.go). [Supply.Reaching] aims the same sources at one bound (reach.go).
//
// Every input is a generator's own, or is accepted by a spec or by a validator that refuses
// nonsense (valid.go). It joins a restricted group only on evidence (groups.go).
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

	warm bool // a warm run had a part in making the test of Entry
}

// ErrNoSource is the error of a problem for which nothing can vouch for a new input.
var ErrNoSource = errors.New("nothing says which new inputs are valid; describe the input in " + problem.DefaultSpec +
	" (`judge spec` prints a guess to start from), or add a generator, or a validator that refuses invalid inputs")

const (
	// An input of at most these many bytes counts as small, and as medium.
	smallBytes, mediumBytes = 600, 64 << 10

	// maxSeed keeps the seeds in test names short.
	maxSeed = 999_999
)

// A Supply is safe for concurrent use. What it returns depends only on the problem, the seed
// and the arguments, provided that the problem's generators repeat themselves.
type Supply struct {
	suite  *suite.Suite
	seed   int
	forced string // the group that the user chose, or ""

	groups    []group // those that may get a test, the most general first
	validator bool    // there is one that refuses nonsense
	originals []original

	sources    once.Map[generate.Size, source]
	measured   once.Value[map[generate.Size][]source] // the generators
	known      once.Value[format]
	near       once.Map[string, source] // by the input that is edited
	candidates once.Map[string, *candidate]
}

// New returns the supply of a problem. If group is set, every input is for that group.
func New(ctx context.Context, s *suite.Suite, seed int, group string) (*Supply, error) {
	x := &Supply{suite: s, seed: seed, forced: group}
	for _, step := range []func(context.Context) error{x.findGroups, x.checkValidators, x.findOriginals} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if s.Problem.InputSpec == nil && x.originals == nil && x.generators() == nil {
		return nil, ErrNoSource
	}
	return x, nil
}

// Next returns input k, from 0, of a size: Small, Medium or Max. If there is none for
// this k, there may still be one for another. Inputs may repeat.
func (s *Supply) Next(ctx context.Context, size generate.Size, k int) (Input, bool, error) {
	from, err := s.sources.Get(ctx, size, func(ctx context.Context) (source, error) { return s.sourcesOf(ctx, size) })
	if err != nil {
		return Input{}, false, err
	}
	return from(ctx, k)
}

// sourcesOf mixes all the sources of a size. A spec comes first, since it does not share the
// blind spots of the generators that made the tests.
func (s *Supply) sourcesOf(ctx context.Context, size generate.Size) (source, error) {
	generated, err := s.generated(ctx, size)
	if err != nil {
		return nil, err
	}
	f, err := s.format(ctx)
	if err != nil {
		return nil, err
	}
	var shares []share
	if f.spec != nil {
		draws := s.drawn(f, s.groups[0], size)
		if f.strict[size] {
			shares = append(shares, share{draws, 1}, share{s.walked(f, size), 4})
		} else {
			shares = append(shares, share{draws, 3})
		}
	}
	shares = append(shares, share{generated, 3}, share{s.drawnForSubtasks(f, size), 1})
	if size == generate.Small || f.spec == nil {
		shares = append(shares, share{s.edited(s.originals, size), 1})
	}
	return mix(ctx, shares)
}

// rand returns the random source for input k of whatever has these names.
func (s *Supply) rand(k int, names ...string) *kit.Rand {
	return kit.NewRand(append([]string{strconv.Itoa(s.seed), strconv.Itoa(k)}, names...)...)
}

func sizeOf(bytes int64) generate.Size {
	switch {
	case bytes <= smallBytes:
		return generate.Small
	case bytes <= mediumBytes:
		return generate.Medium
	}
	return generate.Max
}
