// Package harden finds what a problem's tests miss, and proposes the tests that catch it.
package harden

import (
	"context"
	"errors"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/program"
)

// DefaultBudget is the budget if Options has none.
const DefaultBudget = time.Minute

// Options adjust a Run.
type Options struct {
	Grade   grade.Options // its jobs and limits
	Budget  time.Duration
	Seed    int
	Group   string // if set, every new test goes there
	Against []Submission

	// Progress is told what is going on, and Warn of flaws in the problem. Either may
	// be called from several goroutines.
	Progress, Warn func(text string)
}

// A Submission is a program that may be wrong though it passes. It need not be built.
type Submission struct {
	Name    string
	Program *program.Program
}

// Check returns an error, which says what to give, if nothing can make or answer a new test.
func Check(s *suite.Suite) error {
	p := s.Problem
	switch {
	case p.LacksSolver():
		return errors.New("nothing can answer a new test; " + p.Advice.AddReference + ", or give --brute PROGRAM")
	case !p.Validates() && len(p.Generators) == 0:
		return errors.New("nothing says which inputs are valid; give --spec FILE (judge spec prints one to start from), --validator PROGRAM or --gen PROGRAM")
	}
	return nil
}

// Run looks for gaps in the tests of s, which has passed Check. It writes only to the cache.
// If ctx ends, the result is what has been found so far.
func Run(ctx context.Context, s *suite.Suite, o Options) (*Result, error) {
	return nil, errors.New("the search is not written yet")
}
