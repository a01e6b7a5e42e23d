package statement

import (
	"strconv"
	"strings"
)

// This file recognises the lines that open and close blocks.

func blank(line string) bool { return strings.Trim(line, " \t") == "" }

func indent(line string) int { return run(line, ' ') }

// run counts the bytes c that start s.
func run(s string, c byte) (n int) {
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

func isQuote(line string) bool { return strings.HasPrefix(line[indent(line):], ">") }

func isRule(line string) bool {
	s := strings.ReplaceAll(line, " ", "")
	return len(s) >= 3 && strings.IndexByte("-*_", s[0]) >= 0 && run(s, s[0]) == len(s)
}

// underline returns the level of the heading that line makes of the text above.
func underline(line string) int {
	switch s := strings.TrimSpace(line); {
	case len(s) < 2:
	case run(s, '=') == len(s):
		return 1
	case run(s, '-') == len(s):
		return 2
	}
	return 0
}

func parseHeading(line string) (level int, title string) {
	s := strings.Trim(line, " ")
	level = run(s, '#')
	if level == 0 || level > 6 || level == len(s) || s[level] != ' ' && s[level] != '\t' {
		return 0, ""
	}
	title = s[level:]
	if bare := strings.TrimRight(title, "#"); strings.HasSuffix(bare, " ") && !blank(bare) {
		title = bare
	}
	return level, title
}

func openingFence(line string) string {
	s := line[indent(line):]
	if n := run(s, '~'); n >= 3 {
		return s[:n]
	}
	if n := run(s, '`'); n >= 3 && !strings.Contains(s[n:], "`") {
		return s[:n]
	}
	return ""
}

func closesFence(line, fence string) bool {
	s := strings.TrimSpace(line)
	return len(s) >= len(fence) && run(s, fence[0]) == len(s)
}

// A marker is the first line of a list item.
type marker struct {
	ordered bool
	number  int
	indent  int // of the bullet or number
	margin  int // of the text
	text    string
}

func parseMarker(line string) (m marker, ok bool) {
	m.indent = indent(line)
	s := line[m.indent:]
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	signs := "-*+"
	if digits > 0 {
		m.ordered, signs = true, ".)"
		m.number, _ = strconv.Atoi(s[:digits]) // the length is checked below
	}
	if m.indent >= len(codeIndent) || digits > 9 || digits == len(s) || strings.IndexByte(signs, s[digits]) < 0 || isRule(line) {
		return m, false
	}
	rest := expandIndent(s[digits+1:])
	gap := indent(rest)
	if gap == 0 && rest != "" {
		return m, false
	}
	if gap > len(codeIndent) {
		gap = 1 // the item starts with code
	}
	m.margin, m.text = m.indent+digits+1+max(gap, 1), rest[gap:]
	return m, true
}
