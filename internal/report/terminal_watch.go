package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// Round writes the heading of one round of a watched run, with the files whose
// change started it. With withRule, it is a line across the terminal.
func (t Terminal) Round(number int, at time.Time, changed []string, withRule bool) {
	text := fmt.Sprintf("round %d at %s", number, at.Format(time.TimeOnly))
	if len(changed) > 0 {
		text += ": " + listFirst(changed, 1) + " changed"
	}
	if withRule {
		text = "━━ " + text + " "
		text += strings.Repeat("━", max(t.Columns-1-display.Width(text), 0))
	}
	if number > 1 {
		t.println()
	}
	t.println(t.Palette.Bold(text))
}

// Retried writes the new outcome of the test that failed in the round before.
// The line does not start with a verdict, so that it is not taken for the whole run's.
func (t Terminal) Retried(c result.Case) {
	line := "last failure " + display.Escape(c.Name) + ": now " + t.verdict(c.Verdict)
	if message := firstLine(c.Message); c.Verdict.Failed() && message != "" {
		line += ", " + display.Escape(message)
	}
	t.println(line)
}
