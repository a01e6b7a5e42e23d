package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/judge/judge/internal/app/watch"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/problem/format/plain"
	"github.com/judge/judge/internal/result"
)

// errSavedAgain ends a round whose files were saved while it ran.
var errSavedAgain = errors.New("saved again, so this round has no verdict")

// WatchOptions are the calls through which [App.Watch] reports on its rounds.
type WatchOptions struct {
	// Ignore lists the files that the caller writes, so that they start no round.
	Ignore []string
	// Begin starts a round, and is told which files changed. If it returns false, Watch ends.
	Begin func(round int, changed []string) bool
	// Retried gets the result of the test that failed in the round before, which runs first.
	Retried func(result.Case)
	// Judged gets the round's result. ctx ends on the next save.
	Judged func(ctx context.Context, run *Run) error
	// Dropped says why a round was ended early. The next begins at once.
	Dropped func(why string)
	// Waiting ends a round, with its error if it had one. If it returns false, Watch ends.
	Waiting func(err error) bool
}

// A watchSession is what Watch keeps from one round to the next.
type watchSession struct {
	*App
	run         RunOptions
	files       *watch.Watcher
	home, here  string           // the working folder at the start, and now
	problem     *problem.Problem // as the last round opened it
	lastFailure string
}

// Watch is Run, now and after each save of a file that the run has read, until ctx ends.
func (a *App) Watch(ctx context.Context, run RunOptions, o WatchOptions) error {
	home, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("cannot find the working folder: %w", err)
	}
	if in := run.Input; in != nil && in.isStream() { // now, so that no save interrupts the typing
		if _, err := in.read(ctx); err != nil {
			return err
		}
	}
	w := &watchSession{App: a, run: run, files: watch.New(o.Ignore...), home: home}
	defer w.files.Close()
	w.run.opened = w.watchSuite
	w.run.firstDone = func(c result.Case) {
		if !w.files.Touched() {
			o.Retried(c)
		}
	}

	var changed []string
	for round := 1; o.Begin(round, w.relative(changed)); round++ {
		w.watchArguments()
		err := w.round(ctx, o.Judged)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errSavedAgain):
			o.Dropped(err.Error())
			changed, err = w.files.WaitQuiet(ctx)
		case round == 1 && IsUsageError(err):
			return err // most likely a mistyped argument, which no save fixes
		default:
			debug.FreeOSMemory() // the wait may be long
			if !o.Waiting(err) {
				return nil
			}
			changed, err = w.files.WaitChanged(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// round judges the program once, and gives up if one of its files is saved.
func (w *watchSession) round(ctx context.Context, judged func(context.Context, *Run) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	var guard sync.WaitGroup
	guard.Go(func() {
		_ = w.files.WaitTouched(ctx) // with or without a save, the round is over
		cancel()
	})
	defer func() {
		cancelled := ctx.Err() != nil
		cancel()
		guard.Wait()
		if err != nil && (cancelled || w.files.Touched()) {
			err = errSavedAgain
		}
	}()

	w.run.first = w.lastFailure
	run, err := w.Run(ctx, w.run)
	if err != nil {
		return err
	}
	defer run.Close()
	if w.files.Touched() {
		return errSavedAgain
	}
	if c := run.Result.FirstFailure(); c != nil && run.given == nil {
		w.lastFailure = c.Name
	} else if run.Result.Verdict == result.AC {
		w.lastFailure = ""
	}
	return judged(ctx, run)
}

// watchArguments watches what a round depends on even if it fails to open anything.
func (w *watchSession) watchArguments() {
	// If the working folder was replaced, the arguments mean the new one.
	if w.here = w.home; os.Chdir(w.home) != nil {
		if moved, err := os.Getwd(); err == nil {
			w.here = moved
		}
	}
	w.files.Reset()
	for _, path := range append(w.Overrides.Files(), w.run.Program, w.LanguagesFile) {
		if path != "" {
			w.files.Add(w.absolute(path))
		}
	}
	if in := w.run.Input; in != nil && !in.isStream() {
		w.files.Add(w.absolute(in.Path))
	}
	if w.here != w.home {
		w.files.Add(w.home)
	}
	for _, dir := range w.Include {
		if needFolder("--include", dir) != nil {
			w.files.Add(w.absolute(dir))
		}
	}
	switch name := w.run.Problem; {
	case w.problem != nil && w.problem.Dir != "":
		w.watchProblem()
	case !catalog.IsPath(name): // a built-in may gain a folder of tests
		w.files.AddTree(w.absolute(filepath.Join(w.Problems, name)))
	default:
		w.files.Add(w.absolute(filepath.Join(name, problem.ConfigFile)))
	}
}

// watchSuite watches a problem's folder, and every file that its builder goes on to read.
func (w *watchSession) watchSuite(s *suite.Suite) {
	w.files.Ignore(s.Builder.Cache.Root())
	s.Builder.Reading = func(path string) { w.files.Add(w.absolute(path)) }
	if w.problem = s.Problem; w.problem.Dir != "" {
		w.watchProblem()
	}
}

// watchProblem leaves out the user's other files in a folder of samples, which may be a huge tree.
func (w *watchSession) watchProblem() {
	if dir := w.absolute(w.problem.Dir); w.problem.Loose {
		w.files.AddEntries(dir, plain.Uses)
	} else {
		w.files.AddTree(dir)
	}
}

// absolute does not clean the path, which would cancel ".." against a link.
func (w *watchSession) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return w.here + "/" + path
}

// relative returns paths as the user would write them, each once.
func (w *watchSession) relative(paths []string) []string {
	resolved, _ := filepath.EvalSymlinks(w.here) // if that fails, paths stay absolute
	var names []string
	for _, path := range paths {
		for _, dir := range []string{w.here, resolved} {
			if name, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(name) {
				path = name
				break
			}
		}
		names = append(names, path)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
