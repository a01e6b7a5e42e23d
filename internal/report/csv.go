package report

import (
	"encoding/csv"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// CSV writes a gradebook: a row for each person, with a score and a verdict for
// each problem. A score is empty where there is none, so that neither a missing
// submission nor the judge's fault reads as a zero that was earned.
func CSV(w io.Writer, b *result.Batch) error {
	people, worth := map[string]map[string]*result.Submission{}, map[string]float64{}
	for i := range b.Submissions {
		s := &b.Submissions[i]
		if people[s.Author] == nil {
			people[s.Author] = map[string]*result.Submission{}
		}
		people[s.Author][s.Problem] = best(people[s.Author][s.Problem], s)
		worth[s.Problem] = max(worth[s.Problem], s.MaxScore)
	}
	problems := slices.Sorted(maps.Keys(worth))

	// Without the byte order mark, Excel reads names in the system's code page.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	header, most := []string{"author"}, 0.0
	for _, p := range problems {
		header, most = append(header, textCell(p), textCell(p+" verdict")), most+worth[p]
	}
	rows := [][]string{append(header, "total", "max_total")}
	for _, author := range slices.Sorted(maps.Keys(people)) {
		row, total, final := []string{textCell(author)}, 0.0, true
		for _, p := range problems {
			switch s := people[author][p]; {
			case s == nil:
				row = append(row, "", "")
			case s.JudgeFailed():
				row, final = append(row, "", string(result.JE)), false
			default:
				row, total = append(row, numberCell(s.Score), textCell(string(s.Verdict))), total+s.Score
			}
		}
		sum := ""
		if final {
			sum = numberCell(total)
		}
		rows = append(rows, append(row, sum, numberCell(most)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// textCell puts an apostrophe before what a spreadsheet would run as a formula.
// In much of the world a semicolon starts a cell too.
func textCell(text string) string {
	parts := strings.Split(display.Escape(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

func numberCell(points float64) string { return strconv.FormatFloat(exact(points), 'f', -1, 64) }

// exact drops the noise that adding binary fractions leaves in a sum of points.
func exact(points float64) float64 { return math.Round(points*1e6) / 1e6 }
