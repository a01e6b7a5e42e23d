package spec

import (
	"slices"
	"strings"
	"unicode"
)

// printable is what a dot matches: all of Unicode but control characters and surrogates.
var printable = []Range{{' ', '~'}, {0xA0, 0xD7FF}, {0xE000, unicode.MaxRune}}

var escapes = map[rune][]Range{
	'd': {{'0', '9'}},
	'w': {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}},
	's': {{'\t', '\t'}, {' ', ' '}},
}

// pattern parses /.../.
func (p *parser) pattern() *Pattern {
	p.at++
	start := p.at
	p.take("^") // anchors are allowed at the ends, where they change nothing
	pattern := p.choice()
	if !p.take("/") {
		p.fail(`this ) closes nothing; write \) for the character`)
	}
	pattern.Text = p.text[start : p.at-1]
	return pattern
}

func (p *parser) choice() *Pattern {
	p.nest()
	defer func() { p.depth-- }()
	subs := []*Pattern{p.sequence()}
	for p.take("|") {
		subs = append(subs, p.sequence())
	}
	return group(Choice, subs)
}

func (p *parser) sequence() *Pattern {
	var subs []*Pattern
	for strings.IndexByte("|)/", p.peek()) < 0 {
		if p.next("$/") {
			p.at++
			break
		}
		subs = append(subs, p.times(p.atom()))
	}
	return group(Sequence, subs)
}

func group(op PatternOp, subs []*Pattern) *Pattern {
	if len(subs) == 1 {
		return subs[0]
	}
	return &Pattern{Op: op, Subs: subs}
}

func (p *parser) atom() *Pattern {
	switch c := p.peek(); c {
	case '(':
		p.at++
		p.take("?:")
		inner := p.choice()
		if !p.take(")") {
			p.fail(`this ( is never closed; add a ), or write \( for the character`)
		}
		return inner
	case '[':
		return p.class()
	case '.':
		p.at++
		return p.allBut(nil)
	case '*', '+', '?', '{':
		p.fail(`%c has nothing to repeat; write \%[1]c for the character, or put brackets around what it repeats`, c)
	case '^', '$':
		p.fail(`a pattern matches in full, and needs no %c; write \%[1]c for the character`, c)
	}
	ranges, negated := p.member("/")
	if negated {
		return p.allBut(ranges)
	}
	return &Pattern{Ranges: ranges}
}

// member takes a character or an escape. closer is what the end of the line shows to be missing.
func (p *parser) member(closer string) (ranges []Range, negated bool) {
	escaped := p.take(`\`)
	if p.peek() == 0 || p.peek() == '\n' {
		p.fail("the pattern is never closed; add the missing %s", closer)
	}
	c := p.char()
	switch {
	case !escaped:
	case escapes[unicode.ToLower(c)] != nil:
		return escapes[unicode.ToLower(c)], unicode.IsUpper(c)
	case c == 't':
		c = '\t'
	case c == 'n' || c == 'r':
		p.fail("a pattern cannot hold a line end; write each line of the input on a line of its own")
	case isDigit(c) || unicode.IsLetter(c):
		p.fail(`\%c is no escape; use \d, \w, \s, \t or a class such as [a-z]`, c)
	}
	return []Range{{c, c}}, false
}

func (p *parser) class() *Pattern {
	p.at++
	negated := p.take("^")
	var ranges []Range
	for first := true; first || !p.take("]"); first = false {
		if p.next("[:") && unicode.IsLower(rune(p.text[min(p.at+2, len(p.text)-1)])) {
			p.fail("a class has no names such as [:alpha:]; list its characters, as in [A-Za-z]")
		}
		start := p.at
		member, others := p.member("]")
		if others {
			member = without(printable, member)
		}
		if isOneChar(member) && !p.next("-]") && p.take("-") {
			to, _ := p.member("]")
			if !isOneChar(to) || to[0].Lo < member[0].Lo {
				p.fail(`%s is no range of characters; put the lower one first, or write \- for a minus`, quote(p.text[start:p.at]))
			}
			member = []Range{{member[0].Lo, to[0].Lo}}
		}
		ranges = append(ranges, member...)
	}
	if negated {
		return p.allBut(merge(ranges))
	}
	return &Pattern{Ranges: without(merge(ranges), []Range{{'\n', '\n'}, {'\r', '\r'}, {0xD800, 0xDFFF}})}
}

func isOneChar(ranges []Range) bool { return len(ranges) == 1 && ranges[0].Lo == ranges[0].Hi }

func (p *parser) allBut(ranges []Range) *Pattern {
	class := &Pattern{Ranges: without(printable, ranges)}
	if len(without(class.Ranges, []Range{{' ', ' '}})) == 0 {
		p.fail("this class leaves out every character; list those that are allowed, as in [a-z]")
	}
	p.loose = append(p.loose, class)
	return class
}

// times parses the count after sub, if it has one.
func (p *parser) times(sub *Pattern) *Pattern {
	zero, one := &Expr{Text: "0", size: 1}, &Expr{Value: IntOf(1), Text: "1", size: 1}
	t := &Pattern{Op: Times, Subs: []*Pattern{sub}, Min: zero}
	switch {
	case p.take("*"):
	case p.take("+"):
		t.Min = one
	case p.take("?"):
		t.Max = one
	case p.take("{"):
		if p.skipBlanks(); p.peek() != ',' {
			t.Min = p.count()
			t.Max = t.Min
		}
		if p.take(",") {
			if p.skipBlanks(); p.peek() == '}' {
				t.Max = nil
			} else {
				t.Max = p.count()
			}
		}
		if !p.take("}") {
			p.fail("expected }, but found %s; write a count as in {n} or {1,n}", p.found())
		}
		if t.Max != nil && t.Min.Op == Const && t.Max.Op == Const && t.Max.Value.Less(t.Min.Value) {
			p.fail("no count is in {%s,%s}; put the lower one first", t.Min.Text, t.Max.Text)
		}
	default:
		return sub
	}
	return t
}

// finish fills in what matching needs.
func (p *Pattern) finish() {
	for _, r := range p.Ranges {
		for c := r.Lo; c <= min(r.Hi, unicode.MaxASCII); c++ {
			p.ascii[c] = true
		}
	}
	p.spaces = p.ascii[' ']
	for _, sub := range p.Subs {
		sub.finish()
		p.spaces = p.spaces || sub.spaces
	}
}

// merge sorts ranges, and joins those that touch.
func merge(ranges []Range) (merged []Range) {
	slices.SortFunc(ranges, func(a, b Range) int { return int(a.Lo - b.Lo) })
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r.Lo <= merged[last].Hi+1 {
			merged[last].Hi = max(merged[last].Hi, r.Hi)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// without returns the characters of ranges that are not in holes. Both are in order.
func without(ranges, holes []Range) (rest []Range) {
	for _, r := range ranges {
		for _, hole := range holes {
			if hole.Lo <= r.Hi && r.Lo <= hole.Hi {
				if r.Lo < hole.Lo {
					rest = append(rest, Range{r.Lo, hole.Lo - 1})
				}
				r.Lo = hole.Hi + 1
			}
		}
		if r.Lo <= r.Hi {
			rest = append(rest, r)
		}
	}
	return rest
}
