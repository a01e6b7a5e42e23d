package html_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/report/html"
	"github.com/judge/judge/internal/result"
)

// withSource gives s files, each as a name and a text.
func withSource(s result.Submission, files ...string) result.Submission {
	s.Sources = func() (list []result.SourceFile, _ error) {
		for i := 0; i < len(files); i += 2 {
			list = append(list, result.SourceFile{Name: files[i], Data: []byte(files[i+1])})
		}
		return list, nil
	}
	return s
}

func feedbackPages(t testing.TB, b *result.Batch) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for name, write := range html.Feedback(b) {
		var page strings.Builder
		if err := write(&page); err != nil {
			t.Fatal(err)
		}
		pages[name] = page.String()
	}
	return pages
}

// unpack returns a page, followed by its packed data as text.
func unpack(t testing.TB, page string) string {
	t.Helper()
	for _, chunk := range regexp.MustCompile(`id="chunk-\d+">([^<]*)<`).FindAllStringSubmatch(page, -1) {
		r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(chunk[1])))
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		page += string(text)
	}
	return page
}

func TestFeedbackDependsOnNobodyElse(t *testing.T) {
	own := withSource(submission("student1", "sum", result.WA, 0), "sum.c", "own source")
	own.SourceDigest, own.ID = "same-digest", "1"
	alone := feedbackPages(t, batchOf(own))["student1_1.html"]

	namesake := withSource(submission("student1", "sum", result.AC, 100), "sum.c", "other source")
	namesake.SourceDigest, namesake.ID = own.SourceDigest, "2"
	own.Cached = true
	b := batchOf(submission("student0", "maze", result.RE, 0), namesake, own)
	b.Skipped, b.Absent = []result.Skipped{{Path: "student3/notes"}}, []result.Person{{Name: "student4"}}
	pages := feedbackPages(t, b)
	if len(pages) != 4 || pages["student1_1.html"] != alone {
		t.Errorf("%d pages, and the rest of the class changes one:\n%s", len(pages), unpack(t, pages["student1_1.html"]))
	}
	if text := unpack(t, alone); !strings.Contains(text, "own source") || strings.Contains(text, own.SourceDigest) {
		t.Errorf("the page holds %s", text)
	}
}

func TestFeedbackHoldsNoHiddenTest(t *testing.T) {
	s := failing(result.Failure{Input: fullExcerpt("s3cret"), Expected: fullExcerpt("s3cret"), Got: fullExcerpt("s3cret"), Stderr: fullExcerpt("s3cret")})
	s.Result.Cases[0].Message, s.Note = "s3cret", "s3cret"
	s.Diagnosis = &result.Diagnosis{File: "sum.c", Line: 1, Message: "s3cret"}
	for _, hidden := range []bool{false, true} {
		s.Result.Cases[0].Hidden = hidden
		text := unpack(t, feedbackPages(t, batchOf(withSource(result.NewSubmission(&s.Result, s.Path, s.Author), "sum.c", "x")))["a.html"])
		for _, detail := range []string{"s3cret", `"marked":1`} {
			if strings.Contains(text, detail) == hidden {
				t.Errorf("hidden is %v, and so is the presence of %s", hidden, detail)
			}
		}
	}
}

func TestFeedbackFileNames(t *testing.T) {
	long := strings.Repeat("학생", 200)
	b := result.New()
	for _, name := range []string{
		"student", "Student", "STUDENT", "student_1", "student-1", "student 1", "student/1", `student\1`, "../student", ".", "..", "", "unnamed",
		"con", "-rf", "a\x00b", "a\nb", "a\u202eb", "\xff", "ß", "ss", "é", "É", "학생", norm.NFD.String("학생"), long, long + "1",
	} {
		for _, id := range []string{"", "1", "a", "A", "../1", long} {
			b.Absent = append(b.Absent, result.Person{Name: name, ID: id})
		}
	}
	safe, seen := regexp.MustCompile(`^[\pL\d][\pL\pM\d_~-]*\.html$`), map[string]bool{}
	for name := range html.Feedback(b) {
		key := cases.Fold().String(norm.NFD.String(name))
		if seen[key] || !safe.MatchString(name) || len(norm.NFD.String(name)) > 255 || name == "con.html" {
			t.Errorf("%q is unsafe, or taken", name)
		}
		seen[key] = true
	}
	for _, name := range []string{"student.html", "student_1.html", "student-1.html", norm.NFD.String("학생_1.html")} {
		if !seen[name] {
			t.Errorf("there is no %s", name)
		}
	}
}

func TestSourceIsLimited(t *testing.T) {
	s := withSource(submission("a", "sum", result.AC, 100), "data.txt", strings.Repeat("학생\n", 1<<20), "sum.c", "the program")
	var page bytes.Buffer
	if err := html.Write(&page, batchOf(s)); err != nil {
		t.Fatal(err)
	}
	text := unpack(t, page.String())
	if len(text) > 300<<10 || !strings.Contains(text, `"text":"the program"}`) || !strings.Contains(text, "at most 128 KiB") {
		t.Errorf("%d bytes, which end in %s", len(text), text[len(text)-500:])
	}
}

func (br browser) openFeedback(b *result.Batch, name string) {
	br.Helper()
	path := testenv.Write(br, filepath.Join(br.TempDir(), name), feedbackPages(br, b)[name])
	br.visit((&url.URL{Scheme: "file", Path: path}).String())
}

func showsFeedback(br browser) {
	crash := withSource(submission("student1", "sum", result.RE, 0),
		"lib/main.py", "1\n2\n", "a.out", "\x7fELF\x00", "main.py", strings.Repeat("pass\r\n", 200)+"\tprint(a[9]) # </script>\r\n")
	crash.Diagnosis = &result.Diagnosis{File: "sum/main.py", Line: 201, Message: "index out of range", Source: "print(a[9]) # </script>"}
	crash.Note, crash.Late = "main.py counted", true
	unread := submission("student2", "sum", result.AC, 100)
	unread.Sources = func() ([]result.SourceFile, error) { return nil, errors.New("gone") }
	b := batchOf(crash, submission("student1", "maze", result.AC, 100), unread)
	essay := submission("student4", "sum", result.CE, 0)
	essay.Language, essay.CompileOutput, essay.Result.Cases = "", "essay.pdf is no program", nil
	b.Submissions, b.Absent = append(b.Submissions, essay), []result.Person{{Name: "student3", ID: "3"}}

	br.openFeedback(b, "student1.html")
	br.want("h1, tbody a, tbody .tag, td.number", "student1", "sum", "late", "0 / 100", "maze", "100 / 100")
	br.press("tbody a")
	br.await("#source")
	br.want(".notice", "main.py counted")
	br.want("#source b", "main.py", "lib/main.py", "a.out")
	br.want("#source .marked", "\tprint(a[9]) # </script>", "↑ index out of range")
	br.want(".unshown", "a.out 5 bytes, not text")
	if eval[float64](br, `document.querySelector("#source .code").scrollTop`) == 0 {
		br.Error("the marked line is out of view")
	}
	br.press("nav a")
	br.await("#feedback")
	br.press("tbody tr + tr a")
	br.await("#source")
	br.want("#source p", "This page has no source: only a report that “judge grade” writes can hold it.")

	br.openFeedback(b, "student2.html")
	br.want("nav, #source p", "The source could not be read when this page was written.")
	br.openFeedback(b, "student4.html")
	br.want(".badge, #ungraded p, #source", "⊘Not graded", "essay.pdf is no program")
	br.openFeedback(b, "student3_3.html")
	br.want("h1, .notice", "student3 (3)", "No submission of yours was found. If you handed one in, tell your teacher.")
}

func showsTheClass(br browser) {
	const ac, wa, skip = result.AC, result.WA, result.Skip
	b := result.New()
	for i, verdicts := range [][]result.Verdict{{wa, skip}, {ac, wa}, {ac, result.TLE}, {ac, result.JE}, {skip, skip}} {
		s := submission("student", "sum", wa, 0)
		s.ID, s.Path, s.Late, s.SourceDigest = fmt.Sprint(i), fmt.Sprint(i, ".c"), i == 0, []string{"a", "b", "b", "", ""}[i]
		s.Result.Cases = []result.Case{{Name: "small", Verdict: verdicts[0]}, {Name: "large", Verdict: verdicts[1], Hidden: true}}
		b.Submissions = append(b.Submissions, s)
	}
	again := b.Submissions[0] // the same person and source
	again.Path, again.Late = "again.c", false
	b.Submissions, b.Absent = append(b.Submissions, again), []result.Person{{Name: "Student Five"}}

	br.open(b)
	br.want(nameCells, "student (0)", "student (1)", "student (2)", "student (3)", "student (4)")
	br.want(".board .tag", "late", "identical 1", "identical 1")
	br.want("#absent li", "Student Five")
	br.want("#failed-tests h3, #failed-tests li", "sum 4 people, and 1 for whom no test ran",
		"largehidden2 failed, 0 passed, 2 not judged", "small1 failed, 3 passed")
	if text := br.texts("#failed-tests > p")[0]; !strings.Contains(text, "not run after a failure") {
		br.Errorf("the counts come with %q", text)
	}
	br.press("a.result:has(.identical)")
	br.await("#identical")
	br.want("#identical", "The source is identical to that of student (2).")
}

// BenchmarkFeedback writes the pages of 5,000 people, and the class page to compare.
func BenchmarkFeedback(b *testing.B) {
	batch := largeBatch(5000)
	for i, s := range batch.Submissions {
		s.ID = fmt.Sprint(i)
		batch.Submissions[i] = withSource(s, "sum.c", strings.Repeat("int x;\n", 200))
	}
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	ms := testenv.Race(b, func() { must(html.Write(io.Discard, batch)) }, func() {
		for _, write := range html.Feedback(batch) {
			must(write(io.Discard))
		}
	})
	b.ReportMetric(ms[1], "feedback-ms")
	b.ReportMetric(ms[1]/ms[0], "feedback/class")
}
