package spec

import (
	"slices"
	"strings"
)

var ruleForms = map[RuleKind]string{
	Require:     "require a <= b",
	Distinct:    "distinct a, or distinct x y",
	Sorted:      "sorted a, or sorted a strictly",
	Permutation: "permutation a",
	Tree:        "tree n u v",
	Graph:       "graph n u v, and then any of simple, connected, acyclic and directed",
}

// split makes a rule of each side of an && in a require, so that names with no values,
// or with unequally many, do not affect the other side.
func (r *Rule) split() []Node {
	if r.Kind != Require || r.Expr.Op != And {
		return []Node{r}
	}
	return requireEach(r.Pos, r.Expr)
}

func requireEach(pos Pos, x *Expr) []Node {
	if x.Op == And {
		return append(requireEach(pos, x.Args[0]), requireEach(pos, x.Args[1])...)
	}
	return []Node{&Rule{Pos: pos, Kind: Require, Text: "require " + x.Text, Expr: x}}
}

func (p *parser) rule() *Rule {
	start := p.at
	r := &Rule{Pos: p.pos, Kind: RuleKind(p.word())}
	if p.atLineEnd() {
		p.fail("%s is about nothing; write %s", r.Kind, ruleForms[r.Kind])
	}
	switch r.Kind {
	case Require:
		if r.Expr = p.numeric(p.expr(true)); p.peek() == ',' {
			p.fail("a comma does not join conditions; write &&")
		}
	case Distinct:
		for p.ruleName(r); !p.atLineEnd(); {
			p.ruleName(r)
		}
	case Sorted:
		p.ruleName(r)
		r.Strictly = p.takeWord("strictly")
	case Permutation:
		p.ruleName(r)
	case Tree, Graph:
		p.graph(r)
	}
	r.Text = strings.TrimSpace(p.text[start:p.at])
	if !p.atLineEnd() {
		p.fail("%s does not belong in this rule; write %s", p.found(), ruleForms[r.Kind])
	}
	return r
}

func (p *parser) graph(r *Rule) {
	if r.Expr = p.expr(false); r.Expr.List {
		p.fail("%s starts with the number of vertices; write %s", r.Kind, ruleForms[r.Kind])
	}
	p.whole(p.numeric(r.Expr))
	p.ruleName(r)
	p.ruleName(r)
	if r.Kind == Tree {
		r.Simple, r.Connected, r.Acyclic = true, true, true
		return
	}
	options := map[string]*bool{"simple": &r.Simple, "connected": &r.Connected, "acyclic": &r.Acyclic, "directed": &r.Directed}
	for p.skipBlanks(); options[p.keyword()] != nil; p.skipBlanks() {
		*options[p.word()] = true
	}
}

// ruleName adds the next name to a named rule.
func (p *parser) ruleName(r *Rule) {
	p.skipBlanks()
	name := p.word()
	if name == "" {
		p.fail("expected a name, but found %s; write %s", p.found(), ruleForms[r.Kind])
	}
	x := p.use(name)
	switch {
	case !x.many:
		p.fail("%s needs many values, but %s has one here; put the rule after the } of its repeat, or compare single values with require", r.Kind, name)
	case r.Kind != Distinct && r.Kind != Sorted && (x.Var.Kind == Text || x.Decimals > 0):
		p.fail("%s needs whole numbers; give %s a range such as 1..n", r.Kind, name)
	case slices.ContainsFunc(r.Names, func(other *Expr) bool { return other.Var == x.Var }):
		p.fail("%s comes twice; write %s", name, ruleForms[r.Kind])
	case r.Kind == Permutation && (x.Item.Lo.variesWithin(x.Depth) || x.Item.Hi.variesWithin(x.Depth)):
		p.fail("the range of %s changes from round to round; put the rule inside the repeat, or use distinct", name)
	case r.Kind == Permutation && slices.ContainsFunc(p.latest(name), func(it *Item) bool { return it.Lo.Text != x.Item.Lo.Text || it.Hi.Text != x.Item.Hi.Text }):
		p.fail("the range of %s differs from branch to branch; put the rule inside each branch, or use distinct", name)
	}
	r.Names = append(r.Names, x)
}

// variesWithin reports whether x uses a name from more than depth repeats down.
func (x *Expr) variesWithin(depth int) (varies bool) {
	x.Walk(func(x *Expr) { varies = varies || x.Op == Name && x.Depth > depth })
	return varies
}
