package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/batch/remote"
	"github.com/judge/judge/internal/result"
)

func init() { register(workerCommand) }

func workerCommand(a *app) *cobra.Command {
	var url string
	cmd := &cobra.Command{
		Use:   "worker --queue URL",
		Short: "Grade for other machines",
		Long: `Grade the submissions that ` + "`judge grade --queue`" + ` puts on a NATS server. The
problems come with them. A worker takes only jobs whose compilers it has.

SIGTERM finishes the jobs in hand and exits with 0. Ctrl-C hands them back.

Credentials come from NATS_CREDS, NATS_NKEY, NATS_TOKEN, or NATS_USER and
NATS_PASSWORD; TLS from NATS_CA, NATS_CERT and NATS_KEY.`,
		Example: `  judge worker --queue nats://localhost:4222
  judge worker --queue nats://localhost:4222 -j 4 --isolation full`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unexpected argument %q", args[0])
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.work(cmd.Context(), url) },
	}
	queueFlag(cmd, &url, "take jobs from the NATS server at `URL`")
	_ = cmd.MarkFlagRequired("queue")
	a.jobsFlag(cmd)
	a.toolFlags(cmd)
	return cmd
}

func (a *app) work(ctx context.Context, url string) error {
	var logging sync.Mutex
	log := func(format string, args ...any) {
		logging.Lock()
		defer logging.Unlock()
		fmt.Fprintln(a.stderr, time.Now().Format(time.DateTime), display.Escape(fmt.Sprintf(format, args...)))
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	drain := sync.OnceFunc(func() {
		stop()
		go log("finishing the jobs in hand")
	})
	a.drain.Store(&drain)

	a.flags.problems = ""
	b, err := a.openBuilder(credentialFiles()...)
	if err != nil {
		return err
	}
	if err := a.refuseUncontained(b.Runner); err != nil {
		return err
	}
	conn, err := a.dial(ctx, url, func(line string) { log("%s", line) })
	if err != nil {
		return err
	}
	// A server that is away must not hold up Ctrl-C.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, conn.Close) })()

	host, _ := os.Hostname()
	var graded atomic.Int64
	w := &remote.Worker{
		Conn: conn, Builder: b,
		Name: fmt.Sprintf("%s-%d", cmp.Or(host, "worker"), os.Getpid()),
		Jobs: cmp.Or(int(a.flags.jobs), runtime.GOMAXPROCS(0)),
		Done: func(s *result.Submission, took time.Duration, err error) {
			graded.Add(1)
			if err != nil {
				log("JE %s on %s: %v", s.Path, s.Problem, err)
				return
			}
			log("%s %s on %s in %s", s.Verdict, s.Path, s.Problem, units.Duration(max(took.Round(time.Millisecond), time.Millisecond)))
		},
		Unfit: func(lacks []string) { log("leaving jobs that need %s", strings.Join(lacks, ", ")) },
	}
	log("worker %s is ready: %s at once, isolation %s, queue %s", w.Name, display.Count(w.Jobs, "job"), b.Runner.Isolation(), queue.SafeURL(url))
	go every(serving, time.Hour, b.Cache.Trim)
	if err := cmp.Or(w.Serve(serving, ctx), ctx.Err()); err != nil {
		return err
	}
	log("stopped after %s", display.Count(int(graded.Load()), "job"))
	if a.json {
		return a.printJSON(map[string]any{"worker": w.Name, "jobs": graded.Load()})
	}
	return nil
}
