package report

import (
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

// The most lines shown of each text.
const (
	wholeInput    = 32 // a small case is worth seeing in full
	inputLines    = 12
	outputLines   = 6
	stderrLines   = 10
	compilerLines = 40
)

// Failure writes what went wrong in one test, and an empty line.
func (t Terminal) Failure(c *result.Case) {
	message, detail, _ := strings.Cut(c.Message, "\n")
	heading := t.verdict(c.Verdict) + " on " + t.Palette.Bold(display.Escape(c.Name)) + ": "
	message = display.Escape(message)
	if (c.Verdict == result.RE || c.Verdict == result.TLE) && display.Width(heading+message) > t.Columns {
		message = strings.Replace(message, ": ", ":\n  ", 1) // the likely cause follows a colon
	}
	t.println(heading + message)
	t.message(splitLines([]byte(detail)))
	t.println()
	f := c.Failure
	if f == nil {
		return
	}

	if f.Interactive {
		t.label("input", units.Size(f.Input.Size)+", which only the interactor reads")
	} else {
		t.label("input", units.Size(f.Input.Size))
	}
	limit := inputLines
	if f.Input.After == 0 && len(splitLines([]byte(f.Input.Text))) <= wholeInput {
		limit = wholeInput
	}
	if cut := t.head(f.Input, limit); cut && f.InputPath != "" {
		t.println("   ", t.Palette.Dim("all of it:"), display.ShellQuote(f.InputPath))
	}
	if f.Dialogue != nil {
		t.dialogue(f.Dialogue)
	}
	switch {
	case f.Expected.Mark != nil && f.Got.Mark != nil:
		expected, got := newSpot(f.Expected), newSpot(f.Got)
		showBlanks := blanksDiffer(expected, got)
		expected.showBlanks, got.showBlanks = showBlanks, showBlanks
		t.label("expected", "")
		t.marked(expected, t.Palette.Good)
		t.label("got", "")
		t.marked(got, t.Palette.Bad)
	case c.Verdict == result.WA && !f.Interactive || f.Got.Size > 0:
		if f.Expected.Size > 0 {
			t.label("expected", "")
			t.head(f.Expected, outputLines)
		}
		t.label("got", "")
		t.head(f.Got, outputLines)
	}
	if f.Feedback.Size > 0 {
		lines := splitLines([]byte(f.Feedback.Text))
		note := ""
		if f.Feedback.After > 0 || len(lines) > stderrLines {
			note = "its start"
		}
		t.label("feedback", note)
		t.message(lines[:min(len(lines), stderrLines)])
	}
	if f.Stderr.Size > 0 {
		lines := splitLines([]byte(f.Stderr.Text))
		note := ""
		if f.Stderr.Before > 0 || len(lines) > stderrLines {
			note = "the end of " + units.Size(f.Stderr.Size)
		}
		t.label("stderr", note)
		t.message(lines[max(0, len(lines)-stderrLines):])
	}
	t.println()
}

func (t Terminal) label(name, note string) {
	if note != "" {
		note = " " + t.Palette.Dim("("+note+")")
	}
	t.println(" ", t.Palette.Bold(name)+note)
}

// compileOutput writes the start of a compiler's message, where the cause is.
func (t Terminal) compileOutput(output string) {
	lines := splitLines([]byte(output))
	t.label("compiler", "")
	t.message(lines[:min(len(lines), compilerLines)])
	if left := len(lines) - compilerLines; left > 0 {
		t.gutter(0).line(0, t.Palette.Dim("… "+display.Count(left, "more line")+", which --json has"))
	}
	t.println()
}
