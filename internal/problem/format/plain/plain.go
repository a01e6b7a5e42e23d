// Package plain reads a folder that holds only inputs and answers, such as the
// test/ that online-judge-tools downloads.
package plain

import (
	"cmp"
	"errors"
	"fmt"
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

// layouts are the folders that hold the tests, in the order they are tried.
var layouts = [][]string{{"test"}, {"input", "output"}, {"."}}

// Is reports whether a folder with these entries may hold tests.
func Is(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, role := classify(name)
		return role == input || name == "test" || name == "input"
	})
}

type role int

const (
	input role = iota
	answer
	other
)

// classify returns the test that a file belongs to, and its role there.
func classify(file string) (test string, _ role) {
	ext := path.Ext(file)
	stem := strings.TrimSuffix(file, ext)
	switch strings.ToLower(ext) {
	case ".in":
		return stem, input
	case ".out", ".ans":
		return stem, answer
	case ".txt":
		for i, word := range []string{input: "input", answer: "output"} {
			if len(stem) <= len(word) || !strings.EqualFold(stem[:len(word)], word) {
				continue
			}
			// Without a number, these are more likely a program's scratch files.
			if number := strings.TrimLeft(stem[len(word):], "-_. "); number != "" && '0' <= number[0] && number[0] <= '9' {
				return number, role(i)
			}
		}
	}
	return "", other
}

// Read pairs the inputs with their answers. An input with none is an error.
func Read(r *common.Reader) error {
	p := r.Problem
	p.Limits = DefaultLimits
	for _, folders := range layouts {
		found := listing{Reader: r, tests: map[string]*[2]*problem.File{}}
		for _, folder := range folders {
			if info, err := fs.Stat(r.FS, folder); err == nil && !info.IsDir() {
				continue // such as a program named test
			}
			if err := found.add(folder); err != nil {
				return err
			}
		}
		switch {
		case len(found.inputs) == 0:
		case len(p.Tests) > 0:
			found.warnSkipped(found.inputs, "the tests are those in "+r.Show(path.Dir(p.Tests[0].Input.Path)))
		default:
			if err := found.pair(); err != nil {
				return err
			}
		}
	}
	if len(p.Tests) == 0 {
		return ErrNoTests
	}
	return readSettings(r)
}

// A listing is the files found in one layout.
type listing struct {
	*common.Reader
	tests   map[string]*[2]*problem.File // by name, then by role
	inputs  []string
	folders []string
}

func (l *listing) warnSkipped(files []string, why string) {
	if len(files) > 0 {
		slices.SortFunc(files, problem.CompareNames)
		l.Warn("skipped %s: %s", l.Several(files), why)
	}
}

func (l *listing) add(folder string) error {
	entries, err := l.List(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name, role := classify(entry.Name())
		if entry.IsDir() {
			l.folders = append(l.folders, path.Join(folder, entry.Name()))
			continue
		}
		if role == other {
			continue
		}
		file, err := l.Regular(folder, entry)
		if err != nil {
			return err
		}
		if l.tests[name] == nil {
			l.tests[name] = new([2]*problem.File)
		}
		if first := l.tests[name][role]; first != nil {
			return fmt.Errorf("%s and %s are both the %s of test %q; remove one",
				l.Show(first.Path), l.Show(file.Path), []string{"input", "answer"}[role], name)
		}
		if l.tests[name][role] = file; role == input {
			l.inputs = append(l.inputs, file.Path)
		}
	}
	return nil
}

// pair adds the tests to the problem, samples first.
func (l *listing) pair() error {
	p := l.Problem
	var unanswered, orphans []string
	for name, files := range l.tests {
		switch {
		case files[answer] == nil:
			unanswered = append(unanswered, files[input].Path)
		case files[input] != nil:
			p.Tests = append(p.Tests, problem.Test{Name: name, Input: files[input], Answer: files[answer]})
		case files[answer].Path != "a.out":
			orphans = append(orphans, files[answer].Path)
		}
	}
	if len(unanswered) > 0 {
		slices.SortFunc(unanswered, problem.CompareNames)
		return fmt.Errorf("there is no answer to %s; add NAME.out or NAME.ans for NAME.in, or outputN.txt for inputN.txt, "+
			"or move the input away", l.Several(unanswered))
	}
	l.warnSkipped(orphans, "an answer needs an input of the same name")
	l.warnSkipped(slices.DeleteFunc(l.folders, l.lacksInputs), "tests in a folder further down are not read; give that folder")

	rank := func(t problem.Test) int {
		if strings.HasPrefix(t.Name, problem.SampleGroup) {
			return 0
		}
		return 1
	}
	slices.SortFunc(p.Tests, func(a, b problem.Test) int {
		return cmp.Or(rank(a)-rank(b), problem.CompareNames(a.Name, b.Name))
	})
	return nil
}

func (l *listing) lacksInputs(folder string) bool {
	entries, _ := l.List(folder) // an unreadable folder gets no warning
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		_, role := classify(e.Name())
		return role == input
	})
}
