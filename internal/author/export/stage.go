package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/judge/judge/checker"
)

// A stage gathers whole files in a hidden folder inside their destination, so
// that they can appear together.
type stage struct {
	dir, temp string
	created   []string // folders made on the way to dir, deepest first
}

func newStage(dir string) (*stage, error) {
	s := &stage{dir: dir}
	for d := filepath.Clean(dir); d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Lstat(d); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		s.created = append(s.created, d)
	}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		s.temp, err = os.MkdirTemp(dir, ".judge-export-")
	}
	if err != nil {
		s.remove()
		return nil, fmt.Errorf("cannot write to %q: %w", dir, err)
	}
	return s, nil
}

// remove clears the stage, and the folders made for it if they stayed empty.
func (s *stage) remove() {
	_ = os.RemoveAll(s.temp)
	for _, d := range s.created {
		_ = syscall.Rmdir(d)
	}
}

// add stages a file, unless the destination already has the same one.
func (s *stage) add(name string, write func(io.Writer) error) error {
	staged := filepath.Join(s.temp, name)
	if err := os.MkdirAll(filepath.Dir(staged), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return &ConflictError{fmt.Sprintf("this file system cannot tell %q from another file of the problem; rename one of them", name)}
	}
	if err != nil {
		return err
	}
	if err := errors.Join(write(f), f.Close()); err != nil {
		return err
	}
	target := filepath.Join(s.dir, name)
	if _, err := os.Lstat(target); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if !sameContent(staged, target) {
		return taken(target)
	}
	return os.Remove(staged)
}

func taken(target string) error {
	return &ConflictError{fmt.Sprintf("%q already exists with other content; remove it, or export to another folder", target)}
}

func sameContent(a, b string) bool {
	var files [2]*os.File
	for i, name := range []string{a, b} {
		// Opening a named pipe would wait for ever.
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			return false
		}
		f, err := os.Open(name)
		if err != nil {
			return false
		}
		defer f.Close()
		files[i] = f
	}
	diff, err := checker.Checker{Kind: checker.Exact}.Check(files[0], files[1])
	return diff == nil && err == nil
}

// publish moves every staged file into place, or none.
func (s *stage) publish() error {
	entries, err := os.ReadDir(s.temp)
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if err := place(filepath.Join(s.temp, entry.Name()), filepath.Join(s.dir, entry.Name())); err != nil {
			for _, placed := range entries[:i] {
				_ = os.RemoveAll(filepath.Join(s.dir, placed.Name()))
			}
			return err
		}
	}
	return nil
}

// place prefers a link, which unlike a rename never replaces anything.
func place(staged, target string) error {
	if os.Link(staged, target) == nil {
		return nil
	}
	if _, err := os.Lstat(target); err == nil {
		return taken(target)
	}
	return os.Rename(staged, target) // a folder, or a file system with no links
}
