package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/result"
)

func newSubmission(author, problem string, score float64, verdicts ...result.Verdict) result.Submission {
	s := result.Submission{Path: author + "/" + problem + ".c", Author: author}
	s.Result = result.Result{Schema: 1, Problem: problem, Verdict: result.AC, Score: score, MaxScore: 100}
	for i, v := range verdicts {
		s.Result.Cases = append(s.Result.Cases, result.Case{Name: fmt.Sprint("g/", i+1), Group: "g", Verdict: v, CPU: 1.5})
	}
	if c := s.FirstFailure(); c != nil {
		s.Verdict = c.Verdict
	}
	return s
}

func compileError(author, output string) result.Submission {
	s := newSubmission(author, "p", 0, result.Skip, result.Skip)
	s.Verdict, s.CompileOutput = result.CE, output
	return s
}

func batchOf(submissions ...result.Submission) *result.Batch {
	b := result.New()
	b.Submissions = append(b.Submissions, submissions...)
	return b
}

func render(t testing.TB, format func(io.Writer, *result.Batch) error, b *result.Batch) string {
	t.Helper()
	var out strings.Builder
	if err := format(&out, b); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

type junitFile struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
	Cases    []struct {
		Name    string `xml:"name,attr"`
		Failure string `xml:"failure"`
	} `xml:"testsuite>testcase"`
}

func parseJUnit(t *testing.T, text string) (file junitFile) {
	t.Helper()
	if err := xml.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, c := range file.Cases {
		if seen[c.Name] {
			t.Fatalf("the name %q repeats", c.Name)
		}
		seen[c.Name] = true
	}
	if file.Tests != len(file.Cases) {
		t.Fatalf("%d tests are counted, %d listed", file.Tests, len(file.Cases))
	}
	return file
}

func TestJUnitTellsFailuresFromErrors(t *testing.T) {
	f := parseJUnit(t, render(t, writeJUnit, batchOf(
		newSubmission("\x1b", "p", 0, result.AC, result.WA, result.Skip), newSubmission(`\x1b`, "p", 0, result.JE), compileError("c", "a < b\x00"))))
	if got := []int{f.Tests, f.Failures, f.Errors, f.Skipped}; !slices.Equal(got, []int{5, 2, 1, 1}) {
		t.Errorf("tests, failures, errors and skipped are %v", got)
	}
	if body := f.Cases[4].Failure; !strings.HasSuffix(body, `a < b\x00`) {
		t.Errorf("the compile error reads %q", body)
	}
}

// largeBatch has 5,000 submissions that fail 240 tests, the first with a long message.
func largeBatch() *result.Batch {
	failing := newSubmission("", "p", 0, slices.Repeat([]result.Verdict{result.WA}, 240)...)
	failing.Result.Cases[0].Message = strings.Repeat("가&", 2000)
	b := result.New()
	for i := range 5000 {
		failing.Path = fmt.Sprintf("student-%d/p.c", i)
		b.Submissions = append(b.Submissions, failing)
	}
	return b
}

func TestJUnitKeepsToItsSizeLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("writes and parses 28 MB")
	}
	text := render(t, writeJUnit, largeBatch())
	if f := parseJUnit(t, text); len(text) >= 30e6 || f.Failures != 5000 || !strings.Contains(f.Cases[4999].Failure, "가&가") {
		t.Errorf("JUnit has %d bytes and %d failures", len(text), f.Failures)
	}
}

func TestGitHubOutputKeepsToItsLimits(t *testing.T) {
	b := largeBatch()
	for _, used := range []int64{0, 1_000_000, maxSummaryBytes - 2100, maxSummaryBytes} {
		text := render(t, func(w io.Writer, b *result.Batch) error { return StepSummary(w, b, used) }, b)
		if used+int64(len(text)) > maxSummaryBytes || strings.Count(text, "```")%2 != 0 || strings.Contains(text, "more, which") != (used < maxSummaryBytes) {
			t.Errorf("after %d bytes, the summary has %d and ends %q", used, len(text), text[max(0, len(text)-200):])
		}
	}
	b.Submissions = append(b.Submissions, slices.Repeat([]result.Submission{compileError("c", "no")}, 12)...)
	text := Checkout{}.Annotations(b, nil)
	if strings.Count(text, "::error ") != 10 || strings.Count(text, "::warning ") != 10 || !strings.Contains(text, "::4992 more") {
		t.Errorf("annotations: %.500s", text)
	}
	for line := range strings.Lines(text) {
		if len(line) > 4096 || !utf8.ValidString(line) {
			t.Fatalf("an annotation of %d bytes: %q", len(line), line)
		}
	}
}

func TestCSV(t *testing.T) {
	got := render(t, writeCSV, batchOf(
		newSubmission("민준", "a", 0.1, result.WA), newSubmission("민준", "b", 0.2, result.TLE),
		newSubmission("=1+1", "a", 30, result.WA), newSubmission("=1+1", "a", 100, result.AC), newSubmission("=1+1", "a", 0, result.RE),
		newSubmission("x;@y, z", "b", 30, result.WA, result.JE)))
	want := "\ufeffauthor,a,a verdict,b,b verdict,total,max_total\n" +
		"'=1+1,100,AC,,,100,200\n\"x;'@y, z\",,,,JE,,200\n민준,0.1,WA,0.2,TLE,0.3,200\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCSVGivesNoScoreToAnAbsentNamesake(t *testing.T) {
	b := batchOf(newSubmission("student1", "sum", 100, result.AC))
	b.Absent = []result.Person{{Name: "student1"}, {Name: "student1"}}
	_, got, _ := strings.Cut(render(t, writeCSV, b), "\n")
	if want := "student1,100,AC,100,100,,,\n" + strings.Repeat("student1,,,,100,,,no submission\n", 2); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGradescopeAddsUp(t *testing.T) {
	grouped := newSubmission("ada", "a", 30, result.AC, result.WA)
	grouped.Result.Cases[0].Group, grouped.Result.Cases[1].Hidden = "small", true
	grouped.Groups = []result.Group{{Name: "small", Score: 30, MaxScore: 30}, {Name: "g", MaxScore: 70}}
	var got gradescopeResults
	text := render(t, writeGradescope, batchOf(grouped, newSubmission("ada", "b", 100, result.AC), newSubmission("bob", "b", 100, result.AC), compileError("ada", "no")))
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	want := []gradescopeTest{
		{"a: small", 30, 30, "passed", "", "visible"},
		{"a: g", 0, 70, "failed", "WA on g/2: the test is hidden", "visible"},
		{"b", 100, 100, "passed", "", "visible"},
		{"p", 0, 100, "failed", "no", "visible"},
	}
	if got.Score != 130 || !slices.Equal(got.Tests, want) || !strings.Contains(got.Output, "2 authors") {
		t.Errorf("got %s", text)
	}
}

func TestMarkdownQuotesText(t *testing.T) {
	got := render(t, writeMarkdown, batchOf(compileError("`<b>|\\|@all", "```\n# big")))
	for _, want := range []string{"| `` `<b>\\|\\\\x7c@all `` |", "````text\n```\n# big\n````\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestStreamedJSONIsPlainJSON(t *testing.T) {
	for _, b := range []*result.Batch{batchOf(), batchOf(compileError("<\u202e", "\n  \"submissions\": ["), newSubmission("b", "p", 100, result.AC))} {
		var want bytes.Buffer
		if err := JSON(&want, *b); err != nil {
			t.Fatal(err)
		}
		if got := render(t, writeBatchJSON, b); got != want.String() {
			t.Errorf("got\n%s\nwant\n%s", got, &want)
		}
	}
}

func TestAnnotationsStayInTheSubmission(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"subs/ada/p/main.cpp", "subs/ada/p/lib/a.h", "subs/bob/p.cpp"} {
		testenv.Write(t, filepath.Join(root, name), "")
	}
	for output, want := range map[string]string{
		"In file included from ada/p/main.cpp:1:\nada/p/lib/a.h:7:2: error: x":            "file=subs/ada/p/lib/a.h,line=7,",
		"/usr/include/vector:9:1: error: x\n./main.cpp:3:1:   required from here":         "file=subs/ada/p/main.cpp,line=3,",
		"../../bob/p.cpp:1:1: error: x\nsubs/bob/p.cpp:1:1: error: x\nld: no symbol main": "file=subs/ada/p,",
	} {
		s := compileError("ada", output)
		s.Path = "ada/p"
		if got := (Checkout{root, root + "/subs"}).location(&s); got != want {
			t.Errorf("%q is located at %q, want %q", output, got, want)
		}
	}
}

func FuzzFormatsKeepTextAsText(f *testing.F) {
	for _, seed := range []string{"\x1b[2J\x00\xff\ufffe]]>", "=cmd\r\n@x", "\u3000::error::x\r::a\n###[error]", strings.Repeat("한글", 3000)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := newSubmission(text, text, 0, result.WA)
		e := result.Excerpt{Text: text, Size: int64(len(text)), Mark: &result.Mark{Line: 1}}
		s.Result.Cases[0] = result.Case{Name: text, Verdict: result.WA, Message: text, Failure: &result.Failure{Input: e, Expected: e, Got: e, Stderr: e}}
		b := batchOf(s, compileError(text+"2", text))
		parseJUnit(t, render(t, writeJUnit, b))
		if rows, err := csv.NewReader(strings.NewReader(render(t, writeCSV, b))).ReadAll(); err != nil || len(rows) != 3 || strings.IndexAny(rows[1][0], "=+-@\t\r") == 0 {
			t.Errorf("CSV: %q, %v", rows, err)
		}
		if got := render(t, writeMarkdown, b); !utf8.ValidString(got) || strings.ContainsAny(got, "\x00\x1b\r") {
			t.Errorf("Markdown: %q", got)
		}
		if got := (Checkout{}).Annotations(b, nil); strings.Count(got, "\n") != 2 || strings.Contains(got, "\r") {
			t.Errorf("annotations: %q", got)
		}

		var escaper CommandEscaper
		var log []byte
		for _, c := range []byte(text) {
			log = append(log, escaper.Escape([]byte{c})...)
		}
		for _, line := range strings.FieldsFunc(string(log), func(r rune) bool { return r == '\n' || r == '\r' }) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Errorf("a command: %q", line)
			}
		}
		var plain, escaped gradescopeResults
		document := []byte(render(t, writeGradescope, b))
		if json.Unmarshal(document, &plain) != nil || json.Unmarshal(new(CommandEscaper).Escape(document), &escaped) != nil || !slices.Equal(plain.Tests, escaped.Tests) {
			t.Errorf("escaping changed %s", document)
		}
	})
}
