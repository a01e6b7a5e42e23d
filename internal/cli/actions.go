package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

// actions is the state of a step of GitHub Actions, whose runner obeys workflow commands
// that it finds on stdout and stderr.
//
// Commands are stopped while the judge runs, and annotations are printed at its exit. Both
// go to stderr, since stdout may be a document or a file. The runner reads the two
// streams in no fixed order, so commands in each are escaped as well.
type actions struct {
	mu          sync.Mutex
	token       string // resumes commands; "" unless they are stopped
	annotations string
}

func onActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// stopCommands keeps the runner from obeying what a judged program prints.
func (c *call) stopCommands(cmd *cobra.Command) {
	if !onActions() || !slices.Contains([]string{"run", "stress", "grade", "report", "verify", "harden", "add", "worker", "show", "list", "export"}, cmd.Name()) {
		return
	}
	c.actions.mu.Lock()
	defer c.actions.mu.Unlock()
	c.stdout.escaper = new(report.CommandEscaper)
	c.actions.token = rand.Text()
	fmt.Fprintf(c.stderr.file, "::stop-commands::%s\n", c.actions.token)
}

// resumeCommands is the last thing that the judge does, however it ends.
func (c *call) resumeCommands() {
	c.actions.mu.Lock()
	defer c.actions.mu.Unlock()
	if c.actions.token != "" {
		fmt.Fprintf(c.stderr.file, "\n::%s::\n%s", c.actions.token, c.actions.annotations)
		c.actions.token = ""
	}
}

// annotate prepares the annotations for submissions in dir, and adds to the step's summary.
// The user has not asked for that, so a failure is only a warning.
func (c *call) annotate(b *result.Batch, dir string, warnings []string) {
	if !onActions() {
		return
	}
	checkout := report.Checkout{Workspace: cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."), Dir: dir}
	c.actions.mu.Lock()
	c.actions.annotations = checkout.Annotations(b, warnings)
	c.actions.mu.Unlock()

	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := addToSummary(path, b); err != nil {
			c.Warn("cannot write the step summary: " + err.Error())
		}
	}
}

func addToSummary(path string, b *result.Batch) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	info, err := f.Stat()
	if err == nil && info.Size() > 0 && info.Size() < 1<<20 {
		_, err = f.WriteString("\n") // the summary so far may not end in a line feed
	}
	if err == nil {
		err = report.StepSummary(f, b, info.Size())
	}
	return cmp.Or(err, f.Close())
}
