package supply

import (
	"context"

	"github.com/judge/judge/internal/author/bounds"
	"github.com/judge/judge/internal/spec/generate"
)

// Reaching returns an input that reaches a goal, and as many others as it can.
func (s *Supply) Reaching(ctx context.Context, goal bounds.Goal) (Input, bool, error) {
	for _, size := range []generate.Size{generate.Small, generate.Max} {
		for k := range 12 {
			in, ok, err := s.Next(ctx, size, k)
			if err != nil {
				return Input{}, false, err
			}
			if ok {
				if _, goals, err := bounds.Of(ctx, s.suite, in.Case, in.Group); err != nil || goals[goal] {
					return in, err == nil, err
				}
			}
		}
	}
	return Input{}, false, nil
}
