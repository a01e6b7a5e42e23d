package report

import (
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// isolation names the level, for the end of the last line.
func (t Terminal) isolation(r *result.Result) string {
	if r.Isolation == "" {
		return ""
	}
	return t.Palette.Dim(" · isolation " + display.Escape(r.Isolation))
}

// note writes a remark, if there is one, with a line for each clause so that no
// flag is split.
func (t Terminal) note(text string) {
	if text == "" {
		return
	}
	breaks := strings.NewReplacer(": ", ":\n       ", "; ", ";\n       ")
	t.println(" ", t.Palette.Warn("note"), breaks.Replace(display.Escape(text)))
	t.println()
}
