package mutate

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/author/lex"
	"github.com/judge/judge/internal/base/lazy"
)

// A source is a file's tokens, with what can be told of them without parsing.
type source struct {
	dialect
	lang, text string
	tokens     []lex.Token
	uses       map[string][]int // where each word stands
	types      map[string]bool  // the names that the file gives to types
	wide       map[string]bool  // those of them that have 64 bits
	angle      []bool           // the token is in the <> of a generic type, or is one of them
	idle       []bool           // a change to the token would show on every input, or on none
	found      map[mistake][]Mutant
}

// reach is the most tokens that are searched for the end of an expression or a statement.
const reach = 300

func read(lang string, text []byte) *source {
	s := &source{
		dialect: dialects[lang], lang: lang, text: string(text), tokens: lex.Tokens(lang, text),
		uses: map[string][]int{}, types: map[string]bool{}, wide: map[string]bool{}, found: map[mistake][]Mutant{},
	}
	s.angle, s.idle = make([]bool, len(s.tokens)), make([]bool, len(s.tokens))
	for i, t := range s.tokens {
		if t.Kind == lex.Word {
			s.uses[t.Text] = append(s.uses[t.Text], i)
		}
		if s.generics && t.Text == "<" && !s.angle[i] {
			mark(s.angle, i, s.angleEnd(i))
		}
	}
	for i := range s.tokens {
		s.noteType(i)
		if !s.idle[i] {
			mark(s.idle, i, s.idleEnd(i))
		}
	}
	return s
}

func mark(flags []bool, first, last int) {
	for i := first; i <= last; i++ {
		flags[i] = true
	}
}

// at returns a token. Outside the file, that is a semicolon on a line of its own.
func (s *source) at(i int) lex.Token {
	if i < 0 || i >= len(s.tokens) {
		return lex.Token{Text: ";", First: true, Pair: i, Parent: -1}
	}
	return s.tokens[i]
}

// is reports whether a token is among some, which are given with spaces between them.
func (s *source) is(i int, among string) bool { return listed(s.at(i).Text, among) }

func listed(word, among string) bool {
	for w := range strings.FieldsSeq(among) {
		if w == word {
			return true
		}
	}
	return false
}

// span returns the text from one token to another.
func (s *source) span(first, last int) string {
	if first > last || first < 0 || last >= len(s.tokens) {
		return ""
	}
	return s.text[s.tokens[first].Start:s.tokens[last].End]
}

func (s *source) contains(first, last int, among string) bool {
	for i := first; i <= last; i++ {
		if s.is(i, among) {
			return true
		}
	}
	return false
}

const builtinTypes = `void bool char short int long float double signed unsigned auto size_t int64_t uint64_t FILE`

func (s *source) keyword(i int) bool {
	return s.at(i).Kind == lex.Word && !s.is(i-1, ". ->") && (s.is(i, "if else for while return break continue") || s.is(i, s.keywords))
}

// name reports whether a token names a variable or a function.
func (s *source) name(i int) bool {
	t := s.at(i)
	isType := s.types[t.Text] || s.semicolons && s.is(i, builtinTypes)
	return t.Kind == lex.Word && (s.is(i-1, ". ->") || !isType && !s.keyword(i))
}

// endsOperand reports whether an operator after a token would have it as its left side.
func (s *source) endsOperand(i int) bool {
	t := s.at(i)
	if t.Text == ")" {
		return !s.closesHeader(i) && !s.types[s.at(i-1).Text] && (!s.semicolons || !s.is(i-1, builtinTypes+" *"))
	}
	return s.name(i) || t.Kind == lex.Number || t.Kind == lex.Literal || s.is(i, "] ++ --")
}

// closesHeader reports whether a token is the last of if (...), a loop's (...) or a macro's parameters.
func (s *source) closesHeader(i int) bool {
	open := s.at(i).Pair
	return s.at(i).Text == ")" && (s.parentheses && s.is(open-1, "if for foreach while") || s.at(open-2).Kind == lex.Directive && s.at(i).Macro)
}

// binary reports whether a token is an operator with two sides.
func (s *source) binary(i int) bool {
	return !s.angle[i] && s.endsOperand(i-1) && !s.breaksBefore(i) && !s.is(i+1, ") ] , ; > >> =")
}

// breaksBefore reports whether a line end before a token ends a statement or a macro.
func (s *source) breaksBefore(i int) bool {
	t, before := s.at(i), s.at(i-1)
	if !t.First || t.Macro || before.Macro || before.Kind == lex.Directive {
		return t.First
	}
	open := before.Kind == lex.Symbol && !s.is(i-1, ") ] } ++ -- > : ;") || s.is(i, ". ?. && || ? :")
	return !s.semicolons && !open && !s.is(t.Parent, "( [")
}

// levels lists the operators from the loosest to the tightest.
var levels = []string{
	`; , ? : => = := += -= *= /= %= //= &= |= ^= <<= >>= ||= &&=`, `|| or`, `&& and`, `not in is`, `.. ..= ..< ... until downTo step`,
	`== != === !== < <= > >= <=>`, `| ^ & << >> >>>`, `+ -`, `* / % //`,
}

// The indexes of levels.
const (
	assignLevel = iota
	orLevel
	andLevel
	_
	rangeLevel
	compareLevel
	_
	sumLevel
	productLevel
)

// operand returns the far token of the operand on one side (-1 or 1) of the token i. It ends at
// an operator of the given level or a looser one. If there is no operand, it returns i.
func (s *source) operand(i, side, level int) int {
	far := i
	for j := i + side; max(j-i, i-j) < reach; j = far + side {
		t := s.at(j)
		at := slices.IndexFunc(levels, func(ops string) bool { return listed(t.Text, ops) })
		stops := at >= 0 && at <= level && !s.inAngle(j)
		if t.Kind == lex.Word {
			stops = s.keyword(j) && (stops || at < 0 && !s.is(j, "new sizeof"))
		}
		closure := s.lang == "rust" && t.Text == "|" && side < 0
		if stops || closure || s.is(j, "{ }") || (t.Pair-j)*side < 0 || s.closesHeader(j) || t.Kind == lex.Directive || s.breaksBefore(max(j, far)) {
			break
		}
		far = t.Pair
	}
	return far
}

func (s *source) inAngle(i int) bool { return i >= 0 && i < len(s.angle) && s.angle[i] }

// angleEnd returns the > that closes a generic type's <, or -1 if the < is a comparison.
func (s *source) angleEnd(open int) int {
	if s.at(open-1).Kind != lex.Word && !s.is(open-1, ":: .") {
		return -1
	}
	for i, depth := open, 0; i < open+reach; i = s.at(i).Pair + 1 {
		switch t := s.at(i); {
		case t.Text == "<":
			depth++
		case s.is(i, "> >> >>>"):
			if depth -= len(t.Text); depth <= 0 {
				return i
			}
		case t.Pair < i || s.is(i, "; { && || and or == != <= >= =") || s.breaksBefore(i) || t.Text == "?" && !s.is(i-1, "< ,") && !s.is(i+1, "> >> ,"):
			return -1
		}
	}
	return -1
}

// noteType records the type that is named at a token.
func (s *source) noteType(i int) {
	name, first := i+1, i+2
	switch t := s.at(i); {
	case s.is(i, "struct class typename"):
		s.types[s.at(name).Text] = s.at(name).Kind == lex.Word
		return
	case t.Text == "typedef":
		name, first = s.operand(i, 1, assignLevel), i+1
	case s.is(i, "using type typealias") && s.is(i+2, "="):
		first++
	case t.Kind != lex.Directive || !t.Macro || s.at(first).First || !s.is(first, builtinTypes):
		return
	}
	if s.at(name).Kind != lex.Word {
		return
	}
	s.types[s.at(name).Text] = true
	if last, _ := s.narrower(first); last >= 0 && !s.is(last, "double") {
		s.wide[s.at(name).Text] = true
	}
}

// plumbing matches the functions that read input, check it or only affect speed.
var plumbing = lazy.Regexp(`\A(?:f?scanf|F?[sS]can(?:ln|f)?|cin|cerr|fgets|getchar\w*|getline|freopen|sync_with_stdio|tie|reserve|` +
	`(?:static_|debug_)?assert\w*|free|[fF]lush|[cC]lose|read_line|read_to_string|Buffer|with_capacity)\z`)

// idleEnd returns the last token of the idle code that starts at a token, or -1: plumbing, a test
// for a failed read, or a function, macro or constant that nothing uses.
func (s *source) idleEnd(i int) int {
	t, end := s.at(i), -1
	switch unused := s.name(i) && len(s.uses[t.Text]) == 1; {
	case t.Kind == lex.Word && plumbing().MatchString(t.Text) && (t.Text != "tie" || s.is(i-1, ". ->")), t.Text == "err" && s.is(i+2, "nil"):
		end = s.operand(i, 1, andLevel)
	case t.Macro && s.at(i-1).Kind == lex.Directive && len(s.uses[t.Text]) == 1:
		for end = i; !s.at(end + 1).First; {
			end++
		}
	case t.Text == "typedef" && len(s.uses[s.at(s.operand(i, 1, assignLevel)).Text]) == 1,
		s.is(i-1, "using") && len(s.uses[t.Text]) == 1, unused && s.is(i+1, "=") && s.is(i-2, "const constexpr final"):
		end = s.operand(i+1, 1, assignLevel)
	case unused && s.is(i+1, "(") && t.Parent < 0 && !s.is(i, "main init") && s.at(i-1).Kind == lex.Word && !t.First:
		if body := s.at(i+1).Pair + 1; s.is(body, "{") {
			end = s.at(body).Pair
		}
	}
	return min(end, len(s.tokens)-1)
}

// inLoopHeader reports whether a token is between a for and its body.
func (s *source) inLoopHeader(i int) bool {
	if parent := s.at(i).Parent; s.parentheses {
		return s.is(parent, "(") && s.is(parent-1, "for")
	}
	for j := i; j > i-reach && !s.breaksBefore(j) && !s.is(j, "{ if"); j-- {
		if s.is(j-1, "for") {
			return true
		}
	}
	return false
}
