package report

import (
	"strings"

	"github.com/judge/judge/internal/base/display"
)

// Doctor writes the isolation, the cache and the languages that this machine has.
func (t Terminal) Doctor(d *Diagnostics) {
	width := len("Accounting")
	for _, l := range d.Languages {
		width = max(width, display.Width(display.Escape(l.Name)))
	}
	row := func(label, text string) {
		t.println(display.Pad(t.Palette.Bold(display.Escape(label)), width+1), text)
	}
	continuation := func(text string) { t.println(strings.Repeat(" ", width+1), text) }
	missing := func(what string, m Missing) string { return t.Palette.Warn(what+":") + " " + display.Escape(m.Cause) }
	fix := func(text string) { continuation("fix: " + display.Escape(text)) }

	if d.Isolation == "none" {
		row("Isolation", t.Palette.Warn(d.Isolation)+": limits only, so judge only code that you trust")
	} else {
		row("Isolation", t.Palette.Good(d.Isolation))
	}
	for _, level := range d.Unavailable {
		continuation(missing(level.Isolation+" is not available", level.Missing))
		fix(level.Fix)
	}
	if d.LowLimits != "" {
		row("Limits", t.Palette.Warn("warning:")+" "+d.LowLimits)
	}
	row("Accounting", d.Accounting)
	if d.AccountingFix != "" {
		continuation(d.AccountingFix)
	}
	if d.Cache == "" {
		row("Cache", t.Palette.Warn("temporary:")+" every call builds from nothing")
		fix("set JUDGE_CACHE to a folder that you can write to")
	} else {
		row("Cache", display.Escape(d.Cache))
	}
	t.println()
	for _, l := range d.Languages {
		switch {
		case l.Cause != "":
			row(l.Name, missing("missing", l.Missing))
			fix(l.Fix)
		case l.Path == "":
			row(l.Name, "ready")
		case l.Version == "":
			row(l.Name, display.Escape(l.Path))
		default:
			row(l.Name, display.Escape(l.Version)+"  "+t.Palette.Dim(display.Escape(l.Path)))
		}
	}
}
