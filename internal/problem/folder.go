package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/fsutil"
)

// A folder is a problem's files and the way to speak of them.
type folder struct {
	fsys  fs.FS
	shown string // what messages call it
	disk  string // its absolute path, or "" if it is embedded
}

func newFolder(fsys fs.FS, id, dir string) (folder, error) {
	switch {
	case dir == "":
		return folder{fsys: fsys, shown: id}, nil
	case filepath.IsAbs(dir):
		return folder{fsys, dir, filepath.Clean(dir)}, nil
	}
	// filepath.Abs trusts $PWD, which leads ".." astray below a link.
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return folder{fsys, dir, filepath.Join(here, dir)}, err
}

func (f folder) file(name string) *File {
	file := &File{FS: f.fsys, Path: name}
	if f.disk != "" {
		file.Disk = f.disk + "/" + name // both are clean already
	}
	return file
}

// show returns the path of name for a message.
func (f folder) show(name string) string {
	name = filepath.Join(f.shown, name)
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// kind returns the type of an entry of dir, which for a link is the type of
// its target. Only a link costs a system call.
func (f folder) kind(dir string, entry fs.DirEntry) (fs.FileMode, error) {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type(), nil
	}
	name := path.Join(dir, entry.Name())
	info, err := fs.Stat(f.fsys, name)
	if err != nil {
		return 0, f.explain(name, err)
	}
	return info.Mode().Type(), nil
}

// list returns the entries of an optional folder.
func (f folder) list(dir string) ([]fs.DirEntry, error) {
	if _, err := fs.Lstat(f.fsys, dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	info, err := fs.Stat(f.fsys, dir)
	if err != nil {
		return nil, f.explain(dir, err)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s must be a folder; rename or remove it", f.show(dir))
	}
	var entries []fs.DirEntry
	if f.disk != "" {
		// Stat has shown that dir is inside. Listing it through an os.Root would stat every entry.
		entries, err = os.ReadDir(filepath.Join(f.disk, dir))
	} else {
		entries, err = fs.ReadDir(f.fsys, dir)
	}
	if err != nil {
		return nil, f.explain(dir, err)
	}
	return entries, nil
}

// explain puts a failure to reach name into words.
func (f folder) explain(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	target, linkErr := fs.ReadLink(f.fsys, name)
	switch {
	case strings.Contains(err.Error(), "escapes"): // os.Root does not export this error
		if filepath.IsAbs(target) {
			return fmt.Errorf("%s is a link to the absolute path %q, and no link may lead outside the problem's folder; "+
				"copy the file in, or link to one inside by a relative path", f.show(name), target)
		}
		return fmt.Errorf("%s leads outside the problem's folder through a link; copy the file in", f.show(name))
	case linkErr == nil && errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is a link to %q, which does not exist; fix or remove the link", f.show(name), target)
	}
	return fmt.Errorf("%s: %w", f.show(name), err)
}

// junk is what a problem's folder may hold without a warning.
const junk = fsutil.Dotfile | fsutil.Metadata | fsutil.Backup | fsutil.Compiled

// note reports whether name is written for people, so passing it over is no surprise.
func note(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "readme") || strings.HasSuffix(name, ".md")
}

// several names the first of some files and counts the rest, so that a thousand
// strays make one warning.
func (f folder) several(names []string) string {
	if len(names) == 1 {
		return f.show(names[0])
	}
	return fmt.Sprintf("%s and %d more", f.show(names[0]), len(names)-1)
}
