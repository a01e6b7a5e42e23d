package archive

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/text/encoding"
)

// maxLinks bounds the links followed for one path, so that a loop ends.
const maxLinks = 16

var (
	errEscapes = errors.New("path escapes from the package")
	errLoop    = errors.New("too many links")
)

// A tree is the entries of a zip file, as an [fs.FS] that follows links.
type tree struct {
	root  *node
	links []*node
	count int
	names encoding.Encoding // of names that are not UTF-8, or nil
	disk  *os.File          // the zip file, or nil
}

// A node is a folder, a file or a link, and its own [fs.FileInfo].
type node struct {
	name     string
	parent   *node
	children map[string]*node // nil unless it is a folder
	entry    *zip.File        // nil for a folder
	target   string           // of a link
	fault    error            // why the file cannot be opened, or nil
}

func (n *node) Name() string       { return n.name }
func (n *node) IsDir() bool        { return n.children != nil }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) Sys() any           { return nil }

func (n *node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	return int64(n.entry.UncompressedSize64)
}

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o555
	}
	return n.entry.Mode()&(fs.ModeSymlink|0o111) | 0o444
}

// follow returns what a path leads to from a folder. It counts the links in hops.
func (t *tree) follow(at *node, name string, hops *int) (*node, error) {
	if isAbsolute(name) {
		return nil, errEscapes
	}
	for part := range strings.SplitSeq(name, "/") {
		next := at.children[part]
		switch {
		case !at.IsDir():
			return nil, fs.ErrNotExist
		case part == "" || part == ".":
			next = at
		case part == ".." && at.parent == nil:
			return nil, errEscapes
		case part == "..":
			next = at.parent
		case next == nil:
			return nil, fs.ErrNotExist
		case next.target != "":
			if *hops++; *hops > maxLinks {
				return nil, errLoop
			}
			var err error
			if next, err = t.follow(at, next.target, hops); err != nil {
				return nil, err
			}
		}
		at = next
	}
	return at, nil
}

// find returns the node of a name. If that is a link and followLink is set, it
// returns the target under the link's name, as Stat does.
func (t *tree) find(op, name string, followLink bool) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	if name == "." {
		return t.root, nil
	}
	cut := strings.LastIndexByte(name, '/') + 1
	n, err := t.follow(t.root, "./"+name[:cut], new(int))
	if err == nil {
		if n = n.children[name[cut:]]; n == nil {
			err = fs.ErrNotExist
		} else if followLink && n.target != "" {
			if n, err = t.follow(n.parent, n.target, new(int)); err == nil {
				renamed := *n
				renamed.name, n = name[cut:], &renamed
			}
		}
	}
	if err != nil {
		return nil, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return n, nil
}

func (t *tree) Open(name string) (fs.File, error) {
	n, err := t.find("open", name, true)
	if err != nil {
		return nil, err
	}
	return t.open(n, name)
}

func (t *tree) Stat(name string) (fs.FileInfo, error)  { return info(t.find("stat", name, true)) }
func (t *tree) Lstat(name string) (fs.FileInfo, error) { return info(t.find("lstat", name, false)) }

func info(n *node, err error) (fs.FileInfo, error) {
	if err != nil {
		return nil, err
	}
	return n, nil
}

func (t *tree) ReadLink(name string) (string, error) {
	n, err := t.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	if n.target == "" {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	return n.target, nil
}
