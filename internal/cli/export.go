package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/author/export"
	"github.com/judge/judge/internal/base/display"
)

var exportFormats = []string{"judge", "icpc", "tests"}

func init() { register(exportCommand) }

func exportCommand(a *app) *cobra.Command {
	format := exportFormats[0]
	cmd := &cobra.Command{
		Use:   "export PROBLEM DIR",
		Short: "Write out a problem with its tests and answers",
		Long: `Write a problem into DIR. A file that is already there is never changed.

  judge   a problem folder with every test stored; DIR must be new or empty
  icpc    a 2025-09 ICPC package; DIR must be new or empty
  tests   NAME.in and NAME.ans for every test, in one folder`,
		Example:           "  judge export bossroom mine\n  judge export bossroom package --format icpc",
		Args:              arguments,
		ValidArgsFunction: a.completeProblemThen(cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.export(cmd, args[0], args[1], format)
		},
	}
	cmd.Flags().Var(choice{&format, exportFormats}, "format", "write `FORMAT`: "+strings.Join(exportFormats, ", "))
	completeWith(cmd, "format", exportFormats...)
	a.problemsFlag(cmd)
	a.jobsFlag(cmd)
	a.buildFlags(cmd)
	return cmd
}

func (a *app) export(cmd *cobra.Command, name, dir, format string) error {
	if dir == "" {
		return wrongCallf(`the folder's name is empty; write "." for the working folder`)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return wrongCallf("%q is not a folder", dir)
	}
	p, err := a.findProblem(cmd, name)
	if err != nil {
		return err
	}
	if p.Dir != "" && inside(dir, filepath.Join(p.Dir, "tests")) {
		return wrongCallf("%q is among the problem's own tests, which would then hold each test twice; name another folder", dir)
	}
	if p.Dir != "" && (format != "tests" || p.ReadOnly) && inside(dir, p.Dir) {
		return wrongCallf("%q is inside the problem itself; name another folder", dir)
	}
	s, err := a.openSuite(p)
	if err != nil {
		return err
	}
	if err := s.Check(); err != nil {
		return wrongCall(err)
	}
	if format != "tests" {
		if s, err = a.timed(cmd.Context(), s); err != nil {
			return err
		}
	}

	tests := display.Count(len(p.Tests), "test")
	progress := a.startProgress()
	progress.Doing("writing " + tests)
	var warnings []string
	switch ctx, jobs := cmd.Context(), int(a.flags.jobs); format {
	case "judge":
		warnings, err = export.Judge(ctx, s, dir, jobs)
	case "icpc":
		warnings, err = export.ICPC(ctx, s, dir, jobs)
	default:
		err = export.Tests(ctx, s, dir, jobs)
	}
	progress.Stop()
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		a.warn("%s", warning)
	}
	if a.json {
		return a.printJSON(map[string]any{"problem": p.ID, "format": format, "dir": dir, "tests": len(p.Tests)})
	}
	fmt.Fprintf(a.stdout, "Wrote %s to %s.\n", tests, display.Escape(dir))
	return nil
}

// inside reports whether path, which need not exist, is folder or lies below it.
func inside(path, folder string) bool {
	want, err := os.Stat(folder)
	if err != nil {
		return false
	}
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved // a link may lead to a place deep inside
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return false
}
