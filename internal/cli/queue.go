package cli

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/batch/remote"
	"github.com/judge/judge/internal/report"
)

func queueFlag(cmd *cobra.Command, url *string, usage string) {
	cmd.Flags().StringVar(url, "queue", "", usage)
	completeWith(cmd, "queue")
}

// dial connects to the queue until the judge exits. From then on the environment
// holds no credentials for any child to inherit.
func (a *app) dial(ctx context.Context, url string, notify func(line string)) (*queue.Conn, error) {
	if url == "" {
		return nil, wrongCallf("--queue is empty; give a NATS server, such as nats://localhost:4222")
	}
	settings := map[string]string{}
	for _, name := range queue.Variables() {
		settings[name] = os.Getenv(name)
		_ = os.Unsetenv(name) // the name is valid
	}
	conn, err := queue.Dial(ctx, url, queue.Options{Notify: notify, Getenv: func(name string) string { return settings[name] }})
	if err != nil {
		if !strings.Contains(queue.SafeURL(url), "://") { // it is malformed
			err = wrongCall(err)
		}
		return nil, err
	}
	a.atExit(conn.Close)
	return conn, nil
}

// credentialFiles returns the files that dial will read.
func credentialFiles() (files []string) {
	for _, name := range queue.Variables() {
		if info, err := os.Stat(os.Getenv(name)); err == nil && !info.IsDir() {
			files = append(files, os.Getenv(name))
		}
	}
	return files
}

// withoutCredentials masks, in a message, the user and password of any URL among
// args. One that was put in the wrong place is quoted as a wrong argument.
func withoutCredentials(message string, args []string) string {
	for i, arg := range args {
		_, rest, isURL := strings.Cut(arg, "://")
		if !isURL {
			var joined bool
			if rest, joined = strings.CutPrefix(strings.TrimLeft(arg, "-"), "queue="); !joined && args[0] != "worker" && (i == 0 || args[i-1] != "--queue") {
				continue
			}
		}
		if end := strings.LastIndex(rest, "@"); end > 0 {
			secret := rest[:end+1]
			quoted := strconv.Quote(secret)
			message = strings.NewReplacer(secret, "", quoted[1:len(quoted)-1], "").Replace(message)
		}
	}
	return message
}

// tellWaiting says what jobs are waiting for while no worker fits them: at once,
// and again each minute. It does so until stop is called.
func tellWaiting(ctx context.Context, g *remote.Grader, progress *report.Progress) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	told := map[string]time.Time{}
	var telling sync.WaitGroup
	telling.Go(func() {
		every(ctx, 250*time.Millisecond, func() {
			lines := g.Waiting()
			for _, key := range slices.Sorted(maps.Keys(lines)) {
				if time.Since(told[key]) > time.Minute {
					told[key] = time.Now()
					progress.Println(display.Escape(lines[key]))
				}
			}
		})
	})
	return func() {
		cancel()
		telling.Wait()
	}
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
