package report

import (
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// A long dialogue shows its opening, and more of its end, where the fault is.
const (
	openingLines = 6
	closingLines = 12
)

// dialogue writes who said what.
func (t Terminal) dialogue(d *result.Dialogue) {
	note := display.Count(int(d.Total), "line") + ", from a second run"
	if d.Differs {
		note += " that ended differently"
	}
	t.label("dialogue", note)
	g := t.gutter(d.Total)
	if len(d.Lines) == 0 {
		g.line(0, t.Palette.Dim("(neither side sent anything)"))
	}
	for i, l := range d.Lines {
		if i >= openingLines && i < len(d.Lines)-closingLines {
			if i == openingLines {
				g.line(0, t.Palette.Dim("…"))
			}
			continue
		}
		text := readable([]byte(l.Text))
		switch {
		case l.Cut:
			text += "…"
		case l.Unended:
			text += t.Palette.Dim(" (no line feed)")
		}
		g.line(l.Line, t.Palette.Dim(display.Pad(display.Escape(l.From)+":", len("interactor:")))+" "+text)
	}
}
