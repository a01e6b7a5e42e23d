package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/archive"
	"github.com/judge/judge/internal/problem/format"
)

// A location is a folder or a zip file that may hold a problem.
type location struct {
	path         string
	zip          bool
	inCollection bool // a numbered folder of a collection, taken to be a problem without a look inside
}

// A listing is the locations in Dir.
type listing struct {
	ids  []string
	byID map[string]location
}

// add keeps the first location of an id.
func (l *listing) add(id string, at location) {
	if _, taken := l.byID[id]; !taken {
		l.ids, l.byID[id] = append(l.ids, id), at
	}
}

// listDir returns the folders in Dir, then its zip files, then the numbered
// folders of a collection below it. It opens none of them.
func (c Catalog) listDir() (listing, error) {
	l := listing{byID: map[string]location{}}
	if c.Dir == "" {
		return l, nil
	}
	entries, err := os.ReadDir(c.Dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return l, nil
	}
	if err != nil {
		return l, fmt.Errorf("cannot read the folder of problems: %w", err)
	}
	var zips []string
	collection := c.collectionDir()
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		path := filepath.Join(c.Dir, name)
		if mode&fs.ModeSymlink != 0 {
			mode = fs.ModeDir // a broken link counts, so that asking for it is an error
			if info, err := os.Stat(path); err == nil {
				mode = info.Mode()
			}
		}
		switch _, zip := archive.Stem(name); {
		case strings.HasPrefix(name, "."):
		case mode.IsDir():
			l.add(name, location{path: path, inCollection: collection == c.Dir && isNumber(name)})
		case mode.IsRegular() && zip:
			zips = append(zips, name)
		}
	}
	for _, name := range zips {
		if id, _ := archive.Stem(name); c.builtin(id) == nil {
			l.add(id, location{path: filepath.Join(c.Dir, name), zip: true})
		}
	}
	if collection == "" || collection == c.Dir {
		return l, nil
	}
	if entries, err = os.ReadDir(collection); err != nil {
		return l, fmt.Errorf("cannot read the folder of problems: %w", err)
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && isNumber(name) {
			l.add(name, location{path: filepath.Join(collection, name), inCollection: true})
		}
	}
	return l, nil
}

// collectionDir returns the folder of a collection's numbered problems, if that is
// Dir or below it, and otherwise "".
func (c Catalog) collectionDir() string {
	for _, name := range format.CollectionDirs {
		if dir := filepath.Join(c.Dir, name); isRealDir(dir) {
			return dir
		}
	}
	if abs, err := filepath.Abs(c.Dir); err == nil && strings.HasSuffix(abs, "/"+format.CollectionDirs[0]) {
		return c.Dir
	}
	return ""
}

// findInCollection returns the folder of a collection's problem without listing
// the thousands of others, or "" if the id needs a full search.
func (c Catalog) findInCollection(id string) string {
	if c.Dir == "" || !isNumber(id) {
		return ""
	}
	collection := c.collectionDir()
	dir := filepath.Join(collection, id)
	if collection == "" || !isRealDir(dir) {
		return ""
	}
	for _, own := range []string{id, id + ".zip", id + ".kpp"} { // Dir's own problems come first
		if _, err := os.Lstat(filepath.Join(c.Dir, own)); err == nil && collection != c.Dir {
			return ""
		}
	}
	return dir
}

// isRealDir reports whether path is a folder, and not a link to one.
func isRealDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isNumber(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }
