package statement

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/judge/judge/internal/base/display"
)

const (
	codeIndent = "    "
	maxNesting = 32 // of quotes and lists, each of which widens every line inside it
)

// A renderer lays out blocks as lines of a given width.
type renderer struct {
	source  []byte
	palette display.Palette
	columns int
	depth   int
}

// indented returns the renderer for text behind a margin.
func (r renderer) indented(margin int) renderer {
	r.columns, r.depth = max(r.columns-margin, minColumns), r.depth+1
	return r
}

// blocks renders the children of parent a blank line apart. A nested list gets
// that line only if the source has it.
func (r renderer) blocks(parent ast.Node) (out []string) {
	for n := range parent.Children() {
		lines := r.block(n)
		tight := n.Kind() == ast.KindList && parent.Kind() != ast.KindDocument && !followsBlankLine(n)
		if len(out) > 0 && len(lines) > 0 && !tight {
			out = append(out, "")
		}
		out = append(out, lines...)
	}
	return out
}

func followsBlankLine(n ast.Node) bool { return n.(ast.BlockNode).HasBlankPreviousLines() }

func (r renderer) block(n ast.Node) []string {
	if r.depth > maxNesting && nests(n) {
		return r.flatten(nil, n)
	}
	switch n.Kind() {
	case ast.KindHeading:
		return r.heading(n.(*ast.Heading))
	case ast.KindCodeBlock:
		return r.code(n.(*ast.CodeBlock))
	case ast.KindThematicBreak:
		return []string{r.palette.Dim(strings.Repeat("─", min(r.columns, defaultColumns)))}
	case ast.KindBlockquote:
		bar := r.palette.Dim("│") + " "
		return prefix(r.indented(2).blocks(n), bar, bar)
	case ast.KindList:
		return r.list(n.(*ast.List))
	case ast.KindLinkReferenceDefinition:
		d := n.(*ast.LinkReferenceDefinition)
		if url := d.Destination.Value(r.source); !isURL(url) { // prose, such as "[Input]: 3"
			return r.wrap([]span{{text: "[" + d.Label.Value(r.source) + "]: " + url}}, r.columns)
		}
	case tables.KindTable:
		return r.table(n)
	}
	return r.wrap(r.inline(n), r.columns)
}

func nests(n ast.Node) bool {
	return n.Kind() == ast.KindBlockquote || n.Kind() == ast.KindList || n.Kind() == ast.KindListItem
}

// flatten appends the blocks in n to out, without the margins of its quotes and lists.
func (r renderer) flatten(out []string, n ast.Node) []string {
	if !nests(n) {
		return append(out, r.block(n)...)
	}
	for child := range n.Children() {
		out = r.flatten(out, child)
	}
	return out
}

// heading underlines the first two levels, so that they show without colour.
func (r renderer) heading(h *ast.Heading) []string {
	out := r.wrap(setBold(r.inline(h)), r.columns)
	if h.Level > 2 || len(out) == 0 {
		return out
	}
	rule := "─"
	if h.Level == 1 {
		rule = "═"
	}
	return append(out, r.palette.Dim(strings.Repeat(rule, maxWidth(out))))
}

func (r renderer) code(b *ast.CodeBlock) (out []string) {
	if b.Info.Value(r.source) == "math" { // a formula on lines of its own
		formula := []span{{text: tex(strings.ReplaceAll(b.Value.Str(r.source), "\n", " "))}}
		return prefix(r.wrap(formula, r.indented(len(codeIndent)).columns), codeIndent, codeIndent)
	}
	for line := range strings.Lines(b.Value.Str(r.source)) {
		out = append(out, codeIndent+display.EscapeLines(strings.TrimSuffix(line, "\n")))
	}
	return out
}

func (r renderer) list(list *ast.List) (out []string) {
	number := list.Start - 1
	for item := range list.Children() {
		if len(out) > 0 && followsBlankLine(item) {
			out = append(out, "")
		}
		label := "• "
		if list.IsOrdered() {
			// Items may all be written "1.", but the text may refer to a higher number.
			digits, _, _ := bytes.Cut(r.source[item.Pos():], []byte{list.Marker})
			written, _ := strconv.Atoi(string(digits))
			number = max(number+1, written)
			label = strconv.Itoa(number) + ". "
		}
		margin := display.Width(label)
		lines := r.indented(margin).blocks(item)
		if len(lines) == 0 {
			lines = []string{""}
		}
		out = append(out, prefix(lines, label, strings.Repeat(" ", margin))...)
	}
	return out
}

func prefix(lines []string, first, others string) []string {
	for i := range lines {
		lines[i], first = first+lines[i], others
	}
	return lines
}

func maxWidth(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, display.Width(line))
	}
	return width
}
