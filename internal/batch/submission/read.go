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

// A submission travels in memory, so these bound what one job holds.
const (
	MaxBytes = 16 * units.MiB
	maxFiles = 1000
)

var errTooLarge = fmt.Errorf("too large: a submission may have %d files and %s", maxFiles, units.Size(MaxBytes))

// Files are the bytes of one submission, by their paths from the folder above it:
// "sum.c", or "sum/main.c" and "sum/util.h".
type Files map[string][]byte

// Read returns the files of a submission. It is safe for concurrent use.
func (c *Set) Read(e Entry) (Files, error) {
	names, err := c.names(e)
	if err != nil {
		return nil, err
	}
	files := Files{}
	for _, name := range names {
		data, err := c.read(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", spelt(name), err)
		}
		files[path.Base(e.Path)+spelt(strings.TrimPrefix(name, e.file))] = data
	}
	return files, nil
}

func (c *Set) names(e Entry) ([]string, error) {
	if !e.Folder {
		return []string{e.file}, nil
	}
	names, _, err := c.contents(e.file)
	return names, err
}

func (c *Set) read(name string) ([]byte, error) {
	f, err := c.open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes))
}

// open opens a regular file of a fit size, and never waits for a pipe's writer.
func (c *Set) open(name string) (*os.File, error) {
	f, err := c.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", fsutil.Cause(err))
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New(irregular(info.Mode().Type()))
	case info.Size() > MaxBytes:
		err = errTooLarge
	default:
		return f, nil
	}
	f.Close()
	return nil, err
}

func (c *Set) list(dir string) ([]fs.DirEntry, error) {
	f, err := c.root.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.ReadDir(-1)
}

// contents lists the files of a submitted folder, and what is left out of it.
func (c *Set) contents(top string) (files []string, left []result.Skipped, err error) {
	var size int64
	for dirs := []string{top}; len(dirs) > 0; dirs = dirs[1:] {
		entries, err := c.list(dirs[0])
		if err != nil {
			return nil, nil, fmt.Errorf("cannot be read: %w", fsutil.Cause(err))
		}
		for _, d := range entries {
			name, reason := dirs[0]+"/"+d.Name(), junkReason(d.Name(), d.IsDir())
			info, err := d.Info()
			switch {
			case err != nil:
				return nil, nil, fmt.Errorf("cannot be read: %w", fsutil.Cause(err))
			case reason != "":
			case d.IsDir():
				dirs = append(dirs, name)
			case d.Type() == fs.ModeSymlink:
				reason = "a link in a folder of sources, which is not followed"
			case !d.Type().IsRegular():
				reason = irregular(d.Type())
			case info.Size() > MaxBytes:
				reason = errTooLarge.Error()
			default:
				files, size = append(files, name), size+info.Size()
			}
			if reason != "" && d.Name() != ".git" {
				left = append(left, result.Skipped{Path: name, Reason: reason})
			}
			if size > MaxBytes || len(files)+len(dirs) > maxFiles {
				return nil, nil, errTooLarge
			}
		}
	}
	return files, left, nil
}

// junkReason says why a name is no part of anybody's work, or returns "".
func junkReason(name string, folder bool) string {
	switch {
	case fsutil.Dotfile.Matches(name):
		return "hidden"
	case folder && (fsutil.Metadata | fsutil.Dependencies).Matches(name):
		return "made by a tool"
	}
	return ""
}

func irregular(kind fs.FileMode) string {
	switch {
	case kind.IsRegular():
		return ""
	case kind == fs.ModeSymlink:
		return "a link, which is followed only to a file in its author's own folder"
	}
	return "not a regular file"
}
