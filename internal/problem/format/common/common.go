// Package common is what the readers of all formats share: the problem being
// built, its warnings, and access to the package's files.
package common

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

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
	if err := read(&Reader{Tree: tree, FS: fsys, Dir: dir, Problem: p, MaxText: 16 * units.MiB}); err != nil {
		p.Close()
		return nil, err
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
	r.Problem.Warnings = append(r.Problem.Warnings, fmt.Sprintf(format, args...))
}

// WarnAt adds a warning about a file.
func (r *Reader) WarnAt(name, format string, args ...any) {
	r.Warn("%v", r.Errorf(name, format, args...))
}

// WarnVerify is WarnAt for what matters only when the problem is verified or exported.
func (r *Reader) WarnVerify(name, format string, args ...any) {
	r.Problem.VerifyWarnings = append(r.Problem.VerifyWarnings, r.Errorf(name, format, args...).Error())
}

// File returns a file of the package without checking that it exists.
func (r *Reader) File(name string) *problem.File { return problem.FileIn(r.FS, r.Dir, name) }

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
		return nil, unreadable(err)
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

func unreadable(err error) error { return fmt.Errorf("cannot be read: %w", fsutil.Cause(err)) }

// An Entry is a file or a folder, or a link to one.
type Entry struct {
	Name, Path string
	IsDir      bool
}

// Entries returns a folder's entries in byte order, or none if there is no such
// folder. Unlike List it follows links, and lets the format choose what to skip.
func (r *Reader) Entries(dir string, skip func(name string) bool) ([]Entry, error) {
	info, err := fs.Stat(r.FS, dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	found, err := fs.ReadDir(r.FS, dir)
	if err != nil {
		return nil, r.Wrap(dir, unreadable(err))
	}
	entries := make([]Entry, 0, len(found))
	for _, f := range found {
		if skip(f.Name()) {
			continue
		}
		name, mode := path.Join(dir, f.Name()), f.Type()
		if mode&fs.ModeSymlink != 0 {
			if info, err = fs.Stat(r.FS, name); err != nil {
				return nil, fmt.Errorf("%s is a link that leads out of the problem's folder, or nowhere; put a copy of the file in its place", r.Show(name))
			}
			mode = info.Mode()
		}
		if !mode.IsDir() && !mode.IsRegular() {
			return nil, r.Errorf(name, "is neither a file nor a folder; remove it")
		}
		entries = append(entries, Entry{f.Name(), name, mode.IsDir()})
	}
	return entries, nil
}
