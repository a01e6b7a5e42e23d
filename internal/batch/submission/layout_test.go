package submission

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// zipOf zips files, written as for create, with a prefix before each name.
func zipOf(t testing.TB, prefix string, files ...string) string {
	name := filepath.Join(t.TempDir(), "class.zip")
	out, err := os.Create(name)
	w := zip.NewWriter(out)
	for _, file := range files {
		file, text, _ := strings.Cut(file, "=")
		entry, failure := w.Create(prefix + file)
		if err = errors.Join(err, failure); err == nil {
			_, err = entry.Write([]byte(text))
		}
	}
	if err = errors.Join(err, w.Close(), out.Close()); err != nil {
		t.Fatal(err)
	}
	return name
}

// rows describes each entry as "AUTHOR|ID|FILES", with "late" and "ungraded" where they apply.
func rows(t *testing.T, s *Set) (all lines) {
	for _, e := range s.Entries {
		sources, err := s.Sources(e)
		must(t, err)
		var words lines
		for _, source := range sources {
			words = append(words, source.Name)
		}
		if e.Reason != "" {
			words = append(words, "ungraded")
		}
		if e.Late {
			words = append(words, "late")
		}
		all = append(all, e.Author+"|"+e.ID+"|"+strings.Join(words, " "))
	}
	return all
}

// Each is read as a folder, as a zip file, and as a zip file with a folder around it.
func TestDownloads(t *testing.T) {
	const code = "=print(3)"
	for _, c := range []struct {
		name, layout string
		files, want  lines
	}{
		{"Canvas's names", canvas, lines{
			"2024001_10_90_sol.py", "LATE_anon_a1B2c_91_sol.py", "_11_92_sol.py", "anon_12345_text.html", "group1_12_link.html",
			"student_one_LATE_13_93_my_1_2_sol-12.py", "학생_late_14_94_sol.py",
		}, lines{
			"2024001|10|sol.py", "anon_a1B2c|anon_a1B2c|sol.py late", "11|11|sol.py", "anon_12345|anon_12345|ungraded", "group1|12|ungraded",
			"student_one|13|my_1_2_sol.py late", "학생|14|sol.py late",
		}},
		{"the later of two uploads", canvas, lines{"a_1_99_sol.py", "a_1_100_sol-1.py", "added.py"}, lines{"a|1|sol.py", "added||added.py"}},
		{"dates are no ids", Named, lines{"a_2024_01_hw.py", "b_2024_02_hw.py"}, lines{"a_2024_01_hw||a_2024_01_hw.py", "b_2024_02_hw||b_2024_02_hw.py"}},
		{"an assignment's number is no id", Named, lines{"hw_1_201_a.py", "hw_1_202_b.py"}, lines{"hw_1_201_a||hw_1_201_a.py", "hw_1_202_b||hw_1_202_b.py"}},
		{"Moodle's names", moodle, lines{
			"A B_1_assignsubmission_file/sol.py", "A B_2_assignsubmission_file_/src/sol.py" + code, "C_3_assignsubmission_file_my_sol.py",
			"C_3_assignsubmission_onlinetext_onlinetext.html", "D_4_assignsubmission_onlinetext/onlinetext.html", "Default group_assignsubmission_file/sol.py",
		}, lines{"A B|1|sol.py", "A B|2|src/sol.py", "C|3|my_sol.py", "D|4|ungraded", "Default group||sol.py"}},
		{"one person on Moodle", moodle, lines{"A_1_assignsubmission_file/sol.py"}, lines{"A|1|sol.py"}},
		{"logins with hyphens", classroom,
			lines{"hw-1-a-x/.github/x.yml", "hw-1-a-x/sol.py", "hw-1-a-y/README.md", "hw-1-a-y/sol.py", "hw-1-b/.git/HEAD"},
			lines{"hw-1-a-x|a-x|sol.py", "hw-1-a-y|a-y|sol.py", "hw-1-b|b|ungraded"}},
		{"BaekjoonHub, also by language", baekjoonHub,
			lines{"a/백준/Bronze/1000.\u2005T/T.py", "a/백준/Bronze/1001. U/U.py", "b/Python/백준/Bronze/1000.T/T.py", "c/README.md"},
			lines{"a||T.py", "b||T.py", "c||ungraded"}},
		{"only another site's problems", baekjoonHub, lines{"a/백준/Bronze/1000. T/T.py", "b/프로그래머스/1/1000. U/U.py"}, lines{"a||T.py", "b||ungraded"}},
		{"one BaekjoonHub repository", baekjoonHub, lines{"백준/Bronze/1000. T/T.py"}, lines{"class||T.py"}},
		{"a program of two files", single, lines{"sol.py=import helper", "helper.py", "report.pdf"}, lines{"class||helper.py sol.py"}},
		{"a project", single, lines{"src/main.c" + mainC, "tests/check.c" + mainC, "Makefile"}, lines{"class||src/main.c"}},
		{"versions of one file", single, lines{"sol.py" + code, "sol_old.py" + code}, lines{"class||sol.py"}},
		{"versions under any name", single, lines{"hw.py" + code, "hw (1).py" + code, "hw_old2.py" + code}, lines{"class||hw.py"}},
		{"names that start alike", Named, lines{"a.py" + code, "a-b.py" + code, "a_2.py" + code}, lines{"a-b||a-b.py", "a||a.py", "a_2||a_2.py"}},
		{"authors beside src", Named, lines{"a/sum.py" + code, "b/sum.py" + code, "src/main.py" + code}, lines{"a||sum.py", "b||sum.py", "src||main.py"}},
		{"the only author's sol.py", Named, lines{"a/sol.py"}, lines{"a||sol.py"}},
		{"a library named after the problem", Named, lines{"a/main.py=input()", "a/sum.py=def f(): pass"}, lines{"a||main.py"}},
		{"the only author", Named, lines{"a/sum.py"}, lines{"a||sum.py"}},
		{"a solution and a draft", Named, lines{"a/sol.py=input()", "a/attempt.py=input()", "b.py"}, lines{"a||sol.py", "b||b.py"}},
		{"a room with starter code", Named, lines{"r/main.py=input()", "r/a.py=input()", "r/b.py=input()", "r/c.py=input()", "d.py"},
			lines{"d||d.py", "r/a||a.py", "r/b||b.py", "r/c||c.py", "r/main||main.py"}},
		{"much build output", classroom, append(numbered("hw-a/build/%d.c", maxFiles), "hw-a/README.md", "hw-a/sol.py"), lines{"hw-a||sol.py"}},
		{"sections are no clones", Named, lines{"s-1/README.md", "s-1/a.py=input()", "s-1/b.py=input()", "s-2/README.md", "s-2/c.py=input()", "s-2/d.py=input()"},
			lines{"s-1/a||a.py", "s-1/b||b.py", "s-2/c||c.py", "s-2/d||d.py"}},
		{"a classmate without main", Named, lines{"a.c" + mainC, "b.c=int mian() {}"}, lines{"a||a.c", "b||b.c"}},
		{"a file and its report", Named, lines{"sol.py", "report.pdf"}, lines{"sol||sol.py"}},
		{"a class beside starter code", Named, lines{"main.py" + code, "a.py" + code, "b/x.py" + code}, lines{"a||a.py", "b||x.py", "main||main.py"}},
		{"a class with documents", Named, lines{"a.py", "b.py", "c.pdf", "d/x.docx", "e.zip=PK", "statement.pdf"},
			lines{"a||a.py", "b||b.py", "c||ungraded", "d||ungraded", "e||ungraded"}},
		{"people's folders", Named,
			lines{"a/sol.py" + code, "a/sol_old.py" + code, "b/src/main.c" + mainC, "b/tests/t.c" + mainC, "room/c.py" + code, "room/d.py" + code},
			lines{"a||sol.py", "b||src/main.c", "room/c||c.py", "room/d||d.py"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, name := range []string{
				create(t, filepath.Join(t.TempDir(), "class"), c.files...),
				zipOf(t, "", append(lines{"__MACOSX/._a.py"}, c.files...)...),
				zipOf(t, "class/", c.files...),
			} {
				s := find(t, name, testRules("sum"))
				wantEqual(t, "layout", s.Layout, c.layout)
				wantEqual(t, name, rows(t, s), c.want)
				if t.Failed() {
					return
				}
			}
		})
	}
}

func TestBadEntryCostsOnlyItself(t *testing.T) {
	s := find(t, zipOf(t, "", "a/sol.py", "b/sol.py", "b/sol.py=2", "c/../../sol.py", "d/sol.py", "d/../a/sol.py"), testRules("sum"))
	wantEqual(t, "rows", rows(t, s), lines{"a||sol.py", "b||ungraded", "c||ungraded", "d||sol.py"})
	for _, want := range []string{"name of another entry", "leads outside"} {
		if !strings.Contains(s.Entries[1].Reason+s.Entries[2].Reason, want) {
			t.Errorf("no reason says %q", want)
		}
	}
	if _, err := Find(zipOf(t, "", "../a.py"), testRules("sum")); !strings.Contains(fmt.Sprint(err), "leads outside") {
		t.Errorf("with no usable entry: got %v", err)
	}
}

// Whatever a file is called, it is one person's submission, or is skipped, or is junk.
func FuzzNames(f *testing.F) {
	for _, seed := range []string{"a_LATE_1_2_sol-1.py", "_1_2_-1", "anon_12345_link.html", "A_1_assignsubmission_file_", "A_1_assignsubmission_file_.."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		dir := t.TempDir()
		if strings.Contains(name, "/") || isJunk(name, false) || os.WriteFile(dir+"/"+name, []byte("print(3)"), 0o600) != nil {
			return
		}
		if s := find(t, dir, testRules("sum")); len(s.Entries)+len(s.Skipped) != 1 {
			t.Errorf("%q gives %v and %v", name, rows(t, s), s.Skipped)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, people := range []int{500, 5000} {
		var files lines
		for i := range people {
			files = append(files, fmt.Sprintf("student%d_%d_1_main.py=import helper", i, i+1), fmt.Sprintf("student%d_%d_2_helper.py=", i, i+1))
		}
		name := zipOf(b, "", files...)
		b.Run(fmt.Sprint(people), func(b *testing.B) {
			for b.Loop() {
				s, err := Find(name, testRules("sum"))
				if err != nil || len(s.Entries) != people {
					b.Fatal(err)
				}
				s.Close()
			}
		})
	}
}
