package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/result"
)

// givenRun writes the result of a run on the user's own input: all that the program printed,
// what went wrong, and a last line that starts with the verdict.
func (t Terminal) givenRun(r *result.Result) {
	c := &r.Cases[0]
	if c.Printed != nil {
		stdout, stderr := c.Excerpts()
		if c.Pass > 0 {
			t.println(t.Palette.Dim("This is the output of pass " + strconv.Itoa(c.Pass) + ", the last that ran, and the stderr of all passes."))
		}
		if c.Failure != nil {
			t.passInput(c.Failure)
		}
		switch f := c.Failure; {
		case c.Dialogue != nil:
			t.dialogue(c.Dialogue)
		case f == nil || !f.Interactive:
			t.quoteAll(outputName(c.Printed), stdout)
		case f.Dialogue != nil:
			t.dialogue(f.Dialogue)
		}
		if c.Unjudged != nil {
			t.quoteAll("stdout, not judged", *c.Unjudged)
		}
		if stderr.Size > 0 {
			t.quoteAll("stderr", stderr)
		}
		t.println()
	}
	outcome := "on " + display.Escape(c.Name)
	switch f := c.Failure; {
	case c.Verdict.Failed():
		t.failureHeading(c)
		if f != nil && c.Verdict == result.WA && (f.Got.Mark != nil || f.Expected.Size+f.Feedback.Size > 0) {
			if !t.difference(f, false) && f.Expected.Size > 0 {
				t.quoteStream("expected", f.Expected, maxOutputLines)
			}
			t.feedback(f)
			t.println()
		}
		t.compileWarnings(c.Verdict, r.CompileWarnings)
		t.note(r.Note)
	case c.Unchecked:
		t.note(c.Message)
		outcome = t.Palette.Warn("output not checked")
	}
	t.println(t.runSummary(r, outcome))
}

// outputName says where the program's output was taken from.
func outputName(p *result.Printed) string { return cmp.Or(display.Escape(p.OutputFile), "stdout") }

// passedTests writes what the program printed on the tests that passed, where the result has that.
// If the output was checked, only stderr is of interest.
func (t Terminal) passedTests(r *result.Result) {
	shown := 0
	for _, c := range r.Cases {
		if c.Printed == nil || !c.Unchecked && c.Stderr == "" {
			continue
		}
		if shown++; shown > maxListedTests {
			continue
		}
		stdout, stderr := c.Excerpts()
		if name := t.Palette.Bold(display.Escape(c.Name)); c.Unchecked {
			t.println("Test " + name + " has no answer, so its output was not checked")
			t.quoteStream(outputName(c.Printed), stdout, result.ShortLines)
		}
		if stderr.Size > 0 {
			t.quoteStream("stderr", stderr, result.ShortLines)
		}
		t.println()
	}
	if left := shown - maxListedTests; left > 0 {
		t.println(t.Palette.Dim("… and "+display.Count(left, "more output")+", which --json has") + "\n")
	}
}

// quoteAll writes every line of an excerpt as it is, however wide, so that it can be copied.
func (t Terminal) quoteAll(name string, e result.Excerpt) {
	lines := splitLines(e.Text)
	var text strings.Builder // one write, not one for each line
	g := Terminal{&text, t.Palette, t.Columns}.gutter(int64(len(lines)))
	for i, line := range lines {
		g.uncut(int64(i)+1, escapeLine(line))
	}
	if len(lines) == 0 {
		g.line(0, t.Palette.Dim("(empty)"))
	}
	if e.After > 0 {
		g.line(0, t.Palette.Dim("…"))
	}
	t.label(name, units.Size(e.Size))
	t.println(strings.TrimSuffix(text.String(), "\n"))
	if e.After > 0 {
		t.allOfIt(e.Path)
	}
}

// quoteStream writes a short stream whole. Of a long one it writes up to limit lines from
// the start, and where to find the rest.
func (t Terminal) quoteStream(name string, e result.Excerpt, limit int) {
	t.label(name, "")
	if lines := splitLines(e.Text); e.Short() && len(lines) > 0 {
		for i, line := range lines {
			t.gutter(0).wrapped(int64(i)+1, escapeLine(line))
		}
	} else if t.quoteHead(e, limit) {
		t.allOfIt(e.Path)
	}
}

// allOfIt names the file that holds the text above, if there is one.
func (t Terminal) allOfIt(path string) {
	if path != "" {
		t.println("   ", t.Palette.Dim("all of it:"), display.ShellQuote(path))
	}
}
