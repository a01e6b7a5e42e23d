package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/author/harden"
	"github.com/judge/judge/internal/author/harden/supply"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
)

// HardenOptions say what [App.Harden] searches.
type HardenOptions struct {
	Problem string
	Against string        // a folder of submissions, or ""
	Budget  time.Duration // 0 for the default
	Seed    int
	Group   string // if set, every new test goes there
	Save    bool
	Cold    bool // every run is fresh
}

// Harden looks for what a problem's tests miss. If only saving the new tests fails, it
// returns both the result and the error.
func (a *App) Harden(ctx context.Context, o HardenOptions) (*harden.Result, error) {
	budget := cmp.Or(o.Budget, harden.DefaultBudget)
	end := time.Now().Add(budget - min(budget/30, 2*time.Second)) // the rest is for saving and the report
	a.startRunner()
	a.needsSpec = true
	if o.Save {
		a.allowNewProblemsFolder()
	}
	p, err := a.openOrStart(o.Problem)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := checkNewTests(p, o); err != nil {
		return nil, usage(err)
	}
	a.replaceLimits(p)

	options := harden.Options{Grade: a.gradeOptions(), End: end, Seed: o.Seed, Group: o.Group, Cold: o.Cold, Warn: a.warnOnce}
	var s *suite.Suite
	if o.Against == "" {
		s, err = a.openSuite(p)
	} else {
		s, options.Against, err = a.openAgainst(ctx, p, o)
	}
	if err != nil {
		return nil, err
	}
	if err := harden.Check(s); err != nil {
		return nil, usage(err)
	}
	deriving, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	if s, err = a.withTimeLimit(deriving, s); err != nil {
		if ctx.Err() == nil && deriving.Err() != nil {
			err = Usagef("the budget ended while the time limit was being derived; give a larger --budget, or --time-limit")
		}
		return nil, err
	}

	a.announce(s)
	progress := a.ui.StartProgress()
	defer progress.Stop()
	options.Progress = progress.Doing
	r, err := harden.Run(ctx, s, options)
	if errors.Is(err, supply.ErrNoSource) {
		err = usage(err)
	}
	if err != nil {
		return nil, err
	}
	if c := r.Conflict; c != nil {
		a.dropTemporaryPaths(&c.Case)
		a.dropTemporaryPath(&c.InputPath)
	}
	r.Submissions, r.ReadOnly, r.OwnFormat = len(options.Against), p.ReadOnly, p.NeedsOwnFormat()
	if !o.Save || r.Interrupted || r.Conflict != nil {
		return r, nil
	}
	progress.Doing("saving")
	switch err := r.Save(ctx, s, a.Problems); {
	case err == nil:
	case ctx.Err() != nil:
		r.Interrupted = true
	default:
		return r, fmt.Errorf("no test was saved: %w", err)
	}
	return r, nil
}

// checkNewTests refuses, before the search, a problem or a group that cannot take new tests.
func checkNewTests(p *problem.Problem, o HardenOptions) error {
	switch {
	case !o.Save && p.ReadOnly:
		return p.CheckGroup(o.Group)
	case o.Group == "":
		return add.CheckWritable(p) // the search chooses the groups
	}
	return add.Options{Group: o.Group}.Check(p)
}

// openAgainst returns the suite of p, and the submissions to it in o.Against.
// They are found and contained as for [App.Grade].
func (a *App) openAgainst(ctx context.Context, p *problem.Problem, o HardenOptions) (*suite.Suite, []harden.Submission, error) {
	if err := needSubmissions("--against", o.Against); err != nil {
		return nil, nil, err
	}
	named := a.ProblemsGiven || catalog.IsPath(o.Problem) || p.Dir == ""
	if !named && submission.Contains(a.Problems, p.Dir) && submission.Contains(o.Against, p.Dir) {
		return nil, nil, Usagef("%s lies in the folder of submissions, which must not supply its own tests; give --problems %s if you trust it",
			p.Dir, display.ShellQuote(a.Problems))
	}
	s := &batchSession{App: a, dir: o.Against, only: p.ID, opened: p, exclude: map[string]string{}}
	if err := s.applyTrust(ctx); err != nil {
		return nil, nil, err
	}
	var err error
	if s.builder, err = a.openContainedBuilder(s.hide...); err != nil {
		return nil, nil, err
	}
	found, err := s.findSubmissions("", false)
	if errors.Is(err, submission.ErrUnsure) { // whose program it is does not matter here
		found, err = s.findSubmissions(submission.Named, false)
	}
	if err != nil {
		return nil, nil, err
	}
	defer found.Close()

	open := func(e submission.Entry) (*program.Program, error) {
		if e.Reason != "" {
			return nil, errors.New(e.Reason)
		}
		files, err := found.Read(e)
		if err != nil {
			return nil, err
		}
		return batch.Open(s.builder, e.Name, files, "", p)
	}
	var against []harden.Submission
	var leftOut []string
	for _, e := range found.Entries {
		if prog, err := open(e); err != nil {
			leftOut = append(leftOut, fmt.Sprintf("left out %s: %v", e.Path, err))
		} else {
			against = append(against, harden.Submission{Name: e.Path, Program: prog})
		}
	}
	a.warnAll(leftOut)
	return suite.New(p, s.builder), against, nil
}
