package stress

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress/replay"
	"github.com/judge/judge/internal/stress/shrink"
)

const (
	// maxShrinkSize bounds memory, as shrinking holds several copies of an input.
	maxShrinkSize = 64 * units.MiB

	// Above smallSize, a third of the time may go to sampling before any edit.
	smallSize = 256

	// An input of tinySize is already easy to read, so shrinking it ends after a quarter
	// of the time without progress, once fewCandidates have been tried.
	tinySize, fewCandidates = 32, 20

	// A candidate's time limit is cpuFactor times the CPU time of the first failure, so that
	// one that loops costs little. Below minTimeLimit, noise would decide.
	cpuFactor, minTimeLimit = 4, 40 * time.Millisecond

	// A timeout does the same for a program that sleeps, and for the problem's own programs.
	timeoutFactor, minTimeout = 5, 500 * time.Millisecond

	// A brute force has at least vetWait to show, by crashing, that a guessed candidate is invalid.
	vetWait = 250 * time.Millisecond

	// startupTimeout ends the run that measures how long the program takes to start.
	startupTimeout = 300 * time.Millisecond
)

// A candidate is an input that may replace that of the first failure.
type candidate struct {
	text   []byte
	source source // of the input that it was made from
	warm   bool   // it may have been judged by warm runs
}

// A shrinker looks for smaller inputs that seem to fail like the first failure.
type shrinker struct {
	*session
	first       *attempt
	shortLimits problem.Limits
	timeout     time.Duration
	best        candidate
	candidates  []candidate // each best in turn
	sampled     int         // input numbers that samples have used up
	outcomes    sync.Map    // by the SHA-256 of the text
	warnOnce    sync.Once
	warmed      atomic.Bool // a run has been warm

	// How many texts were valid, and how many of those could not be judged.
	valid, unanswered atomic.Int64

	mu        sync.Mutex
	smallest  int         // the size of the smallest text that has failed
	stall     *time.Timer // ends shrinking
	stallTime time.Duration
}

// shrink returns ever smaller candidates, none of which is confirmed. If the last may be
// far from the smallest, gaveUp is a note that says why.
func (s *session) shrink(ctx context.Context, first *attempt, limit time.Duration) (_ []candidate, gaveUp string) {
	if first.tc.Input.Size() > maxShrinkSize {
		return nil, fmt.Sprintf("The input was not shrunk, because it is over %s.", units.Size(maxShrinkSize))
	}
	text, err := first.tc.Input.ReadAll(ctx)
	if err != nil {
		return nil, "The input was not shrunk, because it could not be read again."
	}
	// A guess may have to run a generator many times, so it has its own limit.
	guessing, cancel := context.WithTimeout(ctx, limit)
	noGuess := s.guessFor(guessing, first, text)
	cancel()

	ctx, cancel = context.WithTimeout(ctx, limit)
	defer cancel()
	k := &shrinker{session: s, first: first, best: candidate{text: text, source: first.source}, stallTime: max(limit/4, time.Second)}
	var editing atomic.Bool
	k.stall = time.AfterFunc(limit, func() {
		if editing.Load() && k.valid.Load() >= fewCandidates {
			cancel()
		}
	})
	defer k.stall.Stop()
	k.setLimits(ctx)
	k.setSmallest(len(text))

	if len(text) > smallSize || !s.suite.Problem.Validates() { // a generator's own input needs no guess
		sampling, cancel := context.WithTimeout(ctx, limit/3)
		if c, ok := k.sample(sampling, len(text)); ok {
			k.keep(c)
		}
		cancel()
	}
	if noGuess != nil {
		return k.candidates, fmt.Sprintf("The input was not shrunk, because %s. For that, describe it in input.spec, or give --validator PROGRAM.", s.whyNoGuess(first, noGuess))
	}
	k.setSmallest(len(k.best.text)) // time without progress counts from here
	editing.Store(true)
	k.reduce(ctx, k.best)
	k.restart(ctx)
	return k.candidates, k.gaveUp(ctx, limit)
}

// gaveUp says why the best is not small, or returns "" if it is.
func (k *shrinker) gaveUp(ctx context.Context, limit time.Duration) string {
	size, valid := len(k.best.text), k.valid.Load()
	switch {
	case size <= tinySize && (ctx.Err() == nil || valid >= fewCandidates || k.first.Verdict == result.TLE):
		return ""
	case ctx.Err() != nil && k.first.Verdict != result.TLE:
		return fmt.Sprintf("Shrinking stopped after %s; a longer --budget gives it more time.", units.Duration(limit))
	case valid == 0:
		return "Shrinking gave up, because no edit of the input was valid."
	case 2*k.unanswered.Load() > valid:
		return "Shrinking gave up, because most of the smaller inputs got no answer."
	case size > smallSize:
		return fmt.Sprintf("Shrinking gave up at %s, because no smaller valid input that it tried failed in the same way.", units.Size(int64(size)))
	}
	return ""
}

func (k *shrinker) setSmallest(size int) {
	k.smallest = size
	k.Progress("shrinking: " + units.Size(int64(size)))
	if size <= tinySize {
		k.stall.Reset(k.stallTime)
	}
}

// setLimits allows a candidate a few times what the first failure took. A TLE took all
// that there was, so the measure is then what the program needs on an empty input.
func (k *shrinker) setLimits(ctx context.Context) {
	cpu, elapsed := k.first.CPU.Duration(), k.first.elapsed
	if k.first.Verdict == result.TLE {
		ctx, cancel := context.WithTimeout(ctx, startupTimeout)
		defer cancel()
		c, _, _ := k.capture(ctx, k.limits, testcase.Case{}, 0) // zero, if it hangs
		cpu, elapsed = c.CPU.Duration(), elapsed-k.first.Wall.Duration()
	}
	k.shortLimits = k.limits
	k.shortLimits.Time = min(k.limits.Time, max(minTimeLimit, cpuFactor*cpu))
	k.timeout = max(minTimeout, timeoutFactor*elapsed)
}

// keep makes c the best if it is another text, and no larger. It must be smaller if it needs
// a guess and the best does not.
func (k *shrinker) keep(c candidate) {
	most := len(k.best.text)
	if k.vouched(k.best.source) && !k.vouched(c.source) {
		most--
	}
	if len(c.text) <= most && !bytes.Equal(c.text, k.best.text) {
		c.warm = k.warmed.Load()
		k.best, k.candidates = c, append(k.candidates, c)
	}
}

// reduce shrinks an input by its generator's choices, if it can, and then by its text.
func (k *shrinker) reduce(ctx context.Context, c candidate) {
	rules := k.suite.Problem.SpecOf(c.source.group)
	if !k.suite.Problem.Validates() {
		rules, c.source.guessed = k.guess.spec, true
	}
	try := func(ctx context.Context, text []byte) shrink.Outcome { return k.try(ctx, c.source, text) }
	if in, generate, ok := k.recordChoices(ctx, c); ok {
		c.text = replay.Shrink(ctx, in, k.jobs, generate, func(text []byte) bool { return try(ctx, text) == shrink.Fails }).Text
		k.keep(c)
	}
	c.text = shrink.Text(ctx, c.text, rules, k.jobs, try)
	k.keep(c)
}

// recordChoices returns the random choices behind c, if a built-in generator made it,
// and a function that generates from others.
func (k *shrinker) recordChoices(ctx context.Context, c candidate) (replay.Input, replay.Generator, bool) {
	g, builtins := c.source.generator, k.suite.Builder.Builtins
	at := slices.IndexFunc(builtins, func(b kit.Builtin) bool { return g != nil && strings.HasPrefix(g.Program.Builtin, b.ID+"/") })
	if at < 0 {
		return replay.Input{}, nil, false
	}
	args := g.Arguments(c.source.seed)
	generate := func(r *kit.Rand) (replay.Input, bool) {
		var text bytes.Buffer
		out := bufio.NewWriter(&text)
		ok := ctx.Err() == nil && builtins[at].Generate(r, args, out) == nil && out.Flush() == nil
		return replay.Input{Text: text.Bytes(), Choices: r.Choices()}, ok
	}
	in, ok := generate(kit.NewRand(args...).Record())
	return in, func(choices []uint64) (replay.Input, bool) { return generate(kit.Replay(choices)) }, ok && bytes.Equal(in.Text, c.text)
}

// try is judgeCandidate with a cache.
func (k *shrinker) try(ctx context.Context, src source, text []byte) shrink.Outcome {
	key := sha256.Sum256(text)
	if outcome, ok := k.outcomes.Load(key); ok {
		return outcome.(shrink.Outcome)
	}
	if v := k.first.Verdict; v == result.WA || v == result.RE { // only a fresh run can break a limit
		ctx = k.warmly(ctx, &k.warmed)
	}
	outcome := k.judgeCandidate(ctx, src, k.first.tc.WithInput(text))
	if ctx.Err() != nil {
		return shrink.Passes
	}
	if outcome != shrink.Invalid { // the text may be valid for another group
		k.outcomes.Store(key, outcome)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if outcome == shrink.Fails && len(text) < k.smallest {
		k.setSmallest(len(text))
	}
	return outcome
}

func (k *shrinker) judgeCandidate(ctx context.Context, src source, tc testcase.Case) shrink.Outcome {
	preparing, cancel := context.WithTimeout(ctx, k.timeout)
	defer cancel()
	if !k.isValid(preparing, src, tc) {
		return shrink.Invalid
	}
	k.valid.Add(1)
	wait := noWait // only a WA needs the brute force
	if k.first.Verdict == result.WA {
		wait = 0
	}
	sol, err := k.vet(preparing, src, tc, wait)
	if sol.lack == invalid {
		return shrink.Invalid
	} else if err != nil {
		if k.unanswered.Add(1); preparing.Err() == nil {
			k.warnOnce.Do(func() { k.warnSkipped(warm.Without(ctx), src, tc, err) })
		}
		return shrink.Passes
	}

	tle, timeout := k.first.Verdict == result.TLE, k.timeout
	if tle {
		timeout = cpuFactor * k.shortLimits.Time
	}
	running, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	k.runs.Add(1)
	c, _, err := k.capture(running, k.shortLimits, sol.tc, 0)
	if c.Unchecked && k.first.Verdict == result.WA {
		k.unanswered.Add(1)
	}
	if fails := err == nil && alike(k.first.Case, c) || err != nil && tle && running.Err() != nil; !fails {
		return shrink.Passes
	}
	if sol.lack == bruteLate && !k.vouched(src) { // the brute force was not asked, and may crash too
		sol, _ = k.vet(ctx, src, tc, min(max(vetWait, waitFactor*k.tally.quickest), maxWait))
	}
	if sol.lack == invalid || k.cutShort(ctx, src, sol) {
		return shrink.Invalid
	}
	return shrink.Fails
}

// warnSkipped warns that the reference failed on a valid input.
func (k *shrinker) warnSkipped(ctx context.Context, src source, tc testcase.Case, err error) {
	if k.warmed.Load() && !k.isValid(ctx, src, tc) {
		return
	}
	if k.hidden(src) || k.hidden(k.first.source) { // a warning cannot be redacted later, and err may quote the input
		err = errors.New("the reference failed on it")
	}
	path, _ := k.suite.Path(ctx, tc.Input)
	k.Warn(fmt.Sprintf("shrinking skipped a valid input, %s, because %v", display.ShellQuote(path), err))
}
