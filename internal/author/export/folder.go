package export

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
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

// A plan is a problem's folder before it is written. Making it runs nothing, so a
// refusal comes at once.
type plan struct {
	s        *suite.Suite
	p        *problem.Problem
	files    files
	stems    []string // of each test's files
	names    names
	warnings []string

	validators []string // their names in an ICPC package
}

// Judge writes the problem in judge's own format into dir, which must be new or
// empty. The warnings name what the format cannot hold. After an error, dir is as
// it was.
func Judge(ctx context.Context, s *suite.Suite, dir string, jobs int) (warnings []string, err error) {
	return write(ctx, s, dir, jobs, (*plan).judge)
}

// ICPC is Judge for the 2025-09 version of the ICPC problem package format.
func ICPC(ctx context.Context, s *suite.Suite, dir string, jobs int) (warnings []string, err error) {
	return write(ctx, s, dir, jobs, (*plan).icpc)
}

func write(ctx context.Context, s *suite.Suite, dir string, jobs int, format func(*plan) error) ([]string, error) {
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
	st, err := newStage(dir)
	if err != nil {
		return nil, err
	}
	defer st.remove()
	for _, name := range slices.Sorted(maps.Keys(x.files)) {
		if err := st.addBytes(name, x.files[name]); err != nil {
			return nil, err
		}
	}
	if err := st.addTests(ctx, s, x.p.Tests, x.stems, jobs); err != nil {
		return nil, err
	}
	if x.files[problem.ConfigFile] != nil {
		if _, err := problem.Load(os.DirFS(st.temp), x.p.ID, ""); err != nil {
			return nil, refuse("judge's format cannot hold this problem: %v", err)
		}
	}
	return x.warnings, st.publish()
}

// addBytes stages a file, which is executable if it is a script or a binary.
func (s *stage) addBytes(name string, data []byte) error {
	if !filepath.IsLocal(name) {
		return refuse("%q would lie outside the exported folder; rename it", name)
	}
	return s.add(name, func(w io.Writer) error {
		if _, err := w.Write(data); err != nil || !executable(data) {
			return err
		}
		return os.Chmod(filepath.Join(s.temp, name), 0o755)
	})
}

func executable(data []byte) bool {
	head := string(data[:min(len(data), 4)])
	return strings.HasPrefix(head, "#!") || head == "\x7fELF" || head == "\xcf\xfa\xed\xfe"
}

func refuse(format string, args ...any) error { return &ConflictError{fmt.Sprintf(format, args...)} }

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
