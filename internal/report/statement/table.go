package statement

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/judge/judge/internal/base/display"
)

const columnGap = "  "

// tableParser reads a GitHub table. goldmark's own splits a cell at the bars of
// $|S|$, and then drops the cells that outnumber the header's.
type tableParser struct{ blockDefaults }

func (tableParser) Trigger() []byte             { return []byte("|-:") }
func (tableParser) CanInterruptParagraph() bool { return true }

// Open starts a table at its delimiter row, and takes the header from the end of
// the open paragraph.
func (tableParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	p, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph)
	if !ok || p.Parent() != parent {
		return nil, parser.NoChildren
	}
	source, above := r.Source(), p.Source()
	header := above[len(above)-1]
	_, line := r.PeekLine()
	if !hasBar(source, header) || !hasBar(source, line) {
		return nil, parser.NoChildren
	}
	table := newBlock(kindTable)
	for _, cell := range splitRow(source, line) {
		if dashes := strings.Trim(cell.Str(source), ":"); dashes == "" || strings.Trim(dashes, "-") != "" {
			return nil, parser.NoChildren
		}
		table.aligns = append(table.aligns, cell.Str(source))
	}
	p.SetSource(above[:len(above)-1])
	addRow(table, source, header)
	r.AdvanceToEOL()
	return table, parser.NoChildren
}

func (tableParser) Continue(table ast.Node, r text.Reader, _ parser.Context) parser.State {
	if _, line := r.PeekLine(); !hasBar(r.Source(), line) {
		return parser.Close
	}
	addRow(table, r.Source(), takeLine(r))
	return parser.Continue | parser.NoChildren
}

func hasBar(source []byte, line text.Segment) bool { return strings.Contains(line.Str(source), "|") }

func addRow(table ast.Node, source []byte, line text.Segment) {
	row := newBlock(kindRow)
	for _, segment := range splitRow(source, line) {
		cell := ast.NewParagraph()
		cell.AppendSource(segment)
		row.AppendChild(cell)
	}
	table.AppendChild(row)
}

// splitRow splits a line at its bars, except those escaped or inside code or a
// formula.
func splitRow(source []byte, line text.Segment) (cells []text.Segment) {
	line = line.TrimLeftSpace(source).TrimRightSpace(source)
	s := line.Str(source)
	start := min(countLeading(s, '|'), 1)
	add := func(end int) {
		cell := text.NewSegment(line.Start+start, line.Start+end)
		cells = append(cells, cell.TrimLeftSpace(source).TrimRightSpace(source))
		start = end + 1
	}
	for i := start; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '`':
			ticks := s[i : i+countLeading(s[i:], '`')]
			i += len(ticks) - 1
			if end := strings.Index(lookahead(s[i+1:]), ticks); end >= 0 {
				i += end + len(ticks)
			}
		case '$':
			prev, _ := utf8.DecodeLastRuneInString(s[:i])
			if formula, n := mathSpan(prev, lookahead(s[i:])); n > 0 && strings.Count(formula, "|")%2 == 0 {
				i += n - 1
			}
		case '|':
			add(i)
		}
	}
	if start < len(s) || len(cells) == 0 {
		add(len(s))
	}
	return cells
}

func (r renderer) table(table *customBlock) (out []string) {
	var rows [][][]span
	var widths []int
	for row := range table.Children() {
		var cells [][]span
		for j, cell := range slices.Collect(row.Children()) {
			spans := r.inline(cell)
			for k, s := range spans {
				// In a table a bar may be escaped even inside code.
				spans[k].text = strings.ReplaceAll(s.text, `\|`, "|")
				spans[k].bold = s.bold || len(rows) == 0
			}
			if j == len(widths) {
				widths = append(widths, 1)
			}
			widths[j] = max(widths[j], maxWidth(r.wrap(spans, r.columns)))
			cells = append(cells, spans)
		}
		rows = append(rows, cells)
	}
	narrow(widths, r.columns-len(columnGap)*(len(widths)-1))

	for i, row := range rows {
		out = append(out, r.row(row, widths, table.aligns)...)
		if i == 0 {
			rules := make([]string, len(widths))
			for j, width := range widths {
				rules[j] = strings.Repeat("─", width)
			}
			out = append(out, r.palette.Dim(strings.Join(rules, columnGap)))
		}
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
