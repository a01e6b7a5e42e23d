package plain

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
)

// A listing is the files found in one layout.
type listing struct {
	*common.Reader
	files   map[string]*[roles]*file // by test name
	folders []string                 // further down
	err     error                    // it matters only if the layout is used

	// pair fills in these.
	tests   []test
	orphans []string // answers with no input
	strays  []string // see dropStrays
}

// A file is an input or an answer.
type file struct {
	*problem.File
	name
	group string
}

type test struct {
	name          string
	input, answer *file
	unused        *file // an output that is not taken for the answer
}

// doubtful reports whether the files are called as scratch files are: in.txt alone or with
// out.txt, and input.txt with output.txt.
func (t test) doubtful() bool {
	return t.input.test == "" && (t.answer == nil || t.answer.role == output)
}

// add lists a folder. Those directly in tests/ are groups, as in judge's own format.
func (l *listing) add(folder, group string) {
	entries, err := l.List(folder)
	l.err = cmp.Or(l.err, err)
	l.addEntries(folder, group, entries)
}

func (l *listing) addEntries(folder, group string, entries []fs.DirEntry) {
	for _, entry := range entries {
		switch n, ok := parseName(folder, entry.Name()); {
		case entry.IsDir() && folder == ownFolder:
			l.add(path.Join(folder, entry.Name()), entry.Name())
		case entry.IsDir():
			l.folders = append(l.folders, path.Join(folder, entry.Name()))
		case ok:
			l.err = cmp.Or(l.err, l.addFile(folder, entry, &file{name: n, group: group}))
		}
	}
}

func (l *listing) addFile(folder string, entry fs.DirEntry, f *file) (err error) {
	if f.File, err = l.Regular(folder, entry); err != nil {
		if !f.marked {
			return nil
		}
		return err
	}
	if folder == "." && f.role == output && f.pattern.Prefix == "" && isExecutable(f.File) { // such as a.out
		return nil
	}
	name := path.Join(f.group, f.test)
	if l.files[name] == nil {
		l.files[name] = new([roles]*file)
	}
	slot := &l.files[name][f.role]
	switch first := *slot; {
	case first == nil, !f.marked && len(f.word) > len(first.word): // input.txt, not in.txt
		*slot = f
	case f.marked && first.marked:
		return fmt.Errorf("%s and %s are both the %s of test %q; remove one",
			l.Show(first.Path), l.Show(f.Path), []string{"input", "answer", "answer"}[f.role], name)
	}
	return nil
}

func isExecutable(f *problem.File) bool {
	if strings.ContainsAny(f.Path, digits) { // thousands of tests are not opened for this
		return false
	}
	opened, err := f.FS.Open(f.Path)
	if err != nil {
		return false
	}
	defer opened.Close()
	var magic [4]byte
	_, _ = io.ReadFull(opened, magic[:]) // a shorter file is no executable
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, string(magic[:]))
}

// pair makes tests of the files.
func (l *listing) pair() {
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		files := l.files[name]
		t := test{name: name, input: files[input], answer: cmp.Or(files[answer], files[output])}
		switch {
		case t.input == nil:
			if t.answer.marked && t.answer.Path != "a.out" {
				l.orphans = append(l.orphans, t.answer.Path)
			}
			continue
		case t.input.test == "":
			t.name = path.Join(name, t.input.word)
		case t.answer == nil && (!t.input.marked || isTemplate(name)):
			continue
		}
		if files[answer] != nil {
			t.unused = files[output]
		} else if t.doubtful() && t.answer != nil && (t.answer.word == "out" || t.input.word != "input") && !strings.Contains(t.input.Path, "/") {
			t.answer, t.unused = nil, t.answer
		}
		l.tests = append(l.tests, t)
	}
	// Beside real tests, they are scratch files. Those that judge has added do not count.
	if slices.ContainsFunc(l.tests, func(t test) bool {
		return !t.doubtful() && t.answer != nil && !problem.IsAdded(t.name)
	}) {
		l.tests = slices.DeleteFunc(l.tests, test.doubtful)
		l.dropStrays()
	}
	slices.SortFunc(l.tests, compareTests)
}

// dropStrays drops each input with no answer, such as notes-in-2024.txt, that is named
// neither NAME.in nor like an answered test.
func (l *listing) dropStrays() {
	answered := map[problem.Pattern]bool{}
	for _, t := range l.tests {
		answered[t.input.pattern] = answered[t.input.pattern] || t.answer != nil
	}
	l.tests = slices.DeleteFunc(l.tests, func(t test) bool {
		stray := !answered[t.input.pattern] && !strings.EqualFold(t.input.pattern.Suffix, ".in")
		if stray {
			l.strays = append(l.strays, t.input.Path)
		}
		return stray
	})
}

// rank says how surely the layout holds the folder's tests.
func (l *listing) rank() (rank int) {
	if l.err != nil {
		rank = 1
	}
	for _, t := range l.tests {
		switch {
		case problem.IsAdded(t.name): // it is run with any layout
			rank = max(rank, 1)
		case t.answer != nil && !t.doubtful():
			return 4
		case t.answer != nil:
			rank = max(rank, 3)
		case !t.doubtful():
			rank = max(rank, 2)
		default:
			rank = max(rank, 1)
		}
	}
	return rank
}

// takeAdded takes over the tests that judge added to another layout, perhaps before this one
// existed. It returns the inputs of the rest, except the doubtful ones.
func (l *listing) takeAdded(other *listing) (left []string) {
	for _, t := range other.tests {
		switch {
		case problem.IsAdded(t.name) && l.files[t.name] == nil:
			l.files[t.name], l.tests = other.files[t.name], append(l.tests, t)
		case !t.doubtful():
			left = append(left, t.input.Path)
		}
	}
	return left
}

// warn says what was guessed or left out.
func (l *listing) warn() {
	var unused []string
	for _, t := range l.tests {
		switch {
		case t.doubtful() && t.unused != nil:
			l.WarnAt(t.unused.Path, "not taken for an answer, as it may be a program's own output; if it is the answer, rename it to ans.txt")
		case t.doubtful() && t.answer != nil:
			l.WarnAt(t.answer.Path, "taken for the answer; if a program wrote it, remove it, and otherwise rename it to answer.txt")
		case t.unused != nil && t.unused.marked:
			unused = append(unused, t.unused.Path)
		}
	}
	l.warnSkipped(unused, "its test also has a file that is called an answer")
	l.warnSkipped(l.strays, "it has no answer, and is not named like the tests; --input runs it")
	l.warnSkipped(l.orphans, "an answer needs an input of the same name")
	l.warnSkipped(slices.DeleteFunc(l.folders, l.lacksInputs), "tests in a folder further down are not read; give that folder")
}

func (l *listing) warnSkipped(files []string, why string) {
	if len(files) > 0 {
		slices.SortFunc(files, problem.CompareNames)
		l.Warn("skipped %s: %s", l.Several(files), why)
	}
}

// lacksInputs is also true of a layout's folder, which has its own warning.
func (l *listing) lacksInputs(folder string) bool {
	if isLayoutFolder(folder) {
		return true
	}
	entries, _ := l.List(folder) // an unreadable folder gets no warning
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		n, ok := parseName(".", e.Name())
		return ok && n.role == input && n.marked
	})
}

// samples returns the style of the first test that has an answer, or else of the first.
// It returns nil if that is judge's own.
func (l *listing) samples() *problem.Samples {
	t := l.tests[max(0, slices.IndexFunc(l.tests, func(t test) bool { return t.answer != nil }))]
	answer := cmp.Or(t.answer, t.input)
	// in puts a pattern into the layout's folder that holds f.
	in := func(f *file, p problem.Pattern) problem.Pattern {
		if folder, _, below := strings.Cut(f.Path, "/"); below {
			p.Prefix = folder + "/" + p.Prefix
		}
		return p
	}
	s := &problem.Samples{
		Named: problem.Layout{Input: in(t.input, problem.Pattern{Suffix: ".in"}), Answer: in(answer, problem.Pattern{Suffix: ".ans"})},
		Taken: slices.Collect(maps.Keys(l.files)),
	}
	switch {
	case t.answer != nil && !strings.EqualFold(path.Ext(t.input.Path), ".in") && strings.Trim(t.name, digits) == "":
		s.Numbered = &problem.Layout{Input: in(t.input, t.input.pattern), Answer: in(answer, answer.pattern)}
	case s.Named.Input.Prefix == ownFolder+"/":
		return nil
	case path.Ext(answer.Path) == ".out":
		s.Named.Answer.Suffix = ".out"
	}
	return s
}
