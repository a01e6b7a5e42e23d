package statement

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// reach bounds the search for a closing mark, which keeps a text full of
// unclosed ones from taking quadratic time.
const reach = 2000

func within(s string) string { return s[:min(len(s), reach)] }

// inline parses the text of a paragraph, a heading or a cell.
func (r renderer) inline(s string) (spans []span) {
	open := map[string]int{} // the span of each emphasis mark that awaits its twin
	for i := 0; i < len(s); {
		n := strings.IndexAny(s[i:], "\\`$*_![<&")
		if n < 0 {
			n = len(s) - i
		}
		if n > 0 {
			spans = append(spans, span{text: s[i : i+n]})
			i += n
			continue
		}
		if found, n := r.construct(s[:i], s[i:]); n > 0 {
			spans = append(spans, found...)
			i += n
			continue
		}
		n = 1
		if strings.IndexByte("*_`$", s[i]) >= 0 {
			n = run(s[i:], s[i])
		}
		mark := s[i : i+n]
		opens, closes := emphasis(s[:i], mark, s[i+n:])
		i += n
		if start, ok := open[mark]; ok && closes {
			spans[start].text = ""
			embolden(spans[start:])
			delete(open, mark)
			continue
		}
		if opens {
			open[mark] = len(spans)
		}
		spans = append(spans, span{text: mark})
	}
	return spans
}

// emphasis says what mark can do. Stars that touch an operand on their outer side
// are multiplication, but Korean particles do follow a closing mark directly.
func emphasis(before, mark, after string) (opens, closes bool) {
	if len(mark) > 3 || mark[0] != '*' && mark[0] != '_' {
		return false, false
	}
	prev, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	opens = after != "" && !unicode.IsSpace(next) && !strings.ContainsRune(",)'", next) &&
		!isAlphanumeric(prev) && prev != ')' && prev != ']' && (mark[0] == '*' || !unicode.IsLetter(prev))
	closes = !unicode.IsSpace(prev) && prev != '(' && prev != '\'' && (!isAlphanumeric(next) || len(mark) > 1)
	return opens, closes
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlphanumeric(r rune) bool { return isLetter(r) || isDigit(r) }

// construct parses what starts s, and returns its length, or 0 if it is just text.
func (r renderer) construct(before, s string) ([]span, int) {
	if formula, n := mathSpan(before, s); n > 0 {
		return []span{{text: tex(formula)}}, n
	}
	switch s[0] {
	case '\\':
		if len(s) > 1 && s[1] > ' ' && s[1] <= '~' && !isAlphanumeric(rune(s[1])) {
			return []span{{text: s[1:2]}}, 2
		}
	case '`':
		code, n := codeSpan(s)
		return []span{{text: code, code: true}}, n
	case '!':
		if label, _, n := r.link(s[1:]); n > 0 {
			return image(label), n + 1
		}
	case '[':
		label, address, n := r.link(s)
		// a[i](x) is not a link.
		if prev, _ := utf8.DecodeLastRuneInString(before); n == 0 || r.depth >= maxDepth || (isAlphanumeric(prev) || prev == ']') && !isAddress(address) {
			break
		}
		spans := r.inside(0).inline(label)
		if address != label && address != "" && address[0] != '#' {
			spans = append(spans, span{text: " (" + address + ")", dim: true})
		}
		return spans, n
	case '<':
		return r.tag(within(s))
	case '&':
		if end := strings.IndexByte(s[:min(len(s), 12)], ';'); end > 0 {
			// An entity becomes one character; anything longer was only half understood.
			if text := html.UnescapeString(s[:end+1]); utf8.RuneCountInString(text) == 1 {
				return []span{{text: text}}, end + 1
			}
		}
	}
	return nil, 0
}

func image(alt string) []span {
	if blank(alt) {
		return []span{{text: "[image]", dim: true}}
	}
	return []span{{text: "[image: " + alt + "]", dim: true}}
}

func codeSpan(s string) (code string, length int) {
	s = within(s)
	n := run(s, '`')
	for i := n; i < len(s); i++ {
		m := run(s[i:], '`')
		if m == n {
			if code = s[n:i]; code[0] == ' ' && code[len(code)-1] == ' ' && !blank(code) {
				code = code[1 : len(code)-1]
			}
			return code, i + n
		}
		i += m
	}
	return "", 0
}

// mathSpan parses a formula between \( and \), \[ and \], or one to three dollars.
func mathSpan(before, s string) (formula string, length int) {
	s = within(s)
	looksLikeTeX := func() bool { return strings.ContainsAny(formula, `\^_=`) }
	for _, marks := range [][2]string{{`\(`, `\)`}, {`\[`, `\]`}} {
		if rest, ok := strings.CutPrefix(s, marks[0]); ok {
			// a\[i\] is only Markdown's way to write brackets.
			if formula, _, ok = strings.Cut(rest, marks[1]); ok && (marks[0] == `\(` || looksLikeTeX()) {
				return formula, len(formula) + 4
			}
		}
	}
	n := run(s, '$')
	if n == 0 || n > 3 {
		return "", 0
	}
	end := n
	for ; end < len(s) && s[end] != '$'; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	if end >= len(s) || run(s[end:], '$') < n {
		return "", 0
	}
	formula = s[n:end]
	if n == 1 {
		// These are prices: "$5 and $10", "$5-$10", "5$ or 6$", "$5, so $n$ is".
		prev, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(s[end+1:])
		first, last := formula[0], formula[len(formula)-1]
		if isDigit(prev) || isDigit(next) || strings.Contains(formula, "`") ||
			(first == ' ' || last == ' ') && (!looksLikeTeX() || isAlphanumeric(next) || next == '\\') {
			return "", 0
		}
	}
	return formula, end + n
}

// link parses [label](address), [label][name] or [name].
func (r renderer) link(s string) (label, address string, length int) {
	s = within(s)
	end := closing(s, '[', ']')
	if end < 0 {
		return "", "", 0
	}
	label, rest := s[1:end], s[end+1:]
	if n := closing(rest, '(', ')'); n > 0 {
		address, title, _ := strings.Cut(strings.TrimSpace(rest[1:n]), " ")
		if title != "" && !strings.HasPrefix(title, `"`) {
			return "", "", 0
		}
		return label, strings.Trim(address, "<>"), end + n + 2
	}
	name, length := label, end+1
	if n := closing(rest, '[', ']'); n > 0 {
		if length += n + 1; n > 1 {
			name = rest[1:n]
		}
	}
	if address, ok := r.links[strings.ToLower(name)]; ok {
		return label, address, length
	}
	return "", "", 0
}

// closing returns the index of the bracket that closes the one starting s, or -1.
func closing(s string, left, right byte) int {
	if s == "" || s[0] != left {
		return -1
	}
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case left:
			depth++
		case right:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func isAddress(s string) bool {
	return (strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://")) && !strings.Contains(s, " ")
}

// tag parses the little HTML that statements use. The rest, like vector<int>, is text.
func (r renderer) tag(s string) ([]span, int) {
	if end := strings.Index(s, "-->"); end > 0 && strings.HasPrefix(s, "<!--") {
		return nil, end + len("-->")
	}
	name, rest, ok := strings.Cut(s[1:], ">")
	if !ok {
		return nil, 0
	}
	n := len(name) + 2
	switch {
	case isAddress(name):
		return []span{{text: name}}, n
	case strings.TrimRight(name, " /") == "br":
		return []span{{text: "\n"}}, n
	case strings.HasPrefix(name, "img "):
		_, alt, _ := strings.Cut(name, `alt="`)
		alt, _, _ = strings.Cut(alt, `"`)
		return image(html.UnescapeString(alt)), n
	}
	body, _, ok := strings.Cut(rest, "</"+name+">")
	if !ok || r.depth >= maxDepth {
		return nil, 0
	}
	n += len(body) + len(name) + 3
	switch name {
	case "sup":
		return []span{{text: script('^', html.UnescapeString(body))}}, n
	case "sub":
		return []span{{text: script('_', html.UnescapeString(body))}}, n
	case "code", "kbd", "tt":
		return []span{{text: html.UnescapeString(body), code: true}}, n
	case "b", "i", "u", "em", "strong":
		return embolden(r.inside(0).inline(body)), n
	case "p", "span", "var", "center":
		return r.inside(0).inline(body), n
	}
	return nil, 0
}
