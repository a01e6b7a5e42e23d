package report

import (
	"fmt"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// A gutter is the margin with line numbers before quoted text. It keeps a program from
// printing a line that looks like the judge's own, or like a CI system's command.
type gutter struct {
	t      Terminal
	digits int
	width  int // columns left for the text
}

func (t Terminal) gutter(lastNumber int64) gutter {
	digits := max(3, len(fmt.Sprint(lastNumber)))
	return gutter{t, digits, max(t.Columns-digits-5, 16)}
}

// line writes escaped text after its line number, or after none if that is 0.
func (g gutter) line(number int64, text string) {
	label := ""
	if number > 0 {
		label = fmt.Sprint(number)
	}
	if text != "" {
		text = " " + display.Cut(text, g.width)
	}
	g.t.println(g.t.Palette.Dim(fmt.Sprintf("  %*s │", g.digits, label)) + text)
}

// quoteHead writes up to limit lines from the start of a text, and reports whether it
// left anything out.
func (t Terminal) quoteHead(e result.Excerpt, limit int) (cut bool) {
	lines := splitLines(e.Text)
	g := t.gutter(int64(limit))
	for i, line := range lines[:min(len(lines), limit)] {
		text := escapeLine(line)
		if i == len(lines)-1 && e.After > 0 && !strings.HasSuffix(e.Text, "\n") {
			text += "…"
		}
		cut = cut || display.Width(text) > g.width
		g.line(int64(i)+1, text)
	}
	switch {
	case e.After > 0 || len(lines) > limit:
		g.line(0, t.Palette.Dim("…"))
		return true
	case len(lines) == 0:
		g.line(0, t.Palette.Dim("(empty)"))
	}
	return cut
}

// quoteMessage writes the lines of a message, such as a compiler's. It wraps them
// instead of cutting them, because the end of such a line matters too.
func (t Terminal) quoteMessage(lines []string) {
	g := t.gutter(0)
	for _, line := range lines {
		for _, row := range wrap(escapeLine(line), g.width) {
			g.line(0, row)
		}
	}
}

// wrap breaks escaped text into a few rows, at spaces where it can. The last row
// takes whatever is left.
func wrap(text string, columns int) []string {
	const maxRows = 4
	var rows []string
	for len(rows) < maxRows-1 && display.Width(text) > columns {
		part := strings.TrimSuffix(display.Cut(text, columns), "…")
		if space := strings.LastIndexByte(part, ' '); space > len(part)/2 {
			part = part[:space+1]
		}
		rows = append(rows, strings.TrimRight(part, " "))
		text = strings.TrimPrefix(text, part)
	}
	return append(rows, text)
}

// escapeLine escapes a line whose exact whitespace does not matter.
func escapeLine(line string) string {
	return strings.ReplaceAll(display.EscapeLines(strings.TrimSuffix(line, "\r")), "\t", "    ")
}

// splitLines splits text at line feeds. A final one starts no further line.
func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
