package supply

import (
	"context"
	"sync/atomic"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/warm"
)

// generate returns the one test of an entry, and whether a warm run had a part in it.
func (s *Supply) generate(ctx context.Context, entry *problem.Generator) (_ testcase.Data, warmed bool, _ error) {
	var used atomic.Bool
	input, err := s.suite.Generate(warm.Track(ctx, &used), entry.Test(entry.Seed))
	return input, used.Load(), err
}

// Confirm reports whether the runs of ctx also make and accept an input that warm runs may have.
func (s *Supply) Confirm(ctx context.Context, in Input) bool {
	if in.warm {
		again, _, err := s.generate(ctx, in.Entry)
		want, _ := in.Case.Input.Digest()
		if got, _ := again.Digest(); err != nil || got != want {
			return false
		}
	}
	drawn := in.Entry != nil && in.Entry.Spec != nil // making it has asked the validators
	return drawn || s.accepts(ctx, in.Case, in.Group)
}
