package harden

import (
	"context"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
)

// maxStored is the size above which an input is saved as a generator entry, if it can be.
// A smaller one is better as a file, which no edit of the spec or a generator changes.
const maxStored = 64 * units.KiB

// Save adds all the proposed tests to the problem of s, or after an error none. problems is
// the folder in which a built-in gets a folder of its own.
func (r *Result) Save(ctx context.Context, s *suite.Suite, problems string) error {
	tests := make([]add.MadeTest, len(r.Tests))
	for i, t := range r.Tests {
		tests[i] = add.MadeTest{Name: t.Name, Group: t.Group, Case: t.Case}
		if t.Bytes > maxStored {
			tests[i].Entry = t.Entry
		}
	}
	added, err := add.Made(ctx, s, tests, problems)
	if err != nil {
		return err
	}
	r.Added = added.Added
	for i, t := range added.Tests {
		r.Tests[i].Saved, r.Tests[i].SavedAs = t.Input, t.Name
	}
	return nil
}

// Open returns how many gaps remain: those with no saved test, and a checker that accepts a
// wrong output. A survivor may be right and a bound out of reach, so neither counts.
func (r *Result) Open() (gaps int) {
	for _, t := range r.Tests {
		if t.SavedAs == "" {
			gaps += len(t.Catches)
		}
	}
	if r.Checker != "" {
		gaps++
	}
	return gaps
}
