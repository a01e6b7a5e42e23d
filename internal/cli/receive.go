package cli

import (
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/receive"
	"github.com/judge/judge/internal/base/display"
)

func init() { register(receiveCommand) }

func receiveCommand(a *app) *cobra.Command {
	var port int
	cmd := &cobra.Command{
		Use:   "receive",
		Short: "Take problems from the Competitive Companion browser extension",
		Long: `Listen on this machine for the Competitive Companion browser extension, and make
a problem folder under --problems from each page that it sends. Nothing is
overwritten. Ctrl-C ends it.`,
		Example:           "  judge receive --problems contest",
		Args:              arguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.receive(cmd, port) },
	}
	cmd.Flags().IntVar(&port, "port", receive.DefaultPort, "listen on `PORT`; 0 takes any free one")
	a.problemsFlag(cmd)
	return cmd
}

func (a *app) receive(cmd *cobra.Command, port int) error {
	dir := a.flags.problems
	switch info, err := os.Stat(dir); {
	case dir == "":
		return wrongCallf(`--problems is empty; write "." for the working folder`)
	case err == nil && !info.IsDir():
		return wrongCallf("--problems %q: not a folder", dir)
	case port < 0 || port > math.MaxUint16:
		return wrongCallf("--port must be from 0 to %d, not %d", math.MaxUint16, port)
	}
	listeners, port, err := receive.Listen(port)
	if err != nil {
		return wrongCall(err)
	}
	fmt.Fprintf(a.stderr, "Listening on localhost:%d. Click Competitive Companion on a problem or a contest; Ctrl-C ends.\n", port)

	receipts := []receive.Receipt{}
	server := receive.Server{
		Catalog: a.catalog(),
		Failed:  func(err error) { a.warn("%v", err) },
		Received: func(r receive.Receipt) {
			receipts = append(receipts, r)
			if !a.json {
				a.printReceipt(cmd, r)
			}
			for _, warning := range r.Warnings {
				a.warn("%s: %s", r.ID, warning)
			}
		},
	}
	if err := server.Serve(cmd.Context(), listeners); err != nil {
		return err
	}
	if a.json {
		if err := a.printJSON(map[string]any{"problems": receipts}); err != nil {
			return err
		}
	}
	return status(exitInterrupted)
}

func (a *app) printReceipt(cmd *cobra.Command, r receive.Receipt) {
	title, dir := a.stdout.palette().Bold(display.Escape(r.Title)), display.Escape(r.Dir)
	if r.Batch > 1 {
		fmt.Fprintf(a.stdout, "[%d/%d] ", r.Place, r.Batch)
	}
	if r.Known {
		fmt.Fprintf(a.stdout, "%s is already in %s, which stays as it is.\n", title, dir)
	} else {
		fmt.Fprintf(a.stdout, "%s is now in %s, with %s.\n", title, dir, display.Count(r.Tests, "test"))
	}
	call := []string{"run", r.ID, "sol.cpp"}
	if cmd.Flags().Changed("problems") {
		call = append(call, "--problems", a.flags.problems)
	}
	if r.Tests > 0 {
		fmt.Fprintln(a.stdout, " ", commandLine(call...))
	}
}
