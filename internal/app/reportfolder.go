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

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

func (r *Reports) parseFolder(format report.Format, name string, o ReportOptions) (reportFile, error) {
	if name == "" || name == "-" {
		return reportFile{}, fmt.Errorf("it has a file for each person, so name a folder, as in %s=DIR", format.Name)
	}
	f, err := r.app.claimFolder(name, o.Inputs)
	f.format = format
	if i := slices.IndexFunc(r.files, f.sameTarget); err == nil && i >= 0 {
		return f, fmt.Errorf("the %s report goes there too; name another folder", r.files[i].format.Name)
	}
	return f, err
}

// claimFolder checks the folder of a report that has many files. It need not exist. An empty
// one inside an input is marked as a report's, so that it is not taken for someone's work.
func (a *App) claimFolder(name string, inputs []string) (reportFile, error) {
	f := reportFile{name: name}
	existing, missing := splitExisting(name)
	real, err := fsutil.RealPath(existing)
	if err == nil {
		if info, err := os.Stat(real); err == nil && !info.IsDir() {
			return f, fmt.Errorf("%s is a file; name a folder", existing)
		}
		err = fsutil.CheckWritable(real)
	}
	if err != nil {
		return f, fmt.Errorf("cannot write in %s: %w", existing, fsutil.Cause(err))
	}
	f.path = filepath.Join(real, missing)
	entries, _ := os.ReadDir(f.path)
	foreign := len(entries) > 0 && !fsutil.IsReportFolder(os.DirFS(f.path), ".")
	for _, input := range slices.Concat(inputs, a.Include, []string{a.Problems}) {
		root, err := fsutil.RealPath(input)
		switch {
		case input == "" || err != nil:
		case f.path == root:
			return f, errors.New("that folder is an input of this command; name another")
		case hasLinkInside(existing, root):
			return f, fmt.Errorf("that leads through a link inside %s, and no report is written through one; remove it, or name another folder", input)
		case !strings.HasPrefix(f.path, root+"/"):
		case foreign:
			return f, fmt.Errorf("that folder is part of %s, an input of this command; name a new one", input)
		case missing == "":
			if err := fsutil.MakeReportFolder(f.path); err != nil {
				return f, fmt.Errorf("cannot write in %s: %w", name, fsutil.Cause(err))
			}
		}
	}
	return f, nil
}

// splitExisting splits a path after its last part that exists.
func splitExisting(name string) (existing, missing string) {
	for existing = filepath.Clean(name); existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
		if _, err := os.Lstat(existing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = filepath.Join(filepath.Base(existing), missing)
	}
	return existing, missing
}

// hasLinkInside reports whether a part of the path is a link that lies inside root.
func hasLinkInside(name, root string) bool {
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if _, err := os.Readlink(name); err == nil {
			if dir, _ := fsutil.RealPath(filepath.Dir(name)); strings.HasPrefix(dir+"/", root+"/") {
				return true
			}
		}
	}
	return false
}

// writeFolder writes a report's files, one at a time. It replaces only files of the same
// format, and removes none.
func (f reportFile) writeFolder(b *result.Batch) error {
	if err := fsutil.MakeReportFolder(f.path); err != nil {
		return err
	}
	replace, buffer := fsutil.Replacer(f.path), bufio.NewWriterSize(nil, 1<<16)
	var inTheWay []string
	for name, render := range f.format.Files(b) {
		if !freeOrStartsWith(filepath.Join(f.path, name), f.format.FileStart) {
			inTheWay = append(inTheWay, name)
			continue
		}
		err := replace(name, func(w io.Writer) error {
			buffer.Reset(w)
			return cmp.Or(render(buffer), buffer.Flush())
		})
		if err != nil {
			return err
		}
	}
	if len(inTheWay) > 0 {
		return fmt.Errorf("a file that judge did not write is in the way: %s; move it, or name another folder", fsutil.AndMore(inTheWay[0], len(inTheWay)-1))
	}
	return nil
}

// freeOrStartsWith reports whether there is nothing at path, or a regular file with that start.
func freeOrStartsWith(path, start string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return errors.Is(err, fs.ErrNotExist)
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(start))
	_, err = io.ReadFull(file, head)
	return err == nil && string(head) == start
}
