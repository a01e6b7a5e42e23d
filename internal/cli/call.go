package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
	"golang.org/x/term"
)

// cleanUpLimit bounds the wait after an interrupt, as when a pager has stopped reading.
const cleanUpLimit = 10 * time.Second

// A call is one run of the judge. It is the [app.UI] of its App.
type call struct {
	app            *app.App // the shared flags set its options
	stdout, stderr *stream

	json           bool
	color          string
	reportRequests []string // the values of --report
	roster         *string  // the value of --roster
	partOfClass    bool     // --shard or --changed
	actions        actions

	started     bool // the flags and arguments were accepted
	printedJSON bool
	graded      bool                            // `grade` has its result
	progress    atomic.Pointer[report.Progress] // the latest, which may have stopped
	interrupted atomic.Bool
	onTerminate atomic.Pointer[func()] // if set, what SIGTERM does in place of interrupting
}

func newCall(ctx context.Context) *call {
	c := &call{color: "auto"}
	c.app = app.New(ctx, c)
	c.stdout = &stream{file: os.Stdout, color: &c.color}
	c.stderr = &stream{file: os.Stderr, color: &c.color}
	if onActions() { // even a usage error may quote a contestant's file name
		c.stderr.escaper = new(report.CommandEscaper)
	}
	return c
}

// handleSignals calls interrupt on Ctrl-C, SIGTERM or SIGHUP.
func (c *call) handleSignals(interrupt func()) {
	// A write to a closed pipe must fail, not end the judge before it cleans up.
	// Ignoring the signal would do that too, but programs would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for <-signals == syscall.SIGTERM && c.onTerminate.Load() != nil {
			(*c.onTerminate.Load())()
		}
		c.interrupted.Store(true)
		interrupt()
		time.Sleep(cleanUpLimit)
		time.AfterFunc(time.Second, func() { os.Exit(exitInterrupted) }) // stderr may be what is stuck
		c.resumeCommands()
		os.Exit(exitInterrupted)
	}()
}

func (c *call) Warn(text string) {
	c.aside(func() { fmt.Fprintln(c.stderr, c.stderr.palette().Warn("warning:"), formatMessage(text)) })
}

func (c *call) Using(p *problem.Problem) {
	out := c.stdout
	if c.json {
		out = c.stderr
	}
	out.text().Heading(p)
}

func (c *call) StartProgress() app.Progress {
	var columns func() int
	if c.stderr.terminal() {
		columns = c.stderr.columns
	}
	progress := report.StartProgress(c.stderr, c.stderr.palette(), columns)
	c.progress.Store(progress)
	return progress
}

func (c *call) Delaying(text string) {
	if c.stderr.terminal() && !c.interrupted.Load() {
		fmt.Fprintln(c.stderr, text+"; Ctrl-C skips this")
	}
}

// aside keeps the progress line out of the way while write prints.
func (c *call) aside(write func()) {
	if progress := c.progress.Load(); progress != nil {
		progress.Aside(write)
	} else {
		write()
	}
}

// stdin returns a function that opens the judge's input as a reader which ends with ctx.
func (c *call) stdin(ctx context.Context) func() io.Reader {
	return func() io.Reader {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			fmt.Fprintln(c.stderr, c.stderr.palette().Dim("Type or paste the input, then press Ctrl-D."))
		}
		r, w := io.Pipe()
		context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(w, os.Stdin)
			if err != nil {
				err = app.Usagef("%w", err)
			}
			w.CloseWithError(err)
		}()
		return r
	}
}

// commandLine returns a call of the judge that users can paste into a shell.
func commandLine(args ...string) string {
	words := []string{"judge"}
	for _, arg := range args {
		words = append(words, display.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}
