package statement

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// inline returns the text of a paragraph, a heading or a cell.
func (r renderer) inline(parent ast.Node) []span { return r.appendSpans(nil, parent, false) }

func (r renderer) appendSpans(spans []span, parent ast.Node, bold bool) []span {
	add := func(s span) {
		s.bold = bold
		spans = append(spans, s)
	}
	for n := range parent.Children() {
		switch n := n.(type) {
		case *ast.Text:
			add(span{text: n.Value.Value(r.source)})
			if n.HardLineBreak() {
				add(span{text: "\n"})
			} else if n.SoftLineBreak() {
				add(span{text: " "})
			}
		case *ast.CodeSpan:
			add(span{text: n.Value.Value(r.source), code: true})
		case *ast.Image:
			add(image(plainText(r.inline(n))))
		case *ast.Link:
			start := len(spans)
			spans = r.appendSpans(spans, n, bold)
			if url := n.Destination.Value(r.source); url != plainText(spans[start:]) && url != "" && url[0] != '#' {
				add(span{text: " (" + url + ")", dim: true})
			}
		case *spanNode:
			add(n.span)
			spans = r.appendSpans(spans, n, bold || n.span.bold)
		}
	}
	return spans
}

func plainText(spans []span) string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(s.text)
	}
	return b.String()
}

func image(alt string) span {
	if strings.TrimSpace(alt) == "" {
		return span{text: "[image]", dim: true}
	}
	return span{text: "[image: " + alt + "]", dim: true}
}

// A spanNode is what our inline parsers produce: finished text, or a style for
// its children.
type spanNode struct {
	ast.BaseInline
	span span
}

var kindSpan = ast.NewNodeKind("Span")

func newSpanNode(s span) ast.Node {
	n := &spanNode{span: s}
	n.Init(n)
	return n
}

func (n *spanNode) Kind() ast.NodeKind        { return kindSpan }
func (n *spanNode) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// An inlineParser calls parse at each of its trigger characters. parse returns
// nil if the character is just text.
type inlineParser struct {
	triggers string
	parse    func(text.Reader, parser.Context) ast.Node
}

func (p inlineParser) Trigger() []byte { return []byte(p.triggers) }

func (p inlineParser) Parse(_ ast.Node, r text.Reader, pc parser.Context) ast.Node {
	return p.parse(r, pc)
}

// maxLookahead limits the search for a closing mark, so that many unclosed ones
// do not take quadratic time.
const maxLookahead = 2000

func lookahead(s string) string { return s[:min(len(s), maxLookahead)] }

// peek returns the next maxLookahead bytes of the block, with spaces for line feeds.
func peek(r text.Reader) string {
	defer r.SetPosition(r.Position())
	var b []byte
	for line, _ := r.PeekLine(); line != nil && len(b) < maxLookahead; line, _ = r.PeekLine() {
		b = append(b, line[:min(len(line), maxLookahead-len(b))]...)
		r.AdvanceLine()
	}
	return strings.ReplaceAll(string(b), "\n", " ")
}

// countLeading counts the bytes c that start s.
func countLeading[S string | []byte](s S, c byte) (n int) {
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlphanumeric(r rune) bool { return isLetter(r) || isDigit(r) }

func isURL(s string) bool {
	return (strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://")) && !strings.Contains(s, " ")
}

func parseMath(r text.Reader, _ parser.Context) ast.Node {
	s := peek(r)
	formula, n := mathSpan(r.PrecedingCharacter(), s)
	if n == 0 {
		// The second dollar of an unclosed $$ opens nothing.
		if n = countLeading(s, '$'); n < 2 {
			return nil
		}
		formula = s[:n]
	}
	r.Advance(n)
	return newSpanNode(span{text: tex(formula)})
}

// mathSpan parses a formula between \( and \), \[ and \], or one to three
// dollars. prev is the character before s. length is 0 if s starts with none.
func mathSpan(prev rune, s string) (formula string, length int) {
	looksLikeTeX := func() bool { return strings.ContainsAny(formula, `\^_=`) }
	for _, marks := range [][2]string{{`\(`, `\)`}, {`\[`, `\]`}} {
		if rest, ok := strings.CutPrefix(s, marks[0]); ok {
			// a\[i\] is only Markdown's way to write brackets.
			if formula, _, ok = strings.Cut(rest, marks[1]); ok && (marks[0] == `\(` || looksLikeTeX()) {
				return formula, len(formula) + 4
			}
		}
	}
	n := countLeading(s, '$')
	if n == 0 || n > 3 {
		return "", 0
	}
	end := n
	for ; end < len(s) && s[end] != '$'; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	if end >= len(s) || countLeading(s[end:], '$') < n {
		return "", 0
	}
	formula = s[n:end]
	if strings.Contains(formula, "</") { // as in <b>$</b>5 or <b>$</b>6
		return "", 0
	}
	if n == 1 {
		// These are prices: "$5 and $10", "$5-$10", "5$ or 6$", "$5, so $n$ is".
		next, _ := utf8.DecodeRuneInString(s[end+1:])
		first, last := formula[0], formula[len(formula)-1]
		if isDigit(prev) || isDigit(next) || strings.Contains(formula, "`") ||
			(first == ' ' || last == ' ') && (!looksLikeTeX() || isAlphanumeric(next) || next == '\\') {
			return "", 0
		}
	}
	return formula, end + n
}

// parseEmphasis replaces CommonMark's flanking rules. Stars that touch an operand
// on their outer side are multiplication, but a Korean particle may follow a
// closing mark directly.
func parseEmphasis(r text.Reader, pc parser.Context) ast.Node {
	line, _ := r.PeekLine()
	mark, n := line[0], countLeading(line, line[0])
	prev := r.PrecedingCharacter()
	next, _ := utf8.DecodeRune(line[n:])
	opens := n <= 3 && n < len(line) && !unicode.IsSpace(next) && !strings.ContainsRune(",)'", next) &&
		!isAlphanumeric(prev) && prev != ')' && prev != ']' && (mark == '*' || !unicode.IsLetter(prev))
	closes := n <= 3 && !unicode.IsSpace(prev) && prev != '(' && prev != '\'' && (!isAlphanumeric(next) || n > 1)
	return pushDelimiter(r, pc, n, parser.NewDelimiter(opens, closes, n, mark, pairStyle{bold: true}))
}

// pushDelimiter consumes the n bytes of d. goldmark pairs delimiters at the end
// of the block, and turns those without a partner back into text.
func pushDelimiter(r text.Reader, pc parser.Context, n int, d *parser.Delimiter) ast.Node {
	_, at := r.PeekLine()
	d.Value = text.NewSingleLineValueFromSegment(at.WithStop(at.Start+n), r.Decoder())
	r.Advance(n)
	pc.PushDelimiter(d)
	return d
}

// A pairStyle is the style of the text between two delimiters.
type pairStyle span

func (pairStyle) IsDelimiter(byte) bool  { return true }
func (s pairStyle) OnMatch(int) ast.Node { return newSpanNode(span(s)) }

// CanOpenCloser does not pair * with **, as in "*p = 2**10". *** pairs with both.
func (pairStyle) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char && opener.OriginalLength+closer.OriginalLength != 3
}

// linkParser is goldmark's, except that a[i](x) is not a link.
type linkParser struct{ parser.InlineParser }

func (p linkParser) Parse(parent ast.Node, r text.Reader, pc parser.Context) ast.Node {
	n := p.InlineParser.Parse(parent, r, pc)
	link, ok := n.(*ast.Link)
	if !ok || isURL(link.Destination.Value(r.Source())) {
		return n
	}
	if prev, _ := utf8.DecodeLastRune(r.Source()[:link.Pos()]); !isAlphanumeric(prev) && prev != ']' {
		return n
	}
	_, end := r.Position()
	written := r.ValueBetween(link.Pos(), end.Start).Value(r.Source())
	return newSpanNode(span{text: strings.ReplaceAll(written, "\n", " ")})
}

func (p linkParser) CloseBlock(parent ast.Node, r text.Reader, pc parser.Context) {
	p.InlineParser.(parser.CloseBlocker).CloseBlock(parent, r, pc)
}

// Markdown goes on inside these elements.
var (
	boldTags      = []string{"b", "i", "u", "em", "strong"}
	containerTags = append([]string{"p", "span", "var", "center"}, boldTags...)
)

// parseTag parses the little HTML that statements use. The rest, like
// vector<int>, is text.
func parseTag(r text.Reader, pc parser.Context) ast.Node {
	s := peek(r)
	if end := strings.Index(s, commentEnd); end > 0 && strings.HasPrefix(s, commentStart) {
		r.Advance(end + len(commentEnd))
		return parser.Nil
	}
	tag, rest, ok := strings.Cut(s[1:], ">")
	if !ok {
		return nil
	}
	length := len(tag) + len("<>")
	name, isEnd := strings.CutPrefix(tag, "/")
	if i := slices.Index(containerTags, name); i >= 0 {
		// Delimiters pair up by their character, so each tag gets its own.
		style := pairStyle{bold: slices.Contains(boldTags, name)}
		return pushDelimiter(r, pc, length, parser.NewDelimiter(!isEnd, isEnd, 1, byte(i), style))
	}
	body, _, hasEnd := strings.Cut(rest, "</"+tag+">")
	withBody := length + len(body) + len("</>") + len(tag)
	var out span
	switch {
	case isURL(tag):
		out.text = tag
	case strings.TrimRight(tag, " /") == "br":
		out.text = "\n"
	case strings.HasPrefix(tag, "img "):
		_, alt, _ := strings.Cut(tag, `alt="`)
		alt, _, _ = strings.Cut(alt, `"`)
		out = image(html.UnescapeString(alt))
	case hasEnd && tag == "sup":
		out.text, length = script('^', html.UnescapeString(body)), withBody
	case hasEnd && tag == "sub":
		out.text, length = script('_', html.UnescapeString(body)), withBody
	case hasEnd && (tag == "code" || tag == "kbd" || tag == "tt"):
		out, length = span{text: html.UnescapeString(body), code: true}, withBody
	default:
		return nil
	}
	r.Advance(length)
	return newSpanNode(out)
}
