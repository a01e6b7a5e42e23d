package report

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/judge/judge/internal/batch/roster"
	"github.com/judge/judge/internal/result"
)

// Gradebook writes the roster filled in, for Canvas or Moodle to import. It has no byte
// order mark, which Canvas may take for a part of the first title.
func Gradebook(w io.Writer, b *result.Batch, class *roster.Roster) (warnings []string, err error) {
	rows, warnings := class.Fill(scoresOf(b))
	for _, row := range rows {
		for i, cell := range row {
			if strings.Trim(strings.TrimPrefix(cell, "-"), "0123456789.,") != "" { // a number or Moodle's "-" must stay as it is
				row[i] = textCell(cell)
			}
		}
	}
	return warnings, csv.NewWriter(w).WriteAll(rows)
}
