// Package statement renders a problem statement, in Markdown with a little TeX,
// as terminal text.
//
// Where Markdown and arithmetic disagree, arithmetic wins: a*b*c keeps its stars.
// Whatever is not understood is shown as written, never dropped.
//
// The parser is our own because goldmark builds its tables and regular
// expressions as the program starts, which every run of the judge would pay for.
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
	// maxDepth bounds the recursion on quotes, lists and TeX groups.
	maxDepth = 16
)

// Render writes markdown to w, wrapped to columns, or to 80 if columns is not
// positive. Code is never wrapped. The only errors are those of w.
func Render(w io.Writer, markdown string, columns int, p display.Palette) error {
	if columns <= 0 {
		columns = defaultColumns
	}
	lines := strings.Split(strings.TrimPrefix(markdown, "\ufeff"), "\n")
	for i, line := range lines {
		lines[i] = expandIndent(strings.TrimSuffix(line, "\r"))
	}
	r := renderer{palette: p, columns: max(columns, minColumns), links: takeLinks(lines)}
	var out strings.Builder
	for _, line := range r.blocks(lines) {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// A renderer lays out the blocks of one container: the page, a quote or an item.
type renderer struct {
	palette display.Palette
	links   map[string]string // addresses by lower-case label
	columns int
	depth   int
}

// inside returns the renderer of a container with a margin of its own.
func (r renderer) inside(margin int) renderer {
	r.columns = max(r.columns-margin, minColumns)
	r.depth++
	return r
}

// expandIndent turns leading tabs into spaces, at stops four columns apart.
func expandIndent(line string) string {
	text := strings.TrimLeft(line, " \t")
	width := 0
	for _, c := range line[:len(line)-len(text)] {
		if width++; c == '\t' {
			width += -width & 3
		}
	}
	return strings.Repeat(" ", width) + text
}

// takeLinks collects definitions such as "[label]: address". It blanks those
// that are referred to, as their addresses will be shown in place.
func takeLinks(lines []string) map[string]string {
	links := map[string]string{}
	mentions := map[string]int{}
	for _, line := range lines {
		for _, part := range strings.Split(line, "[")[1:] {
			if label, _, ok := strings.Cut(part, "]"); ok {
				mentions[strings.ToLower(label)]++
			}
		}
	}
	fence := ""
	for i, line := range lines {
		if fence != "" {
			if closesFence(line, fence) {
				fence = ""
			}
			continue
		}
		fence = openingFence(line)
		label, address, ok := strings.Cut(line, "]: ")
		if !ok || !strings.HasPrefix(label, "[") {
			continue
		}
		label, address = strings.ToLower(label[1:]), strings.TrimSpace(address)
		if isAddress(address) && mentions[label] > 1 {
			links[label], lines[i] = address, ""
		}
	}
	return links
}
