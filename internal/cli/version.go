package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/report"
)

// version is set by the linker's -X flag in a release. Otherwise the go command
// derives one from the commit.
var version string

func init() { memo.Release = version }

func (c *call) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  judge version",
		RunE:    func(*cobra.Command, []string) error { return c.printVersion() },
	}
}

func (c *call) printVersion() error {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	if v == "" || v == "(devel)" {
		v = "devel"
	}
	platform := runtime.GOOS + "/" + runtime.GOARCH
	return c.print(fields(map[string]any{"version": v, "go": runtime.Version(), "platform": platform}), func(t report.Terminal) {
		fmt.Fprintf(t.W, "judge %s (%s, %s)\n", v, runtime.Version(), platform)
	})
}
