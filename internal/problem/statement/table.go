package statement

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/judge/judge/internal/base/display"
)

const columnGap = "  "

// tableRows returns the header and the other rows.
func tableRows(table ast.Node) []ast.Node {
	rows := []ast.Node{table.FirstChild()}
	if body := rows[0].NextSibling(); body != nil {
		rows = slices.AppendSeq(rows, body.Children())
	}
	return rows
}

func (r renderer) table(table ast.Node) (out []string) {
	nodes := tableRows(table)
	var aligns []tables.Alignment
	for cell := range nodes[0].Children() {
		aligns = append(aligns, cell.(*tables.TableCell).Alignment)
	}
	rows, widths := make([][][]span, len(nodes)), slices.Repeat([]int{1}, len(aligns))
	for i, row := range nodes {
		for j, cell := range slices.Collect(row.Children()) {
			spans := r.inline(cell)
			if i == 0 {
				spans = setBold(spans)
			}
			rows[i], widths[j] = append(rows[i], spans), max(widths[j], maxWidth(r.wrap(spans, r.columns)))
		}
	}
	narrow(widths, r.columns-len(columnGap)*(len(widths)-1))

	var rules []string
	for _, width := range widths {
		rules = append(rules, strings.Repeat("─", width))
	}
	out = append(r.row(rows[0], widths, aligns), r.palette.Dim(strings.Join(rules, columnGap)))
	for _, row := range rows[1:] {
		out = append(out, r.row(row, widths, aligns)...)
	}
	return out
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
func (r renderer) row(row [][]span, widths []int, aligns []tables.Alignment) []string {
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
			switch spare := max(widths[j]-display.Width(text), 0); aligns[j] {
			case tables.AlignRight:
				text = strings.Repeat(" ", spare) + text
			case tables.AlignCenter:
				text = strings.Repeat(" ", spare/2) + text
			}
			line.WriteString(display.Pad(text, widths[j]) + columnGap)
		}
		out[i] = line.String()
	}
	return out
}
