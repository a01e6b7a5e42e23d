package submission

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

// Limits on one submission, which is held in memory while it is graded.
const (
	MaxBytes = 16 * units.MiB
	maxFiles = 1000
)

var errTooLarge = fmt.Errorf("too large: a submission may have %d files and %s", maxFiles, units.Size(MaxBytes))

// Files are the contents of one submission, by their paths from its parent folder:
// "sum.c", or "sum/main.c" and "sum/util.h".
type Files map[string][]byte

// Read returns the files of a submission. It is safe for concurrent use.
func (s *Set) Read(e Entry) (Files, error) {
	names, err := s.fileNames(e)
	if err != nil {
		return nil, err
	}
	files := Files{}
	for _, name := range names {
		data, err := s.readFile(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", validUTF8(name), err)
		}
		files[path.Base(e.Path)+validUTF8(strings.TrimPrefix(name, e.target))] = data
	}
	return files, nil
}

func (s *Set) fileNames(e Entry) ([]string, error) {
	if !e.Folder {
		return []string{e.target}, nil
	}
	names, _, err := s.walk(e.target)
	return names, err
}

func (s *Set) readFile(name string) ([]byte, error) {
	f, err := s.open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes))
}

// open opens a regular file of at most MaxBytes. It does not block on a named pipe.
func (s *Set) open(name string) (*os.File, error) {
	f, err := s.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(err)
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New(whyNotRegular(info.Mode().Type()))
	case info.Size() > MaxBytes:
		err = errTooLarge
	default:
		return f, nil
	}
	f.Close()
	return nil, err
}

func (s *Set) readDir(dir string) ([]fs.DirEntry, error) {
	f, err := s.root.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.ReadDir(-1)
}

// walk lists the files of a submitted folder, and those that are omitted from it.
func (s *Set) walk(top string) (files []string, omitted []result.Skipped, err error) {
	var size int64
	for dirs := []string{top}; len(dirs) > 0; dirs = dirs[1:] {
		entries, err := s.readDir(dirs[0])
		if err != nil {
			return nil, nil, unreadable(err)
		}
		for _, d := range entries {
			name, reason := dirs[0]+"/"+d.Name(), junkReason(d.Name(), d.IsDir())
			info, err := d.Info()
			switch {
			case err != nil:
				return nil, nil, unreadable(err)
			case reason != "":
			case d.IsDir():
				dirs = append(dirs, name)
			case d.Type() == fs.ModeSymlink:
				reason = "a link in a folder of sources, which is not followed"
			case !d.Type().IsRegular():
				reason = whyNotRegular(d.Type())
			case info.Size() > MaxBytes:
				reason = errTooLarge.Error()
			default:
				files, size = append(files, name), size+info.Size()
			}
			if reason != "" && d.Name() != ".git" {
				omitted = append(omitted, result.Skipped{Path: validUTF8(name), Reason: reason})
			}
			if size > MaxBytes || len(files)+len(dirs) > maxFiles {
				return nil, nil, errTooLarge
			}
		}
	}
	return files, omitted, nil
}

func unreadable(err error) error { return fmt.Errorf("cannot be read: %w", fsutil.Cause(err)) }

// junkReason returns why a file or folder of this name is junk, or "".
func junkReason(name string, folder bool) string {
	switch {
	case fsutil.Dotfile.Matches(name):
		return "hidden"
	case folder && (fsutil.Metadata | fsutil.Dependencies).Matches(name):
		return "made by a tool"
	}
	return ""
}

func whyNotRegular(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return ""
	case mode == fs.ModeSymlink:
		return "a link, which is followed only to a file in its author's own folder"
	}
	return "not a regular file"
}
