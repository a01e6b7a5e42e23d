package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// A Terminal writes reports for people. It leaves write errors to W.
type Terminal struct {
	W       io.Writer
	Palette display.Palette
	Columns int
}

func (t Terminal) println(parts ...string) {
	fmt.Fprintln(t.W, strings.Join(parts, " "))
}

// paragraph escapes text, and writes it wrapped.
func (t Terminal) paragraph(text string) {
	t.println(strings.Join(wrap(display.Escape(text), max(t.Columns, 40)), "\n"))
}

func (t Terminal) verdict(v result.Verdict) string {
	text := display.Escape(string(v))
	switch v {
	case result.AC:
		return t.Palette.Bold(t.Palette.Good(text))
	case result.Skip:
		return t.Palette.Dim(text)
	case result.JE:
		return t.Palette.Bold(t.Palette.Warn(text))
	}
	return t.Palette.Bold(t.Palette.Bad(text))
}

// joinDots joins the parts of a summary line.
func (t Terminal) joinDots(parts ...string) string { return strings.Join(parts, t.Palette.Dim(" · ")) }

// alignRight pads the cells of the columns from first up to, but not including, end.
func alignRight(rows [][]string, first, end int) {
	for column := first; column < end; column++ {
		width := 0
		for _, row := range rows {
			width = max(width, display.Width(row[column]))
		}
		for _, row := range rows {
			row[column] = strings.Repeat(" ", width-display.Width(row[column])) + row[column]
		}
	}
}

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
func (g gutter) line(number int64, text string) { g.uncut(number, display.Cut(text, g.width)) }

// wrapped is line, but goes on in further rows where that would cut.
func (g gutter) wrapped(number int64, text string) {
	for row, rest := splitAt(text, g.width); ; row, rest = splitAt(rest, g.width) {
		if g.uncut(number, row); rest == "" {
			return
		}
		number = 0
	}
}

// splitAt returns as much of escaped text as fits in columns, and the rest.
func splitAt(text string, columns int) (row, rest string) {
	if display.Width(text) <= columns {
		return text, ""
	}
	for i, r := range text {
		if columns -= display.Width(string(r)); columns < 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func (g gutter) uncut(number int64, text string) {
	label := ""
	if number > 0 {
		label = fmt.Sprint(number)
	}
	if text != "" {
		text = " " + text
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
		if open := strings.LastIndex(part, " `"); open > 0 && strings.Count(part[open:], "`") == 1 { // keep a quoted command whole
			part = part[:open+1]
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
