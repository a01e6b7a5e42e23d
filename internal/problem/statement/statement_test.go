package statement

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/display"
)

func render(t *testing.T, markdown string, columns int, colour bool) string {
	t.Helper()
	var b strings.Builder
	if err := Render(&b, markdown, columns, display.NewPalette(colour)); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

var layouts = []struct{ in, want string }{
	{"\ufeff# 보스 방\r\ntext\r\n", "보스 방\n═══════\n\ntext"},
	{"Input\n-----\n### C#", "Input\n─────\n\nC#"},
	{"첫째 줄에 플레이어의 수가\n주어진다.", "첫째 줄에 플레이어의\n수가 주어진다."},
	{strings.Repeat("가", 12), strings.Repeat("가", 10) + "\n가가"},
	{strings.Repeat("\u1112\u1161\u11ab", 11), strings.Repeat("\u1112\u1161\u11ab", 10) + "\n\u1112\u1161\u11ab"},
	{"a  \nb\\\nc<br>d", "a\nb\nc\nd"},
	{"at most\n100. Then", "at most 100. Then"},
	{"- one two three four five\n  1. a\n  1. b\nlazy\n- c", "• one two three four\n  five\n  1. a\n  2. b lazy\n• c"},
	{"1. a\n\n   ```\n   x  y\n   ```\n\n2. b", "1. a\n\n       x  y\n\n2. b"},
	{"```text\n# a *very* long line of $code$\n\n\x1b[2J\n```", "    # a *very* long line of $code$\n\n    \\x1b[2J"},
	{"\tcode that is far too long\n\ntext", "    code that is far too long\n\ntext"},
	{"> a\nb\n>\n> - c", "│ a b\n│\n│ • c"},
	{"| 이름 | n |\n|---|--:|\n| $|S|$ | 100 |\n| a\\|b |", "이름    n\n────  ───\n|S|   100\na|b"},
	{"a|b\n-|-\n1|one two three four five", "a  b\n─  ─────────────────\n1  one two three\n   four five"},
	{`$a \\ b$`, "a\nb"},
	{"$$\none + two + three + four\n$$", "    one + two +\n    three + four"},
	{"[^1]: [a](#b)", "[^1]: a"},
	{"$$\na\n+ b\n$$", "    a + b"},
	{"<!-- a\n\nb -->\ntext", "text"},
	{"> $$\n> a\n> - b\n> $$\n> $c\n> d$", "│ a - b c d"},
	{"x\n$$\na\n=\nb\n$$", "x a = b"},
	{"1. a\n3. c\n\n1. d", "1. a\n3. c\n\n4. d"},
	{"<!-- a --> b\n\n<!-- c\n\n### d", "b\n\n<!-- c\n\nd"},
	{"a[^1]\n\n[^1]: Prime.", "a[^1]\n\n[^1]: Prime."},
	{"[x][1]\n\n[1]: http://a.test", "x (http://a.test)"},
}

func TestLayout(t *testing.T) {
	for _, c := range layouts {
		if got := render(t, c.in, 20, false); got != c.want {
			t.Errorf("%q:\n%s\nwant:\n%s", c.in, got, c.want)
		}
	}
}

var inlines = []struct{ in, want string }{
	{"*a* **b** ***c*** _d_ **굵게**를", "a b c d 굵게를"},
	{"`a  *b*` ``x`y`` \\*z\\*", "a  *b* x`y *z*"},
	{"[site](http://a.test/x_(y)) <http://b.test> ![a map](m.png)", "site (http://a.test/x_(y)) http://b.test [image: a map]"},
	{`$1\le N\le 2 \times 10^5$, $a_1, \dots, a_{n-1}$`, "1 ≤ N ≤ 2 × 10⁵, a_1, …, a_(n-1)"},
	{`$10^{-6}$ $10^18$ $2^{n+1}$ $200\,000$ $1{,}000$`, "10⁻⁶ 10¹⁸ 2^(n+1) 200 000 1,000"},
	{`\(\frac{a+b}{2}\) $$$\sqrt{n}$$$ $\frac12 n$ $\odd{x}$`, `(a+b)/2 √n (1/2) n \odd{x}`},
	{"$a_i * b_j$ and $c_i * d_j$, **a *b***", "a_i * b_j and c_i * d_j, a b"},
	{"<p>a<b> *b* </b><code>c  d</code><!-- e --></p> <i>", "a b c  d <i>"},
	{"<span>$</span>5 or <span>$</span>6", "$5 or $6"},
	{`It is $5, so $n$ cost $10`, "It is $5, so n cost $10"},
	{"10<sup>9</sup> &le; a&nbsp;b", "10⁹ ≤ a b"},
	{"\x1b[31m \xff &#27; $\u202e$", `\x1b[31m \xff \x1b \u202e`},
}

func TestInline(t *testing.T) {
	for _, c := range inlines {
		if got := render(t, c.in, 0, false); got != c.want {
			t.Errorf("%q: got %q, want %q", c.in, got, c.want)
		}
	}
}

func TestPlainTextSurvives(t *testing.T) {
	for _, s := range []string{
		"a * b * c", "a*b*c and 2**10 + 3**4", "(a+b)*c*(d+e)", "a_i and b_j_k", "$5 and $10", "$5-$10", "5$ or 6$",
		"vector<int> and a<b>c", "a[i](x) and d[i][j]", "'*' or '.' or '*'", "a && b; c", "-1 if none", "#1", `C:\dir`,
		"*p = 2**10", "list<std::string>", "[Input]: 3",
	} {
		if got := render(t, s, 80, false); got != s {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func TestColourEndsWithItsLine(t *testing.T) {
	if got, want := render(t, "**aaaaa bbbbb**", 8, true), "\x1b[1maaaaa\x1b[22m\n\x1b[1mbbbbb\x1b[22m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDeepNestingKeepsTheText(t *testing.T) {
	for _, unit := range []string{"> ", "- ", "[", "$^", "${", "<b>", "*a "} {
		if got := render(t, strings.Repeat(unit, 5000)+"Z", 80, false); !strings.Contains(got, "Z") {
			t.Errorf("the text after %q is lost", unit)
		}
	}
}

func TestTooMuchMarkupIsShownAsWritten(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("*a* ", maxMarks) + "Z\n",
		strings.Repeat("|a", 1000) + "|\n" + strings.Repeat("|-", 1000) + "|\n" + strings.Repeat("a\n", 1000),
	} {
		if got := render(t, text+"\x1b", 80, false); strings.TrimSpace(got) != text+`\x1b` {
			t.Errorf("%.20q became %.20q", text, got)
		}
	}
}

func TestWriteError(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := Render(w, "text", 80, display.Palette{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func FuzzRender(f *testing.F) {
	for _, c := range append(layouts, inlines...) {
		f.Add(c.in, uint8(20))
	}
	colours := regexp.MustCompile("\x1b\\[(0|1|2|22|33)m")
	f.Fuzz(func(t *testing.T, markdown string, columns uint8) {
		for _, out := range []string{
			render(t, markdown, int(columns), false),
			colours.ReplaceAllString(render(t, markdown, int(columns), true), ""),
		} {
			if display.EscapeLines(out) != out {
				t.Errorf("unsafe output %q", out)
			}
		}
	})
}
