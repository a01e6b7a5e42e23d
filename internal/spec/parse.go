package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/textfile"
)

// Limits on a spec, far above real use. They bound the time and the stack that it can take.
const (
	maxSpecBytes = 1 << 18
	maxItems     = 2000
	maxSharing   = 100 // branches with one name
	maxNameBytes = 100
	maxNesting   = 50
	maxDecimals  = 36
)

// Parse reads a spec. An error is "FILE:LINE: cause; fix".
func Parse(file string, text []byte) (*Spec, error) {
	if len(text) > maxSpecBytes {
		return nil, fmt.Errorf("%s:1: a spec has at most %d KiB; is this an input, and not its description?", file, maxSpecBytes>>10)
	}
	return parse(file, strings.ReplaceAll(string(textfile.Decode(text)), "\r", "\n"), nil, nil)
}

// With returns s with more rules, which errors name by where. A bare expression is a
// require. Each rule stands at the first place where it has a meaning, so one about a
// name inside a repeat holds for each round, and a sum of that name follows the repeat.
func (s *Spec) With(where string, rules []string) (*Spec, error) {
	if len(rules) == 0 {
		return s, nil
	}
	added := slices.Clone(s.added)
	for _, rule := range rules {
		rule = strings.TrimSpace(rule)
		if first, _, _ := strings.Cut(rule, " "); !isRule(first) {
			rule = "require " + rule
		}
		added = append(added, constraint{where, rule})
	}
	return parse(s.file, s.text, added, s.reused)
}

type parser struct {
	scanner
	spec    *Spec
	names   map[string][]*Var // all that have had each name
	scopes  []scope           // of the spec, and of each branch around here
	unclear map[string][2]int // the reused names, which a rule of With cannot use
	here    place
	depth   int        // of brackets
	loose   []*Pattern // the classes of the current item that have a space without naming it
	toAdd   []constraint
	failed  map[constraint]error // why each did not fit the latest place
	source  strings.Builder
	copied  int // how much of the text is in source
}

func parse(file, text string, added []constraint, unclear map[string][2]int) (*Spec, error) {
	s := &Spec{file: file, text: text, added: added, reused: map[string][2]int{}}
	p := &parser{scanner: scanner{text: text, pos: Pos{file, 1}}, spec: s, names: map[string][]*Var{}, scopes: []scope{{}},
		unclear: unclear, toAdd: slices.Clone(added), failed: map[constraint]error{}}
	err := catch(func() {
		for i, line := range strings.Split(text, "\n") {
			if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
				p.failAt(Pos{file, i + 1}, "this is not UTF-8 text; save the spec as UTF-8")
			}
		}
		if s.Body = p.nodes(); p.peek() == '}' {
			p.fail("this } closes nothing; remove it, or open a block with repeat or either")
		}
		if !hasLine(s.Body) {
			p.failAt(Pos{file, 1}, "the spec describes no line; write one for each line of the input, such as n=1..100")
		}
	})
	if err == nil && len(p.toAdd) > 0 {
		err = p.failed[p.toAdd[0]]
	}
	if err != nil {
		return nil, err
	}
	s.source = p.source.String() + text[p.copied:]
	s.plan(s.Body)
	return s, nil
}

// nodes parses up to a } or the end.
func (p *parser) nodes() (nodes []Node) {
	var toEOF *Repeat
	for p.skipLines(); p.peek() != '}' && p.peek() != 0; p.skipLines() {
		word := p.keyword()
		if toEOF != nil && !isRule(word) {
			p.fail(`the repeat on line %d reads to the end, so only rules can follow it; for a closing line write repeat until "0 0"`, toEOF.Pos.Line)
		}
		switch {
		case word == "repeat":
			r := p.repeat()
			if nodes = append(nodes, r); r.EOF {
				toEOF = r
			}
		case word == "either":
			nodes = append(nodes, p.either())
		case word == "or":
			p.fail("this or follows no branch; write either { ... } or { ... }")
		case isRule(word):
			nodes = append(nodes, p.rule().split()...)
		default:
			nodes = append(nodes, p.line())
		}
		if !p.atLineEnd() {
			p.fail("%s follows a block; start a new line for it", p.found())
		}
		nodes = append(nodes, p.addRules()...)
	}
	return nodes
}

// addRules returns those rules of With that have a meaning here.
func (p *parser) addRules() (rules []Node) {
	main := p.scanner
	p.toAdd = slices.DeleteFunc(p.toAdd, func(c constraint) bool {
		p.scanner, p.depth = scanner{text: c.text, pos: Pos{File: fmt.Sprintf("%s: %s", c.where, quote(strings.TrimPrefix(c.text, "require ")))}}, 0
		p.failed[c] = catch(func() {
			rule := p.rule()
			if p.skipLines(); p.peek() != 0 {
				p.pos.Line = 0
				p.fail("a rule is one line, outside any block; give each rule a string of its own")
			}
			rule.Pos.File = c.where
			rules = append(rules, rule.split()...)
			fmt.Fprintf(&p.source, "%s\n%s", main.text[p.copied:main.at], rule.Text)
			p.copied = main.at
		})
		return p.failed[c] == nil
	})
	p.scanner, p.depth = main, 0
	return rules
}

func (p *parser) block(b *block, example string) []Node {
	if p.skipLines(); !p.take("{") {
		p.fail("expected {, but found %s; write %s", p.found(), example)
	}
	opened, outer := p.pos, p.here.blocks
	if len(outer) == maxNesting {
		p.fail("blocks are nested more than %d deep; flatten them", maxNesting)
	}
	p.here.blocks = append(slices.Clip(outer), b)
	nodes := p.nodes()
	if !p.take("}") {
		p.failAt(opened, "this { is never closed; add a } after the block's last line")
	}
	p.here.blocks = outer
	return nodes
}

func (p *parser) repeat() *Repeat {
	const forms = `repeat n { ... }, repeat until "0 0" { ... } or repeat until eof { ... }`
	r := &Repeat{Pos: p.pos, Depth: len(repeats(p.here.blocks)) + 1}
	p.word()
	switch p.skipBlanks(); {
	case p.peek() == '{' || p.atLineEnd():
		p.fail("repeat needs a count or an end; write %s", forms)
	case !p.takeWord("until"):
		r.Count = p.count()
	case p.peek() == '"':
		r.Until = p.quoted()
	case p.takeWord("eof") || p.takeWord("EOF"):
		r.EOF = true
	default:
		p.fail("until needs a line in quotes or eof, not %s; write %s", p.found(), forms)
	}
	if r.Body = p.block(&block{repeat: r}, forms); !hasLine(r.Body) {
		p.failAt(r.Pos, "this repeat describes no line; put the lines that repeat between its braces")
	}
	return r
}

func (p *parser) either() *Either {
	const form = "either { ... } or { ... }"
	e := &Either{Pos: p.pos}
	p.word()
	toAdd := p.toAdd
	left := slices.Clone(toAdd) // those that no branch takes
	outer, given := p.scopes, scope{}
	for {
		own := scope{}
		p.toAdd, p.scopes = slices.Clone(toAdd), append(slices.Clip(outer), own)
		e.Branches = append(e.Branches, p.block(&block{either: e}, form))
		for name, items := range own {
			given[name] = append(given[name], items...)
		}
		left = slices.DeleteFunc(left, func(c constraint) bool { return !slices.Contains(p.toAdd, c) })
		end := p.scanner
		if p.skipLines(); p.keyword() != "or" {
			p.scanner = end
			break
		}
		p.word()
	}
	maps.Copy(outer[len(outer)-1], given)
	if p.toAdd, p.scopes = left, outer; len(e.Branches) < 2 {
		p.failAt(e.Pos, "this either has one branch; write %s", form)
	}
	return e
}

func hasLine(nodes []Node) bool {
	return slices.ContainsFunc(nodes, func(node Node) bool {
		if either, ok := node.(*Either); ok {
			return slices.ContainsFunc(either.Branches, hasLine)
		}
		_, isRule := node.(*Rule)
		return !isRule
	})
}

func (p *parser) line() *Line {
	line := &Line{Pos: p.pos}
	for !p.atLineEnd() {
		p.loose = nil
		it := p.item()
		line.Items = append(line.Items, it)
		if end := p.at; !p.atLineEnd() && p.at == end {
			p.fail("%s follows an item; put one space between items, and nothing else", p.found())
		}
		if it.Kind == Literal && it.Literal == "" && (len(line.Items) > 1 || !p.atLineEnd()) {
			p.fail(`"" is an empty line; give it a line of its own`)
		}
		if it.Kind == Text {
			if it.Count != nil || !p.atLineEnd() { // a space would be taken for the end of the value
				for _, class := range p.loose {
					class.Ranges = without(class.Ranges, []Range{{' ', ' '}})
				}
			}
			it.Pattern.finish()
		}
	}
	return line
}

func (p *parser) item() *Item {
	it := &Item{Pos: p.pos}
	if p.peek() == '"' {
		it.Kind, it.Literal = Literal, p.quoted()
		return it
	}
	start := p.scanner
	name := p.word()
	if name != "" && p.take("[") {
		it.Count = p.count()
		p.expect("]")
		if p.peek() == '[' {
			p.fail("an array is one line; for a table write repeat %s { %s[m]=1..9 }", it.Count.Text, name)
		}
	}
	if name == "" || !p.take("=") {
		p.notAnItem(start, name)
	}
	if isBlank(p.peek()) {
		p.fail("there is a space after =; write the item with no spaces, as in %s=1..100", name)
	}
	v := Var{Name: name}
	if p.peek() == '/' {
		it.Kind, v.Kind, it.Pattern = Text, Text, p.pattern()
	} else {
		p.bounds(it, name)
		v.Decimals = max(it.Lo.shown, it.Hi.shown)
	}
	p.declare(it, v)
	if it.Kind == Number && it.Lo.Op == Const && it.Hi.Op == Const {
		var err error
		if it.lo, it.hi, err = new(Env).Bounds(it); err != nil {
			p.fail("%v", err)
		}
		if it.fixed = true; it.hi.Less(it.lo) {
			p.fail("no value is in %s..%s; put the lower bound first", it.Lo.Text, it.Hi.Text)
		}
	}
	return it
}

func (p *parser) bounds(it *Item, name string) {
	if c := p.peek(); c == '[' || c == '"' || p.atLineEnd() {
		p.fail(`%s needs a range or a pattern; write %[1]s=1..100 or %[1]s=/[a-z]+/, and fixed text as "text" alone`, name)
	}
	it.Lo = p.single(false)
	if !p.take("..") {
		p.refuseSpace()
		p.fail("%s=%s has no upper bound; write a range with two dots, as in %[1]s=1..100", name, it.Lo.Text)
	}
	if p.peek() == '.' || p.peek() == '=' {
		p.fail("a range has two dots, and includes both bounds; write it as in %s=1..100", name)
	}
	it.Hi = p.single(false)
	p.refuseSpace()
}

// refuseSpace fails if an expression in an item goes on after a space.
func (p *parser) refuseSpace() {
	ahead := p.scanner
	if ahead.skipBlanks(); ahead.at > p.at && strings.IndexByte("+-*/%^.", ahead.peek()) >= 0 {
		p.fail(spaceInItem)
	}
}

const spaceInItem = "a space ends an item; write n=1..m+1, or use brackets, as in n=1..(m + 1)"

// notAnItem names the mistake in what starts at start with name, and is no item.
func (p *parser) notAnItem(start scanner, name string) {
	p.skipBlanks()
	line, _, _ := strings.Cut(start.text[start.at:], "\n")
	switch {
	case name != "" && p.peek() == '=':
		p.fail("there is a space before =; write the item with no spaces, as in %s=1..100", name)
	case name == "repeat" || name == "either" || isRule(name):
		p.fail("%s follows an item; start a new line for it", name)
	case strings.HasPrefix(line, "//"):
		p.fail("a comment starts with #; write # in place of //")
	case strings.ContainsAny(line, "<>≤≥"):
		p.fail("%s is no item; write a range as in n=1..100, and a condition as in require a <= b", quote(line))
	case name == "":
		p.fail(`%s is no item; write a name first, as in n=1..100, or put fixed text in "double quotes"`, p.found())
	}
	p.fail("%s has no range and is no keyword%s; write %[1]s=1..100 or %[1]s=/[a-z]+/", name, similar(name, keywords))
}

var keywords = []string{"repeat", "either", "require", "distinct", "sorted", "permutation", "tree", "graph"}

func isRule(word string) bool { return slices.Contains(keywords[2:], word) }
