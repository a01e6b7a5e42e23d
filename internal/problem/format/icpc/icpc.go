// Package icpc reads the problem package format of the ICPC, Kattis and DOMjudge:
// the legacy version, 2025-09, and the drafts between them.
//
// Published packages mix the versions, so either spelling of a file or a key is
// read wherever that is unambiguous. What would change a verdict and cannot be
// done is an error, what changes only scores is a warning, and what only verify
// would check is a caveat. No test is read.
package icpc

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
)

const (
	configFile   = "problem.yaml"
	domjudgeFile = "domjudge-problem.ini"

	// maxText bounds a file that is read while opening.
	maxText = 4 * units.MiB
)

// Is reports whether a folder that holds these names is such a package.
func Is(names []string) bool {
	return slices.Contains(names, configFile) || slices.Contains(names, domjudgeFile)
}

type reader struct {
	fsys    fs.FS
	sources fs.FS // fsys with the constants filled in
	p       *problem.Problem
	config  config
	ini     map[string]string

	legacy, scoring, interactive bool
	custom                       bool // it has its own output validator
	ownScores                    bool // which gives scores
	unvalidated                  bool // an input validator cannot be run
	entries                      int  // seen under data/ so far
}

// Read reads the package in fsys. dir is the same folder on disk, or "".
func Read(fsys fs.FS, id, dir string) (*problem.Problem, error) {
	r := &reader{fsys: fsys, sources: fsys, p: &problem.Problem{ID: id, Title: id, Dir: dir, Origin: dir}}
	for _, step := range []func() error{
		r.readConfig, r.readLimits, r.readStatements, r.readIncludes,
		r.readOutputValidators, r.readInputValidators, r.readData, r.readSubmissions,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.planTimeLimit()
	r.chooseReference()
	return r.p, nil
}

// show returns a file's name for a message.
func (r *reader) show(name string) string {
	if r.p.Dir == "" {
		return path.Join(r.p.ID, name)
	}
	return filepath.Join(r.p.Dir, name)
}

func (r *reader) errorf(name, format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.show(name), fmt.Errorf(format, args...))
}

func (r *reader) warn(name, format string, args ...any) {
	r.p.Warnings = append(r.p.Warnings, r.errorf(name, format, args...).Error())
}

func (r *reader) caveat(name, format string, args ...any) {
	r.p.VerifyWarnings = append(r.p.VerifyWarnings, r.errorf(name, format, args...).Error())
}

func (r *reader) unreadable(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return r.errorf(name, "cannot be read: %w", err)
}

func (r *reader) file(name string) *problem.File {
	return problem.FileIn(r.fsys, r.p.Dir, name)
}

// text returns a small file as clean text, or nothing if there is no such file.
func (r *reader) text(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(r.fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, r.unreadable(name, err)
	case !info.Mode().IsRegular() || info.Size() > maxText:
		return nil, r.errorf(name, "must be a file of at most %s", units.Size(maxText))
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, r.unreadable(name, err)
	}
	return textfile.Decode(data), nil
}

// An entry is a file or a folder, or a link to one.
type entry struct {
	name, path string
	dir        bool
}

// list returns what a folder holds in byte order, or nothing if there is no such folder.
func (r *reader) list(dir string) ([]entry, error) {
	info, err := fs.Stat(r.fsys, dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	found, err := fs.ReadDir(r.fsys, dir)
	if err != nil {
		return nil, r.unreadable(dir, err)
	}
	entries := make([]entry, 0, len(found))
	for _, f := range found {
		name, mode := f.Name(), f.Type()
		if (fsutil.Dotfile | fsutil.Metadata).Matches(name) || strings.HasPrefix(name, "-") { // the format reserves such names
			continue
		}
		e := entry{name: name, path: dir + "/" + name}
		if mode&fs.ModeSymlink != 0 {
			info, err := fs.Stat(r.fsys, e.path)
			if err != nil {
				return nil, r.unreadable(e.path, err)
			}
			mode = info.Mode()
		}
		if e.dir = mode.IsDir(); !e.dir && !mode.IsRegular() {
			return nil, r.errorf(e.path, "is neither a file nor a folder; remove it")
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// listAll is list for a folder that has had several names.
func (r *reader) listAll(dirs ...string) (all []entry, err error) {
	for _, dir := range dirs {
		entries, err := r.list(dir)
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// readStatements finds those in Markdown, which is all that judge can show.
func (r *reader) readStatements() error {
	entries, err := r.listAll("problem_statement", "statement")
	r.p.Statements = map[string]problem.File{}
	for _, e := range entries {
		switch parts := strings.Split(e.name, "."); {
		case e.dir:
		case e.name == "problem.md":
			r.p.Statements["en"] = *r.file(e.path)
		case len(parts) == 3 && parts[0] == "problem" && parts[2] == "md":
			r.p.Statements[parts[1]] = *r.file(e.path)
		}
	}
	return err
}
