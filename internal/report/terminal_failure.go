package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// The most lines shown of each text that is not short.
const (
	maxInputLines    = 12
	maxOutputLines   = 6
	maxMessageLines  = 10
	maxCompilerLines = 40

	maxWarnings = 4 // of the compiler, each with the source that it quotes

	// A long dialogue shows more of its end, where the error is.
	dialogueHeadLines = 6
	dialogueTailLines = 12
)

// failure writes what went wrong in one test, and an empty line.
func (t Terminal) failure(c *result.Case) {
	t.failureHeading(c)
	f := c.Failure
	if f == nil {
		return
	}

	t.input("input", f.Input, f.InputPath, f.Interactive)
	t.passInput(f)
	if f.Dialogue != nil {
		t.dialogue(f.Dialogue)
	}
	if !t.difference(f, true) && (c.Verdict == result.WA && !f.Interactive || f.Got.Size > 0) {
		if f.Expected.Size > 0 {
			t.quoteStream("expected", f.Expected, maxOutputLines)
		}
		t.quoteStream("got", f.Got, maxOutputLines)
	}
	t.feedback(f)
	t.stderr(f.Stderr)
	t.println()
}

// input writes the start of an input, all of which is in the file at path.
func (t Terminal) input(name string, e result.Excerpt, path string, interactive bool) {
	if interactive {
		t.label(name, units.Size(e.Size)+", which only the interactor reads")
	} else {
		t.label(name, units.Size(e.Size))
	}
	limit := maxInputLines
	if e.Short() {
		limit = result.ShortLines
	}
	if t.quoteHead(e, limit) {
		t.allOfIt(path)
	}
}

// passInput writes the input of the pass that failed, unless that is the test's.
func (t Terminal) passInput(f *result.Failure) {
	if f.PassInput != nil {
		t.input("input in pass "+strconv.Itoa(f.Pass), *f.PassInput, f.PassInput.Path, f.Interactive)
	}
}

// failureHeading writes a failure's verdict and message, and an empty line.
func (t Terminal) failureHeading(c *result.Case) {
	message, detail, _ := strings.Cut(c.Message, "\n")
	heading := t.verdict(c.Verdict) + " on " + t.Palette.Bold(display.Escape(c.Name)) + ": "
	message = display.Escape(message)
	if (c.Verdict == result.RE || c.Verdict == result.TLE) && display.Width(heading+message) > t.Columns {
		message = strings.Replace(message, ": ", ":\n  ", 1) // the likely cause follows a colon
	}
	t.println(strings.TrimSuffix(heading+message, ": ")) // a hidden test has no message
	t.quoteMessage(splitLines(detail))
	t.println()
}

func (t Terminal) feedback(f *result.Failure) {
	if f.Feedback.Size == 0 {
		return
	}
	lines, note := splitLines(f.Feedback.Text), ""
	if f.Feedback.After > 0 || len(lines) > maxMessageLines {
		note = "its start"
	}
	t.label("feedback", note)
	t.quoteMessage(lines[:min(len(lines), maxMessageLines)])
}

// stderr writes a short stderr whole, and the end of a long one, where a crash is reported.
func (t Terminal) stderr(e result.Excerpt) {
	switch lines := splitLines(e.Text); {
	case e.Size == 0:
	case e.Short():
		t.label("stderr", "")
		for _, line := range lines {
			for _, row := range wrap(escapeLine(line), t.gutter(0).width) {
				t.gutter(0).wrapped(0, row)
			}
		}
	default:
		t.label("stderr", "the end of "+units.Size(e.Size))
		t.quoteMessage(lines[max(0, len(lines)-maxMessageLines):])
		t.allOfIt(e.Path)
	}
}

func (t Terminal) label(name, note string) {
	if note != "" {
		note = " " + t.Palette.Dim("("+note+")")
	}
	t.println(" ", t.Palette.Bold(name)+note)
}

// compileError writes the start of a compiler's message, where the cause is, and the
// verdict's line, which ends with suffix.
func (t Terminal) compileError(output, note, suffix string) {
	lines := splitLines(output)
	t.label("compiler", "")
	t.quoteMessage(lines[:min(len(lines), maxCompilerLines)])
	if left := len(lines) - maxCompilerLines; left > 0 {
		t.gutter(0).line(0, t.Palette.Dim("… "+display.Count(left, "more line")+", which --json has"))
		// The cause and the hint are shown wherever they are.
		cause := program.Cause(output)
		if !slices.ContainsFunc(lines[:maxCompilerLines], func(line string) bool { return strings.HasPrefix(line, cause) }) {
			t.quoteMessage([]string{cause})
		}
		if last := lines[len(lines)-1]; strings.HasPrefix(last, program.HintPrefix) {
			t.quoteMessage([]string{last})
		}
	}
	t.println()
	t.note(note)
	t.println(t.verdict(result.CE) + "  the program did not compile" + suffix)
}

// compileWarnings writes the first warnings, unless the program is not at fault.
func (t Terminal) compileWarnings(v result.Verdict, warnings string) {
	if warnings == "" || v == result.JE {
		return
	}
	t.label("compiler", "")
	count := 0
	for _, line := range splitLines(warnings) {
		margin, _, quoted := strings.Cut(line, " |")
		if !quoted || strings.Trim(margin, " 0123456789") != "" {
			count++
		}
		if count <= maxWarnings && strings.TrimSpace(margin) != "" { // carets would not survive wrapping
			t.quoteMessage([]string{line})
		}
	}
	if left := count - maxWarnings; left > 0 {
		t.gutter(0).line(0, t.Palette.Dim("… "+display.Count(left, "more warning")+", which --json has"))
	}
	t.println()
}

// dialogue writes what the program and the interactor sent each other.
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
		if i >= dialogueHeadLines && i < len(d.Lines)-dialogueTailLines {
			if i == dialogueHeadLines {
				g.line(0, t.Palette.Dim("…"))
			}
			continue
		}
		text := escapeLine(l.Text)
		switch {
		case l.Cut:
			text += "…"
		case l.Unended:
			text += t.Palette.Dim(" (no line feed)")
		}
		g.line(l.Line, t.Palette.Dim(display.Pad(display.Escape(l.From)+":", len("interactor:")))+" "+text)
	}
}
