package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/program/memo"
)

// version is set by the linker's -X flag in a release. Otherwise the go command
// derives one from the commit.
var version string

func init() {
	memo.Release = version
	register(versionCommand)
}

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Example:           "  judge version",
		Args:              arguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return a.printVersion() },
	}
}

func (a *app) printVersion() error {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	if v == "" || v == "(devel)" {
		v = "devel"
	}
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if a.json {
		return a.printJSON(map[string]string{"version": v, "go": runtime.Version(), "platform": platform})
	}
	fmt.Fprintf(a.stdout, "judge %s (%s, %s)\n", v, runtime.Version(), platform)
	return nil
}
