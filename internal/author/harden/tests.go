package harden

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/judge/judge/internal/author/harden/supply"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/once"
)

// An oldTest is one of the problem's tests.
type oldTest struct {
	problem.Test
	unanswered testcase.Case
	digest     string
	input      once.Value[*input]

	runs, catches atomic.Int64 // of mutants
}

func (t *oldTest) size() int64 { return t.unanswered.Input.Size() }

// readTests makes the inputs of the problem's tests, and sorts the tests by their size.
func (s *session) readTests(ctx context.Context) error {
	all := s.suite.Problem.Tests
	s.tests, s.testDigests = make([]*oldTest, len(all)), map[string]bool{}
	err := s.each(ctx, len(all), func(i int) (err error) {
		t := &oldTest{Test: all[i]}
		if t.unanswered, err = s.suite.Input(ctx, t.Test); err == nil {
			t.digest, err = t.unanswered.Input.Digest()
		}
		s.tests[i] = t
		return err
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(s.tests, func(a, b *oldTest) int { return cmp.Compare(a.size(), b.size()) })
	for _, t := range s.tests {
		s.testDigests[t.digest] = true
	}
	return nil
}

// loadTest returns a test with its answer.
func (s *session) loadTest(ctx context.Context, t *oldTest) (*input, error) {
	return t.input.Get(ctx, func(ctx context.Context) (*input, error) {
		tc, err := s.suite.Load(ctx, t.Test)
		return &input{Input: supply.Input{Case: tc, Group: t.Group, Origin: "test " + t.Name}, test: t.Name, digest: t.digest}, err
	})
}

// testsByPromise returns the tests in the order that is likeliest to catch a mutant soon: by
// their cost, over the share of mutants that they have caught so far.
func (s *session) testsByPromise() []*oldTest {
	const startBytes = 32 << 10 // starting a program costs about as much as reading this
	cost := map[*oldTest]float64{}
	for _, t := range s.tests {
		cost[t] = float64(t.size()+startBytes) * float64(t.runs.Load()+8) / float64(t.catches.Load()+1)
	}
	return slices.SortedStableFunc(slices.Values(s.tests), func(a, b *oldTest) int { return cmp.Compare(cost[a], cost[b]) })
}
