// Package submission finds the submissions in a folder or a zip file, reads them, and
// picks those that changed or belong to a shard.
//
// Each layout has a reader, in a layout_*.go file, that tells whose each file is. Package
// pick then finds the programs in one person's files. A person who has none still has an
// Entry, with the reason.
//
// Nothing in the folder is trusted. It is read through an os.Root, a link is followed
// only within one author's folder, and git is run only in ways that the repository's
// settings cannot make it run another program.
package submission

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/pick"
	"github.com/judge/judge/internal/result"
)

// A Set is the submissions of one folder or zip file. Close it when they have been read.
type Set struct {
	Layout  string           // one of [Layouts], but never auto
	Entries []Entry          // sorted by path
	Skipped []result.Skipped // sorted by path

	dir    string // absolute, with links resolved; "" for a zip file
	fsys   fs.FS
	closer io.Closer
	picker pick.Picker
}

// An Entry is a submission that has been found, and not yet read.
type Entry struct {
	Path    string // relative to the Set's folder, as valid UTF-8
	Author  string // in NFC
	ID      string // the author's, if the layout has one
	Late    bool
	Problem string // from Rules.Identify or Rules.Problem
	Note    string // which program counted and why
	Reason  string // why it cannot be graded, or ""

	Name   string // what messages call its only file or, if Folder is set, the folder of its files
	Folder bool

	files  []member // to read
	chosen []string // which of those, unpacked, are the program; nil for all

	// For KeepChanged: the author's file or folder as stored, that if it is a folder, and
	// all the files that the program was chosen from.
	rawPath, folder string
	all             []member
}

func (e Entry) person() result.Person { return result.Person{Name: e.Author, ID: e.ID} }

// Close releases the folder.
func (s *Set) Close() { _ = s.closer.Close() }

// Shard keeps part index of count, counting from 1, and describes it. To balance the
// shards, submissions are sorted by problem and language and assigned round-robin.
func (s *Set) Shard(index, count int) *result.Shard {
	sorted := slices.Clone(s.Entries)
	slices.SortStableFunc(sorted, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Problem, b.Problem), cmp.Compare(path.Ext(a.Path), path.Ext(b.Path)),
			cmp.Compare(norm.NFC.String(a.Path), norm.NFC.String(b.Path)))
	})
	var all []string
	s.Entries = nil
	for i, e := range sorted {
		all = append(all, norm.NFC.String(e.Path), e.Problem)
		if i%count == index-1 {
			s.Entries = append(s.Entries, e)
		}
	}
	s.sort()
	return &result.Shard{Index: index, Count: count, Digest: cache.Key(all...)}
}

// Duplicates describes each submission whose author has an earlier one for the same problem.
func (s *Set) Duplicates() (notes []string) {
	first := map[[3]string]string{}
	for _, e := range s.Entries {
		key := [3]string{e.Author, e.ID, e.Problem}
		if other, ok := first[key]; ok {
			notes = append(notes, fmt.Sprintf("%s and %s are by one author for one problem; both are graded", other, e.Path))
		} else {
			first[key] = e.Path
		}
	}
	return notes
}

func (s *Set) sort() {
	slices.SortFunc(s.Entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Problem, b.Problem)) })
	slices.SortFunc(s.Skipped, func(a, b result.Skipped) int { return cmp.Compare(a.Path, b.Path) })
}

// validUTF8 escapes a name that is not valid UTF-8, so different names stay different.
func validUTF8(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return display.Escape(name)
}

// Contains reports whether file is inside dir, either as written or with its links resolved.
func Contains(dir, file string) bool {
	top, err := os.Stat(dir)
	if err != nil {
		return false
	}
	written, _ := filepath.Abs(file) // after an error, "" matches nothing
	resolved, _ := fsutil.RealPath(file)
	for _, p := range []string{written, resolved} {
		for ; p != filepath.Dir(p); p = filepath.Dir(p) {
			if info, err := os.Stat(p); err == nil && os.SameFile(top, info) {
				return true
			}
		}
	}
	return false
}
