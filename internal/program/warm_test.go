package program

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/runner"
)

var warmLimits = runner.Limits{CPU: 20 * time.Second, Wall: time.Minute, Memory: 512 * units.MiB, Output: 64 * units.MiB}

// A warmRun is what a run did, as far as a warm and a fresh one must agree.
type warmRun struct {
	status         runner.Status
	exitCode       int
	stdout, stderr string
}

// A warmProgram is a program with a pool of its own.
type warmProgram struct {
	t      testing.TB
	p      *Program
	pool   *warm.Pool
	limits runner.Limits
}

func newWarmProgram(t testing.TB, p *Program) *warmProgram {
	w := &warmProgram{t, p, warm.NewPool(1), warmLimits}
	t.Cleanup(w.pool.Close)
	return w
}

func (w *warmProgram) runUnder(ctx context.Context, input string, args ...string) warmRun {
	w.t.Helper()
	var stdout, stderr strings.Builder
	r, err := w.p.Run(ctx, runner.Command{Args: args, Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr, Limits: w.limits})
	if err != nil {
		w.t.Fatal(err)
	}
	return warmRun{r.Status, r.ExitCode, stdout.String(), stderr.String()}
}

func (w *warmProgram) fresh(input string, args ...string) warmRun {
	w.t.Helper()
	return w.runUnder(w.t.Context(), input, args...)
}

// run runs the program under the pool, and reports whether that was warm.
func (w *warmProgram) run(input string, args ...string) (warmRun, bool) {
	w.t.Helper()
	before := w.pool.Served()
	var used atomic.Bool
	r := w.runUnder(warm.Track(warm.With(w.t.Context(), w.pool), &used), input, args...)
	served := w.pool.Served() > before
	if used.Load() != served { // a search confirms only what Track reports
		w.t.Fatalf("Track says that a run was warm: %v; Served says %v", used.Load(), served)
	}
	return r, served
}

// warm repeats a run until it is warm.
func (w *warmProgram) warm(input string, args ...string) warmRun {
	w.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); len(w.pool.Notes()) == 0 && time.Now().Before(deadline); {
		if r, wasWarm := w.run(input, args...); wasWarm {
			return r
		}
	}
	w.t.Fatalf("no run on %q was warm: %q", input, w.pool.Notes())
	return warmRun{}
}

// cold repeats a run until the program goes cold, and returns the note.
func (w *warmProgram) cold(input string) string {
	w.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); len(w.pool.Notes()) == 0; w.run(input) {
		if time.Now().After(deadline) {
			w.t.Fatal("the program never went cold")
		}
	}
	return w.pool.Notes()[0]
}
