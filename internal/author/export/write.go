package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// write puts the files and the tests into dir: all of them, or none.
func (e *exporter) write(ctx context.Context, dir string, jobs int) error {
	stage, err := fsutil.NewStage(dir, fsutil.ExportPrefix)
	if err != nil {
		return fmt.Errorf("cannot write to %q: %w", dir, err)
	}
	defer stage.Close()
	out := output{stage, dir}
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		if err := out.add(ctx, name, testcase.Bytes(e.files[name]), isExecutable(e.files[name])); err != nil {
			return err
		}
	}
	if err := e.writeTests(ctx, out, jobs); err != nil {
		return err
	}
	if e.files[problem.ConfigFile] != nil {
		if _, err := problem.Load(os.DirFS(stage.Dir()), e.problem.ID, ""); err != nil {
			return conflictf("judge's format cannot hold this problem: %v", err)
		}
	}
	err = stage.Commit()
	if taken, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrExist) {
		return existsError(taken.Path)
	}
	return err
}

func (e *exporter) writeTests(ctx context.Context, out output, jobs int) error {
	// A copy of a hidden test is loaded as that test, so that an error does not quote it.
	hidden := map[testSource]problem.Test{}
	for _, t := range e.suite.Problem.Tests {
		if e.suite.Problem.Group(t.Group).Hidden {
			hidden[sourceOf(t)] = t
		}
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i, t := range e.problem.Tests {
		if groupCtx.Err() != nil {
			break
		}
		if original, ok := hidden[sourceOf(t)]; ok {
			t = original
		}
		group.Go(func() error {
			tc, err := e.suite.Load(groupCtx, t)
			if err == nil {
				err = out.add(groupCtx, e.testPaths[i]+".in", tc.Input, false)
			}
			if err == nil {
				err = out.add(groupCtx, e.testPaths[i]+".ans", tc.Answer, false)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// A testSource is what a test shares with its copies in other groups.
type testSource struct {
	input, answer *problem.File
	generator     *problem.Generator
	seed          int
}

func sourceOf(t problem.Test) testSource { return testSource{t.Input, t.Answer, t.Generator, t.Seed} }

// An output is the folder being exported to.
type output struct {
	stage *fsutil.Stage
	dir   string
}

// add stages a file, unless the folder already has it with the same content.
func (o output) add(ctx context.Context, name string, content testcase.Data, executable bool) error {
	if !filepath.IsLocal(name) {
		return conflictf("%q would lie outside the exported folder; rename it", name)
	}
	target := filepath.Join(o.dir, name)
	if _, err := os.Lstat(target); err == nil {
		return checkSame(ctx, target, content)
	}
	err := o.stage.Add(name, func(f *os.File) error {
		if err := content.Copy(ctx, f); err != nil || !executable {
			return err
		}
		return f.Chmod(0o755)
	})
	if errors.Is(err, fs.ErrExist) {
		return conflictf("this file system cannot tell %q from another file of the problem; rename one of them", name)
	}
	return err
}

// checkSame returns an error unless the file has exactly that content.
func checkSame(ctx context.Context, file string, content testcase.Data) error {
	want, release, err := content.Open(ctx)
	if err != nil {
		return err
	}
	defer release()
	// Opening a named pipe would block.
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return existsError(file)
	}
	got, err := os.Open(file)
	if err != nil {
		return existsError(file)
	}
	defer got.Close()
	if diff, err := (checker.Checker{Kind: checker.Exact}).Check(want, got); diff != nil || err != nil {
		return existsError(file)
	}
	return nil
}

func existsError(file string) error {
	return conflictf("%q already exists with other content; remove it, or export to another folder", file)
}

// isExecutable recognizes a script, an ELF binary and a Mach-O binary.
func isExecutable(data []byte) bool {
	head := string(data[:min(len(data), 4)])
	return strings.HasPrefix(head, "#!") || head == "\x7fELF" || head == "\xcf\xfa\xed\xfe"
}
