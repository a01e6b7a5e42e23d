package app

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/stress"
)

// StressOptions say what [App.Stress] searches.
type StressOptions struct {
	Problem, Program string
	Budget           time.Duration // 0 for the default
	Seed             int
	Cold             bool // every run is fresh

	From  string // a file to shrink in place of a search, or "-" for Stdin
	Stdin func() io.Reader
	Save  bool   // add the input that is found to the problem's tests
	Group string // that Save adds to, and that From is validated for

	// Searched gets the result before Explain adds a diagnosis to it.
	Searched func(*stress.Result)
	Explain  bool
}

// Stress looks for the smallest input on which a program fails. If only saving that
// input fails, it returns both the result and the error.
func (a *App) Stress(ctx context.Context, o StressOptions) (*stress.Result, error) {
	a.needsSpec = true
	s, prog, err := a.openSubmission(ctx, o.Problem, o.Program, nil)
	if err != nil {
		return nil, err
	}
	defer s.Problem.Close()
	if err := stress.Check(s, o.From != ""); err != nil {
		return nil, usage(err)
	}
	saving := add.Options{Problems: a.Problems, Group: o.Group, Unanswered: true}
	if o.Save {
		if err := saving.Check(s.Problem); err != nil {
			return nil, err
		}
	}
	options := stress.Options{Grade: a.gradeOptions(), Budget: o.Budget, Seed: o.Seed, Cold: o.Cold, Warn: a.ui.Warn}
	if o.From != "" {
		if options.From, err = readGiven(ctx, s, o); err != nil {
			return nil, err
		}
	}

	a.announce(s)
	progress := a.ui.StartProgress()
	defer progress.Stop()
	options.Progress = progress.Doing
	r, err := stress.Run(ctx, s, prog, options)
	if err != nil {
		return nil, err
	}
	a.dropTemporaryInput(r)
	if o.Save && r.Found && !r.Interrupted {
		progress.Doing("saving")
		err = a.saveFound(ctx, s, r, saving)
	}
	progress.Stop()
	o.Searched(r)
	if r.Saved != "" {
		a.warnOfChangedVerdicts(ctx, s, o.Problem, r.Saved)
	}
	if o.Explain && r.Found {
		r.Diagnosis, r.Unexplained = a.explain(ctx, grade.NewExplainer(s, prog, options.Grade), r.Failed())
	}
	return r, err
}

// readGiven reads and validates the input of o.From.
func readGiven(ctx context.Context, s *suite.Suite, o StressOptions) (*stress.Given, error) {
	inputs, _, err := add.Read(ctx, []string{o.From}, "", o.Stdin)
	if err != nil {
		return nil, err
	}
	if len(inputs) != 1 {
		return nil, Usagef("--from %q holds %d inputs; name one file", o.From, len(inputs))
	}
	input, err := s.Read(ctx, bytes.NewReader(inputs[0].Text))
	if err != nil {
		return nil, usage(err)
	}
	quick, stop := suite.WithQuickBuilds(ctx)
	defer stop()
	tc, reason, err := s.ValidateTyped(quick, testcase.Case{Input: input}, o.Group)
	if reason != "" && suite.UsedQuickBuild(quick) {
		tc, reason, err = s.ValidateTyped(ctx, testcase.Case{Input: input}, o.Group)
	}
	if reason != "" {
		err = Usagef("%s is not a valid input: %s", inputs[0].Source, reason)
	}
	hidden := s.Problem.Group(o.Group).Hidden || isHiddenInput(s.Problem, inputs[0].Source)
	if hidden {
		err = suite.HiddenError(inputs[0].Source+" did not pass validation", err)
	}
	return &stress.Given{Name: inputs[0].Source, Group: o.Group, Input: tc.Input, Hidden: hidden}, err
}

// saveFound adds a failing input as a test, unless it is one already.
func (a *App) saveFound(ctx context.Context, s *suite.Suite, r *stress.Result, options add.Options) error {
	text, err := r.Data.ReadAll(ctx)
	if err != nil {
		return err
	}
	added, err := add.Tests(ctx, s, []add.Input{{Source: "the input found", Text: text, Hidden: r.Case.Hidden}}, options)
	if err != nil {
		return fmt.Errorf("the input was not saved: %w", err)
	}
	a.warnAll(added.Warnings)
	switch t := added.Tests[0]; t.Status {
	case add.Added:
		r.Saved = t.Name
		r.Notes = append(r.Notes, "Saved as test "+t.Name+", in "+t.Input)
		if !r.Validated {
			r.Notes = append(r.Notes, "Only a guessed spec vouches for test "+t.Name+". If the statement forbids its input, delete it.")
		}
	case add.Duplicate:
		r.Notes = append(r.Notes, "Nothing was saved: the input is already test "+t.Name+".")
	default:
		added.Redact() // a warning is not redacted when it is printed
		a.warn("the input was not saved: %s", added.Tests[0].Reason)
	}
	return nil
}

func (a *App) dropTemporaryInput(r *stress.Result) {
	if r.InputPath != "" {
		a.dropTemporaryPaths(r.Case)
		r.InputPath = r.Case.Failure.InputPath
	}
	a.dropTemporaryPath(&r.OriginalPath)
}
