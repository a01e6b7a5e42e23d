package cli

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/report"
)

func (c *call) workerCommand() *cobra.Command {
	var url string
	cmd := &cobra.Command{
		Use:   "worker --queue URL",
		Short: "Grade for other machines",
		Long: `Grade the submissions that ` + "`judge grade --queue`" + ` puts on a NATS server. The
problems come with them. A worker takes only jobs whose compilers it has.

SIGTERM finishes its current jobs and exits with 0. Ctrl-C returns them.

Credentials come from NATS_CREDS, NATS_NKEY, NATS_TOKEN, or NATS_USER and
NATS_PASSWORD; TLS from NATS_CA, NATS_CERT and NATS_KEY.`,
		Example: `  judge worker --queue nats://localhost:4222
  judge worker --queue nats://localhost:4222 -j 4 --isolation full`,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.work(cmd.Context(), url) },
	}
	queueFlag(cmd, &url, "take jobs from the NATS server at `URL`")
	_ = cmd.MarkFlagRequired("queue")
	c.jobsFlag(cmd)
	c.toolFlags(cmd)
	return cmd
}

func (c *call) work(ctx context.Context, url string) error {
	var logging sync.Mutex
	log := func(line string) {
		logging.Lock()
		defer logging.Unlock()
		fmt.Fprintln(c.stderr, time.Now().Format(time.DateTime), display.Escape(line))
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	c.onTerminate.Store(new(sync.OnceFunc(func() {
		stop()
		go log("finishing the running jobs")
	})))
	name, jobs, err := c.app.Work(ctx, serving, url, log)
	if err != nil {
		return err
	}
	return c.print(fields(map[string]any{"worker": name, "jobs": jobs}), func(report.Terminal) {})
}
