package submission

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/pick"
)

// One name in both Unicode forms. macOS stores names decomposed.
const composed, decomposed = "ren\u00e9", "rene\u0301"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// create makes files in dir. Each is written as one of:
//
//	name          an empty file
//	name=text     a file with that text
//	name>target   a symbolic link
//	name*size     a file of that many zero bytes
//	name|         a named pipe
//	name/         a folder
func create(t *testing.T, dir string, files ...string) string {
	t.Helper()
	for _, file := range files {
		name, kind, arg := file, byte('='), ""
		if i := strings.IndexAny(file, "=>*|"); i >= 0 {
			name, kind, arg = file[:i], file[i], file[i+1:]
		}
		name = dir + "/" + name
		must(t, os.MkdirAll(path.Dir(name), 0o755))
		switch {
		case strings.HasSuffix(name, "/"):
		case kind == '>':
			must(t, os.Symlink(arg, name))
		case kind == '|':
			must(t, syscall.Mkfifo(name, 0o644))
		case kind == '*':
			var size int64
			_, err := fmt.Sscan(arg, &size)
			must(t, errors.Join(err, os.Truncate(testenv.Write(t, name, ""), size)))
		default:
			testenv.Write(t, name, arg)
		}
	}
	return dir
}

func numbered(format string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf(format, i))
	}
	return names
}

// testRules knows the problems "sum" (alias "a+b") and "max", which share the
// alias "easy".
func testRules(problem string) Rules {
	return Rules{Picker: pick.Picker{
		Builder: new(program.Builder),
		Problem: problem,
		Identify: func(word string) (string, error) {
			if word == "easy" {
				return "", errors.New("two problems are called easy")
			}
			return map[string]string{"sum": "sum", "a+b": "sum", "max": "max", "1000": "sum"}[word], nil
		},
	}}
}

func find(t *testing.T, dir string, rules Rules) *Set {
	t.Helper()
	s, err := Find(dir, rules)
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

func wantEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// mainC follows a file's name for create.
const mainC = "=int main() {}"

type lines = []string

type findCase struct {
	name    string
	problem string // as given by --problem
	files   lines  // see create
	found   lines  // "PATH AUTHOR PROBLEM", and ": START OF THE REASON" if it cannot be graded
	skipped lines  // "PATH: START OF THE REASON"
}

func (c findCase) check(t *testing.T, s *Set) {
	t.Helper()
	var found, skipped lines
	for _, e := range s.Entries {
		line := e.Path + " " + e.Author + " " + e.Problem
		if e.Reason != "" {
			line += ": " + e.Reason
		}
		if i := len(found); i < len(c.found) && strings.Contains(c.found[i], ": ") && strings.HasPrefix(line, c.found[i]) {
			line = c.found[i]
		}
		found = append(found, line)
	}
	for i, skip := range s.Skipped {
		line := skip.Path + ": " + skip.Reason
		if i < len(c.skipped) && strings.HasPrefix(line, c.skipped[i]) {
			line = c.skipped[i]
		}
		skipped = append(skipped, line)
	}
	wantEqual(t, "found", found, c.found)
	wantEqual(t, "skipped", skipped, c.skipped)
}

func runFindCases(t *testing.T, cases []findCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.check(t, find(t, create(t, t.TempDir(), c.files...), testRules(c.problem)))
		})
	}
}

func TestLayouts(t *testing.T) {
	runFindCases(t, []findCase{{
		name:  "WHO/PROBLEM.ext",
		files: lines{"bob/sum.c", "ann/sum.c", "ann/max.py", "cy/a+b.c"},
		found: lines{"ann/max.py ann max", "ann/sum.c ann sum", "bob/sum.c bob sum", "cy/a+b.c cy sum"},
	}, {
		name:  "PROBLEM/WHO.ext",
		files: lines{"sum/ann.c", "a+b/bob.lee.py", "max/ann.c"},
		found: lines{"a+b/bob.lee.py bob.lee sum", "max/ann.c ann max", "sum/ann.c ann sum"},
	}, {
		name:  "WHO/PROBLEM/ and PROBLEM/WHO/",
		files: lines{"ann/sum/a.c", "ann/sum/lib/b.c", "max/bob.lee/src/a.py"},
		found: lines{"ann/sum ann sum", "max/bob.lee bob.lee max"},
	}, {
		name:  "the author is in NFC, and the path as it is stored",
		files: lines{decomposed + "/sum.c", "max/" + decomposed + "/a.c"},
		found: lines{"max/" + decomposed + " " + composed + " max", decomposed + "/sum.c " + composed + " sum"},
	}, {
		name:    "a file at the top",
		files:   lines{"sum.c", "notes.txt", "ann/sum.c"},
		found:   lines{"ann/sum.c ann sum"},
		skipped: lines{"notes.txt: not a source", "sum.c: not in a folder named after its author or problem"},
	}, {
		name:    "a person with no program, and a folder that is no person's",
		files:   lines{"ann/sum.c", "bob/report.pdf", "docs/notes.txt", "sum/cy.pdf", "sum/dee.c"},
		found:   lines{"ann/sum.c ann sum", "bob bob sum: nothing in the folder", "sum/cy.pdf cy sum: cy.pdf: not a source", "sum/dee.c dee sum"},
		skipped: lines{"bob/report.pdf: neither", "docs/notes.txt: neither"},
	}, {
		name:    "a draft stays out of a program that does not use it",
		files:   lines{"ann/sum.c=int main() {}", "ann/draft.c=int f() {", "bob/sum.c=int main() { f(); }", "bob/lib.c=int f() {}"},
		found:   lines{"ann/sum.c ann sum", "bob/sum.c bob sum"},
		skipped: lines{"ann/draft.c: neither"},
	}, {
		name:  "no name is a problem",
		files: lines{"ann/typo.c", "ann/week1/sum.c", "ann/week1/.env", "ann/empty/"},
		skipped: lines{
			`ann/empty: neither "ann" nor "empty"`, `ann/typo.c: neither "ann" nor "typo"`,
			`ann/week1/sum.c: neither "ann" nor "week1"`,
		},
	}, {
		name:    "both names are problems",
		files:   lines{"sum/max.c", "sum/sum/a.c"},
		skipped: lines{`sum/max.c: ambiguous: both "sum" and "max"`, `sum/sum/a.c: ambiguous: both "sum" and "sum"`},
	}, {
		name:    "a name fits two problems",
		files:   lines{"ann/easy.c", "easy/bob.c", "easy/sum.c"},
		skipped: lines{"ann/easy.c: ambiguous: two problems", "easy/bob.c: ambiguous: two problems", "easy/sum.c: ambiguous: two problems"},
	}})
}

func TestLayoutsWithProblemFlag(t *testing.T) {
	runFindCases(t, []findCase{{
		name: "files at the top are named after their authors", problem: "sum",
		files:   lines{"ann.c", "bob.py", "notes.txt"},
		found:   lines{"ann.c ann sum", "bob.py bob sum"},
		skipped: lines{"notes.txt: not a source"},
	}, {
		name: "a folder with one file", problem: "sum",
		files: lines{"ann/main.c", "bob/x.py"},
		found: lines{"ann/main.c ann sum", "bob/x.py bob sum"},
	}, {
		name: "a folder that is one program", problem: "sum",
		files: lines{"ann/main.c", "ann/util.c"},
		found: lines{"ann ann sum"},
	}, {
		name: "a folder with one program and notes", problem: "sum",
		files:   lines{"ann/x.py", "ann/notes.txt", "bob/run=#!/bin/sh", "bob/notes.txt", "cy/x.py", "cy/README.md"},
		found:   lines{"ann ann sum", "bob/run bob sum", "cy cy sum"},
		skipped: lines{"bob/notes.txt: not a source"},
	}, {
		name: "a folder of several authors", problem: "sum",
		files: lines{"a/ann.c" + mainC, "a/bob.c" + mainC, "b/cy.c" + mainC, "b/dee/main.c" + mainC, "b/dee/util.c", "c/d/eve/x.c"},
		found: lines{"a/ann.c a/ann sum", "a/bob.c a/bob sum", "b/cy.c b/cy sum", "b/dee b/dee sum", "c c sum"},
	}, {
		name: "names of problems still count", problem: "sum",
		files: lines{"ann/a+b.c", "ann/max.c", "ann/x.c", "max/bob.c", "sum/cy.c", "dee/max/a.c"},
		found: lines{"ann/a+b.c ann sum", "sum/cy.c cy sum"},
		skipped: lines{
			`ann/max.c: named after the problem "max"`, "ann/x.c: its author names submissions after their problems",
			`dee/max/a.c: named after the problem "max"`, `max/bob.c: named after the problem "max"`,
		},
	}, {
		name: "ambiguous names still count", problem: "sum",
		files:   lines{"ann/easy.c", "easy/bob.c"},
		skipped: lines{"ann/easy.c: ambiguous", "easy/bob.c: ambiguous"},
	}, {
		name: "notes named after a problem do not count", problem: "sum",
		files: lines{"ann/x.c", "ann/max.txt"},
		found: lines{"ann ann sum"},
	}})
}

func TestWhatIsAProgram(t *testing.T) {
	runFindCases(t, []findCase{{
		name:    "executables",
		files:   lines{"sum/ann=#!/bin/sh", "sum/bob=\x7fELF", "sum/cy=\xcf\xfa\xed\xfe", "sum/dee.o=\x7fELF", "sum/eve=text"},
		found:   lines{"sum/ann ann sum", "sum/bob bob sum", "sum/cy cy sum"},
		skipped: lines{"sum/dee.o: not a source", "sum/eve: not a source"},
	}, {
		name:  "a folder needs a source",
		files: lines{"ann/sum/notes.txt", "bob/sum/", "cy/sum/.a.c"},
		found: lines{"ann/sum ann sum: there is no source", "bob/sum bob sum: no source", "cy/sum cy sum: no source"},
	}, {
		name:  "junk is not listed",
		files: lines{".git/sum.c", ".old/sum.c", "__MACOSX/sum.c", "sum/.ann.c", "sum/bob/a.c", "sum/bob/.git/b.c", "sum/bob/node_modules/b.c"},
		found: lines{"sum/bob bob sum"},
	}, {
		name:  "an author may be called like a tool's folder",
		files: lines{"target/sum.c", "sum/venv=#!/bin/sh"},
		found: lines{"sum/venv venv sum", "target/sum.c target sum"},
	}, {
		name:    "pipes",
		files:   lines{"ann/sum.c|", "ann/typo.c|", "bob/sum/a.c", "bob/sum/b.c|"},
		found:   lines{"ann/sum.c ann sum: sum.c: not a regular file", "bob/sum bob sum"},
		skipped: lines{"ann/typo.c: not a regular file", "bob/sum/b.c: not a regular file"},
	}})
}

func TestLinks(t *testing.T) {
	const notFollowed = ": a link, which is followed only to a file in its author's own folder"
	outside := create(t, t.TempDir(), "sum.c")
	runFindCases(t, []findCase{{
		name:    "within the author's folder",
		files:   lines{"ann/sum.c>old/v2.c", "ann/old/v2.c"},
		found:   lines{"ann/sum.c ann sum"},
		skipped: lines{"ann/old/v2.c: neither"},
	}, {
		name: "within the author's folder, with --problem", problem: "sum",
		files: lines{"ann/x.c>.v2.c", "ann/.v2.c"},
		found: lines{"ann/x.c ann sum"},
	}, {
		name:    "to another author",
		files:   lines{"anna/sum.c", "ann/sum.c>../anna/sum.c", "bob>anna", "max/cy.c", "max/dee.c>cy.c"},
		found:   lines{"ann/sum.c ann sum: sum.c" + notFollowed, "anna/sum.c anna sum", "max/cy.c cy max", "max/dee.c dee max: dee.c" + notFollowed},
		skipped: lines{"bob" + notFollowed},
	}, {
		name: "to another author, with --problem", problem: "sum",
		files: lines{"ann.c", "bob.c>ann.c", "room/cy.c" + mainC, "room/dee.c>cy.c", "room/eve.c" + mainC},
		found: lines{"ann.c ann sum", "bob.c bob sum: bob.c" + notFollowed, "room/cy.c room/cy sum", "room/dee.c room/dee sum: dee.c" + notFollowed, "room/eve.c room/eve sum"},
	}, {
		name:  "outside, broken or circular",
		files: lines{"ann/sum.c>" + outside + "/sum.c", "bob/sum.c>none.c", "cy/sum.c>sum.c"},
		found: lines{"ann/sum.c ann sum: sum.c" + notFollowed, "bob/sum.c bob sum: sum.c" + notFollowed, "cy/sum.c cy sum: sum.c" + notFollowed},
	}, {
		name:    "to a folder",
		files:   lines{"ann/sum>.v2", "ann/.v2/a.c"},
		skipped: lines{"ann/sum: not a regular file"},
	}, {
		name:    "in a folder of sources",
		files:   lines{"ann/sum/a.c", "ann/sum/b.c>a.c"},
		found:   lines{"ann/sum ann sum"},
		skipped: lines{"ann/sum/b.c: a link in a folder of sources"},
	}})
}

func TestLimits(t *testing.T) {
	sized := func(name string, size int64) string { return fmt.Sprint(name, "*", size) }
	var oneByOne lines
	for _, name := range numbered("ann/x/%03d.c", 100) {
		oneByOne = append(oneByOne, name+": neither")
	}
	runFindCases(t, []findCase{{
		name:  "the size of a file",
		files: lines{sized("ann/sum.c", MaxBytes), sized("bob/sum.c", MaxBytes+1)},
		found: lines{"ann/sum.c ann sum", "bob/sum.c bob sum: sum.c: too large: a submission may have 1000 files and 16 MiB"},
	}, {
		name:  "the size of a folder",
		files: lines{sized("ann/sum/a.json", MaxBytes), sized("ann/sum/b.c", 1), sized("bob/sum/a.c", MaxBytes), sized("bob/sum/b.c", 1)},
		found: lines{"ann/sum ann sum", "bob/sum bob sum: too large"},
	}, {
		name:    "a file over the limit is left out of its folder",
		files:   lines{"ann/sum/a.c", sized("ann/sum/core", MaxBytes+1)},
		found:   lines{"ann/sum ann sum"},
		skipped: lines{"ann/sum/core: too large"},
	}, {
		name:    "a skipped folder of many files is listed as one",
		files:   append(numbered("ann/x/%03d.c", 100), numbered("ann/y/%03d.c", 101)...),
		skipped: append(oneByOne, "ann/y: neither"),
	}})

	t.Run("the number of files", func(t *testing.T) {
		dir := create(t, t.TempDir(), "ann/sum/a.c")
		for _, name := range numbered("/ann/sum/%d.c", maxFiles-1) {
			must(t, os.Link(dir+"/ann/sum/a.c", dir+name))
		}
		findCase{found: lines{"ann/sum ann sum"}}.check(t, find(t, dir, testRules("")))
		findCase{found: lines{"ann/sum ann sum: too large"}}.check(t, find(t, create(t, dir, "ann/sum/b.c"), testRules("")))
	})
}

func TestExcludedFolders(t *testing.T) {
	top := create(t, t.TempDir(), "real/ann/sum.c", "real/problems/sum/a.c", "real/bob/max/a.c", "link>real")
	t.Chdir(top)
	rules := testRules("")
	rules.Exclude = map[string]string{"link/problems": "holds problems", filepath.Join(top, "real/bob/max"): "the cache", "absent": "unused"}
	for _, dir := range []string{"real", "link"} {
		findCase{found: lines{"ann/sum.c ann sum", "bob bob sum: nothing"}, skipped: lines{"bob/max: the cache", "problems: holds problems"}}.check(t, find(t, dir, rules))
	}
}

func TestNamesThatAreNotUTF8(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(dir+"/caf\xe9", 0o755); err != nil {
		t.Skip("the file system takes only UTF-8")
	}
	s := find(t, create(t, dir, "caf\xe9/sum.c", "caf\xe9/\xff.c", "caf\xe8/sum/\xff.c=text"), testRules(""))
	findCase{
		found:   lines{`caf\xe8/sum caf\xe8 sum`, `caf\xe9/sum.c caf\xe9 sum`},
		skipped: lines{`caf\xe9/\xff.c: neither`},
	}.check(t, s)
	files, err := s.Read(s.Entries[0])
	must(t, err)
	wantEqual(t, "files", files, Files{`\xff.c`: []byte("text")})
}

func TestFindNeedsAFolder(t *testing.T) {
	dir := create(t, t.TempDir(), "file")
	for _, name := range []string{"/absent", "/file"} {
		if _, err := Find(dir+name, testRules("")); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
