package app

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/batch/remote"
	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/result"
)

func (s *batchSession) gradeOnWorkers(ctx context.Context, url string, found *submission.Set, options grade.Options) (*result.Batch, error) {
	private := append(credentialFiles(), s.cache.Root())
	var shown atomic.Pointer[Progress]
	conn, err := s.dial(ctx, url, func(line string) {
		if progress := shown.Load(); progress != nil {
			(*progress).Println(display.Escape(line))
		}
	})
	if err != nil {
		return nil, err
	}
	g := remote.NewGrader(conn, s.builder, remote.Options{Grade: options, Lang: s.Lang, Isolation: s.Isolation, Private: private, Graded: s.dir})
	if err := s.addProblems(ctx, found, g.Add); err != nil {
		return nil, err
	}
	progress := s.ui.StartProgress()
	defer progress.Stop()
	shown.Store(&progress)
	defer shown.Store(nil)
	defer reportWaiting(ctx, g, progress)()
	return batch.Run(ctx, found, g, remote.MaxInFlight, progress.Batch(len(found.Entries)))
}

// repeatWaiting is how often a log is told again that jobs have no worker.
const repeatWaiting = time.Minute

// reportWaiting says which jobs no worker can take, at once and then every repeatWaiting,
// until stop is called.
func reportWaiting(ctx context.Context, g *remote.Grader, progress Progress) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	reported := map[string]time.Time{}
	var loop sync.WaitGroup
	loop.Go(func() {
		every(ctx, 250*time.Millisecond, func() {
			lines := g.Waiting()
			for _, key := range slices.Sorted(maps.Keys(lines)) {
				if time.Since(reported[key]) > repeatWaiting {
					reported[key] = time.Now()
					progress.Println(display.Escape(lines[key]))
				}
			}
		})
	})
	return func() {
		cancel()
		loop.Wait()
	}
}

// dial connects to the queue until Close. It takes the credentials out of the
// environment, so that no child process inherits them.
func (a *App) dial(ctx context.Context, url string, notify func(line string)) (*queue.Conn, error) {
	if url == "" {
		return nil, Usagef("--queue is empty; give a NATS server, such as nats://localhost:4222")
	}
	settings := map[string]string{}
	for _, name := range queue.Variables() {
		settings[name] = os.Getenv(name)
		_ = os.Unsetenv(name) // the name is valid
	}
	conn, err := queue.Dial(ctx, url, queue.Options{Notify: notify, Getenv: func(name string) string { return settings[name] }})
	if err != nil {
		if !strings.Contains(queue.SafeURL(url), "://") { // it is malformed
			err = usage(err)
		}
		return nil, err
	}
	a.onClose(conn.Close)
	return conn, nil
}

// credentialFiles returns the files that dial will read. It finds none after dial.
func credentialFiles() (files []string) {
	for _, name := range queue.Variables() {
		if info, err := os.Stat(os.Getenv(name)); err == nil && !info.IsDir() {
			files = append(files, os.Getenv(name))
		}
	}
	return files
}

// every calls f after each period until ctx ends.
func every(ctx context.Context, period time.Duration, f func()) {
	for tick := time.Tick(period); ; f() {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}
