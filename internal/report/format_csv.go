package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// maxCSVScores bounds the table, which grows faster than the batch if each author has
// other problems.
const maxCSVScores = 10_000_000

// writeCSV writes a row for each author, with a score and a verdict for each problem.
// The score of a missing submission or a JE is empty, so that it is not taken for a zero.
func writeCSV(w io.Writer, b *result.Batch) error {
	byAuthor, maxScore := map[string]map[string]*result.Submission{}, map[string]float64{}
	for i := range b.Submissions {
		s := &b.Submissions[i]
		if byAuthor[s.Author] == nil {
			byAuthor[s.Author] = map[string]*result.Submission{}
		}
		byAuthor[s.Author][s.Problem] = better(byAuthor[s.Author][s.Problem], s)
		maxScore[s.Problem] = max(maxScore[s.Problem], s.MaxScore)
	}
	problems := slices.Sorted(maps.Keys(maxScore))
	if len(byAuthor)*len(problems) > maxCSVScores {
		return fmt.Errorf("%d authors and %d problems are over the limit of %d scores; report on fewer at a time", len(byAuthor), len(problems), maxCSVScores)
	}

	// Without the byte order mark, Excel reads names in the system's code page.
	header, maxTotal := []string{"\ufeffauthor"}, 0.0
	for _, p := range problems {
		header, maxTotal = append(header, textCell(p), textCell(p+" verdict")), maxTotal+maxScore[p]
	}
	rows := csv.NewWriter(w) // it keeps the first error
	_ = rows.Write(append(header, "total", "max_total"))
	for _, author := range slices.Sorted(maps.Keys(byAuthor)) {
		row, total, final := []string{textCell(author)}, 0.0, true
		for _, p := range problems {
			switch s := byAuthor[author][p]; {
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
		_ = rows.Write(append(row, sum, formatPoints(maxTotal, exactDecimals)))
	}
	rows.Flush()
	return rows.Error()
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
