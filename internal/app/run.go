package app

import (
	"context"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

// RunOptions say what [App.Run] judges.
type RunOptions struct {
	Problem, Program string
	Test             string // a glob that selects tests, or ""
	All              bool   // run every test, even after a failure
	Debug            bool   // judge the checked build
	Digest           bool   // fill in Result.Suite
	Input            *Input // if set, it is judged in place of the tests

	// These are for Watch.
	opened    func(*suite.Suite)
	first     string
	firstDone func(result.Case)
}

// A Run is a program that has been judged. Close it when done.
type Run struct {
	Result *result.Result

	app   *App
	suite *suite.Suite
	prog  *program.Program
	given *grade.Given // nil for a run on the tests
}

// Run judges one program on one problem.
func (a *App) Run(ctx context.Context, o RunOptions) (*Run, error) {
	s, prog, err := a.openSubmission(ctx, o.Problem, o.Program, o.opened)
	if err != nil {
		return nil, err
	}
	if o.Input == nil && s.Problem.UseGivenGenerator() {
		s = suite.New(s.Problem, s.Builder)
	}
	if o.Debug {
		if prog = prog.Checked(); prog == prog.Ordinary() {
			a.warnOnce(prog.Name() + " is judged as it is, since only sources in C, C++ and Rust have a checked build")
		}
	}
	run := &Run{app: a, suite: s, prog: prog}
	if err := run.judge(ctx, o); err != nil {
		run.Close()
		return nil, err
	}
	return run, nil
}

func (r *Run) judge(ctx context.Context, o RunOptions) (err error) {
	if o.Input != nil {
		r.given, err = r.app.openGiven(ctx, r.suite, o.Input)
	} else {
		err = usage(r.suite.Check())
	}
	if err != nil {
		return err
	}
	r.app.announce(r.suite)
	progress := r.app.ui.StartProgress()
	defer progress.Stop()
	options := r.app.gradeOptions()
	options.Test, options.All, options.Digest = o.Test, o.All, o.Digest
	options.Given, options.Show = r.given, true
	options.First, options.FirstDone, options.Progress = o.first, o.firstDone, progress.Grading(r.prog.Name())
	if r.Result, err = grade.Run(ctx, r.suite, r.prog, options); err != nil {
		return err
	}
	r.Result.CompileWarnings = r.prog.Warnings(ctx)
	for _, c := range r.Result.Cases {
		r.app.dropTemporaryPaths(&c)
	}
	return nil
}

// Smaller spends about a second on shrinking the first failure. It returns nil if
// there is no failure, the input is the user's own, or it finds no smaller one.
func (r *Run) Smaller(ctx context.Context) *stress.Result {
	if !r.Result.Verdict.Failed() || r.given != nil {
		return nil
	}
	progress := r.app.ui.StartProgress()
	defer progress.Stop()
	progress.Doing("looking for a smaller input")
	smaller := stress.Smaller(ctx, r.suite, r.prog, r.app.gradeOptions(), r.Result)
	if smaller != nil {
		r.app.dropTemporaryInput(smaller)
	}
	return smaller
}

func (r *Run) firstFailed() grade.Failed {
	if r.given != nil {
		return r.given.Failed(r.suite, r.Result)
	}
	return grade.FirstFailed(r.suite, r.Result)
}

// Close closes the problem.
func (r *Run) Close() { r.suite.Problem.Close() }
