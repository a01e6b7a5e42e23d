package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app/watch"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// errOvertaken ends a round whose files were saved while it ran.
var errOvertaken = errors.New("saved again, so this round has no verdict")

// watching is what run --watch keeps from one round to the next. Each round is a
// plain run, which calls opened and judged on its way. They do nothing on nil.
type watching struct {
	files       *watch.Watcher
	home, here  string // the working folder at the start, and now
	problemDir  string
	lastFailure string
}

// watch calls run now and after each save, until the judge is interrupted.
func (a *app) watch(cmd *cobra.Command, args []string, options grade.Options, run func(grade.Options) error) error {
	if a.json {
		return wrongCallf("--watch cannot go with --json, which promises one document: watching gives a result for each save; drop one of them")
	}
	home, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("cannot find the working folder: %w", err)
	}
	// Output that is sent into the problem's folder must not start a round.
	own := []string{"/dev/fd/1", "/dev/fd/2"}
	for _, f := range a.reports.files {
		own = append(own, f.path)
	}
	w := &watching{files: watch.New(own...), home: home}
	defer w.files.Close()
	a.watching = w
	options.FirstDone = func(c result.Case) {
		if !w.files.Touched() {
			a.progress.Aside(func() { a.stdout.text().Retried(c) })
		}
	}

	ctx := cmd.Context()
	var changed []string
	for number := 1; a.stdout.err.Load() == nil; number++ {
		a.stdout.text().Round(number, time.Now(), w.shown(changed), a.stdout.terminal())
		w.begin(args, a.flags)
		options.First = w.lastFailure
		err := a.round(ctx, cmd, func() error { return run(options) })
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errOvertaken):
			fmt.Fprintln(a.stdout, a.stdout.palette().Dim(err.Error()))
			changed, err = w.files.WaitQuiet(ctx)
		case number == 1 && err != nil && exitCode(err) == exitWrongCall:
			return err // most likely a mistyped argument, which no save fixes
		default:
			if err != nil && !errors.As(err, new(status)) {
				fmt.Fprintln(a.stderr, a.stderr.palette().Bad("judge:"), indentLater(display.EscapeLines(err.Error())))
			}
			// This also closes the problem's folder, which is left to the collector.
			debug.FreeOSMemory()
			fmt.Fprintln(a.stderr, a.stderr.palette().Dim("watching for a save; Ctrl-C ends"))
			if a.stdout.err.Load() != nil {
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

// round calls run, and cancels it if one of its files is saved.
func (a *app) round(ctx context.Context, cmd *cobra.Command, run func() error) error {
	files := a.watching.files
	ctx, cancel := context.WithCancel(ctx)
	var guard sync.WaitGroup
	guard.Go(func() {
		_ = files.WaitTouched(ctx) // either way the round is over
		cancel()
	})
	cmd.SetContext(ctx)
	err := run()
	overtaken := ctx.Err() != nil
	cancel()
	guard.Wait()
	if a.progress != nil {
		a.progress.Stop()
	}
	if err != nil && !errors.As(err, new(status)) && (overtaken || files.Touched()) {
		return errOvertaken
	}
	return err
}

// begin notes what a round depends on even if it cannot open it.
func (w *watching) begin(args []string, flags sharedFlags) {
	// If the working folder was replaced, the arguments mean the new one.
	if w.here = w.home; os.Chdir(w.home) != nil {
		if moved, err := os.Getwd(); err == nil {
			w.here = moved
		}
	}
	w.files.Reset()
	for _, path := range slices.Concat(args[1:], []string{flags.languages}) {
		if path != "" {
			w.files.Add(w.absolute(path))
		}
	}
	if w.here != w.home {
		w.files.Add(w.home)
	}
	for _, dir := range flags.include {
		if needFolder("--include", dir) != nil {
			w.files.Add(w.absolute(dir))
		}
	}
	switch {
	case w.problemDir != "":
		w.files.AddTree(w.absolute(w.problemDir))
	case !strings.Contains(args[0], "/"): // a built-in may gain a folder of tests
		w.files.AddTree(w.absolute(filepath.Join(flags.problems, args[0])))
	default:
		w.files.Add(w.absolute(filepath.Join(args[0], problem.ConfigFile)))
	}
}

// opened follows a suite's folder, and all that its builder goes on to read.
func (w *watching) opened(s *suite.Suite) {
	if w == nil {
		return
	}
	w.files.Ignore(s.Builder.Cache.Root())
	s.Builder.Reading = func(path string) { w.files.Add(w.absolute(path)) }
	if w.problemDir = s.Problem.Dir; w.problemDir != "" {
		w.files.AddTree(w.absolute(w.problemDir))
	}
}

// judged refuses a result that is already out of date.
func (w *watching) judged(r *result.Result) error {
	if w == nil {
		return nil
	}
	if w.files.Touched() {
		return errOvertaken
	}
	if c := r.FirstFailure(); c != nil {
		w.lastFailure = c.Name
	} else if r.Verdict == result.AC {
		w.lastFailure = ""
	}
	return nil
}

// absolute does not clean the path, which would cancel ".." against a link.
func (w *watching) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return w.here + "/" + path
}

// shown returns paths as the user would write them, each once.
func (w *watching) shown(paths []string) []string {
	resolved, _ := filepath.EvalSymlinks(w.here) // failing that, paths are shown in full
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
