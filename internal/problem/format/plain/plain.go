// Package plain reads a folder that holds inputs and answers, such as the test/ that
// online-judge-tools downloads.
//
// It is often a contestant's working folder, with programs and scratch files among the
// tests. names.go tells a test's files by their names, and listing.go pairs them.
package plain

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
)

// DefaultLimits apply if a folder states none.
var DefaultLimits = problem.Limits{Time: 2 * time.Second, Memory: 1024 * units.MiB, Output: 64 * units.MiB}

// ErrNoTests means that a folder holds no tests, and so is not a problem.
var ErrNoTests = errors.New("no tests")

// ownFolder holds the tests in judge's own format, and those added to a folder that had none.
const ownFolder = "tests"

// layouts are the folders that hold the tests, in the order they are tried. Letter case is ignored.
var layouts = [][]string{
	{"test"}, {"input", "output"}, {"."}, {ownFolder}, {"samples"}, {"sample"}, {"testcases"}, {"in", "out"}, {"inputs", "outputs"},
}

func isLayoutFolder(name string) bool {
	return slices.ContainsFunc(layouts, func(folders []string) bool { return slices.Contains(folders, strings.ToLower(name)) })
}

// Is reports whether a folder with these entries may hold tests.
func Is(names []string) bool {
	return slices.ContainsFunc(names, func(entry string) bool {
		n, ok := parseName(".", entry)
		return ok && n.role == input || slices.ContainsFunc(layouts, func(folders []string) bool { return strings.EqualFold(folders[0], entry) })
	})
}

// Uses reports whether an entry of a plain folder may change its problem. A program's
// scratch output does not.
func Uses(entry string) bool {
	if n, ok := parseName(".", entry); ok && !isLayoutFolder(entry) {
		return (n.test != "" || n.word != "out") && entry != "a.out"
	}
	return entry == taskFile || entry == problem.ConfigFile || entry == problem.DefaultSpec || isLayoutFolder(entry)
}

// Read reads a folder that has no other format.
func Read(r *common.Reader) error {
	r.Problem.Limits = DefaultLimits
	if err := ReadTests(r); err != nil {
		return err
	}
	return readSettings(r)
}

// ReadTests gives the problem the tests of the best layout, and warns of the others.
func ReadTests(r *common.Reader) error {
	var (
		all  []*listing
		best *listing
	)
	entries, err := r.List(".")
	if err != nil {
		return err
	}
	for _, folders := range layouts {
		l := &listing{Reader: r, files: map[string]*[roles]*file{}}
		if folders[0] == "." {
			l.addEntries(".", "", entries)
		}
		for _, entry := range entries {
			if !slices.Contains(folders, strings.ToLower(entry.Name())) {
				continue
			}
			if info, err := fs.Stat(r.FS, entry.Name()); err != nil || info.IsDir() { // not a program named test
				l.add(entry.Name(), "")
			}
		}
		if l.pair(); best == nil || l.rank() > best.rank() {
			best = l
		}
		all = append(all, l)
	}
	switch {
	case best.err != nil:
		return best.err
	case len(best.tests) == 0:
		return ErrNoTests
	}
	p := r.Problem
	p.AnswersOptional, p.Samples = true, best.samples()
	for _, l := range all {
		if l != best && l.err != nil {
			r.Warn("%v", l.err)
		} else if l != best {
			l.warnSkipped(best.takeAdded(l), "the tests are those in "+r.Show(path.Dir(best.tests[0].input.Path)))
		}
	}
	best.warn()
	for _, t := range best.tests {
		test := problem.Test{Name: t.name, Group: t.input.group, Input: t.input.File}
		if t.answer != nil {
			test.Answer = t.answer.File
		}
		p.Tests = append(p.Tests, test)
	}
	return nil
}

// compareTests puts samples first.
func compareTests(a, b test) int {
	rank := func(t test) int {
		if strings.HasPrefix(t.name, problem.SampleGroup) {
			return 0
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), problem.CompareNames(a.name, b.name))
}
