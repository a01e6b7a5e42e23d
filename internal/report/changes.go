package report

import (
	"cmp"
	"fmt"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// Changes writes how a class differs from an earlier grading, kept in file.
func (t Terminal) Changes(changes []result.Change, file string) {
	t.println()
	if len(changes) == 0 {
		t.println("no verdict or score differs from", display.Escape(file))
		return
	}
	mark := func(m *result.Grade) string {
		if m == nil {
			return t.Palette.Dim("none")
		}
		return t.verdict(m.Verdict) + " " + number(m.Score) + "/" + number(m.MaxScore)
	}
	var rows [][]string
	counts := map[string]int{}
	for _, c := range changes {
		counts[c.Kind]++
		rows = append(rows, []string{
			"  " + c.Kind, display.Escape(cmp.Or(c.Author, "-")), display.Escape(c.Problem),
			mark(c.Before), "→ " + mark(c.After), t.Palette.Dim(display.Escape(c.Path)),
		})
	}
	t.println(t.Palette.Bold("against "+display.Escape(file)) +
		fmt.Sprintf(": %d changed, %d new, %d gone", counts[result.Changed], counts[result.Added], counts[result.Gone]))
	display.Table(t.W, rows)
}
