package report

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// Sizes in bytes.
const (
	maxMarkdownCell    = 300
	maxMarkdownDetails = 4096
	markdownReserve    = 1024 // for headings and for saying what was left out
)

// writeMarkdown writes a table of submissions, the absent, the files that were skipped,
// the notes on accepted submissions, and the failure of each other one.
func writeMarkdown(w io.Writer, b *result.Batch) error { return writeMarkdownWithin(w, b, math.MaxInt) }

// writeMarkdownWithin writes at most budget bytes, and says what it has left out.
func writeMarkdownWithin(to io.Writer, b *result.Batch, budget int) error {
	w := bufio.NewWriter(to) // it keeps the first error for Flush
	put := func(text string) {
		budget -= len(text)
		fmt.Fprint(w, text)
	}
	// section leaves keep bytes for the sections that follow.
	section := func(heading string, count, keep int, item func(i int) string) {
		if count == 0 {
			return
		}
		put(heading)
		for i := range count {
			text := item(i)
			if budget-len(text) < keep+markdownReserve {
				put(fmt.Sprintf("\n… and %d more, which `--report markdown=FILE` lists.\n", count-i))
				break
			}
			put(text)
		}
	}
	var failed, noted []*result.Submission
	for i := range b.Submissions {
		if s := &b.Submissions[i]; reportedVerdict(s) != result.AC {
			failed = append(failed, s)
		} else if s.Note != "" {
			noted = append(noted, s)
		}
	}
	if budget -= markdownReserve; budget < markdownReserve {
		return nil
	}
	put("## Results\n\n" + codeSpan(Terminal{}.batchSummary(b)) + "\n")
	section("\n| Author | Problem | Verdict | Score | Time | Memory | Submission |\n|---|---|---|--:|--:|--:|---|\n",
		len(b.Submissions), budget/4, func(i int) string { return markdownRow(&b.Submissions[i]) })
	section("\n### Absent\n\n", len(b.Absent), budget/4*3, func(i int) string { return "- " + codeSpan(b.Absent[i].String()) + "\n" })
	section("\n### Notes\n\n", len(noted), budget/4*3, func(i int) string {
		return "- " + codeSpan(noted[i].Path) + ": " + codeSpan(strings.ReplaceAll(noted[i].Note, "\n", "; ")) + "\n"
	})
	section("\n### Skipped\n\n", len(b.Skipped), budget/4*3, func(i int) string {
		return "- " + codeSpan(b.Skipped[i].Path) + ": " + codeSpan(b.Skipped[i].Reason) + "\n"
	})
	section("\n### Failures\n", len(failed), 0, func(i int) string {
		text := truncate(failureDetails(failed[i]), maxMarkdownDetails)
		fence := backticks(text, 3)
		return fmt.Sprintf("\n**%s** %s\n\n%stext\n%s\n%[3]s\n", reportedVerdict(failed[i]), codeSpan(failed[i].Path), fence, text)
	})
	return w.Flush()
}

func markdownRow(s *result.Submission) string {
	cpu, memory := peakUsage(s)
	cells := []string{withLateness(tableCell(s.Person().String()), s), tableCell(s.Problem), string(reportedVerdict(s)), markdownScore(s), cpu, memory, tableCell(withStandard(s.Path, s))}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func markdownScore(s *result.Submission) string {
	if s.OwnLine() == "" {
		return formatScore(s.Score, s.MaxScore)
	}
	return formatScore(s.Score, s.MaxScore) + " (package: " + tableCell(s.Own.String()) + ")"
}

// tableCell writes a | that follows a backslash as \x7c, because renderers disagree on that pair.
func tableCell(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(codeSpan(text), `\|`, `\\x7c`), "|", `\|`)
}

// codeSpan quotes a line as code, the one place where no renderer finds links,
// mentions, emoji or HTML.
func codeSpan(text string) string {
	if text = truncate(display.Escape(text), maxMarkdownCell); text == "" {
		return ""
	}
	quote := backticks(text, 1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return quote + text + quote
}

// backticks returns a run of backticks that is longer than any in text.
func backticks(text string, minLength int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		minLength = max(minLength, len(run)+1)
	}
	return strings.Repeat("`", minLength)
}
