// Package export writes a problem out, with every test and answer stored: as flat
// files, as a folder in judge's own format, or as an ICPC package.
//
// A format (judge.go, icpc.go) first lays out the files in memory. That runs no
// program, so a problem that the format cannot hold is refused at once. Then the tests
// are generated, and everything is written together (write.go). What a format loses
// is a warning, unless it would change a verdict: that is a [ConflictError].
package export

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// files maps paths to contents.
type files map[string][]byte

// A plan is an exported folder before it is written.
type plan struct {
	s        *suite.Suite
	p        *problem.Problem
	files    files
	stems    []string // of each test's files
	names    names
	warnings []string

	validators []string // their names in an ICPC package
}

// A ConflictError says that an export was refused, because it would have put two
// different files under one name, or the format would have changed a verdict.
type ConflictError struct{ message string }

func (e *ConflictError) Error() string { return e.message }

func refuse(format string, args ...any) error { return &ConflictError{fmt.Sprintf(format, args...)} }

// Tests writes NAME.in and NAME.ans for every test into dir, flat, with "-" for "/".
// It makes jobs tests at once, or one per core if jobs is 0. A file that is already
// there must have the same content. After an error, dir is as it was.
func Tests(ctx context.Context, s *suite.Suite, dir string, jobs int) error {
	if err := s.Check(); err != nil {
		return err
	}
	x, owners := &plan{s: s, p: s.Problem}, map[string]string{}
	for _, t := range x.p.Tests {
		name := strings.ReplaceAll(t.Name, "/", "-")
		if other, taken := owners[name]; taken {
			return refuse("tests %q and %q would both be written as %q; rename one of them", other, t.Name, name+".in")
		}
		owners[name], x.stems = t.Name, append(x.stems, name)
	}
	return x.write(ctx, dir, jobs)
}

// Judge writes the problem in judge's own format into dir, which must be new or
// empty. The warnings name what the format cannot hold. After an error, dir is as
// it was.
func Judge(ctx context.Context, s *suite.Suite, dir string, jobs int) (warnings []string, err error) {
	return exportFolder(ctx, s, dir, jobs, (*plan).judge)
}

// ICPC is Judge for the 2025-09 version of the ICPC problem package format.
func ICPC(ctx context.Context, s *suite.Suite, dir string, jobs int) (warnings []string, err error) {
	return exportFolder(ctx, s, dir, jobs, (*plan).icpc)
}

func exportFolder(ctx context.Context, s *suite.Suite, dir string, jobs int, format func(*plan) error) ([]string, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(dir) // the stage reports a folder that cannot be used
	for _, entry := range entries {
		// What is there could become a part of the problem.
		if !strings.HasPrefix(entry.Name(), ".") {
			return nil, refuse("%q already exists; export to a new or empty folder", filepath.Join(dir, entry.Name()))
		}
	}
	x := &plan{s: s, p: s.Problem, files: files{}, stems: make([]string, len(s.Problem.Tests)), names: names{}}
	if x.p.Derived != nil {
		x.warn("the problem states no time limit, so the export has the one derived on this machine, %s", units.Duration(x.p.Limits.Time))
	}
	for _, t := range x.p.Checker.Tools {
		if t.Filter != nil {
			x.warn("the checker was given outputs %s, and will now get them as they are; `judge verify` on the export shows whether it minds", t.Filter.Effect)
		}
	}
	for _, caveat := range x.p.VerifyWarnings {
		x.warn("not in the export: %s", caveat)
	}
	if err := format(x); err != nil {
		return nil, err
	}
	if err := x.write(ctx, dir, jobs); err != nil {
		return nil, err
	}
	return x.warnings, nil
}

func (x *plan) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(x.warnings, warning) {
		x.warnings = append(x.warnings, warning)
	}
}

// copyFolder adds all the files in and below a folder.
func (x *plan) copyFolder(fsys fs.FS, from, to string) error {
	found, err := program.ReadFiles(fsys, from)
	for name, f := range found {
		x.files[path.Join(to, name)] = f.Data
	}
	return err
}

// statement copies a statement, and the pictures that its Markdown shows.
func (x *plan) statement(f problem.File, name string) error {
	text, err := fs.ReadFile(f.FS, f.Path)
	if err != nil {
		return fmt.Errorf("cannot read the statement: %w", err)
	}
	x.files[name] = text
	for _, m := range regexp.MustCompile(`!\[[^\]]*\]\(([^)\s:]+)[\s)]`).FindAllSubmatch(text, -1) {
		picture := path.Clean(string(m[1]))
		from := path.Join(path.Dir(f.Path), picture)
		info, err := fs.Stat(f.FS, from)
		known := slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}, strings.ToLower(path.Ext(picture)))
		if err != nil || !info.Mode().IsRegular() || !known || !fs.ValidPath(picture) {
			x.warn("left out the picture %s of %s, which is no image beside or below the statement", picture, f.Path)
			continue
		}
		if x.files[path.Join(path.Dir(name), picture)], err = fs.ReadFile(f.FS, from); err != nil {
			return fmt.Errorf("cannot read the statement's picture: %w", err)
		}
	}
	return nil
}
