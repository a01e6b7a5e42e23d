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

// actions is the judge's part in a step of GitHub Actions, whose runner obeys
// commands that it finds on stdout and stderr.
//
// Commands are stopped while the judge runs, and annotations come at its exit. Both
// go to stderr, since stdout may be a document or a file. The runner reads the two
// streams in no fixed order, so each is defused as well.
type actions struct {
	mu          sync.Mutex
	token       string // resumes commands; "" unless they are stopped
	annotations string
}

func onActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// stopCommands guards the output of a command that judges programs.
func (a *app) stopCommands(cmd *cobra.Command) {
	if !onActions() || !slices.Contains([]string{"run", "stress", "grade", "report", "verify", "add", "worker"}, cmd.Name()) {
		return
	}
	a.actions.mu.Lock()
	defer a.actions.mu.Unlock()
	a.stdout.defuser = new(report.CommandEscaper)
	a.actions.token = rand.Text()
	fmt.Fprintf(a.stderr.file, "::stop-commands::%s\n", a.actions.token)
}

// resumeCommands is the last thing that the judge does, however it ends.
func (a *app) resumeCommands() {
	a.actions.mu.Lock()
	defer a.actions.mu.Unlock()
	if a.actions.token != "" {
		fmt.Fprintf(a.stderr.file, "\n::%s::\n%s", a.actions.token, a.actions.annotations)
		a.actions.token = ""
	}
}

// tellActions prepares the annotations and adds to the step's summary. Nobody has
// asked for that, so a failure is only a warning.
func (a *app) tellActions(b *result.Batch) {
	if !onActions() {
		return
	}
	checkout := report.Checkout{Workspace: cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."), Dir: "."}
	if cmd := a.reports.cmd; cmd.Name() == "grade" {
		checkout.Dir = cmd.Flags().Arg(0)
	}
	a.actions.mu.Lock()
	a.actions.annotations = checkout.Annotations(b, a.reports.caveats)
	a.actions.mu.Unlock()

	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := addToSummary(path, b); err != nil {
			a.warn("cannot write the step summary: %v", err)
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
		_, err = f.WriteString("\n") // what is there may lack its line end
	}
	if err == nil {
		err = report.StepSummary(f, b, info.Size())
	}
	return cmp.Or(err, f.Close())
}
