// Package statement renders a problem statement, in Markdown with a little TeX,
// as terminal text.
//
// goldmark parses the Markdown, with the extensions in parse.go, inline.go and
// table.go. Each block of its tree becomes lines (block.go), and the text of a
// block becomes styled spans (inline.go) that are escaped and wrapped (wrap.go).
//
// Two rules override CommonMark. Arithmetic is not markup: a*b*c and a[i](x)
// stay as they are. Unknown HTML and TeX are shown as written, never dropped.
package statement

import (
	"io"
	"strings"

	"github.com/judge/judge/internal/base/display"
)

const (
	defaultColumns = 80
	// minColumns leaves deeply nested text some room, even beyond the margin.
	minColumns = 8
	// maxDepth limits the nesting of quotes, lists and TeX groups.
	maxDepth = 16
	// maxMarks limits how many links, code spans, formulas, tags or emphasis marks
	// one paragraph may have. Further ones are shown as written. Without a limit
	// goldmark takes quadratic time on unclosed brackets and backticks.
	maxMarks = 2000
)

// Render writes markdown to w, wrapped to columns, or to 80 if columns is not
// positive. Code is never wrapped. The only errors are those of w.
func Render(w io.Writer, markdown string, columns int, p display.Palette) error {
	if columns <= 0 {
		columns = defaultColumns
	}
	r := renderer{source: normalize(markdown), palette: p, columns: max(columns, minColumns)}
	var out strings.Builder
	for _, line := range r.blocks(parse(r.source)) {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// normalize drops a byte order mark, ends every line with LF, and expands
// leading tabs to stops four columns apart, so that code keeps its shape
// behind a margin.
func normalize(markdown string) (source []byte) {
	for line := range strings.Lines(strings.TrimPrefix(markdown, "\ufeff")) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		text := strings.TrimLeft(line, " \t")
		width := 0
		for _, c := range line[:len(line)-len(text)] {
			if width++; c == '\t' {
				width += -width & 3
			}
		}
		source = append(source, strings.Repeat(" ", width)+text+"\n"...)
	}
	return source
}
