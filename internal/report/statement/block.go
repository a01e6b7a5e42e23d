package statement

import (
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
)

const codeIndent = "    "

// blocks renders lines. Blocks are a blank line apart, except that a nested list
// stays close to the text above it if it was written so.
func (r renderer) blocks(lines []string) (out []string) {
	spaced := false
	for len(lines) > 0 {
		if blank(lines[0]) {
			lines, spaced = lines[1:], true
			continue
		}
		_, isList := parseMarker(lines[0])
		block, used := r.block(lines)
		if len(out) > 0 && len(block) > 0 && (spaced || r.depth == 0 || !isList) {
			out = append(out, "")
		}
		out = append(out, block...)
		lines, spaced = lines[used:], false
	}
	return out
}

// block renders the block that starts lines, and says how many lines it took.
func (r renderer) block(lines []string) (out []string, used int) {
	line := lines[0]
	text := strings.TrimSpace(line)
	level, title := parseHeading(line)
	_, isItem := parseMarker(line)
	switch {
	case indent(line) >= len(codeIndent):
		return indentedCode(lines)
	case openingFence(line) != "":
		return fencedCode(lines)
	case level > 0:
		return r.heading(level, title), 1
	case isRule(line):
		return []string{r.palette.Dim(strings.Repeat("─", min(r.columns, defaultColumns)))}, 1
	case isQuote(line) && r.depth < maxDepth:
		return r.quote(lines)
	case isItem && r.depth < maxDepth:
		return r.list(lines)
	case isTable(lines):
		return r.table(lines)
	case strings.HasPrefix(text, "<!--"):
		for i, l := range lines {
			if _, after, ok := strings.Cut(l, "-->"); ok {
				return r.wrap(r.inline(after), r.columns), i + 1
			}
		}
	case text == "$$":
		for i := 1; i < len(lines) && !blank(lines[i]); i++ {
			if strings.TrimSpace(lines[i]) == "$$" {
				formula := []span{{text: tex(strings.Join(lines[1:i], " "))}}
				return prefix(r.wrap(formula, r.inside(len(codeIndent)).columns), codeIndent, codeIndent), i + 1
			}
		}
	}
	return r.paragraph(lines)
}

func (r renderer) paragraph(lines []string) (out []string, used int) {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 {
			if level := underline(line); level > 0 {
				return r.heading(level, text.String()), i + 1
			}
			if interrupts(line) || isTable(lines[i:]) {
				break
			}
		}
		used++
		if i+1 < len(lines) && !interrupts(lines[i+1]) && (strings.HasSuffix(line, "  ") || strings.HasSuffix(line, `\`) && !strings.HasSuffix(line, `\\`)) {
			text.WriteString(strings.Trim(strings.TrimSuffix(line, `\`), " ") + "\n")
		} else {
			text.WriteString(strings.Trim(line, " ") + " ")
		}
	}
	return r.wrap(r.inline(text.String()), r.columns), used
}

// interrupts reports whether line ends the paragraph above it.
func interrupts(line string) bool {
	if blank(line) {
		return true
	}
	level, _ := parseHeading(line)
	// A sentence may well wrap just before "100000. Then".
	m, isItem := parseMarker(line)
	return indent(line) < len(codeIndent) && (level > 0 || isRule(line) || isQuote(line) ||
		openingFence(line) != "" || isItem && (!m.ordered || m.number == 1) && m.text != "")
}

// heading underlines the first two levels, so that they show without colour.
func (r renderer) heading(level int, title string) []string {
	out := r.wrap(embolden(r.inline(title)), r.columns)
	if level > 2 || len(out) == 0 {
		return out
	}
	rule := "─"
	if level == 1 {
		rule = "═"
	}
	return append(out, r.palette.Dim(strings.Repeat(rule, widest(out))))
}

func indentedCode(lines []string) (out []string, used int) {
	for i := 0; i < len(lines) && (blank(lines[i]) || indent(lines[i]) >= len(codeIndent)); i++ {
		if !blank(lines[i]) {
			used = i + 1
		}
	}
	for _, line := range lines[:used] {
		out = append(out, display.EscapeLines(line))
	}
	return out, used
}

func fencedCode(lines []string) (out []string, used int) {
	fence, margin := openingFence(lines[0]), indent(lines[0])
	for i, line := range lines[1:] {
		if closesFence(line, fence) {
			return out, i + 2
		}
		out = append(out, codeIndent+display.EscapeLines(line[min(margin, indent(line)):]))
	}
	return out, len(lines)
}

func (r renderer) quote(lines []string) (out []string, used int) {
	var body []string
	for i, line := range lines {
		if isQuote(line) {
			line = strings.TrimPrefix(line[indent(line)+1:], " ")
		} else if interrupts(line) || blank(body[i-1]) {
			break
		}
		body = append(body, line)
	}
	bar := r.palette.Dim("│") + " "
	return prefix(r.inside(2).blocks(body), bar, bar), len(body)
}

func (r renderer) list(lines []string) (out []string, used int) {
	first, _ := parseMarker(lines[0])
	for next, number := 0, first.number; next < len(lines); number++ {
		m, ok := parseMarker(lines[next])
		if !ok || m.ordered != first.ordered {
			break
		}
		if next > used {
			out = append(out, "")
		}
		label := "• "
		if m.ordered {
			// Items may all be written "1.", but a higher number is meant.
			number = max(number, m.number)
			label = strconv.Itoa(number) + ". "
		}
		body, margin := itemBody(m, lines[next+1:]), display.Width(label)
		item := r.inside(margin).blocks(body)
		if len(item) == 0 {
			item = []string{""}
		}
		out = append(out, prefix(item, label, strings.Repeat(" ", margin))...)
		used = next + len(body)
		for next = used; next < len(lines) && blank(lines[next]); {
			next++
		}
	}
	return out, used
}

// itemBody returns the lines of the item that m opens, less their margin.
func itemBody(m marker, rest []string) []string {
	body := []string{m.text}
	for _, line := range rest {
		_, isItem := parseMarker(line)
		// Many people indent a sublist by two spaces even under "1. ".
		inside := blank(line) || indent(line) >= m.margin || isItem && indent(line) >= m.indent+2
		if !inside && (isItem || interrupts(line) || blank(body[len(body)-1])) {
			break
		}
		body = append(body, line[min(m.margin, indent(line)):])
	}
	for len(body) > 1 && blank(body[len(body)-1]) {
		body = body[:len(body)-1]
	}
	return body
}

func prefix(lines []string, first, others string) []string {
	for i := range lines {
		lines[i], first = first+lines[i], others
	}
	return lines
}

func widest(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, display.Width(line))
	}
	return width
}
