package statement

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
)

const columnGap = "  "

func isTable(lines []string) bool {
	if len(lines) < 2 || !strings.Contains(lines[0], "|") || !strings.Contains(lines[1], "|") {
		return false
	}
	return !slices.ContainsFunc(cells(lines[1]), func(cell string) bool {
		dashes := strings.Trim(cell, ":")
		return dashes == "" || run(dashes, '-') != len(dashes)
	})
}

// cells splits a row at its bars, except those escaped or inside code or a
// formula, such as $|S|$.
func cells(line string) (out []string) {
	s := strings.TrimPrefix(strings.TrimSpace(line), "|")
	start := 0
	add := func(end int) {
		out = append(out, strings.ReplaceAll(strings.TrimSpace(s[start:end]), `\|`, "|"))
		start = end + 1
	}
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '`':
			_, n := codeSpan(s[i:])
			i += max(n, run(s[i:], '`')) - 1
		case '$':
			if formula, n := mathSpan(s[:i], s[i:]); n > 0 && strings.Count(formula, "|")%2 == 0 {
				i += n - 1
			}
		case '|':
			add(i)
		}
	}
	if start < len(s) || len(out) == 0 {
		add(len(s))
	}
	return out
}

func (r renderer) table(lines []string) (out []string, used int) {
	for used = 2; used < len(lines) && !blank(lines[used]) && strings.Contains(lines[used], "|"); {
		used++
	}
	var rows [][][]span
	var widths []int
	for i, line := range slices.Concat(lines[:1], lines[2:used]) {
		var row [][]span
		for j, cell := range cells(line) {
			spans := r.inline(cell)
			if i == 0 {
				spans = embolden(spans)
			}
			if j == len(widths) {
				widths = append(widths, 1)
			}
			widths[j] = max(widths[j], widest(r.wrap(spans, r.columns)))
			row = append(row, spans)
		}
		rows = append(rows, row)
	}
	narrow(widths, r.columns-len(columnGap)*(len(widths)-1))

	aligns := cells(lines[1])
	for i, row := range rows {
		out = append(out, r.row(row, widths, aligns)...)
		if i == 0 {
			rules := make([]string, len(widths))
			for j, width := range widths {
				rules[j] = strings.Repeat("─", width)
			}
			out = append(out, r.palette.Dim(strings.Join(rules, columnGap)))
		}
	}
	return out, used
}

// narrow lowers the greatest widths until they all fit in room, or reach minColumns.
func narrow(widths []int, room int) {
	for limit := slices.Max(widths); limit >= minColumns; limit-- {
		total := 0
		for i := range widths {
			widths[i] = min(widths[i], limit)
			total += widths[i]
		}
		if total <= room {
			return
		}
	}
}

// row lays out cells side by side, each wrapped to its column.
func (r renderer) row(row [][]span, widths []int, aligns []string) []string {
	wrapped := make([][]string, len(row))
	height := 1
	for j, cell := range row {
		wrapped[j] = r.wrap(cell, widths[j])
		height = max(height, len(wrapped[j]))
	}
	out := make([]string, height)
	for i := range out {
		var line strings.Builder
		for j, cell := range wrapped {
			text := ""
			if i < len(cell) {
				text = cell[i]
			}
			if j < len(aligns) && strings.HasSuffix(aligns[j], ":") {
				lead := max(widths[j]-display.Width(text), 0)
				if strings.HasPrefix(aligns[j], ":") {
					lead /= 2
				}
				text = strings.Repeat(" ", lead) + text
			}
			line.WriteString(display.Pad(text, widths[j]) + columnGap)
		}
		out[i] = line.String()
	}
	return out
}
