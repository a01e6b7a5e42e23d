package statement

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// symbols maps TeX commands to text, in which ~ stands for a space.
var symbols = sync.OnceValue(func() map[string]string {
	const table = `le=~≤~ leq=~≤~ leqslant=~≤~ ge=~≥~ geq=~≥~ geqslant=~≥~ lt=~<~ gt=~>~ ne=~≠~ neq=~≠~
		approx=~≈~ equiv=~≡~ sim=~∼~ ll=~≪~ gg=~≫~ in=~∈~ notin=~∉~ subset=~⊂~ subseteq=~⊆~ mid=~|~
		times=~×~ cdot=~·~ div=~÷~ pm=± ast=* oplus=~⊕~ otimes=~⊗~ cup=~∪~ cap=~∩~ setminus=~∖~
		land=~∧~ wedge=~∧~ lor=~∨~ vee=~∨~ neg=¬ lnot=¬ mod=~mod~ bmod=~mod~ circ=∘ prime=′
		to=~→~ rightarrow=~→~ leftarrow=~←~ gets=~←~ leftrightarrow=~↔~ Rightarrow=~⇒~ implies=~⇒~ iff=~⇔~
		dots=… ldots=… cdots=… vdots=⋮ ddots=⋱ infty=∞ emptyset=∅ forall=∀ exists=∃ sum=Σ prod=Π angle=∠
		lfloor=⌊ rfloor=⌋ lceil=⌈ rceil=⌉ langle=⟨ rangle=⟩ lvert=| rvert=| vert=| lbrace={ rbrace=} ell=ℓ
		alpha=α beta=β gamma=γ delta=δ epsilon=ε varepsilon=ε theta=θ lambda=λ mu=μ pi=π rho=ρ sigma=σ
		tau=τ phi=φ varphi=φ omega=ω Gamma=Γ Delta=Δ Theta=Θ Sigma=Σ Phi=Φ Omega=Ω
		quad=~ qquad=~ left= right= big= Big= bigl= bigr= displaystyle= limits= rm= bf= tt=`
	m := map[string]string{}
	for _, pair := range strings.Fields(table) {
		name, text, _ := strings.Cut(pair, "=")
		m[name] = strings.ReplaceAll(text, "~", " ")
	}
	return m
})

// maxDepth limits the nesting of groups.
const maxDepth = 16

// tex turns a formula into plain text.
func tex(formula string) string {
	p := texParser{rest: formula}
	lines := strings.Split(p.all(), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return strings.Join(lines, "\n")
}

type texParser struct {
	rest  string
	depth int
}

func (p *texParser) all() string {
	var b strings.Builder
	for p.rest != "" {
		b.WriteString(p.atom())
	}
	return b.String()
}

// argument converts the next character, command or group.
func (p *texParser) argument() string {
	if p.rest = strings.TrimLeft(p.rest, " "); p.rest == "" {
		return ""
	}
	p.depth++
	defer func() { p.depth-- }()
	return strings.TrimSpace(p.atom())
}

func (p *texParser) atom() string {
	if end := groupEnd(p.rest); end > 0 && p.depth < maxDepth {
		group := texParser{p.rest[1:end], p.depth + 1}
		p.rest = p.rest[end+1:]
		return group.all()
	}
	char := p.take()
	switch {
	case p.depth >= maxDepth:
	case char == "^" || char == "_":
		// TeX would raise only the 1 of 10^18, but the author means 18.
		if digits := p.takeWhile(isDigit); digits != "" {
			return script(char[0], digits)
		}
		return script(char[0], p.argument())
	case char == `\`:
		return p.command()
	case char == "~" || char == "&":
		return " "
	}
	return char
}

func (p *texParser) take() (char string) {
	_, size := utf8.DecodeRuneInString(p.rest)
	char, p.rest = p.rest[:size], p.rest[size:]
	return char
}

func (p *texParser) takeWhile(ok func(rune) bool) (taken string) {
	rest := strings.TrimLeftFunc(p.rest, ok)
	taken, p.rest = p.rest[:len(p.rest)-len(rest)], rest
	return taken
}

func (p *texParser) command() string {
	name := p.takeWhile(isLetter)
	if text, ok := symbols()[name]; ok {
		return text
	}
	switch name {
	case "":
		switch char := p.take(); char {
		case ",", ";", ":":
			return " "
		case "!":
			return ""
		case `\`:
			return "\n"
		default:
			return char
		}
	case "frac", "dfrac", "tfrac":
		text := operand(p.argument()) + "/" + operand(p.argument())
		if next, _ := utf8.DecodeRuneInString(strings.TrimLeft(p.rest, " ")); isAlphanumeric(next) || next == '^' || next == '(' {
			return "(" + text + ")" // 1/2n would read as 1/(2n)
		}
		return text
	case "binom":
		return "C(" + p.argument() + ", " + p.argument() + ")"
	case "sqrt":
		if !strings.HasPrefix(p.rest, "[") {
			return "√" + operand(p.argument())
		}
	case "pmod":
		return " (mod " + p.argument() + ")"
	case "text", "textrm", "textbf", "textit", "texttt":
		if end := groupEnd(p.rest); end > 0 && !strings.Contains(p.rest[:end], `\`) {
			text := p.rest[1:end]
			p.rest = p.rest[end+1:]
			return text
		}
		return p.argument()
	case "mathrm", "mathbf", "mathit", "mathtt", "mathbb", "mathcal", "operatorname":
		return p.argument()
	case "min", "max", "log", "ln", "exp", "gcd", "lcm", "deg", "sin", "cos", "tan":
		if next, _ := utf8.DecodeRuneInString(p.rest); isDigit(next) {
			return name + " "
		}
		return name
	}
	// An unknown command keeps its braces, or it would run into its argument.
	if end := groupEnd(p.rest); end > 0 {
		return `\` + name + "{" + p.argument() + "}"
	}
	return `\` + name
}

// groupEnd returns the index of the brace that closes the one starting s, or -1.
func groupEnd(s string) int {
	if !strings.HasPrefix(s, "{") {
		return -1
	}
	for i, depth := 0, 0; i < len(s[:min(len(s), maxLookahead)]); i++ {
		switch s[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// operand puts s in parentheses unless it is one character or one number.
func operand(s string) string {
	if utf8.RuneCountInString(s) <= 1 || strings.TrimFunc(s, isDigit) == "" {
		return s
	}
	return "(" + s + ")"
}

// script writes a superscript or a subscript. Only whole numbers are raised, as
// fonts lack most small letters, and a_1 should look like a_i.
func script(mark byte, s string) string {
	if mark == '^' && s == "∘" {
		return "°"
	}
	if digits := strings.TrimPrefix(s, "-"); mark == '^' && digits != "" && strings.TrimFunc(digits, isDigit) == "" {
		raised := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
		return strings.Map(func(r rune) rune { return raised[strings.IndexRune("0123456789-", r)] }, s)
	}
	if mark == '_' && strings.TrimFunc(s, unicode.IsLetter) == "" && !strings.ContainsAny(s, " +-,=_") {
		return "_" + s
	}
	return string(mark) + operand(s)
}
