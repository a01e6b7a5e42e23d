package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/problem/format"
	"github.com/judge/judge/internal/problem/format/archive"
)

// places are the folders and zip files that ids may name.
type places struct {
	ids  []string
	byID map[string]place
}

type place struct {
	path    string
	zip     bool
	shelved bool // one of a collection's thousands, and known to be a problem
}

// add keeps the first place of an id.
func (ps *places) add(id string, at place) {
	if _, taken := ps.byID[id]; !taken {
		ps.ids, ps.byID[id] = append(ps.ids, id), at
	}
}

// folders returns the folders in Dir, then its zip files, then the numbered
// folders of a collection that it holds. It opens none of them.
func (c Catalog) folders() (places, error) {
	ps := places{byID: map[string]place{}}
	if c.Dir == "" {
		return ps, nil
	}
	entries, err := os.ReadDir(c.Dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return ps, nil
	}
	if err != nil {
		return ps, fmt.Errorf("cannot read the folder of problems: %w", err)
	}
	var zips []string
	shelf := c.shelf()
	for _, entry := range entries {
		name, kind := entry.Name(), entry.Type()
		path := filepath.Join(c.Dir, name)
		if kind&fs.ModeSymlink != 0 {
			kind = fs.ModeDir // a broken link counts, so that asking for it is an error
			if info, err := os.Stat(path); err == nil {
				kind = info.Mode()
			}
		}
		switch _, zip := archive.Stem(name); {
		case strings.HasPrefix(name, "."):
		case kind.IsDir():
			ps.add(name, place{path: path, shelved: shelf == c.Dir && isNumber(name)})
		case kind.IsRegular() && zip:
			zips = append(zips, name)
		}
	}
	for _, name := range zips {
		if id, _ := archive.Stem(name); c.builtin(id) == nil {
			ps.add(id, place{path: filepath.Join(c.Dir, name), zip: true})
		}
	}
	if shelf == "" || shelf == c.Dir {
		return ps, nil
	}
	if entries, err = os.ReadDir(shelf); err != nil {
		return ps, fmt.Errorf("cannot read the folder of problems: %w", err)
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && isNumber(name) {
			ps.add(name, place{path: filepath.Join(shelf, name), shelved: true})
		}
	}
	return ps, nil
}

// shelf returns the folder of a collection's numbered problems, if Dir is that
// folder or leads to it, and otherwise "".
func (c Catalog) shelf() string {
	for _, name := range format.CollectionDirs {
		dir := filepath.Join(c.Dir, name)
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			return dir
		}
	}
	if abs, err := filepath.Abs(c.Dir); err == nil && strings.HasSuffix(abs, "/"+format.CollectionDirs[0]) {
		return c.Dir
	}
	return ""
}

// shelved returns the folder of a collection's problem without listing the
// others, or "" if the id needs a full search.
func (c Catalog) shelved(id string) string {
	if c.Dir == "" || !isNumber(id) {
		return ""
	}
	shelf := c.shelf()
	if shelf == "" {
		return ""
	}
	if shelf != c.Dir {
		for _, own := range []string{id, id + ".zip", id + ".kpp"} {
			if _, err := os.Lstat(filepath.Join(c.Dir, own)); err == nil {
				return ""
			}
		}
	}
	dir := filepath.Join(shelf, id)
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return ""
	}
	return dir
}

func isNumber(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }
