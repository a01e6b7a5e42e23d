package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/fsutil"
)

// A Tree is the files of a problem, in any format. Its errors name them as a user would.
type Tree struct {
	fsys  fs.FS
	shown string // the folder, for messages
	disk  string // its absolute path, or "" if it is not on disk
}

// NewTree takes the arguments of [Load].
func NewTree(fsys fs.FS, id, dir string) (Tree, error) {
	switch {
	case dir == "":
		return Tree{fsys: fsys, shown: id}, nil
	case filepath.IsAbs(dir):
		return Tree{fsys, dir, filepath.Clean(dir)}, nil
	}
	// filepath.Abs trusts $PWD, so it gets ".." wrong below a link.
	wd, err := fsutil.RealPath(".")
	return Tree{fsys, dir, filepath.Join(wd, dir)}, err
}

func (f Tree) file(name string) *File {
	file := &File{FS: f.fsys, Path: name}
	if f.disk != "" {
		file.Disk = f.disk + "/" + name // both are clean already
	}
	return file
}

// Show returns the path of name for a message.
func (f Tree) Show(name string) string {
	name = filepath.Join(f.shown, name)
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// entryType returns the type of an entry of dir, which for a link is the type of
// its target. Only a link costs a system call.
func (f Tree) entryType(dir string, entry fs.DirEntry) (fs.FileMode, error) {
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

// readDir returns the entries of a folder, or none if it does not exist.
func (f Tree) readDir(dir string) ([]fs.DirEntry, error) {
	if _, err := fs.Lstat(f.fsys, dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	info, err := fs.Stat(f.fsys, dir)
	if err != nil {
		return nil, f.explain(dir, err)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s must be a folder; rename or remove it", f.Show(dir))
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

// explain rewrites an error in opening name, with the fix if a link caused it.
func (f Tree) explain(name string, err error) error {
	err = fsutil.Cause(err)
	target, linkErr := fs.ReadLink(f.fsys, name)
	switch {
	case fsutil.Escapes(err):
		if filepath.IsAbs(target) {
			return fmt.Errorf("%s is a link to the absolute path %q, and no link may lead outside the problem's folder; "+
				"copy the file in, or link to one inside by a relative path", f.Show(name), target)
		}
		return fmt.Errorf("%s leads outside the problem's folder through a link; %s", f.Show(name), fsutil.CopyWithoutLinks)
	case linkErr == nil && errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is a link to %q, which does not exist; fix or remove the link", f.Show(name), target)
	}
	return fmt.Errorf("%s: %w", f.Show(name), err)
}

// junk is what a problem's folder may hold without a warning.
const junk = fsutil.Dotfile | fsutil.Metadata | fsutil.Backup | fsutil.Compiled

// isDoc reports whether name is documentation, which is skipped without a warning.
func isDoc(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "readme") || strings.HasSuffix(name, ".md")
}

// Several names the first of some files for a message, and counts the rest.
func (f Tree) Several(names []string) string { return fsutil.AndMore(f.Show(names[0]), len(names)-1) }

// List returns the entries of a folder except junk, or none if it does not exist.
func (f Tree) List(dir string) ([]fs.DirEntry, error) {
	entries, err := f.readDir(dir)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return junk.Matches(entry.Name()) }), err
}

// Regular returns an entry of dir, which must be a regular file or a link to one in the tree.
func (f Tree) Regular(dir string, entry fs.DirEntry) (*File, error) {
	name := path.Join(dir, entry.Name())
	kind, err := f.entryType(dir, entry)
	switch {
	case err != nil:
		return nil, err
	case !fs.ValidPath(name):
		return nil, fmt.Errorf("the name of %q is not UTF-8; rename it", f.Show(name))
	case !kind.IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file; replace or remove it", f.Show(name))
	}
	return f.file(name), nil
}

// An Entry is a file or a folder, or a link to one.
type Entry struct {
	Name, Path string
	IsDir      bool
}

// Entries is List for a format with its own rule on what to skip. It follows each
// link that it keeps, and returns none if dir is not a folder.
func (f Tree) Entries(dir string, skip func(name string) bool) ([]Entry, error) {
	if info, err := fs.Stat(f.fsys, dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	found, err := f.readDir(dir)
	entries := make([]Entry, 0, len(found))
	for _, entry := range slices.DeleteFunc(found, func(entry fs.DirEntry) bool { return skip(entry.Name()) }) {
		name := path.Join(dir, entry.Name())
		mode, err := f.entryType(dir, entry)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s is a link that leads out of the problem's folder, or nowhere; %s", f.Show(name), fsutil.CopyWithoutLinks)
		case !mode.IsDir() && !mode.IsRegular():
			return nil, fmt.Errorf("%s: is neither a file nor a folder; remove it", f.Show(name))
		}
		entries = append(entries, Entry{entry.Name(), name, mode.IsDir()})
	}
	return entries, err
}
