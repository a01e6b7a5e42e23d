package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

// Stress writes the result of a search: the failure, notes on the limits of the search, and a
// last line that sums up and gives the seed.
func (t Terminal) Stress(r *stress.Result) {
	t.println()
	if r.Verdict == result.CE {
		t.compileError(r.CompileOutput, strings.Join(r.Notes, "\n"), "")
		return
	}
	if r.Case != nil {
		c := *r.Case
		if c.Name = r.Source; r.Shrunk {
			c.Name = "a shrunk input"
		}
		t.failure(&c)
		t.compileWarnings(r.Verdict, r.CompileWarnings)
	}
	t.guess(r)
	t.stressNotes(r)
	if len(r.Notes) > 0 {
		t.println()
	}

	var parts []string
	switch {
	case r.Flaky:
		parts = append(parts, "flaky")
	case r.Bytes < r.OriginalBytes:
		parts = append(parts, "shrunk from "+units.Size(r.OriginalBytes)+" to "+units.Size(r.Bytes))
	case r.Verdict == result.JE:
		parts = append(parts, "the fault is not the program's")
	}
	if !r.Validated {
		parts = append(parts, t.Palette.Warn("not validated"))
	}
	parts = append(parts, display.Count(int(r.Inputs), "input")+" tried")
	if r.Case == nil && r.NewInputs == 0 {
		parts = append(parts, t.Palette.Warn("no new input"))
	}
	if r.Case == nil && r.Unchecked > 0 {
		parts = append(parts, t.Palette.Warn(display.Count(int(r.Unchecked), "output")+" not checked"))
	}
	parts = append(parts, fmt.Sprint("seed ", r.Seed))
	if r.Interrupted {
		parts = append(parts, t.Palette.Warn("interrupted"))
	}
	prefix := t.Palette.Bold("No failure found") + t.Palette.Dim(" · ")
	if r.Case != nil {
		prefix = t.verdict(r.Verdict) + "  "
	}
	t.println(prefix + t.joinDots(parts...))
}

func (t Terminal) stressNotes(r *stress.Result) {
	for _, note := range r.Notes {
		t.paragraph(note)
	}
}

// guess writes the guessed spec, if there is one, and where the input from before shrinking is.
func (t Terminal) guess(r *stress.Result) {
	const maxLines = 30
	if r.Guess == "" {
		return
	}
	lines := slices.DeleteFunc(splitLines(r.Guess), func(line string) bool { return strings.HasPrefix(line, "#") })
	t.label("guessed spec", "")
	t.quoteMessage(lines[:min(len(lines), maxLines)])
	if left := len(lines) - maxLines; left > 0 {
		t.gutter(0).line(0, t.Palette.Dim("… "+display.Count(left, "more line")))
	}
	if r.OriginalPath != "" {
		t.println(" ", t.Palette.Bold("unshrunk input"), display.ShellQuote(r.OriginalPath))
	}
	t.println()
}
