// Package statement renders a problem statement, in Markdown with a little TeX,
// as terminal text, or as LaTeX (latex.go).
//
// Formulas become plain text first (formula.go, tex.go). goldmark then parses the
// Markdown. Each block of its tree becomes lines (block.go, table.go), and the text of a
// block becomes styled spans (inline.go) that are escaped and wrapped (wrap.go).
//
// Two rules override CommonMark. Arithmetic is not markup: a*b*c and a[i](x)
// stay as they are. Unknown HTML and TeX are shown as written, never dropped.
package statement

import (
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

const (
	defaultColumns = 80
	// minColumns leaves deeply nested text some room, even beyond the margin.
	minColumns = 8

	// Parsing takes hundreds of bytes for each mark and each cell of a table. A long
	// statement has a few thousand marks.
	maxMarks = 50_000
	maxCells = 200_000
)

// Render writes markdown to w, wrapped to columns, or to 80 if columns is not
// positive. Code is never wrapped, and a text with too much markup is shown as written.
// The only errors are those of w.
func Render(w io.Writer, markdown string, columns int, p display.Palette) error {
	if columns <= 0 {
		columns = defaultColumns
	}
	markdown = string(textfile.Decode([]byte(markdown)))
	if tooMuchMarkup(markdown) {
		_, err := io.WriteString(w, display.EscapeLines(strings.TrimSuffix(markdown, "\n"))+"\n")
		return err
	}
	source := []byte(replaceFormulas(markdown, plainFormula))
	r := renderer{source: source, palette: p, columns: max(columns, minColumns)}
	var out strings.Builder
	for _, line := range r.blocks(parse(source)) {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// tooMuchMarkup counts the marks, and the cells if every line were a row of the widest
// table: a short row is filled with empty cells.
func tooMuchMarkup(markdown string) bool {
	var marks, lines, columns int
	for line := range strings.Lines(markdown) {
		lines, columns = lines+1, max(columns, strings.Count(line, "|"))
		for _, mark := range []string{"*", "_", "`", "[", "]", "<", ">", "$", `\`, "|", "- ", "+ ", ". ", ") "} {
			marks += strings.Count(line, mark)
		}
		if marks+lines > maxMarks || lines*columns > maxCells {
			return true
		}
	}
	return false
}

// parse reads CommonMark with tables. It has no HTML blocks, so that Markdown goes on
// inside <p>.
func parse(source []byte) ast.Node {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
			parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewRawHTMLParser(),
			parser.NewEmphasisParser(parser.WithParseDelimiterFunc(parseEmphasisMark)),
		)...),
		parser.WithParagraphTransformers(inOrder(parser.LinkReferenceParagraphTransformer)...),
		parser.WithExtensions(extension.NewTableParser()),
	).Parse(source)
}

func inOrder[T any](values ...T) (out []util.PrioritizedValue[T]) {
	for i, v := range values {
		out = append(out, util.Prioritized(v, i))
	}
	return out
}

// parseEmphasisMark decides which stars open and close emphasis. Those that touch an
// operand on their outer side are multiplication, but a Korean particle may follow a
// closing mark directly.
func parseEmphasisMark(r text.Reader, minimum int, processor parser.DelimiterProcessor, pc parser.Context) ast.Node {
	line, at := r.PeekLine()
	if line[0] != '*' {
		return parser.ParseDelimiter(r, minimum, processor, pc)
	}
	n, prev := len(line)-len(bytes.TrimLeft(line, "*")), r.PrecedingCharacter()
	next, _ := utf8.DecodeRune(line[n:])
	opens := n < len(line) && !unicode.IsSpace(next) && !strings.ContainsRune(",)'", next) && !endsOperand(prev)
	closes := !unicode.IsSpace(prev) && prev != '(' && prev != '\'' && (!isAlphanumeric(next) || n > 1 && !isDigit(next))
	d := parser.NewDelimiter(opens, closes, n, '*', processor)
	d.Value = text.NewSingleLineValueFromSegment(at.WithStop(at.Start+n), r.Decoder())
	r.Advance(n)
	pc.PushDelimiter(d)
	return d
}

func endsOperand(r rune) bool { return isAlphanumeric(r) || r == ')' || r == ']' }
