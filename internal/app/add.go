package app

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/judge/judge/internal/author/add"
	"github.com/judge/judge/internal/base/display"
)

// AddOptions say what [App.Add] adds.
type AddOptions struct {
	Problem     string
	Paths       []string // files, folders, or "-" for Stdin; none means Stdin
	Answer      string   // the path of the only input's answer, or ""
	Stdin       func() io.Reader
	Name, Group string // as in [add.Options]
}

// Add adds tests to a problem.
func (a *App) Add(ctx context.Context, o AddOptions) (*add.Result, error) {
	a.startRunner()
	a.needsSpec = true
	a.allowNewProblemsFolder()
	p, err := a.openOrStart(o.Problem)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	options := add.Options{Problems: a.Problems, Name: o.Name, Group: o.Group}
	if err := options.Check(p); err != nil {
		return nil, err
	}
	if len(o.Paths) == 0 {
		o.Paths = []string{add.Stdin}
	}
	inputs, skipped, err := add.Read(ctx, o.Paths, o.Answer, o.Stdin)
	if err != nil {
		return nil, err
	}
	s, err := a.openSuite(p)
	if err != nil {
		return nil, err
	}

	progress := a.ui.StartProgress()
	progress.Doing("checking " + display.Count(len(inputs), "input"))
	r, err := add.Tests(ctx, s, inputs, options)
	progress.Stop()
	if err != nil {
		return nil, err
	}
	a.warnAll(append(skipped, r.Warnings...))
	if !p.Validates() && r.Added > 0 {
		a.warn("problem %q has no validator or spec, so nothing checked the input against its rules", p.ID)
	}
	return r, nil
}

// allowNewProblemsFolder lets --problems be missing, as a built-in's first added test creates it.
func (a *App) allowNewProblemsFolder() {
	if _, err := os.Lstat(a.Problems); errors.Is(err, fs.ErrNotExist) {
		a.ProblemsGiven = false
	}
}
