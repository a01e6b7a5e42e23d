package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// The lines of context around a difference.
const (
	linesBefore = 2
	linesAfter  = 1
)

// A diffSide is the part of an answer or an output around the first difference.
type diffSide struct {
	data       string
	at         int   // the difference, in data; len(data) at the end of the stream
	line       int64 // of the difference
	midLine    bool  // data starts inside that line
	cutAfter   bool  // the stream goes on after data
	showSpaces bool
	whole      bool // all of data is to be shown
}

// newDiffSide takes an excerpt that has a mark.
func newDiffSide(e result.Excerpt) diffSide {
	at := len(display.Head([]byte(e.Text), e.Mark.Index))
	return diffSide{data: e.Text, at: at, line: e.Mark.Line, midLine: e.Mark.MidLine, cutAfter: e.After > 0}
}

// whitespaceDiffers reports whether the sides differ in whitespace, and not in the length of a word.
func whitespaceDiffers(a, b diffSide) bool {
	blank := func(s diffSide, i int) bool {
		return i < 0 || i >= len(s.data) || strings.IndexByte(" \t\r\n", s.data[i]) >= 0
	}
	space := func(s diffSide) bool { return s.at < len(s.data) && s.data[s.at] != '\n' && blank(s, s.at) }
	return (space(a) || space(b)) && (blank(a, a.at-1) || blank(a, a.at) && blank(b, b.at))
}

// difference writes the answer and the output, if a comparison has found where they differ,
// and reports whether it has. A short side is shown whole, but the output only with wholeGot.
func (t Terminal) difference(f *result.Failure, wholeGot bool) bool {
	if f.Expected.Mark == nil || f.Got.Mark == nil {
		return false
	}
	expected, got := newDiffSide(f.Expected), newDiffSide(f.Got)
	showSpaces := whitespaceDiffers(expected, got)
	expected.showSpaces, got.showSpaces = showSpaces, showSpaces
	expected.whole, got.whole = f.Expected.Short(), f.Got.Short() && wholeGot
	t.label("expected", "")
	t.diff(expected, t.Palette.Good)
	t.allOfIt(f.Expected.Path)
	t.label("got", "")
	t.diff(got, t.Palette.Bad)
	t.allOfIt(f.Got.Path)
	return true
}

// diff writes the lines around a difference, with a caret under it.
func (t Terminal) diff(s diffSide, paint func(string) string) {
	start := strings.LastIndexByte(s.data[:s.at], '\n') + 1
	rest, later, hasNewline := strings.Cut(s.data[s.at:], "\n")

	before, after := splitLines(s.data[:start]), splitLines(later)
	g := t.gutter(s.line + linesAfter)
	if s.cutAfter && later != "" && !strings.HasSuffix(later, "\n") {
		after[len(after)-1] += "…" // or a space at the cut would look like a trailing one
	}
	write, more := g.wrapped, false
	if !s.whole {
		write, more = g.line, s.cutAfter && hasNewline || len(after) > linesAfter
		before, after = before[max(0, len(before)-linesBefore):], after[:min(len(after), linesAfter)]
	}
	for i, line := range before {
		write(s.line-int64(len(before)-i), s.escape(line, false))
	}

	number, left := s.line, s.escape(s.data[start:s.at], true)
	first, note := s.firstDifferent(rest, hasNewline)
	_, size := utf8.DecodeRuneInString(rest)
	right := s.escape(rest[size:], false)
	if s.cutAfter && !hasNewline {
		right += "…"
	}
	overflow := ""
	if s.whole {
		for display.Width(left+first) > g.width {
			var row string
			row, left = splitAt(left, g.width)
			g.line(number, row)
			number = 0
		}
		right, overflow = splitAt(right, g.width-display.Width(left+first))
	} else {
		left = cutLeft(left, g.width*2/3, s.midLine)
	}
	g.line(number, left+t.Palette.Mark(paint(first))+right)
	g.line(0, strings.Repeat(" ", display.Width(left))+paint(strings.Repeat("^", max(1, display.Width(first))))+t.Palette.Dim(note))
	if overflow != "" {
		g.wrapped(0, overflow)
	}

	for i, line := range after {
		write(s.line+int64(i)+1, s.escape(line, false))
	}
	if more {
		g.line(0, t.Palette.Dim("…"))
	}
}

// firstDifferent returns the character that starts rest, made visible, and its
// name if it could be mistaken for another.
func (s diffSide) firstDifferent(rest string, hasNewline bool) (shown, note string) {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case size == 0 && hasNewline:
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
	return display.Escape(rest[:size]), note
}

// escape escapes part of a line. It draws spaces only if they are the difference.
// A final carriage return is otherwise dropped, unless the line continues.
func (s diffSide) escape(text string, continues bool) string {
	if s.showSpaces {
		return strings.ReplaceAll(display.Escape(text), " ", "·")
	}
	if !continues {
		text = strings.TrimSuffix(text, "\r")
	}
	return display.Escape(text)
}

// cutLeft keeps as much of the end of s as fits in columns.
func cutLeft(s string, columns int, alreadyCut bool) string {
	if !alreadyCut && display.Width(s) <= columns {
		return s
	}
	runes := []rune(s)
	from, free := len(runes), columns-1
	for ; from > 0; from-- {
		if free -= display.Width(string(runes[from-1])); free < 0 {
			break
		}
	}
	return "…" + string(runes[from:])
}
