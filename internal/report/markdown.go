package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

const (
	markdownCell    = 300
	markdownDetails = 4096
	markdownFrame   = 1024 // kept for headings and for saying what was left out
)

// Markdown writes a table of submissions, the files that were skipped, and
// the failure of each submission that has one.
func Markdown(w io.Writer, b *result.Batch) error { return markdown(w, b, math.MaxInt) }

// markdown writes at most room bytes, and says what it has left out.
func markdown(w io.Writer, b *result.Batch, room int) error {
	var err error
	put := func(text string) {
		if room -= len(text); err == nil {
			_, err = io.WriteString(w, text)
		}
	}
	// section leaves a share of the room to those that follow.
	section := func(heading string, count, keep int, item func(i int) string) {
		if count == 0 {
			return
		}
		put(heading)
		for i := range count {
			text := item(i)
			if room-len(text) < keep+markdownFrame {
				put(fmt.Sprintf("\n… and %d more, which `--report markdown=FILE` lists.\n", count-i))
				break
			}
			put(text)
		}
	}
	var failed []*result.Submission
	for i := range b.Submissions {
		if s := &b.Submissions[i]; standing(s) != result.AC {
			failed = append(failed, s)
		}
	}
	if room -= markdownFrame; room < markdownFrame {
		return nil
	}
	put("## Results\n\n" + codeSpan(Terminal{}.bookSummary(b)) + "\n")
	section("\n| Author | Problem | Verdict | Score | Time | Memory | Submission |\n|---|---|---|--:|--:|--:|---|\n",
		len(b.Submissions), room/4, func(i int) string { return markdownRow(&b.Submissions[i]) })
	section("\n### Skipped\n\n", len(b.Skipped), room/4*3, func(i int) string {
		return "- " + codeSpan(b.Skipped[i].Path) + ": " + codeSpan(b.Skipped[i].Reason) + "\n"
	})
	section("\n### Failures\n", len(failed), 0, func(i int) string {
		text := clip(details(failed[i]), markdownDetails)
		fence := backticks(text, 3)
		return fmt.Sprintf("\n**%s** %s\n\n%stext\n%s\n%[3]s\n", standing(failed[i]), codeSpan(failed[i].Path), fence, text)
	})
	return err
}

func markdownRow(s *result.Submission) string {
	cells := []string{tableCell(s.Author), tableCell(s.Problem), string(standing(s)), number(s.Score) + "/" + number(s.MaxScore), "", "", tableCell(s.Path)}
	if cpu, memory := s.Peak(); cpu > 0 || memory > 0 {
		cells[4], cells[5] = units.Duration(cpu.Duration()), units.Size(memory*units.KiB)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// tableCell spells out a bar after a backslash, as renderers disagree on that pair.
func tableCell(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(codeSpan(text), `\|`, `\\x7c`), "|", `\|`)
}

// codeSpan quotes a line as code, the one place where no renderer finds links,
// mentions, emoji or HTML.
func codeSpan(text string) string {
	if text = clip(display.Escape(text), markdownCell); text == "" {
		return ""
	}
	quote := backticks(text, 1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return quote + text + quote
}

// backticks returns a run of them that is longer than any in text.
func backticks(text string, least int) string {
	run := 0
	for _, c := range []byte(text) {
		if c != '`' {
			run = 0
			continue
		}
		run++
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
