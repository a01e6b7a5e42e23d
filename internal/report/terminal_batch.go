package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// Batch writes a line for each submission, absent person and skipped file, then the diagnoses,
// the notes and the judge errors, and a last line that counts verdicts.
func (t Terminal) Batch(b *result.Batch) {
	var rows [][]string
	// With ids or a roster, a path may not say who the author is.
	withAuthors := b.Absent != nil || slices.ContainsFunc(b.Submissions, func(s result.Submission) bool { return s.ID != "" })
	for i := range b.Submissions {
		rows = append(rows, t.submissionRow(&b.Submissions[i], withAuthors))
	}
	if len(rows) > 0 {
		alignRight(rows, 3, 6) // score, time and memory
		display.Table(t.W, rows)
		t.println()
	}
	if len(b.Absent) > 0 {
		t.println(t.Palette.Bold("absent"))
		for _, p := range b.Absent {
			t.println(" ", display.Escape(p.String()))
		}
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
	t.diagnoses(b)
	t.notes(b)
	t.judgeErrors(b)
	t.println(t.batchSummary(b))
}

// Unchanged says that --changed has left nothing to grade.
func (t Terminal) Unchanged(ref string) {
	t.println("no submission has changed since", display.Escape(ref))
}

func (t Terminal) submissionRow(s *result.Submission, withAuthor bool) []string {
	cpu, memory := peakUsage(s)
	cause, width := display.Escape(failureLine(s)), max(t.Columns-40, 80)
	if s.Verdict == result.CE && display.Width(cause) > width {
		cause = strings.TrimPrefix(cause, display.Escape(path.Dir(s.Path))+"/") // the row has the folder already
	}
	cause = t.Palette.Dim(display.Escape(withStandard(display.Cut(cause, width), s)))
	label := s.Path
	if withAuthor {
		label = s.Person().String()
		// A folder that is named after its author says no more.
		if name := path.Base(s.Path); s.ID == "" || path.Ext(name) != "" || !strings.Contains(name, s.ID) {
			label += ": " + name
		}
	}
	return []string{t.verdict(s.Verdict), display.Escape(withLateness(label, s)), display.Escape(s.Problem), submissionScore(s), cpu, memory, cause}
}

// notes writes each distinct note once, with the submissions that have it.
func (t Terminal) notes(b *result.Batch) {
	var notes []string
	paths := map[string][]string{}
	for _, s := range b.Submissions {
		for note := range strings.FieldsFuncSeq(s.Note, func(r rune) bool { return r == '\n' }) {
			if paths[note] == nil {
				notes = append(notes, note)
			}
			paths[note] = append(paths[note], s.Path)
		}
	}
	for _, note := range notes {
		t.println(listFirst(paths[note], 3))
		t.note(note)
	}
}

// judgeErrors writes each distinct JE once, in full, as one cause often affects many submissions.
func (t Terminal) judgeErrors(b *result.Batch) {
	var messages []string
	paths := map[string][]string{}
	for _, s := range b.Submissions {
		if !s.JudgeFailed() {
			continue
		}
		text := s.Message
		if c := s.FirstJE(); c != nil {
			if text = s.Problem + ", test " + c.Name + ": " + c.Message; c.Hidden {
				text += "the test is hidden; `judge run` shows the cause"
			}
		}
		if paths[text] == nil {
			messages = append(messages, text)
		}
		paths[text] = append(paths[text], s.Path)
	}
	for _, text := range messages {
		t.println(t.Palette.Warn("the judge failed on"), listFirst(paths[text], 1))
		for _, line := range splitLines(display.EscapeLines(text)) {
			t.println(" ", line)
		}
		t.println()
	}
}

func (t Terminal) batchSummary(b *result.Batch) string {
	counts, cached, late := map[result.Verdict]int{}, 0, 0
	var levels []string
	for _, s := range b.Submissions {
		counts[s.Verdict]++
		if s.Late {
			late++
		}
		if s.Cached {
			cached++
		}
		if s.Isolation != "" && !slices.Contains(levels, s.Isolation) {
			levels = append(levels, s.Isolation)
		}
	}
	parts := []string{t.Palette.Bold(display.Count(len(b.Submissions), "submission"))}
	for _, v := range result.Verdicts {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], t.verdict(v)))
		}
	}
	if late > 0 {
		parts = append(parts, fmt.Sprintf("%d late", late))
	}
	if len(b.Absent) > 0 {
		parts = append(parts, fmt.Sprintf("%d absent", len(b.Absent)))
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
	return t.joinDots(parts...)
}

// Changes writes how a batch differs from the earlier one in file.
func (t Terminal) Changes(changes []result.Change, file string) {
	t.println()
	if len(changes) == 0 {
		t.println("no verdict or score differs from", display.Escape(file))
		return
	}
	grade := func(g *result.Grade) string {
		if g == nil {
			return t.Palette.Dim("none")
		}
		return t.verdict(g.Verdict) + " " + formatScore(g.Score, g.MaxScore)
	}
	var rows [][]string
	counts := map[string]int{}
	for _, c := range changes {
		counts[c.Kind]++
		rows = append(rows, []string{
			"  " + c.Kind, display.Escape(cmp.Or(result.Person{Name: c.Author, ID: c.ID}.String(), "-")), display.Escape(c.Problem),
			grade(c.Before), "→ " + grade(c.After), t.Palette.Dim(display.Escape(c.Path)),
		})
	}
	t.println(t.Palette.Bold("against "+display.Escape(file)) +
		fmt.Sprintf(": %d changed, %d new, %d gone", counts[result.Changed], counts[result.Added], counts[result.Gone]))
	display.Table(t.W, rows)
}
