package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/receive"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/report"
)

func (c *call) receiveCommand() *cobra.Command {
	var port int
	cmd := &cobra.Command{
		Use:   "receive",
		Short: "Take problems from the Competitive Companion browser extension",
		Long: `Listen on this machine for the Competitive Companion browser extension, and make
a problem folder under --problems from each page that it sends. The site's
number becomes an alias. Nothing is overwritten. Ctrl-C ends it.`,
		Example: "  judge receive --problems contest",
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.receive(cmd.Context(), port) },
	}
	cmd.Flags().IntVar(&port, "port", receive.DefaultPort, "listen on `PORT`; 0 takes any free one")
	c.problemsFlag(cmd)
	return cmd
}

func (c *call) receive(ctx context.Context, port int) error {
	receipts := []receive.Receipt{}
	err := c.app.Receive(ctx, port,
		func(port int) {
			fmt.Fprintf(c.stderr, "Listening on localhost:%d. Click Competitive Companion on a problem or a contest; Ctrl-C ends.\n", port)
		},
		func(r receive.Receipt) {
			receipts = append(receipts, r)
			c.printText(noHiddenTests{r}, func(t report.Terminal) { c.printReceipt(t, r) })
		})
	if err != nil {
		return err
	}
	return cmp.Or[error](c.print(fields(map[string]any{"problems": receipts}), func(report.Terminal) {}), errInterrupted)
}

func (c *call) printReceipt(t report.Terminal, r receive.Receipt) {
	title, dir := t.Palette.Bold(display.Escape(r.Title)), display.Escape(r.Dir)
	if r.Batch > 1 {
		fmt.Fprintf(t.W, "[%d/%d] ", r.Place, r.Batch)
	}
	if r.Known {
		fmt.Fprintf(t.W, "%s is already in %s, which stays as it is.\n", title, dir)
	} else {
		fmt.Fprintf(t.W, "%s is now in %s, with %s.\n", title, dir, display.Count(r.Tests, "test"))
	}
	if r.Tests > 0 {
		fmt.Fprintln(t.W, " ", commandLine(append([]string{"run", cmp.Or(r.Alias, r.ID), "sol.cpp"}, c.problemsArgs()...)...))
	}
}
