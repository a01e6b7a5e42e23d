package statement

import (
	"strings"
	"testing"
)

func latexBody(markdown string) string {
	_, body, _ := strings.Cut(string(LaTeX("T", markdown, func(string) string { return "" })), "\n\n")
	return strings.TrimSuffix(body, "\n")
}

func TestLaTeX(t *testing.T) {
	for markdown, want := range map[string]string{
		"# T\n\n## Input":              `\section*{Input}`,
		"**a** `x_y--` 5% a*b*c":       `\textbf{a} \texttt{x\_y-{}-} 5\% a*b*c`,
		"$5 and $10":                   `\$5 and \$10`,
		`$1 \le a_i \lt 10^18$`:        `$1 \le a_i < 10^{18}$`,
		"$$\n\\frac{a}{b}\n$$":         `\[\frac{a}{b}\]`,
		`$\input{secret}$`:             `\textbackslash{}input\{secret\}`,
		`$^^5cinput$`:                  escapeLaTeX(tex(`^^5cinput`)),
		`$a}$ $\left(b$ $c%$`:          `a\} (b c\%`,
		"![a map](x.svg)":              `[image: a map]`,
		"- [a]\n\n3. b":                "\\begin{itemize}\n\\item{} [a]\n\\end{itemize}\n\n\\begin{itemize}\n\\item[3.] b\n\\end{itemize}",
		"```\n \\end{flushleft}\n```":  "\\begin{flushleft}\n\\mbox{\\texttt{~\\textbackslash{}end\\{flushleft\\}}}\n\\end{flushleft}",
		"| $|S|$ | b |\n|-|-:|\n|1|2|": "\\begin{center}\n\\begin{tabular}{|l|r|}\n\\hline\n$|S|$ & b \\\\ \\hline\n1 & 2 \\\\ \\hline\n\\end{tabular}\n\\end{center}",
	} {
		if got := latexBody(markdown); got != want {
			t.Errorf("%q gives %q, want %q", markdown, got, want)
		}
	}
}

// No statement makes LaTeX read a file.
func FuzzLaTeX(f *testing.F) {
	for _, seed := range []string{`\input{a}`, `$\input{a}$`, "`\\input`", "[a]: \\input", "&#xfdd0;7&#xfdd0; $a$", "x<sup>$a$</sup>", "> > > > > - \\input"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		if body := strings.ReplaceAll(latexBody(markdown), `\\`, ""); strings.Contains(body, `\input`) || strings.Contains(body, "^^") {
			t.Errorf("%q gives %q", markdown, body)
		}
	})
}
