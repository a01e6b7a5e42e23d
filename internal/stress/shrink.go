package stress

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress/replay"
	"github.com/judge/judge/internal/stress/shrink"
)

const (
	// largest is the most that is shrunk, which takes several copies in memory.
	largest = 64 * units.MiB

	// Above this size, a fresh small failure is sought before any edit.
	smallSize = 256

	// An input of this size is read at a glance, so where tries are slow it is not worth
	// the whole time: shrinking ends after a quarter of that without progress.
	glanceSize = 32

	// leastTime is the shortest time limit of a candidate.
	leastTime = 40 * time.Millisecond
)

// A candidate is an input that may take the place of the first failure.
type candidate struct {
	text   []byte
	origin origin // of the input that it was made from
}

// A shrinker looks for smaller inputs that seem to fail like the first.
type shrinker struct {
	*session
	first    *finding
	short    problem.Limits // so that a candidate that hangs costs little
	patience time.Duration  // for the problem's own programs, and for a program that sleeps
	best     candidate
	trail    []candidate
	drawn    int // fresh inputs of each generator
	outcomes sync.Map
	warning  sync.Once

	mu     sync.Mutex
	least  int    // the size that progress shows
	gained func() // called under mu when least has fallen
}

// shrink returns ever smaller candidates, none of which is confirmed.
func (s *session) shrink(parent context.Context, first *finding, limit time.Duration) []candidate {
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	if first.tc.Input.Size() > largest {
		s.note("The input was not shrunk, because it is over %s.", units.Size(largest))
		return nil
	}
	var text bytes.Buffer
	if first.tc.Input.Copy(ctx, &text) != nil {
		return nil
	}
	k := &shrinker{session: s, first: first, short: s.limits, best: candidate{text.Bytes(), first.origin}, least: text.Len()}
	stalled := time.AfterFunc(limit, cancel)
	defer stalled.Stop()
	k.gained = func() {
		s.Progress("shrinking: " + units.Size(int64(k.least)))
		if k.least <= glanceSize {
			stalled.Reset(max(limit/4, time.Second))
		}
	}
	k.gained()
	k.setLimits(ctx)

	validated := len(s.suite.Problem.Validators) > 0
	if text.Len() > smallSize || !validated {
		part, cancel := context.WithTimeout(ctx, limit/3)
		if c, ok := k.fresh(part, text.Len()); ok {
			k.keep(c)
		}
		cancel()
	}
	if validated {
		k.reduce(ctx, k.best)
		k.restart(ctx)
	}
	if ctx.Err() != nil && parent.Err() == nil && k.least > glanceSize && first.outcome.Verdict != result.TLE {
		s.note("Shrinking stopped after %s; a longer --budget gives it more time.", units.Duration(limit))
	}
	return k.trail
}

// setLimits allows a candidate a few times what the first failure took. After a TLE
// the measure is what the program needs to start, on an empty input.
func (k *shrinker) setLimits(ctx context.Context) {
	cpu, wall, took := k.first.outcome.CPU.Duration(), k.first.outcome.Wall.Duration(), k.first.took
	if k.first.outcome.Verdict == result.TLE {
		probe, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
		defer cancel()
		c, _ := grade.Test(probe, k.suite, k.prog, k.limits, testcase.Case{}) // no case, if it hangs
		cpu, took = c.CPU.Duration(), took-wall
	}
	k.short.Time = min(k.limits.Time, max(leastTime, 4*cpu))
	k.patience = max(500*time.Millisecond, 5*took)
}

// keep takes c as the best if it is no larger.
func (k *shrinker) keep(c candidate) {
	if len(c.text) <= len(k.best.text) && !bytes.Equal(c.text, k.best.text) {
		k.best, k.trail = c, append(k.trail, c)
	}
}

// reduce shrinks an input as its origin made it: by its choices, then by its text.
func (k *shrinker) reduce(ctx context.Context, c candidate) {
	if in, generate, ok := k.recorded(ctx, c); ok {
		c.text = replay.Shrink(ctx, in, k.jobs, generate, func(text []byte) bool {
			return k.try(ctx, c.origin, text) == shrink.Fails
		}).Text
		k.keep(c)
	}
	c.text = shrink.Text(ctx, c.text, k.jobs, func(ctx context.Context, text []byte) shrink.Outcome {
		return k.try(ctx, c.origin, text)
	})
	k.keep(c)
}

// try judges a candidate, once.
func (k *shrinker) try(ctx context.Context, o origin, text []byte) shrink.Outcome {
	key := sha256.Sum256(text)
	if outcome, ok := k.outcomes.Load(key); ok {
		return outcome.(shrink.Outcome)
	}
	outcome := k.attempt(ctx, o, k.first.tc.WithInput(text))
	if ctx.Err() != nil {
		return shrink.Passes
	}
	if outcome != shrink.Invalid { // which may hold for this group alone
		k.outcomes.Store(key, outcome)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if outcome == shrink.Fails && len(text) < k.least {
		k.least = len(text)
		k.gained()
	}
	return outcome
}

func (k *shrinker) attempt(ctx context.Context, o origin, tc testcase.Case) shrink.Outcome {
	own, cancel := context.WithTimeout(ctx, k.patience)
	defer cancel()
	if reason, err := k.suite.Validate(own, tc, o.group); reason != "" || err != nil {
		return shrink.Invalid
	}
	tc, err := k.suite.Solve(own, tc)
	if err != nil {
		if own.Err() == nil {
			k.warning.Do(func() {
				path, _ := k.suite.Path(ctx, tc.Input)
				if k.hidden(o) || k.hidden(k.first.origin) { // a warning cannot be redacted later, and err may quote the input
					err = errors.New("the reference failed on it")
				}
				k.Warn(fmt.Sprintf("shrinking skipped a valid input, %s, because %v", display.ShellQuote(path), err))
			})
		}
		return shrink.Passes
	}

	slow, wait := k.first.outcome.Verdict == result.TLE, k.patience
	if slow {
		wait = 4 * k.short.Time
	}
	running, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	k.runs.Add(1)
	c, err := grade.Test(running, k.suite, k.prog, k.short, tc)
	if err == nil && k.first.alike(c) || err != nil && slow && running.Err() != nil {
		return shrink.Fails
	}
	return shrink.Passes
}
