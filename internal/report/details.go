package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// What the formats for files share. All that these functions return is escaped
// by package display, so it holds no control but line feed and tab.

const fileColumns = 120

// caseDetails returns what a terminal shows of a failed test, without colour.
func caseDetails(c *result.Case) string {
	if c.Hidden {
		return display.Escape(string(c.Verdict)+" on "+c.Name) + ": the test is hidden"
	}
	var text strings.Builder
	Terminal{W: &text, Columns: fileColumns}.Failure(c)
	return strings.TrimRight(text.String(), ": \n")
}

// decisive returns the test to show for a submission: its first JE, which decides
// the exit code wherever it is, else its first failure, else nil.
func decisive(s *result.Submission) *result.Case {
	if i := slices.IndexFunc(s.Cases, func(c result.Case) bool { return c.Verdict == result.JE }); i >= 0 {
		return &s.Cases[i]
	}
	return s.FirstFailure()
}

// details says why a submission was not accepted.
func details(s *result.Submission) string {
	if c := decisive(s); c != nil {
		return strings.TrimSpace(caseDetails(c) + "\n\n" + display.Escape(s.Note))
	}
	return display.EscapeLines(strings.TrimRight(cmp.Or(s.CompileOutput, s.Message, string(s.Verdict)), "\n"))
}

// standing returns a submission's verdict, or JE if any test has that.
func standing(s *result.Submission) result.Verdict {
	if s.JudgeFailed() {
		return result.JE
	}
	return s.Verdict
}

// clip cuts text between characters to at most size bytes, a closing "…" included.
func clip(text string, size int) string {
	const mark = "…"
	switch {
	case len(text) <= size:
		return text
	case size < len(mark):
		return ""
	}
	return string(display.Head([]byte(text), size-len(mark))) + mark
}

// best returns the submission that counts of two for one problem. The first may be nil.
func best(a, b *result.Submission) *result.Submission {
	if a == nil || b.Score > a.Score || b.Score == a.Score && b.Verdict == result.AC && a.Verdict != result.AC {
		return b
	}
	return a
}
