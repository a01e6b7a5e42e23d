package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

const (
	linesBefore = 2 // of a difference
	linesAfter  = 1
)

// A spot is a window on an answer or an output, around its first difference.
type spot struct {
	data       []byte
	at         int   // the difference, in data; len(data) at the end of the stream
	line       int64 // of the difference
	midLine    bool  // data starts inside that line
	cutAfter   bool  // the stream goes on after data
	showBlanks bool
}

// newSpot takes an excerpt that has a mark.
func newSpot(e result.Excerpt) spot {
	data := []byte(e.Text)
	at := len(display.Head(data, e.Mark.Index))
	return spot{data: data, at: at, line: e.Mark.Line, midLine: e.Mark.MidLine, cutAfter: e.After > 0}
}

// blanksDiffer reports whether spacing is the fault, not a word's length.
func blanksDiffer(a, b spot) bool {
	blank := func(s spot, i int) bool {
		return i < 0 || i >= len(s.data) || strings.IndexByte(" \t\r\n", s.data[i]) >= 0
	}
	space := func(s spot) bool { return s.at < len(s.data) && s.data[s.at] != '\n' && blank(s, s.at) }
	return (space(a) || space(b)) && (blank(a, a.at-1) || blank(a, a.at) && blank(b, b.at))
}

// marked writes the lines around a difference, with a caret under it.
func (t Terminal) marked(s spot, paint func(string) string) {
	start := bytes.LastIndexByte(s.data[:s.at], '\n') + 1
	rest, later, hasEnd := bytes.Cut(s.data[s.at:], []byte("\n"))

	before := splitLines(s.data[:start])
	before = before[max(0, len(before)-linesBefore):]
	after := splitLines(later)
	more := s.cutAfter && hasEnd || len(after) > linesAfter
	after = after[:min(len(after), linesAfter)]

	g := t.gutter(s.line + linesAfter)
	for i, line := range before {
		g.line(s.line-int64(len(before)-i), s.show(line, false))
	}

	left := cutLeft(s.show(s.data[start:s.at], true), g.room*2/3, s.midLine)
	first, note := s.firstDifferent(rest, hasEnd)
	_, size := utf8.DecodeRune(rest)
	right := s.show(rest[size:], false)
	if s.cutAfter && !hasEnd {
		right += "…"
	}
	g.line(s.line, left+t.Palette.Mark(paint(first))+right)
	g.line(0, strings.Repeat(" ", display.Width(left))+paint(strings.Repeat("^", max(1, display.Width(first))))+t.Palette.Dim(note))

	for i, line := range after {
		g.line(s.line+int64(i)+1, s.show(line, false))
	}
	if more {
		g.line(0, t.Palette.Dim("…"))
	}
}

// firstDifferent returns the character that starts rest, made visible, and its
// name if its look may not be enough.
func (s spot) firstDifferent(rest []byte, hasEnd bool) (shown, note string) {
	r, size := utf8.DecodeRune(rest)
	switch {
	case size == 0 && hasEnd:
		return "↵", " end of line"
	case size == 0:
		return "", " nothing more"
	case r == ' ':
		return "·", " space"
	case r == '\t':
		return `\t`, " tab"
	case r == '\r':
		return `\r`, " carriage return"
	case size > 1:
		note = fmt.Sprintf(" %U", r) // letters of two alphabets can look alike
	}
	return display.Escape(string(rest[:size])), note
}

// show escapes part of a line. Where blanks are at issue it draws them all, and
// otherwise none.
func (s spot) show(text []byte, continues bool) string {
	if s.showBlanks {
		return strings.ReplaceAll(display.Escape(string(text)), " ", "·")
	}
	if !continues {
		text = bytes.TrimSuffix(text, []byte("\r"))
	}
	return display.Escape(string(text))
}

// cutLeft keeps as much of the end of s as fits in columns.
func cutLeft(s string, columns int, alreadyCut bool) string {
	if !alreadyCut && display.Width(s) <= columns {
		return s
	}
	runes := []rune(s)
	from, room := len(runes), columns-1
	for ; from > 0; from-- {
		if room -= display.Width(string(runes[from-1])); room < 0 {
			break
		}
	}
	return "…" + string(runes[from:])
}

// splitLines splits text at line feeds. A final one starts no further line.
func splitLines(text []byte) [][]byte {
	lines := slices.Collect(bytes.Lines(text))
	for i, line := range lines {
		lines[i] = bytes.TrimSuffix(line, []byte("\n"))
	}
	return lines
}

// A gutter sets quoted text off from the judge's own, so that a program cannot
// print a line that passes for the judge's, or for a CI system's command.
type gutter struct {
	t      Terminal
	digits int
	room   int // columns left for the text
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
		text = " " + display.Cut(text, g.room)
	}
	g.t.println(g.t.Palette.Dim(fmt.Sprintf("  %*s │", g.digits, label)) + text)
}

// head writes up to limit lines from the start of a text, and reports whether it
// left anything out.
func (t Terminal) head(e result.Excerpt, limit int) (cut bool) {
	lines := splitLines([]byte(e.Text))
	g := t.gutter(int64(limit))
	for i, line := range lines[:min(len(lines), limit)] {
		text := readable(line)
		if i == len(lines)-1 && e.After > 0 && !strings.HasSuffix(e.Text, "\n") {
			text += "…"
		}
		cut = cut || display.Width(text) > g.room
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

// message writes lines of prose, such as a compiler's, and wraps them, because
// the end of such a line matters as much as its start.
func (t Terminal) message(lines [][]byte) {
	g := t.gutter(0)
	for _, line := range lines {
		for _, row := range wrap(readable(line), g.room) {
			g.line(0, row)
		}
	}
}

// wrap breaks escaped text into a few rows, at blanks where it can. The last row
// takes whatever is left.
func wrap(text string, columns int) []string {
	const most = 4
	var rows []string
	for len(rows) < most-1 && display.Width(text) > columns {
		part := strings.TrimSuffix(display.Cut(text, columns), "…")
		if blank := strings.LastIndexByte(part, ' '); blank > len(part)/2 {
			part = part[:blank+1]
		}
		rows = append(rows, strings.TrimRight(part, " "))
		text = strings.TrimPrefix(text, part)
	}
	return append(rows, text)
}

// readable escapes a line whose exact blanks do not matter.
func readable(line []byte) string {
	return strings.ReplaceAll(display.EscapeLines(strings.TrimSuffix(string(line), "\r")), "\t", "    ")
}
