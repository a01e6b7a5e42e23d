package spec

import (
	"maps"
	"slices"

	"github.com/judge/judge/internal/base/suggest"
)

// declare gives an item its name. Branches of an either share a name's Var, if it is
// the same kind of value in each.
func (p *parser) declare(it *Item, v Var) {
	around := repeats(p.here.blocks)
	v.Depth = len(around)
	for _, old := range p.names[v.Name] {
		if items := p.here.visible(old); len(items) > 0 {
			p.fail("%s is already a name, from line %d; call this one something else, such as %[1]s2", v.Name, items[0].Pos.Line)
		}
		if old.Kind == v.Kind && old.Decimals == v.Decimals && old.Depth == v.Depth && (old.Items[0].Count == nil) == (it.Count == nil) {
			it.Var = old
		}
	}
	if it.Var == nil {
		v.ID, v.keep, v.start = len(p.spec.Vars), -1, p.spec.starts
		p.spec.starts += v.Depth + 1
		p.spec.Vars, p.names[v.Name], it.Var = append(p.spec.Vars, &v), append(p.names[v.Name], &v), &v
	}
	if p.here.order++; p.here.order > maxItems {
		p.fail("a spec has at most %d names; use arrays and repeat", maxItems)
	}
	if len(it.Var.Items) == maxSharing {
		p.fail("more than %d branches have the name %s; merge some, or use other names", maxSharing, v.Name)
	}
	it.place, it.Var.Items = p.here, append(it.Var.Items, it)
	for _, r := range around {
		if !slices.Contains(r.vars, it.Var) {
			r.vars = append(r.vars, it.Var)
		}
	}
}

// use returns what a name stands for here.
func (p *parser) use(name string) *Expr {
	var x *Expr
	for _, v := range p.names[name] {
		found := p.here.use(v)
		if found != nil && x != nil {
			p.fail("%s is a different kind of value in different branches; give each its own name", name)
		}
		if found != nil {
			x = found
		}
	}
	switch {
	case x == nil && len(p.names[name]) > 0:
		p.fail("%s belongs to another branch; use only names from this branch, or from before the either", name)
	case x == nil:
		p.fail("%s is not an earlier name%s; a name can be used only after its item, such as %[1]s=1..100", name, similar(name, slices.Sorted(maps.Keys(p.names))))
	}
	x.pos, x.Var.used = p.pos, true
	return x
}

// similar returns a hint at the word that was meant, or nothing.
func similar(word string, words []string) string {
	if best := suggest.Nearest(word, words); best != "" {
		return " (did you mean " + best + "?)"
	}
	return ""
}

// use returns what v stands for at a place, or nil if it cannot have a value there.
func (at place) use(v *Var) *Expr {
	items := at.visible(v)
	if len(items) == 0 {
		return nil
	}
	common := at.common(items[0].place)
	x := &Expr{Op: Name, Var: v, Text: v.Name, Decimals: v.Decimals, shown: v.Decimals, size: 1}
	for _, x.round = range repeats(at.blocks[:common]) {
		x.Depth++
	}
	x.many = items[0].Count != nil || x.Depth < v.Depth
	x.List = x.many || !inEveryBranch(items, common)
	return x
}

// visible returns the items of v that are no later than a place, and in no other branch.
func (at place) visible(v *Var) (items []*Item) {
	for _, it := range v.Items {
		n, blocks := at.common(it.place), it.place.blocks
		otherBranch := n < len(blocks) && n < len(at.blocks) && blocks[n].either != nil && blocks[n].either == at.blocks[n].either
		if it.place.order <= at.order && !otherBranch {
			items = append(items, it)
		}
	}
	return items
}

// common returns how many blocks are around both places.
func (at place) common(other place) (n int) {
	for n < len(at.blocks) && n < len(other.blocks) && at.blocks[n] == other.blocks[n] {
		n++
	}
	return n
}

// inEveryBranch reports whether one of items is met whichever branches are taken,
// leaving out the n blocks that are around them all.
func inEveryBranch(items []*Item, n int) bool {
	if len(items[0].place.blocks) == n {
		return true
	}
	branches := map[*block][]*Item{}
	for _, it := range items {
		branches[it.place.blocks[n]] = append(branches[it.place.blocks[n]], it)
	}
	for b, items := range branches {
		if len(branches) < len(b.either.Branches) || !inEveryBranch(items, n+1) {
			return false
		}
	}
	return true
}

func repeats(blocks []*block) (around []*Repeat) {
	for _, b := range blocks {
		if b.repeat != nil {
			around = append(around, b.repeat)
		}
	}
	return around
}
