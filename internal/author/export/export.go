// Package export writes a problem out, with every test and answer stored: as flat
// files, as a folder in judge's own format, or as an ICPC package.
//
// A format (judge.go, icpc.go, legacy.go) first lays out the files in memory, so a
// problem that the format cannot hold is refused at once. Then the tests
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
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/statement"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

const maxPictureSize = 64 * units.MiB

// files maps paths to contents.
type files map[string][]byte

// An exporter holds an exported folder before it is written.
type exporter struct {
	suite     *suite.Suite
	problem   *problem.Problem
	files     files
	testPaths []string // for each test, the path of its files without the extension
	names     nameSet
	warnings  []string
	warned    map[string]bool

	// addCase adds a validation case, which may need the problem's programs to run.
	// It is nil if the format has no place for one.
	addCase func(context.Context, problem.ValidationCase) error

	// run judges one of the problem's solutions.
	run func(program.Spec) (*result.Result, error)

	legacy      bool // the ICPC package is of the legacy version
	argsByGroup bool // see validatorsDiffer

	// In an ICPC package, the names of the problem's validators and of the one written from its spec.
	validatorNames []string
	specValidator  string

	driversApart bool // the drivers are exported once, and not with each program
}

// A ConflictError says that an export was refused, because it would have put two
// different files under one name, the format would have changed a verdict, or a file of
// the problem cannot be copied.
type ConflictError struct{ error }

func conflictf(format string, args ...any) error { return &ConflictError{fmt.Errorf(format, args...)} }

// Tests writes NAME.in and NAME.ans for every test into dir, flat, with "-" for "/".
// It makes jobs tests at once. A file that is already there must have the same
// content. After an error, dir is as it was.
func Tests(ctx context.Context, s *suite.Suite, dir string, jobs int) error {
	if err := s.Check(); err != nil {
		return err
	}
	e, owners := &exporter{suite: s, problem: s.Problem}, map[string]string{}
	for _, t := range e.problem.Tests {
		name := strings.ReplaceAll(t.Name, "/", "-")
		if other, taken := owners[name]; taken {
			return conflictf("tests %q and %q would both be written as %q; rename one of them", other, t.Name, name+".in")
		}
		owners[name], e.testPaths = t.Name, append(e.testPaths, name)
	}
	return e.write(ctx, dir, jobs)
}

// Judge writes the problem in judge's own format into dir, which must be new or
// empty. The warnings name what the format cannot hold. After an error, dir is as
// it was.
func Judge(ctx context.Context, s *suite.Suite, dir string, jobs int) (warnings []string, err error) {
	return exportAs(ctx, s, dir, jobs, (*exporter).layOutJudge)
}

// ICPC is Judge for the 2025-09 version of the ICPC problem package format.
func ICPC(ctx context.Context, s *suite.Suite, dir string, jobs int) (warnings []string, err error) {
	return exportAs(ctx, s, dir, jobs, (*exporter).layOutICPC)
}

// ICPCLegacy is Judge for the legacy version of that format.
func ICPCLegacy(ctx context.Context, s *suite.Suite, dir string, jobs int) (warnings []string, err error) {
	return exportAs(ctx, s, dir, jobs, (*exporter).layOutLegacy)
}

func exportAs(ctx context.Context, s *suite.Suite, dir string, jobs int, format func(*exporter) error) ([]string, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	// Any other kind would come out as a standard problem, with other verdicts.
	if name := s.Kind.Name(); name != "standard" && name != "file-based" && name != "interactive" && name != "multi-pass" {
		return nil, conflictf("a %s problem cannot be exported; use the problem where it is", name)
	}
	entries, _ := os.ReadDir(dir) // write reports a folder that cannot be used
	for _, entry := range entries {
		// An existing file could be taken for a part of the problem.
		if !strings.HasPrefix(entry.Name(), ".") {
			return nil, conflictf("%q already exists; export to a new or empty folder", filepath.Join(dir, entry.Name()))
		}
	}
	e := &exporter{suite: s, problem: s.Problem, files: files{}, testPaths: make([]string, len(s.Problem.Tests)), names: nameSet{}, warned: map[string]bool{}}
	e.run = func(spec program.Spec) (*result.Result, error) {
		prog, err := s.Builder.Open(spec)
		if err != nil {
			return nil, err
		}
		return grade.Run(ctx, s, prog, grade.Options{Jobs: jobs})
	}
	if err := e.checkPasses(); err != nil {
		return nil, err
	}
	if e.problem.DerivedTimeLimit != nil {
		e.warn("the problem states no time limit, so the export has the one derived on this machine, %s", units.Duration(e.problem.Limits.Time))
	}
	for _, t := range e.problem.Checker.Tools {
		if t.Filter != nil {
			e.warn("the checker was given outputs %s, and will now get them as they are; `judge verify` on the export shows whether it minds", t.Filter.Effect)
		}
	}
	for _, warning := range e.problem.VerifyWarnings {
		e.warn("not in the export: %s", warning)
	}
	if err := format(e); err != nil {
		return nil, err
	}
	if err := e.addValidationCases(ctx); err != nil {
		return nil, err
	}
	if e.files["problem.yaml"] != nil {
		e.warnOfNames(dir)
	}
	if err := e.write(ctx, dir, jobs); err != nil {
		return nil, err
	}
	return e.warnings, nil
}

// warn adds a warning, once.
func (e *exporter) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !e.warned[warning] {
		e.warnings, e.warned[warning] = append(e.warnings, warning), true
	}
}

// addFolder adds all the files in and below a folder.
func (e *exporter) addFolder(fsys fs.FS, from, to string) error {
	found, err := program.ReadFiles(fsys, from)
	for name, f := range found {
		e.files[path.Join(to, name)] = f.Data
	}
	return err
}

// addStatement adds a statement, and the images that its Markdown shows.
func (e *exporter) addStatement(f problem.File, name string) error {
	text, err := problem.ReadStatement(f)
	if err != nil {
		return &ConflictError{err}
	}
	e.files[name] = text
	for _, picture := range statement.Pictures(string(text)) {
		if strings.Contains(picture, ":") { // a URL still works
			continue
		}
		data, err := e.readPicture(f, picture, ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
		if err != nil {
			return err
		}
		if to := path.Join(path.Dir(name), picture); data != nil && e.files[to] == nil {
			e.files[to] = data
		}
	}
	return nil
}

// readPicture returns a picture that the statement f shows. It warns, and returns nil, if
// there is none with one of the extensions.
func (e *exporter) readPicture(f problem.File, picture string, extensions ...string) ([]byte, error) {
	from := path.Join(path.Dir(f.Path), picture)
	info, err := fs.Stat(f.FS, from)
	if err != nil || !info.Mode().IsRegular() || !fs.ValidPath(path.Clean(picture)) || !slices.Contains(extensions, strings.ToLower(path.Ext(picture))) {
		e.warn("left out the picture %s of %s, which is no image beside or below the statement (%s)", picture, f.Path, strings.Join(extensions, ", "))
		return nil, nil
	}
	data, err := fsutil.ReadFile(f.FS, from, maxPictureSize)
	if err != nil {
		return nil, conflictf("cannot read the statement's picture %s: %w", from, err)
	}
	return data, nil
}
