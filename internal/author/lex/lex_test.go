package lex

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// In each source, "in" and < stand only in comments and literals.
var cases = []struct{ lang, text, code string }{
	{"c", "#include <in.h> /* in\n in */\n#define A(x) x \\\n + 1\n// in \\\n in\na = '\"' + \"in\\\"<\";", "A ( x ) x + 1 a = + ;"},
	{"c", "#include <in.h>\ra // in\r\nb", "a b"},
	{"cpp", "a = R\"x(in)\"\n<)x\" + 1'000'000LL + 1e-9 + u8\"in\" >> 2", "a = + 1'000'000LL + 1e-9 + u8 >> 2"},
	{"csharp", "#region in\n" + `a = @"in\" + $"{b["<"]:#,0} {{in" + @"""in""" + c`, "a = + + + c"},
	{"go", "a := `in\\` + '\\'' /* in */ + b", "a := + + b"},
	{"java", "a = \"\"\"\n in \" \\\"\"\" <\"\"\" + '<';", "a = + ;"},
	{"javascript", "a = b / c / d + /[/<]in'/g.x + `in ${`<${\"}\"}`} in` + e", "a = b / c / d + . x + + e"},
	{"kotlin", `/* /* in */ in */ a = "${b["<"]} in" + """in\""" + 1..2`, "a = + + 1 .. 2"},
	{"python", "a = f\"{b[\"<\"]:#x} {{in\" + r'\\'in' + '''in\n'<''' // 2 # in", "a = + + // 2"},
	{"ruby", "=begin\nin\n=end\na = \"#{b[\"<\"]} in\" + %w[in <] + ?< + c % d\nputs <<~E\n in <\n E\ne.split /in'/ # in\n__END__\nin", "a = + + + c % d puts e . split"},
	{"rust", "#[cfg(in)]\nfn f(a: &'a T, b: &'b T) { r#\"in\"<\"# + '<' + b'\\'' + \"in\n<\" + 0..=n }", "fn f ( a : & T , b : & T ) { + + + + 0 ..= n }"},
}

func TestCommentsAndLiteralsAreNoCode(t *testing.T) {
	for _, c := range cases {
		var code []string
		for _, token := range Tokens(c.lang, []byte("\ufeff"+c.text)) {
			if token.Kind != Literal && token.Kind != Directive {
				code = append(code, token.Text)
			}
		}
		if got := strings.Join(code, " "); got != c.code {
			t.Errorf("%s: the code is %q, want %q", c.lang, got, c.code)
		}
	}
}

func FuzzTokens(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = lineEnds.Replace(text)
		for _, lang := range slices.Sorted(maps.Keys(syntaxes())) {
			tokens, end := Tokens(lang, []byte(text)), 0
			for i, token := range tokens {
				if token.Start < end || token.Text == "" || token.Text != text[token.Start:token.End] || tokens[token.Pair].Pair != i ||
					token.Parent >= i || token.Line != 1+strings.Count(text[:token.Start], "\n") {
					t.Fatalf("%s: token %d is %+v", lang, i, token)
				}
				end = token.End
			}
		}
	})
}
