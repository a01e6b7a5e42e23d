package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

// Batch writes a graded class: a line for each submission and for each file that
// was skipped, the judge's own faults, and a last line that counts verdicts.
func (t Terminal) Batch(b *result.Batch) {
	var rows [][]string
	for i := range b.Submissions {
		rows = append(rows, t.submission(&b.Submissions[i]))
	}
	if len(rows) > 0 {
		for column := 3; column <= 5; column++ {
			alignRight(rows, column)
		}
		display.Table(t.W, rows)
		t.println()
	}
	if len(b.Skipped) > 0 {
		t.println(t.Palette.Bold("skipped"))
		rows = nil
		for _, s := range b.Skipped {
			rows = append(rows, []string{"  " + display.Escape(s.Path), t.Palette.Dim(display.Escape(s.Reason))})
		}
		display.Table(t.W, rows)
		t.println()
	}
	t.judgeFaults(b)
	t.println(t.bookSummary(b))
}

// Unchanged says that --changed has left nothing to grade.
func (t Terminal) Unchanged(ref string) {
	t.println("no submission has changed since", display.Escape(ref))
}

func (t Terminal) submission(s *result.Submission) []string {
	row := []string{t.verdict(s.Verdict), display.Escape(s.Path), display.Escape(s.Problem), number(s.Score) + "/" + number(s.MaxScore), "", "", ""}
	if cpu, memory := s.Peak(); cpu > 0 || memory > 0 {
		row[4], row[5] = units.Duration(cpu.Duration()), units.Size(memory*units.KiB)
	}
	row[6] = t.Palette.Dim(display.Cut(display.Escape(briefCause(s)), max(t.Columns-40, 80)))
	return row
}

// briefCause says in one line why a submission was not accepted.
func briefCause(s *result.Submission) string {
	text := s.Message
	switch c := s.FirstFailure(); {
	case s.Verdict == result.CE:
		text = s.CompileOutput
		for line := range strings.Lines(text) {
			if strings.Contains(strings.ToLower(line), "error") {
				text = line
				break
			}
		}
	case c == nil:
	case c.Hidden:
		text = c.Name + " (hidden)"
	default:
		text = strings.TrimSuffix(c.Name+": "+c.Message, ": ")
	}
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	return text
}

// judgeFaults writes each different JE once, in full, as one cause tends to hit many.
func (t Terminal) judgeFaults(b *result.Batch) {
	var faults []string
	paths := map[string][]string{}
	for _, s := range b.Submissions {
		if !s.JudgeFailed() {
			continue
		}
		text := s.Message
		if i := slices.IndexFunc(s.Cases, func(c result.Case) bool { return c.Verdict == result.JE }); i >= 0 {
			c := s.Cases[i]
			if text = s.Problem + ", test " + c.Name + ": " + c.Message; c.Hidden {
				text += "the test is hidden; `judge run` shows the cause"
			}
		}
		if paths[text] == nil {
			faults = append(faults, text)
		}
		paths[text] = append(paths[text], s.Path)
	}
	for _, text := range faults {
		who := display.Escape(paths[text][0])
		if more := len(paths[text]) - 1; more > 0 {
			who += fmt.Sprintf(" and %d more", more)
		}
		t.println(t.Palette.Warn("the judge failed on"), who)
		for line := range strings.Lines(display.EscapeLines(text)) {
			t.println(" ", strings.TrimSuffix(line, "\n"))
		}
		t.println()
	}
}

func (t Terminal) bookSummary(b *result.Batch) string {
	counts, cached := map[result.Verdict]int{}, 0
	var levels []string
	for _, s := range b.Submissions {
		counts[s.Verdict]++
		if s.Cached {
			cached++
		}
		if s.Isolation != "" && !slices.Contains(levels, s.Isolation) {
			levels = append(levels, s.Isolation)
		}
	}
	parts := []string{t.Palette.Bold(display.Count(len(b.Submissions), "submission"))}
	for _, v := range []result.Verdict{result.AC, result.WA, result.TLE, result.MLE, result.OLE, result.RE, result.CE, result.JE} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], t.verdict(v)))
		}
	}
	if cached > 0 {
		parts = append(parts, fmt.Sprintf("%d cached", cached))
	}
	if len(b.Skipped) > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped", len(b.Skipped)))
	}
	if b.Shard != nil {
		parts = append(parts, fmt.Sprintf("shard %d/%d", b.Shard.Index, b.Shard.Count))
	}
	if len(levels) > 0 {
		parts = append(parts, t.Palette.Dim("isolation "+display.Escape(strings.Join(levels, ", "))))
	}
	return strings.Join(parts, t.Palette.Dim(" · "))
}
