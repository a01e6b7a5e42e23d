package harden

import (
	"context"
	"fmt"
	"slices"

	"github.com/judge/judge/internal/author/bounds"
	"github.com/judge/judge/internal/author/harden/supply"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/memo"
)

const (
	// sizeProbes is how many of the largest stream's inputs show how large an input can be.
	sizeProbes = 6

	// leastLarge is the size below which an input is no harder for being the largest.
	leastLarge = units.KiB
)

// A goal is a subject that an input catches by what it holds.
type goal func(context.Context, *input) (reached bool, err error)

func (g goal) try(ctx context.Context, in *input) (outcome, error) {
	reached, err := g(ctx, in)
	return outcome{Caught: reached}, err
}

func (g goal) confirm(ctx context.Context, in *input, _ bool) (outcome, error) {
	return g.try(ctx, in)
}

// startGoals adds the tasks that find the bounds which no test reaches, and whether a test is
// nearly as large as an input can be.
func (s *session) startGoals(largest *stream) {
	queue := &account{share: 2 * submissionShare}
	for _, find := range []func(context.Context) error{
		func(ctx context.Context) error { return s.findLargest(ctx, largest) },
		s.findMissedBounds,
	} {
		s.unmeasured++
		s.schedule.add(&task{queue: queue, owner: &account{share: 1}, step: func(ctx context.Context) bool {
			err := find(ctx)
			if ctx.Err() != nil && err != nil {
				return false
			}
			if err != nil {
				s.warnOnce("bounds", "the bounds could not be checked", s.hideAny("the validator failed", err))
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.unmeasured--
			return true
		}})
	}
}

// findMissedBounds adds a target for each bound that no test reaches, and a stream of inputs made to reach them.
func (s *session) findMissedBounds(ctx context.Context) error {
	all := bounds.Goals{}
	for _, t := range s.tests {
		goals, err := memo.Do(s.table, memo.Key("goals", t.digest, t.Group), func() (bounds.Goals, error) {
			_, goals, err := bounds.Of(ctx, s.suite, t.unanswered, t.Group)
			return goals, err
		})
		if err != nil {
			return err
		}
		all.Add(goals)
	}
	missed := all.Missed()
	s.addStream(newStream("bounds", rankBounds, len(missed), len(missed), 1, func(ctx context.Context, k int) (supply.Input, bool, error) {
		return s.supply.Reaching(ctx, missed[k])
	}))
	for i, g := range missed {
		s.addTarget(&target{
			kind: KindBound, what: g.Missed(), slug: boundSlug(g), key: memo.Key(fmt.Sprint(g)), order: [2]int{1, i}, importance: boundImportance,
			subject: goal(func(ctx context.Context, in *input) (bool, error) {
				goals, err := in.goals.Get(ctx, func(ctx context.Context) (bounds.Goals, error) {
					_, goals, err := bounds.Of(ctx, s.suite, in.Case, in.Group)
					return goals, err
				})
				return goals[g], err
			}),
		})
	}
	return nil
}

func boundSlug(g bounds.Goal) string {
	switch {
	case g.Kind == bounds.Branch:
		return fmt.Sprint("branch-", g.Branch+1)
	case g.Kind == bounds.Feature:
		return g.Name
	case g.Max:
		return "max-" + g.Name
	}
	return "min-" + g.Name
}

// findLargest adds a target if every test is under half the size of an input that can be made.
// Each bound may be reached by some test, and yet none have them all at once.
func (s *session) findLargest(ctx context.Context, largest *stream) error {
	sizes, err := memo.Do(s.table, memo.Key("sizes", s.inputsKey), func() ([]int64, error) {
		sizes := make([]int64, sizeProbes)
		for k := range sizes {
			if in, err := s.load(ctx, &largest.places[k]); err != nil {
				return nil, err
			} else if in != nil {
				sizes[k] = in.Case.Input.Size()
			}
		}
		return sizes, nil
	})
	if err != nil {
		return err
	}
	have, most := int64(0), slices.Max(sizes)
	if len(s.tests) > 0 {
		have = s.tests[len(s.tests)-1].size()
	}
	if most < leastLarge || 2*have >= most {
		return nil
	}
	t := &target{
		kind: KindBound, slug: "largest-input", key: memo.Key("largest", fmt.Sprint(most)), importance: largestImportance, extras: 1,
		what:    fmt.Sprintf("no test is near the largest input: the largest test has %s, and an input can have %s", units.Size(have), units.Size(most)),
		subject: goal(func(_ context.Context, in *input) (bool, error) { return 10*in.Case.Input.Size() >= 9*most, nil }),
	}
	if len(s.tests) == 0 {
		t.what = "there is no test, and an input can have " + units.Size(most)
	}
	s.addTarget(t)
	s.catches(ctx, t, &largest.places[slices.Index(sizes, most)]) // so that it need not wait for its turn
	return nil
}
