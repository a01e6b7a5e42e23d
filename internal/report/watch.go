package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// Round writes the heading of one round of a watched run, with the files whose
// change began it. If ruled, it is a line across the terminal.
func (t Terminal) Round(number int, at time.Time, changed []string, ruled bool) {
	text := fmt.Sprintf("round %d at %s", number, at.Format(time.TimeOnly))
	if len(changed) > 0 {
		text += ": " + display.Escape(changed[0])
		if len(changed) > 1 {
			text += fmt.Sprintf(" and %d more", len(changed)-1)
		}
		text += " changed"
	}
	if ruled {
		text = "━━ " + text + " "
		text += strings.Repeat("━", max(t.Columns-1-display.Width(text), 0))
	}
	if number > 1 {
		t.println()
	}
	t.println(t.Palette.Bold(text))
}

// Retried writes the new outcome of the test that failed in the round before.
// The line does not start with a verdict, since it is not the program's.
func (t Terminal) Retried(c result.Case) {
	line := "last failure " + display.Escape(c.Name) + ": now " + t.verdict(c.Verdict)
	if message, _, _ := strings.Cut(c.Message, "\n"); c.Verdict.Failed() && message != "" {
		line += ", " + display.Escape(message)
	}
	t.println(line)
}
