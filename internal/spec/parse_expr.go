package spec

import (
	"slices"
	"strconv"
	"strings"
)

const (
	maxExprSize      = 1000
	quotientDecimals = 9 // how many more a quotient of reals has than they do
)

type operator struct {
	text string
	op   Op
}

// levels holds the binary operators but ^, from the loosest.
var levels = [][]operator{
	{{"||", Or}},
	{{"&&", And}},
	{{"==", Eq}, {"!=", Ne}, {"<=", Le}, {">=", Ge}, {"<", Lt}, {">", Gt}},
	{{"+", Add}, {"-", Sub}},
	{{"*", Mul}, {"/", Div}, {"%", Mod}},
}

// misspelt holds operators of other notations, and what to write for each.
var misspelt = [][2]string{
	{"**", "^"}, {"<<", "*2^"}, {"<>", "!="}, {"=<", "<="}, {"=>", ">="}, {"//", "/"}, {"≤", "<="}, {"≥", ">="}, {"≠", "!="},
	{"×", "*"}, {"·", "*"}, {"⋅", "*"}, {"−", "-"}, {"and ", "&&"}, {"or ", "||"}, {"not ", "!"}, {"mod ", "%"},
}

// expr parses an expression. Unless it is spaced, a space outside brackets ends it.
func (p *parser) expr(spaced bool) *Expr {
	x := p.binary(0, spaced)
	if spaced && p.peek() == '=' {
		if rest, _, _ := strings.Cut(p.text[p.at:], "\n"); strings.Contains(rest, "..") {
			p.fail("a rule cannot have a range; write it as in 1 <= %s && %[1]s <= 10", x.Text)
		}
		p.fail("= is no operator; write == to compare")
	}
	return x
}

// single parses an expression that has one number as its value.
func (p *parser) single(spaced bool) *Expr {
	x := p.numeric(p.expr(spaced))
	switch {
	case x.many:
		p.fail("%s stands for many values here; use sum, min, max or len of it, or move this line into its repeat", x.Text)
	case x.List:
		p.fail("%s has no value in some branches; move this line into its branch, or use the name in all of them", x.Text)
	}
	return x
}

func (p *parser) count() *Expr {
	x := p.whole(p.single(true))
	if x.Op == Const && x.Value.hi < 0 {
		p.fail("the count %s is below zero; use 0 or more", x.Text)
	}
	return x
}

func (p *parser) whole(x *Expr) *Expr {
	if x.Decimals > 0 {
		p.fail("%s is a real number; use a whole one here", x.Text)
	}
	return x
}

func (p *parser) numeric(x *Expr) *Expr {
	if x.isText() {
		p.fail("%s is text, not a number; use len(%[1]s), or compare it with other text", x.Text)
	}
	return x
}

// gap skips blanks where they may stand, and refuses an operator of another notation.
func (p *parser) gap(spaced bool) {
	if spaced {
		p.skipBlanks()
	}
	for _, pair := range misspelt {
		if p.next(pair[0]) {
			p.fail("%s is no operator; write %s", strings.TrimSpace(pair[0]), pair[1])
		}
	}
}

func (p *parser) binary(level int, spaced bool) *Expr {
	if level == len(levels) {
		return p.unary(spaced)
	}
	p.gap(spaced)
	start := p.at
	x := p.binary(level+1, spaced)
	var previous *Expr // the right side of a comparison
	for {
		p.gap(spaced)
		i := slices.IndexFunc(levels[level], func(o operator) bool { return p.take(o.text) })
		if i < 0 {
			return x
		}
		o, right := levels[level][i], p.binary(level+1, spaced)
		if previous != nil {
			p.fail("comparisons do not chain; write %s && %s %s %s", x.Text, previous.Text, o.text, right.Text)
		}
		if x = p.apply(o.op, start, x, right); Eq <= o.op && o.op <= Ge {
			previous = right
		}
	}
}

func (p *parser) unary(spaced bool) *Expr {
	p.nest()
	defer func() { p.depth-- }()
	p.gap(spaced)
	start := p.at
	switch {
	case p.take("-"):
		return p.apply(Neg, start, p.unary(spaced))
	case p.take("!"):
		return p.apply(Not, start, p.unary(spaced))
	}
	x := p.operand()
	if p.gap(spaced); p.take("^") {
		return p.apply(Pow, start, x, p.unary(spaced))
	}
	return x
}

func (p *parser) nest() {
	if p.depth++; p.depth > maxNesting {
		p.fail("brackets and operators are nested more than %d deep; simplify them", maxNesting)
	}
}

func (p *parser) operand() *Expr {
	start := p.at
	switch c := p.peek(); {
	case isDigit(rune(c)):
		return p.number()
	case c == '"':
		quoted := p.quoted()
		return &Expr{Op: Quote, Quoted: quoted, Text: p.text[start:p.at], size: 1}
	case p.take("("):
		x := p.expr(true)
		p.expect(")")
		return x
	case isBlank(c):
		p.fail(spaceInItem)
	}
	name := p.word()
	switch {
	case name == "":
		p.fail("expected a number or a name, but found %s; complete the expression", p.found())
	case p.take("("):
		return p.call(name, start)
	case p.peek() == '[':
		p.fail("an expression cannot index %s; use the name alone, which stands for each of its values", name)
	}
	return p.use(name)
}

func (p *parser) number() *Expr {
	start := p.at
	p.takeWhile(isDigit)
	decimals := 0
	if !p.next("..") && p.take(".") {
		if decimals = len(p.takeWhile(isDigit)); decimals == 0 {
			p.fail("%s has no digit after its point; write a real as in 1.0, and a range as in 1..5", p.text[start:p.at])
		}
	}
	value, fits := parseDigits(p.text[start:p.at])
	if ahead := p.scanner; ahead.take("e") || ahead.take("E") {
		from := ahead.at
		_ = ahead.take("-") || ahead.take("+")
		if ahead.takeWhile(isDigit) != "" {
			exponent, _ := strconv.ParseInt(p.text[from:ahead.at], 10, 8) // the nearest, if it is out of range
			p.scanner, decimals = ahead, decimals-int(exponent)
		}
	}
	if decimals < 0 && fits {
		value, fits = value.shift(-decimals)
		decimals = 0
	}
	text := p.text[start:p.at]
	if ahead := p.scanner; ahead.word() != "" || ahead.next("(") {
		p.fail("%s follows the number %s; write a product as in 2*n, and a large number as in 200000 or 2e5", p.found(), text)
	}
	if p.next(",000") {
		p.fail("a number has no commas; write it as in 200000 or 2e5")
	}
	if !fits || decimals > maxDecimals {
		p.fail("%s has too many digits; describe a long number as text, as in /[1-9][0-9]{0,99}/", quote(text))
	}
	return &Expr{Op: Const, Value: value, Decimals: decimals, shown: decimals, Text: text, size: 1}
}

func (p *parser) call(name string, start int) *Expr {
	ops, known := map[string][2]Op{"min": {Least, Min}, "max": {Most, Max}, "abs": {Abs}, "len": {Count}, "sum": {Sum}}[name]
	if !known {
		p.fail("%s is no function; use min, max, abs, len or sum, or write a product with *", name)
	}
	args := []*Expr{p.expr(true)}
	for p.take(",") {
		args = append(args, p.expr(true))
	}
	p.expect(")")
	x := args[0]
	switch {
	case len(args) > 1 && ops[1] == Const:
		p.fail("%s takes one argument; write %[1]s(a)", name)
	case len(args) > 1:
		for _, arg := range args[1:] {
			x = p.apply(ops[1], start, x, arg)
		}
		return x
	case name == "len" && x.isText():
		return p.apply(Length, start, x)
	case name != "abs" && !x.many:
		p.fail("%s needs many values, but %s has one here; use it on an array, or after the } of the name's repeat", name, x.Text)
	}
	return p.apply(ops[0], start, x)
}

// apply returns the operation that was written from start, or its value if that is constant.
func (p *parser) apply(op Op, start int, args ...*Expr) *Expr {
	x := &Expr{Op: op, Args: args, Text: strings.TrimSpace(p.text[start:p.at]), pos: p.pos, size: 1}
	left, right := args[0], args[len(args)-1]
	ofTexts := op == Length || Eq <= op && op <= Ge && left.isText() && right.isText()
	constant := true
	for _, arg := range args {
		if !ofTexts {
			p.numeric(arg)
		}
		x.Decimals, x.shown, x.size = max(x.Decimals, arg.Decimals), max(x.shown, arg.shown), x.size+arg.size
		if op < Sum {
			x.List, x.many = x.List || arg.List, x.many || arg.many
		}
		constant = constant && (arg.Op == Const || arg.Op == Quote)
	}
	switch {
	case op == Not || op == Count || Eq <= op && op <= Or:
		x.Decimals, x.shown = 0, 0
	case op == Mul:
		x.Decimals = left.Decimals + right.Decimals
	case op == Div && x.Decimals > 0:
		x.Decimals += quotientDecimals
	case op == Pow:
		if p.whole(right); left.Decimals > 0 && right.Op != Const {
			p.fail("the power of a real must be a constant; write it as in x^2")
		}
		power, _ := right.Value.Int64()
		x.Decimals = left.Decimals * int(min(max(power, 0), maxDecimals+1))
		x.shown = min(x.shown, x.Decimals)
	}
	if x.Decimals > maxDecimals || x.size > maxExprSize {
		p.fail("%s has more than %d decimals or %d operations; simplify it", quote(x.Text), maxDecimals, maxExprSize)
	}
	if constant {
		value, err := new(Env).Eval(x)
		if err != nil {
			p.fail("%v", err)
		}
		x.Op, x.Args, x.Value, x.size = Const, nil, value, 1
	}
	return x
}
