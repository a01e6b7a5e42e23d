package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

func renderRun(r *result.Result, columns int) string {
	var b strings.Builder
	Terminal{W: &b, Columns: columns}.Run(r, func(string) string { return "again" })
	return b.String()
}

// excerptAt returns an excerpt whose first difference lies between before and after.
func excerptAt(before, after string) result.Excerpt {
	return result.Excerpt{Text: before + after, Size: int64(len(before + after)), Mark: &result.Mark{
		Index: len(before), Line: int64(strings.Count(before, "\n") + 1),
	}}
}

func TestDiffMarksTheFirstDifference(t *testing.T) {
	for name, c := range map[string]struct {
		text result.Excerpt
		want string
	}{
		"context":     {excerptAt("a\nb\nc\nd ", "e\nf\ng\n"), "2 │ b\n3 │ c\n4 │ d e\n  │   ^\n5 │ f\n  │ …\n"},
		"no output":   {excerptAt("", ""), "1 │\n  │ ^ nothing more\n"},
		"missing":     {excerptAt("1\n", ""), "1 │ 1\n2 │\n  │ ^ nothing more\n"},
		"short line":  {excerptAt("12", "\n"), "1 │ 12↵\n  │   ^ end of line\n"},
		"wide":        {excerptAt("가나", "다라\n"), "1 │ 가나다라\n  │     ^^ U+B2E4\n"},
		"look-alike":  {excerptAt("Y", "\u0415S"), "1 │ Y\u0415S\n  │  ^ U+0415\n"},
		"no-break":    {excerptAt("1", "\u00a02"), "1 │ 1\\u00a02\n  │  ^^^^^^ U+00A0\n"},
		"after a tab": {excerptAt("1\t", "2\r\n"), "1 │ 1\\t2\n  │    ^\n"},
		"long":        {excerptAt(strings.Repeat("a", 99), strings.Repeat("b", 99)), "1 │ …aaaaaaaaaaaaaaabbbbbbb…\n  │                 ^\n"},
	} {
		var b strings.Builder
		Terminal{W: &b, Columns: 32}.diff(newDiffSide(c.text), display.Palette{}.Bad)
		got := strings.ReplaceAll("\n"+b.String(), "\n    ", "\n")[1:]
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestALineCutAtASpaceHasNoTrailingBlank(t *testing.T) {
	for rest, want := range map[string]string{" 2 ": "│ 1·2·…\n", " \n3 ": "│ 3·…\n", " \n3 \n": "│ 3·\n"} {
		e := excerptAt("1", rest)
		e.After = 9
		side := newDiffSide(e)
		side.showSpaces = true
		var b strings.Builder
		Terminal{W: &b, Columns: 32}.diff(side, display.Palette{}.Bad)
		if !strings.Contains(b.String(), want) {
			t.Errorf("no %q in:\n%s", want, &b)
		}
	}
}

func TestManyTestsAreSummedByGroup(t *testing.T) {
	r := &result.Result{Verdict: result.TLE, Limits: result.Limits{CPU: 1000, MemoryKiB: 256 << 10}}
	for i := range 200 {
		group := []string{"small", "보통", "large", "huge"}[i/50]
		c := result.Case{Name: fmt.Sprint(group, "/", i), Group: group, Verdict: result.AC, CPU: 2, MemoryKiB: 1024}
		if i == 110 {
			c.Verdict, c.CPU, c.Message = result.TLE, 1000, "too slow"
		} else if i > 110 {
			c = result.Case{Name: c.Name, Group: group, Verdict: result.Skip}
		}
		r.Cases = append(r.Cases, c)
	}
	want := `
  AC    small  50/50  2 ms  1 MiB
  AC    보통   50/50  2 ms  1 MiB
  TLE   large  10/50   1 s  1 MiB
  SKIP  huge    0/50

TLE on large/110: too slow

  repeat again

TLE  110/200 passed · time 1 s of 1 s · memory 1 MiB of 256 MiB
`
	if diff := cmp.Diff(want, renderRun(r, 80)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestALaterJudgeErrorIsShownInFull(t *testing.T) {
	r := &result.Result{Verdict: result.WA}
	for i := range 20 {
		r.Cases = append(r.Cases, result.Case{Name: fmt.Sprint(i), Verdict: result.WA})
	}
	r.Cases[19].Verdict, r.Cases[19].Message = result.JE, "the reference failed\nits last words"
	got := renderRun(r, 80)
	for _, want := range []string{"19 more failures", "and 9 more", "JE on 19: the reference failed", "│ its last words"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

// FuzzUsersTextStaysText puts the same bytes everywhere that users' text can be.
func FuzzUsersTextStaysText(f *testing.F) {
	f.Add("\x1b[2J\xff\r\x00\u202e\u009b\n::error::x\n", 3, uint8(80))
	f.Add(strings.Repeat("가 ", 300), 500, uint8(0))
	f.Add("", -1, uint8(10))
	f.Fuzz(func(t *testing.T, text string, index int, columns uint8) {
		e := result.Excerpt{Text: text, Size: 9, After: int64(columns % 2), Mark: &result.Mark{Index: index, Line: 1}}
		failure := &result.Failure{Input: e, InputPath: text, Expected: e, Got: e, Stderr: e}
		r := &result.Result{CompileOutput: text, Cases: []result.Case{
			{Name: text, Group: text, Verdict: result.WA, Message: text, Failure: failure},
			{Name: text + "2", Verdict: result.JE, Message: text},
		}}
		for _, r.Verdict = range []result.Verdict{result.WA, result.CE} {
			var document bytes.Buffer
			if err := JSON(&document, r); err != nil {
				t.Fatal(err)
			}
			var back result.Result
			if err := json.Unmarshal(document.Bytes(), &back); err != nil || utf8.ValidString(text) && back.CompileOutput != text {
				t.Fatalf("read back %q, %v", back.CompileOutput, err)
			}
			for _, out := range []string{renderRun(r, int(columns)), document.String()} {
				if !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
					t.Fatalf("not plain text: %q", out)
				}
				for line := range strings.Lines(out) {
					if strings.HasPrefix(strings.TrimSpace(line), "::") {
						t.Fatalf("a CI system would obey %q", line)
					}
				}
			}
		}
	})
}

func TestBatchNamesAnAuthorOnce(t *testing.T) {
	for name, want := range map[string]string{
		"student1_101_assignsubmission_file":        "student1 (101)",
		"student1_101_assignsubmission_file/sol.py": "student1 (101): sol.py",
		"student1_101_7_sol.py":                     "student1 (101): student1_101_7_sol.py",
	} {
		s := result.Submission{Path: name, Author: "student1", ID: "101"}
		if got := (Terminal{}).submissionRow(&s, true)[1]; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
