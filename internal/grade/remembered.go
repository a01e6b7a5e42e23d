package grade

import (
	"context"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// This file holds what Run does with a Book.

// book returns prog's book, or nil. What keeps one from opening, such as a missing
// compiler, Run meets again and reports in its usual way.
func (o Options) book(ctx context.Context, prog *program.Program, limits problem.Limits) *ProgramResults {
	if o.Cache == nil {
		return nil
	}
	b, _ := o.Cache.Open(ctx, prog, limits)
	return b
}

// unknown returns the selected tests that may have to run. It tells the tally of
// the failures that are known, so that no job starts a test that they make moot.
func (b *ProgramResults) unknown(ctx context.Context, tally *tally, selected []int, all bool) (unknown []int) {
	b.recalled = make(map[string]result.Case, len(selected))
	for _, at := range selected {
		if !all && tally.moot(at) {
			continue
		}
		c, ok := b.Lookup(ctx, tally.tests[at])
		if !ok {
			unknown = append(unknown, at)
			continue
		}
		if b.recalled[c.Name] = c; c.Verdict.Failed() {
			tally.fail(at, c.Credit)
		}
	}
	return unknown
}

// verdict is Judge with a JE for an error.
func (b *ProgramResults) verdict(ctx context.Context, t problem.Test) result.Case {
	if c, ok := b.recalled[t.Name]; ok {
		return c
	}
	c, err := b.Judge(ctx, t)
	if err != nil {
		return fault(t, err)
	}
	return c
}

// transcribe gives a failure its dialogue, and remembers that too.
func (b *ProgramResults) transcribe(ctx context.Context, t problem.Test, c *result.Case) {
	if c.Failure.Dialogue != nil {
		return
	}
	if input, answer, content, err := b.memory.load(ctx, t); err == nil {
		Transcribe(ctx, b.memory.suite, b.prog, b.limits, input, answer, c)
		if c.Failure.Dialogue != nil && ctx.Err() == nil {
			b.write(*c, t, content)
		}
	}
}
