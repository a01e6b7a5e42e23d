package problem

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	testsDir = "tests"
	maxDepth = 6 // of folders below tests/; it also ends a loop of links
)

// NeedsStoredAnswers reports whether every test must come with its answer, because
// answers are needed and there is no reference. No new input can be judged then.
func (p *Problem) NeedsStoredAnswers() bool {
	return p.Reference == nil && (p.Interactor == nil || p.Checker.CompareLog)
}

func (l *loader) tests() error {
	tests, err := l.storedTests(l.p)
	if err != nil {
		return err
	}
	stored := make(map[string]*File, len(tests))
	for _, t := range tests {
		stored[t.Name] = t.Input
	}
	for i := range l.p.Generators {
		g := &l.p.Generators[i]
		for seed := 1; seed <= g.Count; seed++ {
			name := path.Join(g.Group, g.Name+"-"+strconv.Itoa(seed))
			if file := stored[name]; file != nil {
				return l.doc.Errorf(fmt.Sprintf("generator.%d.name", i),
					"generator %q makes a test %q, and so does %s; rename one of them", g.Name, name, l.show(file.Path))
			}
			tests = append(tests, Test{Name: name, Group: g.Group, Generator: g, Seed: seed})
		}
	}
	l.p.Tests = tests
	l.p.sortTests()
	l.warnGroups()
	return l.checkAnswers(l.p, l.p.Tests)
}

func (f folder) checkAnswers(p *Problem, tests []Test) error {
	for _, t := range tests {
		if t.Input != nil && t.Answer == nil && p.NeedsStoredAnswers() {
			return fmt.Errorf(`%s has no answer; add %s, or reference = "FILE" at the top of %s`,
				f.show(t.Input.Path), f.show(path.Join(testsDir, t.Name+".ans")), ConfigFile)
		}
	}
	return nil
}

// storedTests lists the tests below tests/, and warns p of the other files.
func (f folder) storedTests(p *Problem) ([]Test, error) {
	f.warnMisplaced(p)
	w := testWalk{folder: f}
	if err := w.walk(testsDir, 0); err != nil {
		return nil, err
	}
	if len(w.orphans) > 0 {
		p.warn("skipped %s: an answer needs a .in file of the same name", f.several(w.orphans))
	}
	if len(w.strays) > 0 {
		p.warn("skipped %s: a test is NAME.in, and its answer NAME.ans", f.several(w.strays))
	}
	return w.tests, nil
}

// warnMisplaced points out tests that lie beside tests/, where they would go
// unnoticed in a problem that has others.
func (f folder) warnMisplaced(p *Problem) {
	if f.disk == "" {
		return
	}
	entries, _ := f.list(".") // the steps that need the listing report its failure
	var misplaced []string
	for _, entry := range entries {
		name := entry.Name()
		misnamed := entry.IsDir() && slices.Contains([]string{"test", "tests", "testcases"}, strings.ToLower(name))
		if name != testsDir && !junk.Matches(name) && (misnamed || path.Ext(name) == ".in") {
			misplaced = append(misplaced, name)
		}
	}
	if len(misplaced) > 0 {
		p.warn("skipped %s: tests belong in %s", f.several(misplaced), f.show(testsDir))
	}
}

type testWalk struct {
	folder
	tests           []Test
	orphans, strays []string
}

func (w *testWalk) walk(dir string, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%s is more than %d folders below tests; flatten it, or remove the link that loops", w.show(dir), maxDepth)
	}
	entries, err := w.list(dir)
	if err != nil {
		return err
	}
	var found []testFiles
	index := make(map[string]int, len(entries)/2) // by test name
	filesOf := func(file string) *testFiles {
		name := testName(file)
		i, ok := index[name]
		if !ok {
			i, index[name] = len(found), len(found)
			found = append(found, testFiles{name: name})
		}
		return &found[i]
	}
	for _, entry := range entries {
		if junk.Matches(entry.Name()) {
			continue
		}
		file := dir + "/" + entry.Name()
		if !utf8.ValidString(file) {
			return fmt.Errorf("the name of %q is not UTF-8; rename it", w.show(file))
		}
		kind, err := w.kind(dir, entry)
		if err != nil {
			return err
		}
		ext := strings.ToLower(path.Ext(file))
		switch {
		case kind.IsDir():
			err = w.walk(file, depth+1)
		case ext == ".in":
			err = w.claim(&filesOf(file).input, file, kind, "input")
		case ext == ".ans" || ext == ".out":
			err = w.claim(&filesOf(file).answer, file, kind, "answer")
		case !note(entry.Name()):
			w.strays = append(w.strays, file)
		}
		if err != nil {
			return err
		}
	}
	w.tests = slices.Grow(w.tests, len(found))
	for _, t := range found {
		w.pair(t.name, t.input, t.answer)
	}
	return nil
}

// testFiles holds the paths found so far for one test.
type testFiles struct{ name, input, answer string }

func testName(file string) string {
	return file[len(testsDir)+1 : len(file)-len(path.Ext(file))]
}

// claim makes file the one input or answer of its test.
func (w *testWalk) claim(slot *string, file string, kind fs.FileMode, role string) error {
	if !kind.IsRegular() {
		return fmt.Errorf("%s is not an ordinary file; replace or remove it", w.show(file))
	}
	if *slot != "" {
		return fmt.Errorf("%s and %s are both the %s of test %q; remove one", w.show(*slot), w.show(file), role, testName(file))
	}
	*slot = file
	return nil
}

func (w *testWalk) pair(name, input, answer string) {
	if input == "" {
		w.orphans = append(w.orphans, answer)
		return
	}
	t := Test{Name: name, Input: w.file(input)}
	if group, _, grouped := strings.Cut(name, "/"); grouped {
		t.Group = group
	}
	if answer != "" {
		t.Answer = w.file(answer)
	}
	w.tests = append(w.tests, t)
}
