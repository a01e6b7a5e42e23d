package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/batch/roster"
	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/result"
)

// maxCSVScores bounds the table, which grows faster than the batch if each author has
// other problems.
const maxCSVScores = 10_000_000

// scoresOf returns the submission that counts for each author and problem. An author whose
// work is for no known problem has an empty map.
func scoresOf(b *result.Batch) roster.Scores {
	scores := roster.Scores{Max: map[string]float64{}, Counted: map[result.Person]map[string]*result.Submission{}}
	for i := range b.Submissions {
		s := &b.Submissions[i]
		if scores.Counted[s.Person()] == nil {
			scores.Counted[s.Person()] = map[string]*result.Submission{}
		}
		if counted := scores.Counted[s.Person()]; s.Problem != "" {
			counted[s.Problem] = better(counted[s.Problem], s)
			scores.Max[s.Problem] = max(scores.Max[s.Problem], s.MaxScore)
		}
	}
	return scores
}

// writeCSV writes a row for each person, with a score and a verdict for each problem.
// The score of a missing submission or a JE is empty, so that it is not taken for a zero.
func writeCSV(w io.Writer, b *result.Batch) error {
	scores := scoresOf(b)
	problems := slices.Sorted(maps.Keys(scores.Max))
	people := slices.Concat(slices.Collect(maps.Keys(scores.Counted)), b.Absent)
	slices.SortFunc(people, func(p, q result.Person) int { return cmp.Or(cmp.Compare(p.Name, q.Name), cmp.Compare(p.ID, q.ID)) })
	if len(people)*len(problems) > maxCSVScores {
		return fmt.Errorf("%d authors and %d problems are over the limit of %d scores; report on fewer at a time", len(people), len(problems), maxCSVScores)
	}

	// Without the byte order mark, Excel reads names in the system's code page.
	header, maxTotal := []string{"\ufeffauthor"}, 0.0
	for _, p := range problems {
		header, maxTotal = append(header, textCell(p), textCell(p+" verdict")), maxTotal+scores.Max[p]
	}
	header = append(header, "total", "max_total")
	details := personDetails(b)
	if details != nil {
		header = append(header, "id", "late", "note")
	}
	rows := csv.NewWriter(w) // it keeps the first error
	_ = rows.Write(header)
	for i, person := range people {
		counted, final := scores.Counted[person]
		detail := details[person]
		// A roster without ids may list an author's name twice. Only the first row is the work's.
		if !final || i > 0 && person == people[i-1] {
			counted, final, detail = nil, false, personDetail{notes: []string{noSubmission}}
		}
		row, total := []string{textCell(person.Name)}, 0.0
		for _, p := range problems {
			switch s := counted[p]; {
			case s == nil:
				row = append(row, "", "")
			case s.JudgeFailed():
				row, final = append(row, "", string(result.JE)), false
			default:
				row, total = append(row, formatPoints(s.Score, exactDecimals), textCell(string(s.Verdict))), total+s.Score
			}
		}
		sum := ""
		if final {
			sum = formatPoints(total, exactDecimals)
		}
		row = append(row, sum, formatPoints(maxTotal, exactDecimals))
		if details != nil {
			row = append(row, textCell(person.ID), detail.late, textCell(strings.Join(detail.notes, " | ")))
		}
		_ = rows.Write(row)
	}
	rows.Flush()
	return rows.Error()
}

type personDetail struct {
	late  string
	notes []string
}

// personDetails returns what the last columns hold. It returns nil for plain folders that
// were all graded and have no roster, whose table ends with max_total.
func personDetails(b *result.Batch) map[result.Person]personDetail {
	details := map[result.Person]personDetail{}
	needed := b.Absent != nil || b.Layout != "" && b.Layout != submission.Named
	for i := range b.Submissions {
		s := &b.Submissions[i]
		d, notes := details[s.Person()], splitLines(strings.TrimSpace(s.OwnLine()+"\n"+s.Note))
		if s.Late {
			d.late = "late"
		}
		if s.Verdict == result.CE || s.Message != "" {
			notes = slices.Insert(notes, 0, failureLine(s))
		}
		for _, note := range notes {
			if !slices.Contains(d.notes, note) {
				d.notes = append(d.notes, note)
			}
		}
		details[s.Person()] = d
		needed = needed || s.ID != "" || s.Late || s.Verdict == result.CE && s.Language == ""
	}
	if !needed {
		return nil
	}
	return details
}

// textCell puts an apostrophe before what a spreadsheet would run as a formula.
// In many locales a semicolon starts a cell too.
func textCell(text string) string {
	parts := strings.Split(display.Escape(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
