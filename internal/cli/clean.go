package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/app"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/report"
)

func (c *call) cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "clean",
		Short: "Empty the cache",
		Long: `Remove cached builds, tests and answers. They are made again when needed.

The cache is in $JUDGE_CACHE, else judge/ in your cache folder. Other files in
that folder are left alone.`,
		Example: "  judge clean",
		RunE: func(*cobra.Command, []string) error {
			dir, freed, err := app.Clean()
			if err != nil {
				return err
			}
			return c.print(fields(map[string]any{"cache": dir, "freed_bytes": freed}), func(t report.Terminal) {
				if freed == 0 {
					fmt.Fprintf(t.W, "The cache in %s is already empty.\n", display.Escape(dir))
				} else {
					fmt.Fprintf(t.W, "Freed %s in %s.\n", units.Size(freed), display.Escape(dir))
				}
			})
		},
	}
}
