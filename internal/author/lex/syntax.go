package lex

import (
	"cmp"
	"regexp"
	"sync"
)

// A syntax is what the lexer knows of one language. Each expression matches at the start of a text.
type syntax struct {
	comment                       *regexp.Regexp // other than /* */
	blockComments, nestedComments bool
	directive                     *regexp.Regexp
	quotes                        []quote        // the first that matches is taken
	format                        *regexp.Regexp // what may follow the code in a literal
	number, word, symbol          *regexp.Regexp
}

// A quote is one way to write a literal.
type quote struct {
	open    *regexp.Regexp
	close   string // with $1 for the groups of open; "" if open matches the whole literal
	escape  string // where it stands, two bytes are skipped
	code    string // it starts code, which ends at the matching }
	operand bool   // where an operator could stand, it is one
}

func (q quote) closer(text string, match []int) string {
	closer := string(q.open.ExpandString(nil, q.close, text, match))
	return cmp.Or(closers[closer], closer)
}

func at(expr string) *regexp.Regexp { return regexp.MustCompile(`\A(?:` + expr + `)`) }

var syntaxes = sync.OnceValue(func() map[string]*syntax {
	const (
		joined  = `\\\r?\n`
		line    = `(?:` + joined + `|.)*`
		symbols = `<=>|===|!==|<<=?|>>>?=?|->|=>|::|:=|\+\+|--|&&|\|\||\.\.[.=<]?|[-+*/%&|^<>=!]=`
		decimal = `\d[\d_]*(?:'\d+)*(?:\.\d[\d_]*)?(?:\.?[eE][-+]?\d+)?\w*`
		word    = `[\pL_$][\pL\pN_$]*`
	)
	plain := quote{open: at(`"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'`)}
	pattern := quote{open: at(`/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/[a-z]*`), operand: true}
	block := quote{open: at(`"""`), close: `"""`}
	braces := func(quotes ...quote) *syntax {
		return &syntax{
			comment: at(`//.*|#!/.*`), blockComments: true, quotes: append(quotes, plain),
			number: at(decimal), word: at(word), symbol: at(symbols),
		}
	}

	c := braces(quote{open: at(`(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`), close: `)$1"`})
	c.comment, c.directive = at(`//`+line+`|`+joined), at(`#[ \t]*define\b|#(?:/\*(?s:.*?)\*/|//.*|`+joined+`|.)*`)

	csharp := braces(block,
		quote{open: at(`(?:\$@|@\$)"`), close: `"`, escape: `""`, code: "{"},
		quote{open: at(`@"`), close: `"`, escape: `""`},
		quote{open: at(`\$"`), close: `"`, escape: `\`, code: "{"})
	csharp.directive, csharp.format = at(`#.*`), at(`:[^{}"\n]*`)

	kotlin := braces(
		quote{open: at(`"""`), close: `"""`, code: "${"},
		quote{open: at(`"`), close: `"`, escape: `\`, code: "${"},
		quote{open: at("`[^`\n]*`")})
	kotlin.nestedComments = true

	rust := braces(
		quote{open: at(`[bc]?r(#*)"`), close: `"$1`},
		quote{open: at(`[bc]?"`), close: `"`, escape: `\`},
		quote{open: at(`b?'(?:\\.[^'\n]*|[^'\\])'|'\w+`)})
	rust.nestedComments, rust.directive = true, at(`#!?\[.*?\]`)

	javascript := braces(pattern, quote{open: at("`"), close: "`", escape: `\`, code: "${"})
	javascript.symbol = at(`\*\*=?|\?[?.]|` + symbols)

	python := &syntax{
		comment: at(`#.*|` + joined), format: at(`:[^{}"'\n]*`), number: at(decimal), word: at(word), symbol: at(`\*\*=?|//=?|` + symbols),
		quotes: []quote{
			{open: at(`(?i:[ft]r?|r[ft])("""|'''|"|')`), close: "$1", escape: `\`, code: "{"},
			{open: at(`(?i:[rbu]{0,2})("""|'''|"|')`), close: "$1", escape: `\`},
		},
	}

	ruby := &syntax{
		comment: at(`#.*|` + joined + `|=begin\b(?s:.*?)\n=end.*|__END__\b(?s:.*)`),
		number:  at(decimal), word: at(`\$[^\s\w]|@*` + word + `(?:\?\B)?`), symbol: at(`\*\*=?|\|\|=|&&=|=~|` + symbols),
		quotes: []quote{
			{open: at("([\"`])"), close: "$1", escape: `\`, code: "#{"},
			{open: at(`'`), close: `'`, escape: `\`},
			{open: at(`<<[~-]['"]?(\w+).*`), close: "$1"},
			{open: at(`<<['"]?([A-Z_]+).*`), close: "\n$1", operand: true},
			{open: at(`%[qQwWiIr]?([^\w\s=])`), close: "$1", escape: `\`, operand: true},
			{open: at(`\?\\?\S|:(?:[-+*/%<>=&|^]+|\w+)`), operand: true},
			pattern,
		},
	}

	return map[string]*syntax{
		"c": c, "cpp": c, "csharp": csharp, "kotlin": kotlin, "rust": rust, "javascript": javascript, "python": python, "ruby": ruby,
		"go":   braces(quote{open: at("`"), close: "`"}),
		"java": braces(quote{open: block.open, close: block.close, escape: `\`}),
	}
})
