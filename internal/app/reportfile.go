package app

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/report"
)

// A reportFile is where one report goes.
type reportFile struct {
	format report.Format
	name   string      // as given
	path   string      // absolute, past any links
	info   fs.FileInfo // nil if there is no such file yet
	stream Stream      // set for stdout and stderr
	direct bool        // a pipe, a device or a descriptor, which cannot be replaced
}

func locateReport(name string, stdout, stderr Stream) (reportFile, error) {
	f := reportFile{name: name, path: name}
	if name == "-" {
		f.stream = stdout
		return f, nil
	}
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir(), strings.HasSuffix(name, "/"):
		return f, errors.New("that is a folder; name a file in it")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return f, fsutil.Cause(err)
	case sameFile(info, os.DevNull):
		f.direct = true
		return f, nil
	default:
		f.info = info
		streams := []Stream{stdout, stderr}
		if name == "/dev/stderr" { // on a terminal the two are one file
			slices.Reverse(streams)
		}
		for _, s := range streams {
			if own, err := s.Stat(); err == nil && os.SameFile(info, own) {
				f.stream = s
				return f, nil
			}
		}
		if err := unix.Access(name, unix.W_OK); err != nil {
			return f, fmt.Errorf("cannot write that file: %w", err)
		}
		if f.direct = !info.Mode().IsRegular() || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/"); f.direct {
			return f, nil
		}
	}

	dir, base := filepath.Split(name)
	real, err := fsutil.RealPath(cmp.Or(dir, "."))
	if errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("there is no folder %s; make it first", dir)
	}
	if f.path = filepath.Join(real, base); err == nil && f.info != nil {
		f.path, err = fsutil.RealPath(f.path)
	}
	if err == nil {
		err = fsutil.CheckWritable(filepath.Dir(f.path))
	}
	if err != nil {
		return f, fmt.Errorf("cannot write in %s: %w", cmp.Or(dir, "the working folder"), fsutil.Cause(err))
	}
	return f, nil
}

func sameFile(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && info != nil && os.SameFile(info, other)
}

func (f reportFile) sameTarget(g reportFile) bool {
	switch {
	case f.stream != nil || g.stream != nil:
		return f.stream == g.stream
	case f.info != nil && g.info != nil:
		return os.SameFile(f.info, g.info)
	}
	return !f.direct && f.path == g.path
}

// write replaces the file with all that render writes, or leaves it as it was.
func (f reportFile) write(render func(io.Writer) error) error {
	buffered := func(to io.Writer) error {
		w := bufio.NewWriterSize(to, 1<<16)
		return cmp.Or(render(w), w.Flush())
	}
	if f.stream != nil {
		err := buffered(f.stream)
		return cmp.Or(f.stream.Err(), err)
	}
	if f.direct {
		file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return cmp.Or(buffered(file), file.Close())
	}

	return fsutil.Replace(f.path, buffered)
}
