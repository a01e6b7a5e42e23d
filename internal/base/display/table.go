package display

import (
	"io"
	"strconv"
	"strings"
)

// Table writes rows in columns two spaces apart, with no trailing blanks. Cells
// may be coloured, so the caller escapes them. Write errors are ignored: a
// caller that cares passes a writer that records them.
func Table(w io.Writer, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(Pad(cell, widths[i]+2))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	_, _ = io.WriteString(w, out.String())
}

// Count returns a number with its noun, whose plural must be regular: "1 test",
// "1,200 tests", "2 processes", "3 entries".
func Count(n int, noun string) string {
	number := strconv.Itoa(n)
	for i := len(number) - 3; i > 0 && number[i-1] != '-'; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	if n != 1 {
		noun = plural(noun)
	}
	return number + " " + noun
}

func plural(noun string) string {
	for _, end := range []string{"s", "x", "ch", "sh"} {
		if strings.HasSuffix(noun, end) {
			return noun + "es"
		}
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		return stem + "ies"
	}
	return noun + "s"
}
