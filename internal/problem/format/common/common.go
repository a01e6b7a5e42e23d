// Package common is what the readers of all formats share: the problem being
// built, its warnings, and access to the package's files.
package common

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
)

// A Reader is the state that each format's reader embeds.
type Reader struct {
	problem.Tree
	FS      fs.FS  // no link leads out of it
	Dir     string // the same folder on disk, or "" inside a zip file
	Problem *problem.Problem
	MaxText int64 // the largest file that ReadText reads

	warnings map[string]*warningKind // by format
}

// MaxWarnings is how many warnings of one kind are shown.
const MaxWarnings = 10

// A warningKind is the warnings that have one format.
type warningKind struct {
	count int
	list  *[]string
	last  int // the index in list of the last one shown
}

// A ReadFunc fills in the Reader's problem. It opens no test and builds no program.
type ReadFunc func(*Reader) error

// Read reads the package in fsys. If that fails, it closes whatever read has
// handed to the problem.
func Read(read ReadFunc, fsys fs.FS, id, dir string) (*problem.Problem, error) {
	tree, err := problem.NewTree(fsys, id, dir)
	if err != nil {
		return nil, err
	}
	p := &problem.Problem{ID: id}
	r := &Reader{Tree: tree, FS: fsys, Dir: dir, Problem: p, MaxText: 16 * units.MiB, warnings: map[string]*warningKind{}}
	if err := read(r); err != nil {
		p.Close()
		return nil, err
	}
	for _, kind := range r.warnings {
		if kind.count > MaxWarnings {
			(*kind.list)[kind.last] += fmt.Sprintf(" (and %d more like this)", kind.count-MaxWarnings)
		}
	}
	return p, nil
}

// Steps runs the steps in order, up to the first error.
func Steps(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Wrap puts a file's path before err, unless err is nil.
func (r *Reader) Wrap(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", r.Show(name), err)
}

// Errorf returns an error about a file.
func (r *Reader) Errorf(name, format string, args ...any) error {
	return r.Wrap(name, fmt.Errorf(format, args...))
}

// Warn adds a warning to the problem.
func (r *Reader) Warn(format string, args ...any) {
	r.warn(&r.Problem.Warnings, format, fmt.Sprintf(format, args...))
}

// WarnAt adds a warning about a file.
func (r *Reader) WarnAt(name, format string, args ...any) {
	r.warn(&r.Problem.Warnings, format, r.Errorf(name, format, args...).Error())
}

// WarnVerify is WarnAt for what matters only when the problem is verified or exported.
func (r *Reader) WarnVerify(name, format string, args ...any) {
	r.warn(&r.Problem.VerifyWarnings, format, r.Errorf(name, format, args...).Error())
}

// warn caps each kind of warning by itself, so that a flood of one hides no other.
func (r *Reader) warn(list *[]string, format, text string) {
	kind := r.warnings[format]
	if kind == nil {
		kind = &warningKind{}
		r.warnings[format] = kind
	}
	if kind.count++; kind.count <= MaxWarnings {
		kind.list, kind.last = list, len(*list)
		*list = append(*list, text)
	}
}

// File returns a file of the package without checking that it exists. Its Disk
// starts with Dir as the user wrote it, whereas Regular's is absolute.
func (r *Reader) File(name string) *problem.File {
	f := &problem.File{FS: r.FS, Path: name}
	if r.Dir != "" {
		f.Disk = filepath.Join(r.Dir, name)
	}
	return f
}

// CheckFile returns an error unless name is a regular file, or a link to one.
func (r *Reader) CheckFile(name string) error {
	if !fs.ValidPath(name) {
		return fmt.Errorf("%q is outside the problem's folder", name)
	}
	info, err := fs.Stat(r.FS, name)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%q is not a file", name)
	}
	return err
}

// ReadText returns a small file, such as a format's settings, as UTF-8 with LF line
// ends. It refuses a pipe, which would block. The caller's message names the file.
func (r *Reader) ReadText(name string) ([]byte, error) {
	info, err := fs.Stat(r.FS, name)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > r.MaxText) {
		return nil, fmt.Errorf("must be a file of at most %s", units.Size(r.MaxText))
	}
	var data []byte
	if err == nil {
		data, err = fs.ReadFile(r.FS, name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", fsutil.Cause(err))
	}
	return textfile.Decode(data), nil
}

// ReadOptional is ReadText for a file that counts as empty if it is missing.
func (r *Reader) ReadOptional(name string) ([]byte, error) {
	text, err := r.ReadText(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}
