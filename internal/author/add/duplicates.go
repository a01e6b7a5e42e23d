package add

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// generationTime limits the time spent generating tests only to compare them.
// Those generated stay in the cache, so the next call gets further.
const generationTime = 3 * time.Second

// markDuplicates marks the candidates that repeat a test or an earlier candidate.
// A test that cannot be loaded is only a warning: a setter may be halfway through an edit.
func markDuplicates(ctx context.Context, s *suite.Suite, all []*candidate) (warnings []string, err error) {
	sizes, wanted := map[int64]bool{}, map[string][]*candidate{}
	for _, c := range withStatus(all, Withheld) {
		// A stored test may not be clean itself, so the unfixed text counts too.
		for _, text := range [][]byte{c.input, c.raw} {
			sizes[int64(len(text))] = true
			wanted[digest(text)] = append(wanted[digest(text)], c)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}

	tests := s.Problem.Tests
	digests, warnings := digestTests(ctx, s, tests, sizes)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i, t := range tests {
		for _, c := range wanted[digests[i]] {
			c.hidden = c.hidden || s.Problem.Group(t.Group).Hidden
			if c.Status == Duplicate {
				continue
			}
			if covers(s.Problem, t.Group, c.group) {
				c.Status, c.Name = Duplicate, t.Name
			}
			if t.Answer != nil {
				tc, err := s.Load(ctx, t)
				if err != nil {
					return nil, err
				}
				c.stored, c.storedIn = &tc.Answer, t.Name
			}
		}
	}

	first := map[string]*candidate{}
	for _, c := range withStatus(all, Withheld) {
		key := digest(c.input)
		if earlier := first[key]; earlier != nil && covers(s.Problem, earlier.group, c.group) {
			c.Status, c.duplicateOf = Duplicate, earlier
		} else {
			first[key] = c
		}
	}
	return warnings, nil
}

// covers reports whether a test in one group makes the same input a duplicate in
// another. If groups have points, it does so only where it counts in the other's score.
func covers(p *problem.Problem, group, other string) bool {
	return !p.Scored() || p.Group(other).Counts(group)
}

// digestTests returns the digest of each test that has one of the sizes.
func digestTests(ctx context.Context, s *suite.Suite, tests []problem.Test, sizes map[int64]bool) (digests, warnings []string) {
	digests = make([]string, len(tests))
	var (
		group    errgroup.Group
		skipped  atomic.Int64
		deadline atomic.Pointer[time.Time] // set after the first generated test, so compiling does not count
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range tests {
		group.Go(func() error {
			generated := t.Input == nil
			if end := deadline.Load(); ctx.Err() != nil || generated && end != nil && time.Now().After(*end) {
				skipped.Add(1)
				return nil
			}
			tc, err := s.Input(ctx, t)
			if err == nil && sizes[tc.Input.Size()] {
				digests[i], err = tc.Input.Digest()
			}
			if generated {
				deadline.CompareAndSwap(nil, new(time.Now().Add(generationTime)))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		warnings = append(warnings, "the search for duplicates left out tests: "+result.RedactError(err))
	}
	if n := skipped.Load(); n > 0 {
		warnings = append(warnings, fmt.Sprintf("the search for duplicates left out %s that would take long to generate; `judge verify` compares them all",
			display.Count(int(n), "generated test")))
	}
	return digests, warnings
}

func digest(text []byte) string {
	sum, _ := testcase.Bytes(text).Digest() // only a file can fail
	return sum
}
