package statement

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/util"
)

// maxLookahead limits the search for the end of a formula or an HTML element, so that
// many unclosed ones do not take quadratic time.
const maxLookahead = 2000

// joinLines drops the mark of a quote too, and keeps every offset.
var joinLines = strings.NewReplacer("\n>", "  ", "\n", " ")

// replaceFormulas rewrites each TeX formula outside code as the Markdown that replace
// gives. That must come before parsing, or the bars of $|S|$ would split a table's
// cell, and a line "+ b" of a long formula would start a list. It also drops comments.
func replaceFormulas(source string, replace func(formula string) string) string {
	var out strings.Builder
	code, lastComment := codeRanges([]byte(source)), strings.LastIndex(source, "-->")
	for i := 0; i < len(source); {
		rest, n := source[i:], 1
		switch {
		case code[i] > i:
			n = code[i] - i
		case i < lastComment && strings.HasPrefix(rest, "<!--"):
			i += strings.Index(rest, "-->") + len("-->")
			continue
		case strings.HasPrefix(rest, "[^"): // a footnote is shown as written
			out.WriteByte('\\')
		case rest[0] == '$' || rest[0] == '\\':
			prev, _ := utf8.DecodeLastRuneInString(source[:i])
			paragraph, _, _ := strings.Cut(rest[:min(len(rest), maxLookahead)], "\n\n")
			if formula, length := cutFormula(prev, joinLines.Replace(paragraph)); length > 0 {
				if strings.HasPrefix(rest, "$$\n") && (i == 0 || strings.HasSuffix(source[:i], "\n\n")) {
					out.WriteString("```math\n" + formula + "\n```\n")
				} else {
					out.WriteString(replace(formula))
				}
				i += length
				continue
			}
			if n = leadingDollars(rest); n == 0 { // an escape, such as \$
				n = min(2, len(rest))
			}
		}
		out.WriteString(rest[:n])
		i += n
	}
	return out.String()
}

func plainFormula(formula string) string { return escapeMarkdown(strings.TrimSpace(tex(formula))) }

// codeRanges maps the offset at which each piece of code starts to that at which it ends.
func codeRanges(source []byte) map[int]int {
	ranges := map[int]int{}
	_ = ast.Walk(parse(source), func(n ast.Node, _ bool) (ast.WalkStatus, error) { // it returns no error
		switch n := n.(type) {
		case *ast.CodeSpan:
			for _, part := range n.Value.Indices() {
				ranges[part.Start] = part.Stop
			}
		case *ast.CodeBlock:
			for _, line := range n.Value.Segments() {
				ranges[line.Start] = line.Stop
			}
		}
		return ast.WalkContinue, nil
	})
	return ranges
}

func escapeMarkdown(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if util.IsPunct(c) {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return strings.ReplaceAll(b.String(), "\n", "<br>")
}

// cutFormula parses a formula between \( and \), \[ and \], or one to three
// dollars. prev is the character before s. length is 0 if s starts with none.
func cutFormula(prev rune, s string) (formula string, length int) {
	looksLikeTeX := func() bool { return strings.ContainsAny(formula, `\^_=`) }
	for _, marks := range [][2]string{{`\(`, `\)`}, {`\[`, `\]`}} {
		if rest, ok := strings.CutPrefix(s, marks[0]); ok {
			// a\[i\] is only Markdown's way to write brackets.
			if formula, _, ok = strings.Cut(rest, marks[1]); ok && (marks[0] == `\(` || looksLikeTeX()) {
				return formula, len(formula) + 4
			}
		}
	}
	n := leadingDollars(s)
	if n == 0 || n > 3 {
		return "", 0
	}
	end := n
	for ; end < len(s) && s[end] != '$'; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	if end >= len(s) || leadingDollars(s[end:]) < n {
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

func leadingDollars(s string) int { return len(s) - len(strings.TrimLeft(s, "$")) }

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlphanumeric(r rune) bool { return isLetter(r) || isDigit(r) }
