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
			if row[column] != "" {
				row[column] = strings.Repeat(" ", width-display.Width(row[column])) + row[column]
			}
		}
	}
}
