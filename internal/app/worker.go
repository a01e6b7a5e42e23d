package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/batch/remote"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// Work grades the jobs of a queue, and returns the worker's name and how many it graded.
// When serving ends, it finishes the jobs that it has taken. When ctx ends, which must
// end serving too, it returns them to the queue. log may be called from any goroutine.
func (a *App) Work(ctx, serving context.Context, url string, log func(line string)) (name string, jobs int, err error) {
	logf := func(format string, args ...any) { log(fmt.Sprintf(format, args...)) }
	a.Problems = "" // they come with the jobs
	b, err := a.openContainedBuilder(credentialFiles()...)
	if err != nil {
		return "", 0, err
	}
	conn, err := a.dial(ctx, url, log)
	if err != nil {
		return "", 0, err
	}
	// An unreachable server must not delay an interrupt for long.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, conn.Close) })()

	host, _ := os.Hostname()
	var graded atomic.Int64
	w := &remote.Worker{
		Conn: conn, Builder: b, Jobs: a.jobs(),
		Name: fmt.Sprintf("%s-%d", cmp.Or(host, "worker"), os.Getpid()),
		Done: func(s *result.Submission, took time.Duration, err error) {
			graded.Add(1)
			if err != nil {
				logf("JE %s on %s: %v", s.Path, s.Problem, err)
				return
			}
			logf("%s %s on %s in %s", s.Verdict, s.Path, s.Problem, units.Duration(max(took.Round(time.Millisecond), time.Millisecond)))
		},
		Unfit: func(lacks []string) { logf("leaving jobs that need %s", strings.Join(lacks, ", ")) },
	}
	logf("worker %s is ready: %s at once, isolation %s, queue %s, judge %s",
		w.Name, display.Count(w.Jobs, "job"), b.Runner.Isolation(), queue.SafeURL(url), memo.Version())
	go every(serving, time.Hour, b.Cache.Trim)
	if err := cmp.Or(w.Serve(serving, ctx), ctx.Err()); err != nil {
		return "", 0, err
	}
	jobs = int(graded.Load())
	logf("stopped after %s", display.Count(jobs, "job"))
	return w.Name, jobs, nil
}
