package choices

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/judge/judge/internal/spec"
)

// A List is a number of elements that can be cut. Most are counted by a number of the
// input, and an element is then all that the number counts or bounds: with n, a vertex is
// its value in a[n], its row and column in a grid, and an index in u=1..n. The others are
// the rounds of a repeat with no count, and the characters of a text.
type List struct {
	Len int

	*Choices
	scope   *block // in which it stands
	part    *part
	counter *spec.Var // nil if no number counts it
}

// List returns list i, counted in the order of the text. Past the last, its Len is 0.
// Cutting a list does not change which come before it.
func (c *Choices) List(i int) (found List) {
	c.root.walk(func(b *block, p *part) bool {
		l := List{Choices: c, scope: b, part: p}
		switch of := p.of.(type) {
		case *spec.Repeat:
			if of.Count == nil {
				l.Len = len(p.blocks)
			}
		case *spec.Item:
			if of.Count != nil {
				break
			}
			if v := p.values[0]; c.counters[of.Var] {
				n, _ := v.number.Int64()
				l.Len, l.counter = int(n), of.Var
			} else if of.Kind == spec.Text && isRun(of.Pattern) && !fixedLength(of.Pattern) {
				l.Len = utf8.RuneCountInString(v.text)
			}
		}
		if l.Len > 0 {
			if i--; i < 0 {
				found = l
			}
		}
		return i >= 0
	})
	return found
}

func fixedLength(run *spec.Pattern) bool { return run.Max != nil && run.Max.Text == run.Min.Text }

// Indexed returns the elements that an index refers to, in ascending order.
func (l List) Indexed() (elements []int) {
	l.scope.walk(func(_ *block, p *part) bool {
		if x, ok := l.indexOf(p); ok {
			for _, v := range p.values {
				if i := x.element(v); 0 <= i && i < l.Len {
					elements = append(elements, i)
				}
			}
		}
		return true
	})
	slices.Sort(elements)
	return slices.Compact(elements)
}

func (l List) indexOf(p *part) (index, bool) {
	it, _ := p.of.(*spec.Item)
	x, ok := l.indices[it]
	return x, ok && x.counter == l.counter
}

// An index is an item whose values name elements of a list.
type index struct {
	counter *spec.Var
	first   int // the value that names the first element
}

func (x index) element(v value) int {
	n, _ := v.number.Int64()
	return int(n) - x.first
}

// findLists finds the names that count lists, the items that index them, and the permutations.
func (c *Choices) findLists() {
	c.counters, c.indices, c.permuted = map[*spec.Var]bool{}, map[*spec.Item]index{}, map[*spec.Var]bool{}
	counts := func(x *spec.Expr) {
		x.Walk(func(x *spec.Expr) {
			if x.Op == spec.Name && !x.List && x.Var.Kind == spec.Number && x.Var.Decimals == 0 {
				c.counters[x.Var] = true
			}
		})
	}
	var items []*spec.Item
	spec.EachNode(c.spec.Body, func(node spec.Node) {
		switch node := node.(type) {
		case *spec.Repeat:
			counts(node.Count)
		case *spec.Rule:
			if node.Kind == spec.Permutation {
				c.permuted[node.Names[0].Var] = true
			}
		case *spec.Line:
			for _, it := range node.Items {
				counts(it.Count)
				eachCount(it.Pattern, counts)
			}
			items = append(items, node.Items...)
		}
	})
	isCount := maps.Clone(c.counters)
	for _, it := range items {
		if it.Kind != spec.Number || it.Var.Decimals > 0 {
			continue
		}
		hi := it.Hi
		if (hi.Op == spec.Sub || hi.Op == spec.Add) && hi.Args[1].Op == spec.Const {
			hi = hi.Args[0]
		}
		if hi.Op != spec.Name || hi.Var.Kind != spec.Number || hi.Var.Decimals > 0 {
			continue
		}
		x, inherited := c.indices[hi.Item] // as in v=1..u-1
		if !inherited {
			x = index{hi.Var, 1}
			if it.Hi.Op == spec.Sub && (it.Lo.Op != spec.Const || it.Lo.Value != spec.IntOf(1)) { // as in u=0..n-1
				x.first = 0
			}
		}
		if c.counters[x.counter] = true; !isCount[it.Var] {
			c.indices[it] = x
		}
	}
}

// eachCount visits the counts in a pattern, which may be nil.
func eachCount(p *spec.Pattern, visit func(*spec.Expr)) {
	if p == nil {
		return
	}
	visit(p.Min)
	visit(p.Max)
	for _, sub := range p.Subs {
		eachCount(sub, visit)
	}
}

// mentions reports whether x, which may be nil, uses v.
func mentions(x *spec.Expr, v *spec.Var) (found bool) {
	x.Walk(func(x *spec.Expr) { found = found || x.Op == spec.Name && x.Var == v })
	return found
}
