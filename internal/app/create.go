package app

import (
	"context"
	"math"
	"os"
	"path/filepath"

	"github.com/judge/judge/internal/author/create"
	"github.com/judge/judge/internal/author/receive"
)

var errNoProblemsFolder = Usagef(`--problems is empty; write "." for the working folder`)

// NewProblem makes a small complete problem, and returns its folder and its files.
func (a *App) NewProblem(id string, o create.Options) (dir string, files []string, err error) {
	if a.Problems == "" {
		return "", nil, errNoProblemsFolder
	}
	if o.Checker && o.Interactor {
		return "", nil, Usagef("--checker cannot go with --interactor, which gives the verdict itself; choose one")
	}
	if err := create.CheckID(a.Catalog(), id); err != nil {
		return "", nil, usage(err)
	}
	files, err = create.Create(a.Problems, id, o)
	return filepath.Join(a.Problems, id), files, err
}

// Receive makes a problem of each page that Competitive Companion sends, until ctx
// ends. listening is told which port was opened.
func (a *App) Receive(ctx context.Context, port int, listening func(port int), received func(receive.Receipt)) error {
	switch info, err := os.Stat(a.Problems); {
	case a.Problems == "":
		return errNoProblemsFolder
	case err == nil && !info.IsDir():
		return Usagef("--problems %q: not a folder", a.Problems)
	case port < 0 || port > math.MaxUint16:
		return Usagef("--port must be from 0 to %d, not %d", math.MaxUint16, port)
	}
	listeners, port, err := receive.Listen(port)
	if err != nil {
		return usage(err)
	}
	listening(port)
	server := receive.Server{
		Catalog: a.Catalog(),
		Failed:  func(err error) { a.warn("%v", err) },
		Received: func(r receive.Receipt) {
			received(r)
			for _, warning := range r.Warnings {
				a.warn("%s: %s", r.ID, warning)
			}
		},
	}
	return server.Serve(ctx, listeners)
}
