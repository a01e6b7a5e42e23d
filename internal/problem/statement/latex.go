package statement

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/base/textfile"
)

// While the Markdown is parsed, a formula is its number between two of this noncharacter.
const formulaMark = "\ufdd0"

// maxLaTeXNesting is how deep LaTeX lets lists and quotes go.
const maxLaTeXNesting = 4

// A latexWriter turns blocks into LaTeX.
type latexWriter struct {
	renderer
	formulas []string
	picture  func(string) string
}

// LaTeX returns a statement as the body of an ICPC package's problem.tex. picture returns the
// file to show for an image's destination, or "". Text stays text: only a formula made of known
// commands is passed on as TeX.
func LaTeX(title, markdown string, picture func(destination string) string) []byte {
	title = strings.Join(strings.Fields(title), " ")
	head := "%% plainproblemname: " + title + "\n\\problemname{" + escapeLaTeX(title) + "}\n"
	markdown = strings.ReplaceAll(string(textfile.Decode([]byte(markdown))), formulaMark, "")
	if tooMuchMarkup(markdown) {
		return []byte(head + "\n" + latexCode(markdown) + "\n")
	}
	w := latexWriter{picture: picture}
	w.source = []byte(replaceFormulas(markdown, func(formula string) string {
		w.formulas = append(w.formulas, formula)
		return formulaMark + strconv.Itoa(len(w.formulas)-1) + formulaMark
	}))
	blocks := slices.Collect(parse(w.source).Children())
	if len(blocks) > 0 && blocks[0].Kind() == ast.KindHeading && plainText(w.inline(blocks[0])) == title {
		blocks = blocks[1:]
	}
	for _, n := range blocks {
		head += "\n" + w.latexBlock(n) + "\n"
	}
	return []byte(head)
}

// Pictures returns the destinations of a statement's images.
func Pictures(markdown string) (destinations []string) {
	LaTeX("", markdown, func(destination string) string {
		destinations = append(destinations, destination)
		return ""
	})
	return destinations
}

func (w latexWriter) latexBlocks(parent ast.Node) string {
	var out []string
	for n := range parent.Children() {
		out = append(out, w.latexBlock(n))
	}
	return strings.Join(out, "\n\n")
}

func (w latexWriter) latexBlock(n ast.Node) string {
	if nests(n) && w.depth >= maxLaTeXNesting {
		return w.latexBlocks(n)
	}
	switch n := n.(type) {
	case *ast.Heading:
		if n.Level > 2 {
			return `\subsection*{` + w.latexLine(n) + "}"
		}
		return `\section*{` + w.latexLine(n) + "}"
	case *ast.CodeBlock:
		if n.Info.Value(w.source) == "math" {
			return latexFormula(n.Value.Str(w.source), `\[`, `\]`)
		}
		return latexCode(n.Value.Str(w.source))
	case *ast.ThematicBreak:
		return `\noindent\hrulefill`
	case *ast.Blockquote:
		w.depth++
		return environment("quote", "", w.latexBlocks(n))
	case *ast.List:
		w.depth++
		var items []string
		for item := range n.Children() {
			label := "{}" // or a bracket in the text would start one
			if n.IsOrdered() {
				label = fmt.Sprintf("[%d.]", n.Start+len(items))
			}
			items = append(items, `\item`+label+" "+w.latexBlocks(item))
		}
		return environment("itemize", "", strings.Join(items, "\n"))
	case *ast.LinkReferenceDefinition:
		w.columns = defaultColumns
		return w.latexText(strings.Join(w.block(n), " "))
	}
	if n.Kind() == tables.KindTable {
		return w.latexTable(n)
	}
	return strings.ReplaceAll(w.latexInline(n), "\n", "\\leavevmode\\newline\n")
}

func (w latexWriter) latexTable(table ast.Node) string {
	columns, rows := "|", `\hline`
	for i, row := range tableRows(table) {
		var cells []string
		for cell := range row.Children() {
			if cells = append(cells, w.latexLine(cell)); i == 0 {
				align := cell.(*tables.TableCell).Alignment
				columns += cmp.Or(map[tables.Alignment]string{tables.AlignRight: "r", tables.AlignCenter: "c"}[align], "l") + "|"
			}
		}
		rows += "\n" + strings.Join(cells, " & ") + ` \\ \hline`
	}
	return environment("center", "", environment("tabular", "{"+columns+"}", rows))
}

// latexLine is latexInline for a place that takes no line break.
func (w latexWriter) latexLine(parent ast.Node) string {
	return strings.ReplaceAll(w.latexInline(parent), "\n", " ")
}

// latexInline returns the text of a paragraph, a heading or a cell, with "\n" for a line break.
func (w latexWriter) latexInline(parent ast.Node) string {
	var out strings.Builder
	for _, s := range w.inline(parent) {
		text := w.latexText(s.text)
		if s.picture != "" {
			if name, err := url.PathUnescape(s.picture); err == nil { // as in my%20picture.png
				s.picture = name
			}
			if file := w.picture(s.picture); file != "" {
				text = `\includegraphics[width=0.6\textwidth,height=0.3\textheight,keepaspectratio]{` + file + "}"
			}
		}
		if s.code {
			text = `\texttt{` + text + "}"
		}
		if s.bold {
			text = `\textbf{` + text + "}"
		}
		out.WriteString(text)
	}
	return out.String()
}

// latexText escapes a text, and puts its formulas back.
func (w latexWriter) latexText(text string) string {
	parts := strings.Split(text, formulaMark)
	for i, part := range parts {
		if n, err := strconv.Atoi(part); i%2 == 1 && err == nil && n >= 0 && n < len(w.formulas) {
			parts[i] = latexFormula(w.formulas[n], "$", "$")
		} else {
			parts[i] = escapeLaTeX(part)
		}
	}
	return strings.Join(parts, "")
}

func environment(name, args, body string) string {
	return `\begin{` + name + "}" + args + "\n" + body + "\n" + `\end{` + name + "}"
}

// latexCode does without verbatim, which a line of the code could end.
func latexCode(code string) string {
	var lines []string
	for line := range strings.Lines(code) {
		line = escapeLaTeX(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", codeIndent))
		lines = append(lines, `\mbox{\texttt{`+strings.ReplaceAll(line, " ", "~")+"}}")
	}
	return environment("flushleft", "", strings.Join(lines, "\\\\\n"))
}

func escapeLaTeX(text string) string {
	var b strings.Builder
	var prev rune
	for _, r := range text {
		name := map[rune]string{'\\': "backslash", '^': "asciicircum", '~': "asciitilde", '<': "less", '>': "greater", '|': "bar"}[r]
		switch {
		case name != "":
			b.WriteString(`\text` + name + "{}")
		case strings.ContainsRune("#$%&_{}", r):
			b.WriteString(`\` + string(r))
		case r == prev && strings.ContainsRune("-'`,", r): // two would become one other mark
			b.WriteString("{}" + string(r))
		case unicode.IsControl(r) && r != '\n':
			b.WriteByte(' ')
		default:
			b.WriteRune(r)
		}
		prev = r
	}
	return b.String()
}

var (
	texToken = lazy.Regexp(`\\(?:begin|end)\{(?:cases|aligned|array|[pbv]?matrix)\}|\\[a-zA-Z]+|\\.|\^\^|.`)
	// TeX would raise only the 1 of 10^18, but the author means 18.
	longScript = lazy.Regexp(`([^\\][\^_])(\d\d+)`)
)

// mathCommands are those that a formula may use besides the symbols.
const mathCommands = `frac dfrac tfrac binom sqrt pmod text textrm textbf textit texttt mathrm mathbf mathit mathtt mathbb mathcal
	operatorname min max log ln exp gcd deg sin cos tan lim int overline underline hat bar tilde vec not`

// latexFormula returns a formula between the marks, or as plain text if it is more than mathematics.
func latexFormula(formula, opening, closing string) string {
	formula = strings.Join(strings.Fields(formula), " ")
	var open []string // what must close the groups that are open
	var out strings.Builder
	known := formula != ""
	for _, token := range texToken().FindAllString(longScript().ReplaceAllString(formula, "$1{$2}"), -1) {
		name, command := strings.CutPrefix(token, `\`)
		_, symbol := symbols()[name]
		switch {
		case token == "{":
			open = append(open, "}")
		case token == `\left`:
			open = append(open, `\right`)
		case strings.HasPrefix(token, `\begin{`):
			open = append(open, `\end`+token[len(`\begin`):])
		case len(open) > 0 && token == open[len(open)-1]:
			open = open[:len(open)-1]
		case token == "&" || token == `\\`:
			known = known && len(open) > 0 && strings.HasPrefix(open[len(open)-1], `\end`)
		case token == `\lt` || token == `\gt`: // only browsers know these
			token = strings.TrimSpace(symbols()[name])
		case !command:
			known = known && token[0] >= ' ' && token[0] <= '~' && !strings.Contains("}#$%", token) && token != "^^"
		default:
			known = known && token != `\right` &&
				(symbol || slices.Contains(strings.Fields(mathCommands), name) || len(name) == 1 && strings.Contains(",;:! {}|#$%&_", name))
		}
		out.WriteString(token)
	}
	if !known || len(open) > 0 {
		return escapeLaTeX(strings.ReplaceAll(tex(formula), "\n", " "))
	}
	return opening + out.String() + closing
}
