package cli

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem"
)

// A reportFile is where one report goes.
type reportFile struct {
	format string
	name   string      // as given
	path   string      // absolute, past any links
	info   fs.FileInfo // nil if there is no such file yet
	stream *stream     // set for stdout and stderr
	direct bool        // a pipe, a device or a descriptor, which cannot be replaced
}

func (a *app) locateReport(name string) (reportFile, error) {
	f := reportFile{name: name, path: name}
	if name == "-" {
		f.stream = a.stdout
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
		streams := []*stream{a.stdout, a.stderr}
		if name == "/dev/stderr" { // on a terminal the two are one file
			slices.Reverse(streams)
		}
		for _, s := range streams {
			if own, err := s.file.Stat(); err == nil && os.SameFile(info, own) {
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
	real, err := fsutil.Real(cmp.Or(dir, "."))
	if errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("there is no folder %s; make it first", dir)
	}
	if f.path = filepath.Join(real, base); err == nil && f.info != nil {
		f.path, err = fsutil.Real(f.path)
	}
	var trial *os.File
	if err == nil {
		trial, err = f.draft()
	}
	if err != nil {
		return f, fmt.Errorf("cannot write in %s: %w", cmp.Or(dir, "the working folder"), fsutil.Cause(err))
	}
	return f, cmp.Or(trial.Close(), os.Remove(trial.Name()))
}

func sameFile(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && info != nil && os.SameFile(info, other)
}

func (f reportFile) clashes(g reportFile) bool {
	switch {
	case f.stream != nil || g.stream != nil:
		return f.stream == g.stream
	case f.info != nil && g.info != nil:
		return os.SameFile(f.info, g.info)
	}
	return !f.direct && f.path == g.path
}

// spareInputs refuses a report that would replace a file that the command names,
// or a source or a test in a folder that it names. Other files in such a folder,
// like the last run's report, may go.
func (a *app) spareInputs(f reportFile) error {
	if f.name == "-" {
		return nil
	}
	replaces := f.info != nil && f.stream == nil && !f.direct
	flags := a.reports.cmd.Flags()
	inputs := slices.Concat(flags.Args(), a.flags.include, []string{a.flags.languages, a.flags.problems})
	for _, name := range []string{"against", "problem"} {
		if flag := flags.Lookup(name); flag != nil {
			inputs = append(inputs, flag.Value.String())
		}
	}
	languages, _ := a.languages() // a broken table is reported when it is opened
	base := filepath.Base(f.path)
	precious := languages.ForFile(base) != "" || base == problem.ConfigFile || strings.HasPrefix(base, "statement.") ||
		slices.Contains([]string{".in", ".ans", ".out", ".h", ".hpp"}, filepath.Ext(base))
	dir, name := filepath.Split(f.name)
	dir, _ = fsutil.Real(dir)
	written := filepath.Join(dir, name)
	_, notLink := os.Readlink(written)

	for _, input := range inputs {
		root, err := fsutil.Real(input)
		if input == "" || err != nil {
			continue
		}
		switch {
		case replaces && (sameFile(f.info, input) || precious && strings.HasPrefix(f.path, root+"/")):
			return errors.New("the report would replace an input of this command; name another file")
		case notLink == nil && strings.HasPrefix(written, root+"/"):
			// A graded repository must not choose what the judge overwrites, nor
			// send the report to a device.
			return fmt.Errorf("that is a link inside %s, and no report is written through one; remove it, or name another file", input)
		}
	}
	return nil
}

// draft creates a hidden file beside the report.
func (f reportFile) draft() (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(f.path), ".judge-report-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// write replaces the file with all that render writes, or leaves it as it was.
func (f reportFile) write(render func(io.Writer) error) error {
	buffered := func(to io.Writer) error {
		w := bufio.NewWriterSize(to, 1<<16)
		return cmp.Or(render(w), w.Flush())
	}
	if f.stream != nil {
		err := buffered(f.stream)
		if lost := f.stream.err.Load(); lost != nil && !errors.Is(*lost, syscall.EPIPE) {
			return *lost
		}
		return err
	}
	if f.direct {
		file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return cmp.Or(buffered(file), file.Close())
	}

	file, err := f.draft()
	if err != nil {
		return err
	}
	if f.info != nil {
		_ = file.Chmod(f.info.Mode().Perm()) // some file systems have no modes
	}
	if err = cmp.Or(buffered(file), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), f.path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
