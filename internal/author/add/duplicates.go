package add

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// generationTime bounds the time spent on making tests only to compare them.
// What is made stays in the cache, so the next call gets further.
const generationTime = 3 * time.Second

// markDuplicates marks the candidates that repeat a test or an earlier candidate.
// A test that cannot be had is a warning: a setter may be halfway through an edit.
func markDuplicates(ctx context.Context, s *suite.Suite, all []*candidate, group string) (warnings []string, err error) {
	sizes, wanted := map[int64]bool{}, map[string][]*candidate{}
	for _, c := range without(all, Refused) {
		// A stored test may have flaws of its own, so the raw form counts too.
		for _, text := range [][]byte{c.input, c.raw} {
			sizes[int64(len(text))] = true
			wanted[digest(text)] = append(wanted[digest(text)], c)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}

	tests := s.Problem.Tests
	digests, warnings := survey(ctx, s, tests, sizes)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i, t := range tests {
		for _, c := range wanted[digests[i]] {
			if c.Status == Duplicate {
				continue
			}
			if covers(s.Problem, t.Group, group) {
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
	for _, c := range without(without(all, Refused), Duplicate) {
		if key := digest(c.input); first[key] == nil {
			first[key] = c
		} else {
			c.Status, c.twin = Duplicate, first[key]
		}
	}
	return warnings, nil
}

// covers reports whether a test in one group makes its input needless in another.
// Where groups have points, each is scored on its own tests.
func covers(p *problem.Problem, group, other string) bool { return !p.Scored() || group == other }

// survey returns the digest of each test that has one of the sizes.
func survey(ctx context.Context, s *suite.Suite, tests []problem.Test, sizes map[int64]bool) (digests, warnings []string) {
	digests = make([]string, len(tests))
	var (
		next, passed atomic.Int64
		workers      sync.WaitGroup
		failure      atomic.Pointer[error]
	)
	// The clock starts with the first generated test in hand, after any compiling.
	var deadline atomic.Pointer[time.Time]
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(tests)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				generated := tests[i].Input == nil
				if end := deadline.Load(); generated && end != nil && time.Now().After(*end) {
					passed.Add(1)
					continue
				}
				tc, err := s.Input(ctx, tests[i])
				if err == nil && sizes[tc.Input.Size()] {
					digests[i], err = tc.Input.Digest()
				}
				if err != nil {
					failure.CompareAndSwap(nil, &err)
				}
				if generated {
					deadline.CompareAndSwap(nil, new(time.Now().Add(generationTime)))
				}
			}
		})
	}
	workers.Wait()
	if err := failure.Load(); err != nil {
		warnings = append(warnings, fmt.Sprintf("the search for duplicates left out tests: %v", *err))
	}
	if n := passed.Load(); n > 0 {
		warnings = append(warnings, fmt.Sprintf("the search for duplicates left out %s that would take long to make; `judge verify` compares them all",
			display.Count(int(n), "generated test")))
	}
	return digests, warnings
}

func digest(text []byte) string {
	sum, _ := testcase.Bytes(text).Digest() // only a file can fail
	return sum
}
