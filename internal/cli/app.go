package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/runner"
)

// cleanUpLimit bounds the wait after an interrupt, as for a pager that has
// stopped reading.
const cleanUpLimit = 10 * time.Second

// An app is the state of one call of the judge.
type app struct {
	stdout, stderr *stream

	json  bool
	color string
	flags sharedFlags

	reports reports
	actions actions

	started     bool // the flags and arguments were accepted
	printedJSON bool
	interrupted atomic.Bool
	drain       atomic.Pointer[func()] // if set, what SIGTERM does in place of interrupting
	lifetime    context.Context        // ends on an interrupt
	progress    *report.Progress
	cleanUps    []func()
	runner      func() (*runner.Runner, error) // nil until started
	cache       *cache.Cache                   // nil until a builder is opened
	watching    *watching                      // nil without --watch

	warnedOfIsolation bool
	graded            string // the folder that grade was given, from which no setting is read
	temporaryCache    string // the root of a cache that is removed at exit
}

func newApp() *app {
	a := &app{color: "auto", flags: defaultFlags(), lifetime: context.Background()}
	a.stdout = &stream{file: os.Stdout, color: &a.color}
	a.stderr = &stream{file: os.Stderr, color: &a.color}
	if onActions() { // even a usage error may quote a contestant's file name
		a.stderr.defuser = new(report.CommandEscaper)
	}
	return a
}

// interruptible returns a context that ends on Ctrl-C, SIGTERM or SIGHUP.
func (a *app) interruptible() context.Context {
	// A write to a closed pipe must fail, not end the judge before it cleans up.
	// Ignoring the signal would do that too, but programs would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	a.lifetime = ctx
	go func() {
		for <-signals == syscall.SIGTERM && a.drain.Load() != nil {
			(*a.drain.Load())()
		}
		a.interrupted.Store(true)
		cancel()
		time.Sleep(cleanUpLimit)
		time.AfterFunc(time.Second, func() { os.Exit(exitInterrupted) }) // stderr may be what is stuck
		a.resumeCommands()
		os.Exit(exitInterrupted)
	}()
	return ctx
}

// atExit arranges for f to run when the command has ended, last in, first out.
func (a *app) atExit(f func()) { a.cleanUps = append(a.cleanUps, f) }

func (a *app) close() {
	defer a.resumeCommands()
	for _, f := range slices.Backward(a.cleanUps) {
		f()
	}
}

// startProgress shows progress on stderr. Stop it before printing a result; an
// error or an interrupt stops it too.
func (a *app) startProgress() *report.Progress {
	var columns func() int
	if a.stderr.terminal() {
		columns = a.stderr.columns
	}
	a.progress = report.StartProgress(a.stderr, a.stderr.palette(), columns)
	return a.progress
}

// warn prints a warning on stderr. Its arguments may hold users' text.
func (a *app) warn(format string, args ...any) {
	line := a.stderr.palette().Warn("warning:") + " " + indentLater(display.EscapeLines(fmt.Sprintf(format, args...)))
	if a.progress != nil {
		a.progress.Println(line)
		return
	}
	fmt.Fprintln(a.stderr, line)
}

// printJSON prints the command's one document: an object, to which it adds the
// schema's number.
func (a *app) printJSON(document any) error {
	a.printedJSON = true
	return report.JSON(a.stdout, document)
}

// commandLine returns a call of the judge that users can paste into a shell.
func commandLine(args ...string) string {
	words := []string{"judge"}
	for _, arg := range args {
		words = append(words, display.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}
