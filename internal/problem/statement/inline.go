package statement

import (
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

// inline returns the text of a paragraph, a heading or a cell.
func (r renderer) inline(parent ast.Node) []span {
	return r.appendSpans(nil, slices.Collect(parent.Children()))
}

func (r renderer) appendSpans(out []span, nodes []ast.Node) []span {
	for i := 0; i < len(nodes); i++ {
		switch n := nodes[i].(type) {
		case *ast.Text:
			out = append(out, span{text: n.Value.Value(r.source)})
			if n.HardLineBreak() {
				out = append(out, span{text: "\n"})
			} else if n.SoftLineBreak() {
				out = append(out, span{text: " "})
			}
		case *ast.CodeSpan:
			out = append(out, span{text: n.Value.Value(r.source), code: true})
		case *ast.Emphasis, *ast.Strong:
			start := len(out)
			out = r.appendSpans(out, slices.Collect(n.Children()))
			setBold(out[start:])
		case *ast.Image:
			s := image(plainText(r.inline(n)))
			s.picture = n.Destination.Value(r.source)
			out = append(out, s)
		case *ast.Link:
			out = append(out, r.link(n)...)
		case *ast.AutoLink:
			label := n.Label.Value(r.source)
			if !isURL(label) { // as in list<std::string>
				label = "<" + label + ">"
			}
			out = append(out, span{text: label})
		case *ast.RawHTML:
			spans, used := r.element(n.Value.Value(r.source), nodes[i+1:])
			out, i = append(out, spans...), i+used
		}
	}
	return out
}

func (r renderer) link(n *ast.Link) []span {
	label, url := r.inline(n), n.Destination.Value(r.source)
	prev, _ := utf8.DecodeLastRune(r.source[:n.Pos()])
	switch {
	case n.Reference != nil && !isURL(url): // its definition is prose
		return []span{{text: "[" + plainText(label) + "]"}}
	case endsOperand(prev) && !isURL(url): // a[i](x)
		return []span{{text: "[" + plainText(label) + "](" + url + ")"}}
	case url == "" || url[0] == '#' || url == plainText(label):
		return label
	}
	return append(label, span{text: " (" + url + ")", dim: true})
}

// element renders the little HTML that statements use, and returns how many of the nodes
// after the tag that took. Any other tag, like that of vector<int>, is text.
func (r renderer) element(tag string, after []ast.Node) (out []span, used int) {
	name := strings.Trim(tag, "<> /")
	switch {
	case name == "br":
		return []span{{text: "\n"}}, 0
	case strings.HasPrefix(name, "img "):
		s := image(attribute(tag, "alt"))
		s.picture = attribute(tag, "src")
		return []span{s}, 0
	}
	style, end := elements[name], -1
	if style != nil {
		end = slices.IndexFunc(after[:min(len(after), maxLookahead)], func(n ast.Node) bool {
			closing, ok := n.(*ast.RawHTML)
			return ok && closing.Value.Value(r.source) == "</"+name+">"
		})
	}
	if end < 0 || tag[1] == '/' {
		return []span{{text: strings.ReplaceAll(tag, "\n", " ")}}, 0
	}
	return style(r.appendSpans(nil, after[:end])), end + 1
}

func attribute(tag, name string) string {
	_, value, _ := strings.Cut(tag, name+`="`)
	value, _, _ = strings.Cut(value, `"`)
	return html.UnescapeString(value)
}

// elements gives the style of each known element's content.
var elements = map[string]func([]span) []span{
	"b": setBold, "i": setBold, "u": setBold, "em": setBold, "strong": setBold,
	"p": unstyled, "span": unstyled, "var": unstyled, "center": unstyled,
	"code": asCode, "kbd": asCode, "tt": asCode,
	"sup": func(s []span) []span { return []span{{text: script('^', plainText(s))}} },
	"sub": func(s []span) []span { return []span{{text: script('_', plainText(s))}} },
}

func unstyled(spans []span) []span { return spans }

func asCode(spans []span) []span { return []span{{text: plainText(spans), code: true}} }

func isURL(s string) bool { return strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://") }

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
