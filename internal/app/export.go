package app

import (
	"context"
	"os"
	"path/filepath"

	"github.com/judge/judge/internal/author/export"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
)

// ExportFormats are the formats of Export. The first is the default.
var ExportFormats = []string{"judge", "icpc", "icpc-legacy", "tests"}

// Export writes a problem into dir, and returns the problem's id and its number of tests.
func (a *App) Export(ctx context.Context, name, dir, format string) (id string, tests int, err error) {
	if dir == "" {
		return "", 0, Usagef(`the folder's name is empty; write "." for the working folder`)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", 0, Usagef("%q is not a folder", dir)
	}
	p, err := a.openProblem(name)
	if err != nil {
		return "", 0, err
	}
	defer p.Close()
	return p.ID, len(p.Tests), a.export(ctx, p, dir, format)
}

func (a *App) export(ctx context.Context, p *problem.Problem, dir, format string) error {
	if p.Dir != "" && inside(dir, filepath.Join(p.Dir, "tests")) {
		return Usagef("%q is among the problem's own tests, which would then hold each test twice; name another folder", dir)
	}
	if p.Dir != "" && (format != "tests" || p.ReadOnly || p.Loose || p.Samples != nil) && inside(dir, p.Dir) {
		return Usagef("%q is inside the problem itself; name another folder", dir)
	}
	if err := p.RequireAnswers(); err != nil {
		return usage(err)
	}
	a.replaceLimits(p)
	s, err := a.openSuite(p)
	if err != nil {
		return err
	}
	if err := s.Check(); err != nil {
		return usage(err)
	}
	if format != "tests" {
		if s, err = a.withTimeLimit(ctx, s); err != nil {
			return err
		}
	}

	progress := a.ui.StartProgress()
	progress.Doing("writing " + display.Count(len(p.Tests), "test"))
	var warnings []string
	switch format {
	case "judge":
		warnings, err = export.Judge(ctx, s, dir, a.jobs())
	case "icpc":
		warnings, err = export.ICPC(ctx, s, dir, a.jobs())
	case "icpc-legacy":
		warnings, err = export.ICPCLegacy(ctx, s, dir, a.jobs())
	default:
		err = export.Tests(ctx, s, dir, a.jobs())
	}
	progress.Stop()
	if err == nil {
		a.warnAll(warnings)
	}
	return err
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
		if sameFile(want, path) {
			return true
		}
	}
	return false
}
