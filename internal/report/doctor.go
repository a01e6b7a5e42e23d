package report

import (
	"strings"

	"github.com/judge/judge/internal/base/display"
)

// A Diagnostics is what this machine offers the judge.
type Diagnostics struct {
	Isolation     string          `json:"isolation"`
	Unavailable   []MissingLevel  `json:"unavailable"` // the better levels
	Accounting    string          `json:"accounting"`
	AccountingFix string          `json:"accounting_fix,omitempty"`
	Cache         string          `json:"cache"` // empty if there is none that lasts
	Languages     []LanguageCheck `json:"languages"`
}

// A Missing says why something is missing and how to get it.
type Missing struct {
	Cause string `json:"cause,omitempty"`
	Fix   string `json:"fix,omitempty"`
}

// A MissingLevel is a level of isolation that cannot be had.
type MissingLevel struct {
	Isolation string `json:"isolation"`
	Missing
}

// A LanguageCheck is a language's toolchain, or the lack of it.
type LanguageCheck struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Path    string `json:"path,omitempty"`
	Version string `json:"version,omitempty"`
	Missing
}

// Doctor writes a checkup.
func (t Terminal) Doctor(c *Diagnostics) {
	width := len("Accounting")
	for _, l := range c.Languages {
		width = max(width, display.Width(display.Escape(l.Name)))
	}
	row := func(label, text string) {
		t.println(display.Pad(t.Palette.Bold(display.Escape(label)), width+1), text)
	}
	more := func(text string) { t.println(strings.Repeat(" ", width+1), text) }
	lack := func(what string, l Missing) string { return t.Palette.Warn(what+":") + " " + display.Escape(l.Cause) }
	fix := func(text string) { more("fix: " + display.Escape(text)) }

	if c.Isolation == "none" {
		row("Isolation", t.Palette.Warn(c.Isolation)+": limits only, so judge only code that you trust")
	} else {
		row("Isolation", t.Palette.Good(c.Isolation))
	}
	for _, level := range c.Unavailable {
		more(lack(level.Isolation+" is not available", level.Missing))
		fix(level.Fix)
	}
	row("Accounting", c.Accounting)
	if c.AccountingFix != "" {
		more(c.AccountingFix)
	}
	if c.Cache == "" {
		row("Cache", t.Palette.Warn("temporary:")+" every call builds from nothing")
		fix("set JUDGE_CACHE to a folder that you can write to")
	} else {
		row("Cache", display.Escape(c.Cache))
	}
	t.println()
	for _, l := range c.Languages {
		switch {
		case l.Cause != "":
			row(l.Name, lack("missing", l.Missing))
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
