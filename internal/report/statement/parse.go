package statement

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// parse leaves out goldmark's HTML and autolink parsers, which would take
// vector<int> and list<std::string> for markup.
func parse(source []byte) ast.Node {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			tableParser{},
			conditional{parser.NewSetextHeadingParser(), isLongUnderline},
			parser.NewThematicBreakParser(),
			conditional{listParser{parser.NewListParser()}, canNest},
			parser.NewListItemParser(),
			parser.NewCodeBlockParser(),
			conditional{parser.NewATXHeadingParser(), hasTitle},
			parser.NewFencedCodeBlockParser(),
			conditional{parser.NewBlockquoteParser(), canNest},
			mathBlockParser{},
			commentParser{lastEnd: bytes.LastIndex(source, []byte(commentEnd))},
			parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			&limited{InlineParser: parser.NewCodeSpanParser()},
			&limited{InlineParser: inlineParser{`$\`, parseMath}},
			&limited{InlineParser: linkParser{parser.NewLinkParser()}},
			&limited{InlineParser: inlineParser{"<", parseTag}},
			&limited{InlineParser: inlineParser{"*_", parseEmphasis}},
		)...),
		parser.WithParagraphTransformers(inOrder[parser.ParagraphTransformer](urlDefinitions{})...),
	).Parse(source)
}

func inOrder[T any](values ...T) (out []util.PrioritizedValue[T]) {
	for i, v := range values {
		out = append(out, util.Prioritized(v, i))
	}
	return out
}

// A limited is an inline parser that stops after maxMarks matches in a block.
type limited struct {
	parser.InlineParser
	matches int
}

func (l *limited) Parse(parent ast.Node, r text.Reader, pc parser.Context) ast.Node {
	if l.matches == maxMarks {
		return nil
	}
	n := l.InlineParser.Parse(parent, r, pc)
	if n != nil {
		l.matches++
	}
	return n
}

func (l *limited) CloseBlock(parent ast.Node, r text.Reader, pc parser.Context) {
	l.matches = 0
	if closer, ok := l.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, r, pc)
	}
}

// A conditional is a block parser that opens a block only where ok allows.
type conditional struct {
	parser.BlockParser
	ok func(parent ast.Node, line []byte) bool
}

func (c conditional) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := r.PeekLine(); !c.ok(parent, line) {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, r, pc)
}

// isLongUnderline keeps a lone = or - in a formula from making a heading.
func isLongUnderline(_ ast.Node, line []byte) bool { return len(bytes.TrimSpace(line)) > 1 }

// hasTitle keeps a grid's row, such as "# #", from becoming an empty heading.
func hasTitle(_ ast.Node, line []byte) bool { return len(bytes.Trim(line, "# \t\n")) > 0 }

func canNest(parent ast.Node, _ []byte) bool {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindListItem || n.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	return depth < maxDepth
}

// listParser is goldmark's, but also nests a list that is indented by only two
// spaces under "1. ", as many people write it.
type listParser struct{ parser.BlockParser }

func (p listParser) Continue(list ast.Node, r text.Reader, pc parser.Context) parser.State {
	line, _ := r.PeekLine()
	item, indent := list.LastChild().(*ast.ListItem), countLeading(line, ' ')
	if indent >= 2 && indent == item.Offset()-1 && list.(*ast.List).IsOrdered() {
		marker, _, _ := bytes.Cut(line[indent:], []byte(" "))
		if marker = bytes.TrimLeftFunc(marker, isDigit); len(marker) == 1 && bytes.ContainsAny(marker, "-*+.)") {
			item.SetOffset(indent)
		}
	}
	return p.BlockParser.Continue(list, r, pc)
}

// urlDefinitions takes link definitions out of a paragraph only if they are all
// URLs. CommonMark would also hide "[Input]: 3" and the footnote "[^1]: Prime."
type urlDefinitions struct{}

func (urlDefinitions) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	definesOther := func(line text.Segment) bool {
		_, rest, ok := strings.Cut(line.Str(r.Source()), "]:")
		return ok && !strings.HasPrefix(strings.TrimLeft(rest, " <"), "http")
	}
	if len(p.Source()) <= maxMarks && !slices.ContainsFunc(p.Source(), definesOther) {
		parser.LinkReferenceParagraphTransformer.Transform(p, r, pc)
	}
}

// A customBlock is a block that goldmark does not know. goldmark still parses
// its Source as inline text.
type customBlock struct {
	ast.BaseBlock
	kind   ast.NodeKind
	closed bool     // its last line has been read
	aligns []string // of a table: the cells of the delimiter row
}

var (
	kindMath    = ast.NewNodeKind("Math")
	kindComment = ast.NewNodeKind("Comment")
	kindTable   = ast.NewNodeKind("Table")
	kindRow     = ast.NewNodeKind("Row")
)

func newBlock(kind ast.NodeKind) *customBlock {
	b := &customBlock{kind: kind}
	b.Init(b)
	return b
}

func (b *customBlock) Kind() ast.NodeKind        { return b.kind }
func (b *customBlock) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(b, nil) }

// blockDefaults has the methods that our block parsers share.
type blockDefaults struct{}

func (blockDefaults) Close(ast.Node, text.Reader, parser.Context) {}
func (blockDefaults) CanInterruptParagraph() bool                 { return false }
func (blockDefaults) CanAcceptIndentedLine() bool                 { return false }

// takeLine consumes the rest of the line, and returns it without its indent.
func takeLine(r text.Reader) text.Segment {
	_, line := r.PeekLine()
	r.AdvanceToEOL()
	return line.TrimLeftSpace(r.Source())
}

// mathBlockParser reads from a line "$$" to the next $$ or blank line, so that
// a line such as "+ b" in between starts no list.
type mathBlockParser struct{ blockDefaults }

func (mathBlockParser) Trigger() []byte { return []byte("$") }

func (mathBlockParser) Open(_ ast.Node, r text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if line, _ := r.PeekLine(); string(bytes.TrimSpace(line)) != "$$" {
		return nil, parser.NoChildren
	}
	b := newBlock(kindMath)
	b.AppendSource(takeLine(r))
	return b, parser.NoChildren
}

func (mathBlockParser) Continue(n ast.Node, r text.Reader, _ parser.Context) parser.State {
	b := n.(*customBlock)
	line, _ := r.PeekLine()
	if b.closed || util.IsBlank(line) {
		return parser.Close
	}
	b.closed = bytes.Contains(line, []byte("$$"))
	b.AppendSource(takeLine(r))
	return parser.Continue | parser.NoChildren
}

const commentStart, commentEnd = "<!--", "-->"

// commentParser reads an HTML comment that starts a block and may span blank
// lines. The block's text is what follows the comment on its last line.
type commentParser struct {
	blockDefaults
	lastEnd int // offset of the last commentEnd; a comment that starts later is text
}

func (commentParser) Trigger() []byte { return []byte("<") }

func (p commentParser) Open(_ ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, at := r.PeekLine(); at.Start > p.lastEnd || !bytes.HasPrefix(bytes.TrimSpace(line), []byte(commentStart)) {
		return nil, parser.NoChildren
	}
	b := newBlock(kindComment)
	p.Continue(b, r, pc)
	return b, parser.NoChildren
}

func (commentParser) Continue(n ast.Node, r text.Reader, _ parser.Context) parser.State {
	b := n.(*customBlock)
	if b.closed {
		return parser.Close
	}
	line := takeLine(r)
	if _, after, ok := bytes.Cut(line.Bytes(r.Source()), []byte(commentEnd)); ok {
		b.SetSource(nil)
		b.closed, line = true, line.WithStart(line.Stop-len(after))
	}
	if !line.IsEmpty() {
		b.AppendSource(line)
	}
	return parser.Continue | parser.NoChildren
}
