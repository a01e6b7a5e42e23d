// Package submission finds the submissions in a folder, reads them, and picks those
// that changed or belong to a shard.
//
// The folder is others' work, so nothing in it is trusted: it is read through a
// handle that cannot leave it, a link counts only within one person's folder, and
// git is asked only what no setting of the repository can turn into a command.
package submission

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
)

// A Set is the submissions of one folder. Close it when they have been read.
type Set struct {
	Entries []Entry          // by path
	Skipped []result.Skipped // by path

	dir  string // absolute, with no link in it
	root *os.Root
}

// An Entry is a submission that has been found, and not yet read.
type Entry struct {
	Path    string // relative to the class's folder, as valid UTF-8
	Author  string // in NFC
	Problem string // as Rules name it
	Folder  bool

	name string // Path as the file system spells it
	file string // name, or where it leads if it is a link
}

// Close releases the folder.
func (c *Set) Close() { _ = c.root.Close() }

// Shard keeps part index of count, counting from 1, and describes it. Like cards,
// submissions are sorted by what predicts their cost and then dealt in turn.
func (c *Set) Shard(index, count int) *result.Shard {
	deck := slices.Clone(c.Entries)
	slices.SortStableFunc(deck, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Problem, b.Problem), cmp.Compare(path.Ext(a.Path), path.Ext(b.Path)),
			cmp.Compare(norm.NFC.String(a.Path), norm.NFC.String(b.Path)))
	})
	var all []string
	c.Entries = nil
	for i, e := range deck {
		all = append(all, norm.NFC.String(e.Path), e.Problem)
		if i%count == index-1 {
			c.Entries = append(c.Entries, e)
		}
	}
	c.sort()
	return &result.Shard{Index: index, Count: count, Class: cache.Key(all...)}
}

// Duplicates describes each submission whose author has an earlier one for the same problem.
func (c *Set) Duplicates() (notes []string) {
	first := map[[2]string]string{}
	for _, e := range c.Entries {
		key := [2]string{e.Author, e.Problem}
		if other, ok := first[key]; ok {
			notes = append(notes, fmt.Sprintf("%s and %s are by one author for one problem; both are graded", other, e.Path))
		} else {
			first[key] = e.Path
		}
	}
	return notes
}

func (c *Set) sort() {
	slices.SortFunc(c.Entries, func(a, b Entry) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(c.Skipped, func(a, b result.Skipped) int { return cmp.Compare(a.Path, b.Path) })
}

// spelt returns a name as valid UTF-8, keeping different names different.
func spelt(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return display.Escape(name)
}

// Holds reports whether file is in dir, as it is written or where its links lead.
func Holds(dir, file string) bool {
	top, err := os.Stat(dir)
	if err != nil {
		return false
	}
	written, _ := filepath.Abs(file) // "" has no parent to match
	resolved, _ := fsutil.Real(file)
	for _, p := range []string{written, resolved} {
		for ; p != filepath.Dir(p); p = filepath.Dir(p) {
			if info, err := os.Stat(p); err == nil && os.SameFile(top, info) {
				return true
			}
		}
	}
	return false
}
