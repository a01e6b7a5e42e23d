package harden

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/judge/judge/internal/author/harden/supply"
	"github.com/judge/judge/internal/author/probe"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/spec/generate"
)

// DefaultBudget is how long the command takes at most, unless the user says otherwise.
const DefaultBudget = time.Minute

// How the search's time is spent. Each is a part of it.
const (
	firstChoice  = 0.35 // the search stops for a first choice of tests, so that there is one if time runs out
	lastBuild    = 0.6  // a mutant that is built later could not be searched for
	secondChoice = 0.65 // what is left must be enough for the extra tests
	lastRound    = 0.93 // no search starts later
	lastExtra    = 0.98 // submissions have yet to run on the extra tests

	overrun     = 0.05 // for the steps that are running when the search stops
	compareTime = 0.06 // for comparing inputs, in one choice
)

// graceTime is for checking what has been found, after an interrupt.
const graceTime = 3 * time.Second

// The shares of the search's time, beside 1 for trying mutants on one stream.
const (
	mutantShare     = 3 // for building mutants, and again for judging them on the problem's tests
	submissionShare = 3 // for trying submissions on one stream
)

// How many inputs a mutant is tried on, from each stream. A submission gets submissionEffort times as many.
const (
	smallInputs, mediumInputs, largestInputs, nearInputs = 500, 250, 32, 250
	submissionEffort                                     = 4
)

// The ranks of the streams. Of two inputs that catch as much, the smaller is easier to understand.
const (
	rankSmall = iota
	rankNear
	rankMedium
	rankLargest
	rankBounds
)

// Options adjust a Run.
type Options struct {
	Grade   grade.Options // its jobs and limits
	End     time.Time     // of the budget
	Seed    int
	Group   string // if set, every new test goes there
	Against []Submission
	Cold    bool // every run is fresh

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
		return errors.New("nothing can answer a new test; " + p.Advice.AddReference)
	case !p.Validates() && len(p.Generators) == 0:
		return supply.ErrNoSource
	}
	return nil
}

// Run looks for gaps in the tests of a suite that has passed Check. It writes only to the
// cache. If ctx ends, the result is what has been found so far.
func Run(ctx context.Context, tests *suite.Suite, o Options) (*Result, error) {
	s := newSession(tests, o)
	defer s.openPools()()

	// The search ends with ctx. The checks of what it found go on for a moment.
	checking, stop := context.WithDeadline(context.WithoutCancel(ctx), s.End)
	defer stop()
	searching, interrupt := context.WithCancel(checking)
	defer interrupt()
	defer context.AfterFunc(ctx, func() { interrupt(); time.AfterFunc(graceTime, stop) })()
	s.stop = stop

	switch err := s.prepare(searching); {
	case err == nil:
		s.fillResult(checking, s.search(searching, checking))
	case s.result.Conflict != nil, ctx.Err() != nil:
	case searching.Err() != nil:
		s.result.Unfinished = true
		s.note("The budget ended while the problem's programs and tests were being built, so nothing was searched. Give a larger --budget.")
	default:
		return nil, err
	}
	if s.result.Conflict != nil {
		s.shrinkConflict(ctx)
	}
	for _, note := range s.pool.Notes() {
		s.note("%s", note)
	}
	s.result.Interrupted = ctx.Err() != nil
	s.result.Unfinished = s.result.Unfinished || s.result.Interrupted
	return s.result, nil
}

// prepare builds the problem's own programs, and adds the first tasks.
func (s *session) prepare(ctx context.Context) (err error) {
	s.Progress("building the problem's programs")
	s.suite.Prebuild(ctx, s.jobs)
	for _, step := range []func(context.Context) error{s.suite.BuildTools, s.suite.CheckBrute, s.readTests, s.openTable} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if s.supply, err = supply.New(ctx, s.suite, s.Seed, s.Group); err != nil {
		return s.hideAny("no input could be made", err)
	}
	for _, step := range []func(context.Context) error{s.openOriginals, s.probeChecker} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	s.results = grade.NewResultCache(s.suite, grade.ForGrading)
	largest := s.sizeStream(generate.Max, rankLargest, largestInputs)
	s.streams = []*stream{s.sizeStream(generate.Small, rankSmall, smallInputs), s.sizeStream(generate.Medium, rankMedium, mediumInputs), largest}
	s.startMutants()
	s.startGoals(largest)
	s.startSubmissions()
	return nil
}

// probeChecker names a checker that accepts wrong outputs.
func (s *session) probeChecker(ctx context.Context) error {
	flaws, err := probe.Checker(ctx, s.suite, s.suite.Problem.Tests)
	var lines []string
	for _, f := range flaws {
		lines = append(lines, f.File+": "+f.Message+"; "+f.Fix)
	}
	s.result.Checker = strings.Join(lines, "\n")
	return s.hideAny("the checker could not be tried", err)
}

// search runs the tasks, and returns the tests to propose. It works in rounds, each of which ends
// with a choice of tests. The first gives the inputs that the search goes on to edit. After the
// second, each searches for under half of the time that is left.
func (s *session) search(searching, checking context.Context) (plan []choice) {
	defer s.results.Save()
	s.start = time.Now()
	for until, first := firstChoice, true; ; first = false {
		s.within(searching, until+overrun, func(ctx context.Context) { s.schedule.run(ctx, s.jobs, s.at(until)) })
		s.saveSearches()
		s.within(searching, s.spent()+compareTime, func(ctx context.Context) { plan = s.propose(checking, ctx) })
		if first && searching.Err() == nil {
			s.addNearStream(searching, plan)
		}
		if until = secondChoice; first && !s.schedule.finished() && searching.Err() == nil && s.spent() < secondChoice {
			continue
		}
		s.regrade(checking, plan)
		s.within(searching, lastExtra, func(ctx context.Context) {
			plan = s.addExtras(ctx, plan)
			s.extended = ctx.Err() == nil
		})
		s.regrade(checking, plan)
		s.saveSearches()
		if searching.Err() != nil || s.schedule.finished() || s.spent() > lastRound {
			return plan
		}
		until = (s.spent() + lastExtra) / 2
	}
}
