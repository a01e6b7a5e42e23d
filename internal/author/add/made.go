package add

import (
	"context"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// A MadeTest is one that a search has made, and has validated and answered already.
type MadeTest struct {
	Name, Group string // a name that is taken gets a number
	Case        testcase.Case

	// Entry, if set, is a generator whose only test has the same input. It is added to
	// problem.toml in place of the files, if it makes that input there too.
	Entry *problem.Generator
}

// Made is [Tests] for tests that are stored byte for byte, each under its own name and in
// its own group. problems is as in [Options]. None is refused.
func Made(ctx context.Context, s *suite.Suite, tests []MadeTest, problems string) (*Result, error) {
	p := s.Problem
	r := &Result{Problem: p.ID, Tests: make([]Outcome, len(tests))}
	all := make([]*candidate, len(tests))
	for i, t := range tests {
		if err := (Options{Name: t.Name, Group: t.Group}).Check(p); err != nil {
			return nil, err
		}
		input, err := t.Case.Input.ReadAll(ctx)
		if err != nil {
			return nil, err
		}
		r.Tests[i] = Outcome{Source: t.Name, Status: Withheld, hidden: p.Group(t.Group).Hidden}
		c := &candidate{Outcome: &r.Tests[i], group: t.Group, wanted: t.Name, input: input, raw: input}
		if s.Solves() && t.Case.NoAnswer == "" {
			c.answer = &t.Case.Answer
			c.dropUnstorableAnswer(ctx, p)
		}
		if t.Entry != nil {
			c.entry = new(*t.Entry)
			c.entry.Group = t.Group
		}
		all[i] = c
	}
	var err error
	if r.Warnings, err = markDuplicates(ctx, s, all); err == nil && r.Count(Withheld) > 0 {
		err = store(ctx, s, all, Options{Problems: problems})
	}
	if err != nil {
		return nil, err
	}
	r.finish(p, all)
	return r, nil
}
