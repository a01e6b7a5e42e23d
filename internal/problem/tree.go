package problem

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
)

// A Tree is the files of a package in another tool's format, for its reader.
type Tree struct{ folder }

// NewTree takes the arguments of [Load].
func NewTree(fsys fs.FS, id, dir string) (Tree, error) {
	f, err := newFolder(fsys, id, dir)
	return Tree{f}, err
}

// Show returns the path of name for a message.
func (t Tree) Show(name string) string { return t.show(name) }

// Several names the first of some files for a message, and counts the rest.
func (t Tree) Several(names []string) string { return t.several(names) }

// List returns the entries of an optional folder, less what editors and systems
// leave behind.
func (t Tree) List(dir string) ([]fs.DirEntry, error) {
	entries, err := t.list(dir)
	kept := entries[:0]
	for _, entry := range entries {
		if !junk.Matches(entry.Name()) {
			kept = append(kept, entry)
		}
	}
	return kept, err
}

// Regular returns an entry of dir, if it is an ordinary file or a link to one inside.
func (t Tree) Regular(dir string, entry fs.DirEntry) (*File, error) {
	name := path.Join(dir, entry.Name())
	kind, err := t.kind(dir, entry)
	switch {
	case err != nil:
		return nil, err
	case !fs.ValidPath(name):
		return nil, fmt.Errorf("the name of %q is not UTF-8; rename it", t.show(name))
	case !kind.IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file; replace or remove it", t.show(name))
	}
	return t.file(name), nil
}

// FileIn returns a file of a package whose folder on disk is dir, or "" if it has none.
func FileIn(fsys fs.FS, dir, name string) *File {
	f := &File{FS: fsys, Path: name}
	if dir != "" {
		f.Disk = filepath.Join(dir, name)
	}
	return f
}

// CompareNames orders names as tests are ordered: 2 comes before 10.
func CompareNames(a, b string) int { return naturalCompare(a, b) }
