package harden

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/author/harden/supply"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/internal/result"
)

// A session is the state of one Run.
type session struct {
	Options
	suite    *suite.Suite
	jobs     int
	start    time.Time          // of the search, which has what is left of the budget once all is built
	stop     context.CancelFunc // ends all work
	schedule *schedule

	// Mutants have a pool of their own, so that they do not take the servers of the problem's
	// programs. Its notes are not shown, as many a mutant hangs.
	pool, mutantPool *warm.Pool

	// These are set before the schedule runs.
	table       *memo.Table // what earlier runs have found
	inputsKey   string      // what else, besides the table's key, the streams depend on
	results     *grade.ResultCache
	supply      *supply.Supply
	tests       []*oldTest // smallest first
	testDigests map[string]bool
	originals   []*original

	answers       once.Map[shared[string], testcase.Case] // by the input's digest
	bruteTimeouts atomic.Int32
	late          atomic.Bool // some mutants were not built for lack of time
	extended      bool        // there was time for all the extra tests
	regraded      bool        // every submission has run on every chosen input

	mu                   sync.Mutex
	result               *Result
	failure              failure // of the result's conflict
	streams              []*stream
	targets              []*target
	ungraded, unmeasured int // submissions, and tasks that look for goals
	warned               map[string]bool
	shown                time.Time // when progress last was
}

func newSession(tests *suite.Suite, o Options) *session {
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	return &session{
		Options: o, suite: tests, jobs: cmp.Or(o.Grade.Jobs, runtime.GOMAXPROCS(0)),
		schedule: newSchedule(), warned: map[string]bool{},
		result: &Result{
			Problem: tests.Problem.ID, Seed: o.Seed,
			Gaps: []Gap{}, Tests: []Test{}, Survivors: []Survivor{}, Unreached: []string{}, Unsearched: []string{}, Changes: []Change{},
		},
	}
}

// at returns when a part of the search's time is spent.
func (s *session) at(part float64) time.Time {
	return s.start.Add(time.Duration(part * float64(s.End.Sub(s.start))))
}

// spent returns the part of the search's time that has passed.
func (s *session) spent() float64 { return float64(time.Since(s.start)) / float64(s.End.Sub(s.start)) }

// within calls do with a context that ends when a part of the search's time is spent.
func (s *session) within(ctx context.Context, part float64, do func(context.Context)) {
	ctx, cancel := context.WithDeadline(ctx, s.at(part))
	defer cancel()
	do(ctx)
}

// openTable opens what earlier runs have found. Its key covers all that decides which inputs
// are made, and what a program does on them.
func (s *session) openTable(ctx context.Context) error {
	p, b := s.suite.Problem, s.suite.Builder
	digest, err := grade.Digest(ctx, s.suite, s.Grade)
	if err != nil {
		return err
	}
	parts := []string{p.ID, digest, memo.Machine(), fmt.Sprint(b.Runner.Isolation()), b.LowLimits(), string(p.SpecFile.Text), fmt.Sprintf("%+v", p.Groups)}
	add := func(key string, keyErr error) { parts, err = append(parts, key), cmp.Or(err, keyErr) }
	add(s.suite.CheckerKey(ctx))
	if solver := p.Solver(); solver != nil {
		add(s.suite.ProgramKey(ctx, s.suite.SolverRole(), solver))
	}
	for i := range p.Validators {
		add(s.suite.ProgramKey(ctx, "validator", &p.Validators[i]))
	}
	for i := range p.Generators {
		add(s.suite.InputKey(ctx, p.Generators[i].Test(1)))
		add(p.Generators[i].Group, nil)
	}
	s.table, s.inputsKey = memo.Open(b.Cache, "hardened", parts...), fmt.Sprint(s.Seed, " ", s.Group)
	return err
}

// each calls do for 0 to n-1, as many at once as there are jobs, until it fails or ctx ends.
func (s *session) each(ctx context.Context, n int, do func(i int) error) error {
	calls, failed := errgroup.WithContext(ctx)
	calls.SetLimit(s.jobs)
	for i := 0; i < n && failed.Err() == nil; i++ {
		calls.Go(func() error { return do(i) })
	}
	return cmp.Or(calls.Wait(), ctx.Err())
}

func (s *session) count(n *int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*n++
}

// note adds a note, unless the result has it.
func (s *session) note(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.result.Notes, note) {
		s.result.Notes = append(s.result.Notes, note)
	}
}

// warnOnce warns of the first error of a kind. Hundreds of mutants may meet the same one.
func (s *session) warnOnce(kind, what string, err error) {
	s.mu.Lock()
	silent := s.warned[kind] || s.result.Conflict != nil
	s.warned[kind] = true
	s.mu.Unlock()
	if !silent {
		s.Warn(display.Escape(what) + ": " + result.RedactError(err))
	}
}

// firstLine returns the start of an error, for a note.
func firstLine(err error) string {
	line, _, _ := strings.Cut(result.RedactError(err), "\n")
	return line
}

// showProgress reports the counts, at most ten times a second.
func (s *session) showProgress() {
	s.mu.Lock()
	if time.Since(s.shown) < time.Second/10 {
		s.mu.Unlock()
		return
	}
	s.shown = time.Now()
	r, targets := *s.result, s.targets
	s.mu.Unlock()
	gaps := 0
	for _, t := range targets {
		if _, caught := t.counts(); caught > 0 {
			gaps++
		}
	}
	s.Progress(fmt.Sprintf("%d of %d mutants judged, %s, %s", r.Mutants, r.Mutants+r.Untried, display.Count(r.Inputs, "new input"), display.Count(gaps, "gap")))
}
