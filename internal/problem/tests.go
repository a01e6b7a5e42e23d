package problem

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	testsDir = "tests"
	maxDepth = 6 // of folders below tests/; it also stops a loop of links

	// Why files are skipped.
	misplacedTests = "tests belong in"
	misnamedTests  = "a test is NAME.in, and its answer NAME.ans"
)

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
		for k := range g.Count {
			t := g.Test(g.FirstSeed() + k)
			if file := stored[t.Name]; file != nil {
				return l.doc.Errorf(fmt.Sprintf("generator.%d.name", i),
					"generator %q makes a test %q, and so does %s; rename one of them", g.Name, t.Name, l.Show(file.Path))
			}
			tests = append(tests, t)
		}
	}
	l.p.Tests = tests
	l.p.sortTests()
	l.noteUnanswered(l.p)
	return nil
}

// noteUnanswered prepares the error of [Problem.CheckAnswers]. It spares the inputs that
// judge itself saved with no answer, such as one on which a program crashed.
func (f Tree) noteUnanswered(p *Problem) {
	for _, t := range p.Tests {
		switch {
		case t.Input == nil || t.Answer != nil || p.noAnswer != nil:
		case IsAdded(t.Name) && !p.Scored():
			p.AnswersOptional = true
		default:
			p.noAnswer = fmt.Errorf(`%s has no answer; add %s, or reference = "FILE" at the top of %s`,
				f.Show(t.Input.Path), f.Show(path.Join(testsDir, t.Name+".ans")), ConfigFile)
		}
	}
}

// storedTests lists the tests below tests/, and adds warnings to p for the other files.
func (f Tree) storedTests(p *Problem) ([]Test, error) {
	f.warnMisplaced(p)
	w := testWalk{Tree: f}
	if err := w.walk(testsDir, 0); err != nil {
		return nil, err
	}
	if len(w.orphans) > 0 {
		p.warn("skipped %s: an answer needs a .in file of the same name", f.Several(w.orphans))
	}
	if len(w.unknown) > 0 {
		p.warn("skipped %s: %s", f.Several(w.unknown), misnamedTests)
	}
	return w.tests, nil
}

// warnMisplaced warns of tests that are next to tests/ instead of in it. In a problem
// that has other tests, nobody would notice that they never run.
func (f Tree) warnMisplaced(p *Problem) {
	if f.disk == "" {
		return
	}
	entries, _ := f.List(".") // the steps that need the listing report its failure
	var misplaced []string
	for _, entry := range entries {
		name := entry.Name()
		misnamed := entry.IsDir() && slices.Contains([]string{"test", "tests", "testcases"}, strings.ToLower(name))
		if name != testsDir && (misnamed || path.Ext(name) == ".in") {
			misplaced = append(misplaced, name)
		}
	}
	if len(misplaced) > 0 {
		p.warn("skipped %s: %s %s", f.Several(misplaced), misplacedTests, f.Show(testsDir))
	}
}

type testWalk struct {
	Tree
	tests   []Test
	orphans []string // answers without an input
	unknown []string // files that are neither
}

func (w *testWalk) walk(dir string, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%s is more than %d folders below tests; flatten it, or remove the link that loops", w.Show(dir), maxDepth)
	}
	entries, err := w.List(dir)
	if err != nil {
		return err
	}
	found := make([]Test, 0, len(entries)/2)
	index := make(map[string]int, len(entries)/2) // by test name
	testOf := func(file string) *Test {
		name := testName(file)
		i, ok := index[name]
		if !ok {
			i, index[name] = len(found), len(found)
			found = append(found, Test{Name: name})
		}
		return &found[i]
	}
	for _, entry := range entries {
		file := dir + "/" + entry.Name()
		if !utf8.ValidString(file) {
			return fmt.Errorf("the name of %q is not UTF-8; rename it", w.Show(file))
		}
		kind, err := w.entryType(dir, entry)
		if err != nil {
			return err
		}
		ext := strings.ToLower(path.Ext(file))
		switch {
		case kind.IsDir():
			err = w.walk(file, depth+1)
		case ext == ".in":
			err = w.set(&testOf(file).Input, file, kind, "input")
		case ext == ".ans" || ext == ".out":
			err = w.set(&testOf(file).Answer, file, kind, "answer")
		case !isDoc(entry.Name()):
			w.unknown = append(w.unknown, file)
		}
		if err != nil {
			return err
		}
	}
	w.tests = slices.Grow(w.tests, len(found))
	for _, t := range found {
		if group, _, grouped := strings.Cut(t.Name, "/"); grouped {
			t.Group = group
		}
		if t.Input == nil {
			w.orphans = append(w.orphans, t.Answer.Path)
		} else {
			w.tests = append(w.tests, t)
		}
	}
	return nil
}

func testName(file string) string {
	return file[len(testsDir)+1 : len(file)-len(path.Ext(file))]
}

// set makes file the one input or answer of its test.
func (w *testWalk) set(slot **File, file string, kind fs.FileMode, role string) error {
	if !kind.IsRegular() {
		return fmt.Errorf("%s is not an ordinary file; replace or remove it", w.Show(file))
	}
	if *slot != nil {
		return fmt.Errorf("%s and %s are both the %s of test %q; remove one", w.Show((*slot).Path), w.Show(file), role, testName(file))
	}
	*slot = w.file(file)
	return nil
}
