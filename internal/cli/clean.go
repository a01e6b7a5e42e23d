package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
)

func init() { register(cleanCommand) }

func cleanCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "clean",
		Short: "Empty the cache",
		Long: `Remove cached builds, tests and answers. They are made again when needed.

The cache is in $JUDGE_CACHE, else judge/ in your cache folder. Other files in
that folder are left alone.`,
		Example:           "  judge clean",
		Args:              arguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			dir, err := cache.DefaultDir()
			if err != nil {
				return err
			}
			freed, err := cache.Clean(dir)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(map[string]any{"cache": dir, "freed_bytes": freed})
			case freed == 0:
				fmt.Fprintf(a.stdout, "The cache in %s is already empty.\n", display.Escape(dir))
			default:
				fmt.Fprintf(a.stdout, "Freed %s in %s.\n", units.Size(freed), display.Escape(dir))
			}
			return nil
		},
	}
}
