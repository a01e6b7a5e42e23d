package report

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// fileColumns is the width at which a report file wraps what a terminal would show.
const fileColumns = 120

// noSubmission is what reports say of an absent person.
const noSubmission = "no submission"

// caseDetails returns what a terminal shows of a failed test, escaped and without colour.
func caseDetails(c *result.Case) string {
	if c.Hidden {
		return display.Escape(string(c.Verdict)+" on "+c.Name) + ": the test is hidden"
	}
	var text strings.Builder
	Terminal{W: &text, Columns: fileColumns}.failure(c)
	return strings.TrimRight(text.String(), ": \n")
}

// failureDetails says why a submission was not accepted, escaped. A JE comes before an
// earlier failure, because it decides the exit code.
func failureDetails(s *result.Submission) string {
	if c := cmp.Or(s.FirstJE(), s.FirstFailure()); c != nil {
		return withCauses(caseDetails(c), s)
	}
	text := cmp.Or(s.CompileOutput, s.Message, string(s.Verdict))
	// Readers cut the text, and some show only its first line.
	if cause := program.Cause(s.CompileOutput); !strings.HasPrefix(text, cause) {
		text = cause + "\n\n" + text
	}
	return withCauses(display.EscapeLines(strings.TrimRight(text, "\n")), s)
}

// withCauses adds a submission's diagnosis and note, if any, to the details of its failure.
// The diagnosis follows the heading, because readers cut a long text.
func withCauses(details string, s *result.Submission) string {
	if s.Diagnosis != nil && !s.JudgeFailed() { // else the details may be those of the JE
		heading, rest, _ := strings.Cut(details, "\n\n")
		var text strings.Builder
		Terminal{W: &text, Columns: fileColumns}.diagnosis(s.Diagnosis)
		details = heading + "\n\n" + text.String() + "\n" + rest
	}
	return strings.TrimRight(details+"\n\n"+display.EscapeLines(s.Note), "\n")
}

// failureLine says in one line why a submission was not accepted. It is not escaped.
func failureLine(s *result.Submission) string {
	text := s.Message
	switch c := s.FirstFailure(); {
	case s.Verdict == result.CE:
		text = program.Cause(s.CompileOutput)
	case c == nil:
	case c.Hidden:
		text = c.Name + " (hidden)"
	default:
		text = strings.TrimSuffix(c.Name+": "+c.Message, ": ")
	}
	return firstLine(strings.TrimSpace(text))
}

// builtAs says which standard a program was built under, or returns "" for the default.
// It is not escaped.
func builtAs(r *result.Result) string {
	if r.Standard == "" {
		return ""
	}
	return "built as " + r.Standard
}

// withStandard appends builtAs in brackets to a line, if there is anything to say.
func withStandard(line string, s *result.Submission) string {
	if s.Standard == "" {
		return line
	}
	return strings.TrimSpace(line + " (" + builtAs(&s.Result) + ")")
}

// withLateness appends "late" in brackets to a line, if the submission is.
func withLateness(line string, s *result.Submission) string {
	if !s.Late {
		return line
	}
	return line + " (late)"
}

// reportedVerdict returns a submission's verdict, or JE if any test has that.
func reportedVerdict(s *result.Submission) result.Verdict {
	if s.JudgeFailed() {
		return result.JE
	}
	return s.Verdict
}

// better returns the one that counts of two submissions for one problem. a may be nil.
func better(a, b *result.Submission) *result.Submission {
	if a == nil || b.Score > a.Score || b.Score == a.Score && b.Verdict == result.AC && a.Verdict != result.AC {
		return b
	}
	return a
}

// peakUsage formats a submission's longest time and largest memory, if any was measured.
func peakUsage(s *result.Submission) (cpu, memory string) {
	if ms, kib := s.Peak(); ms > 0 || kib > 0 {
		return formatMillis(ms), formatKiB(kib)
	}
	return "", ""
}

func formatMillis(m result.Millis) string { return units.Duration(m.Duration()) }
func formatKiB(kib int64) string          { return units.Size(kib * units.KiB) }

// submissionScore is formatScore, with the package's own result if that says more. It is escaped.
func submissionScore(s *result.Submission) string {
	if s.OwnLine() == "" {
		return formatScore(s.Score, s.MaxScore)
	}
	return formatScore(s.Score, s.MaxScore) + " (package: " + display.Escape(s.Own.String()) + ")"
}

// formatScore formats a score as "30/100".
func formatScore(score, maxScore float64) string {
	return formatPoints(score, shownDecimals) + "/" + formatPoints(maxScore, shownDecimals)
}

// Points are rounded to one of these numbers of decimals.
const (
	shownDecimals = 2 // for people
	exactDecimals = 6 // for programs: this drops only the floating-point error of a sum
)

func formatPoints(points float64, decimals int) string {
	return strconv.FormatFloat(round(points, decimals), 'f', -1, 64)
}

func round(x float64, decimals int) float64 {
	return math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals)
}

// listFirst joins and escapes up to limit names, and counts the rest.
func listFirst(names []string, limit int) string {
	shown := names[:min(len(names), limit)]
	return fsutil.AndMore(display.Escape(strings.Join(shown, ", ")), len(names)-len(shown))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// truncate cuts text between characters to at most size bytes, a closing "…" included.
func truncate(text string, size int) string {
	const ellipsis = "…"
	switch {
	case len(text) <= size:
		return text
	case size < len(ellipsis):
		return ""
	}
	return string(display.Head([]byte(text), size-len(ellipsis))) + ellipsis
}
