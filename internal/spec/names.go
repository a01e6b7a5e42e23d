package spec

import (
	"maps"
	"slices"

	"github.com/judge/judge/internal/base/suggest"
)

// A scope holds the latest item of each name that the spec, or one branch, has so far.
// After an either, a name has one from each branch that gave it.
type scope map[string][]*Item

// latest returns the items that a name stands for here.
func (p *parser) latest(name string) []*Item {
	for _, s := range slices.Backward(p.scopes) {
		if items := s[name]; items != nil {
			return items
		}
	}
	return nil
}

// declare gives an item its name. Branches of an either share a name's Var, if it is
// the same kind of value in each. An item that reuses an earlier name gets another Var.
func (p *parser) declare(it *Item, v Var) {
	around := repeats(p.here.blocks)
	v.Depth = len(around)
	for _, old := range p.latest(v.Name) {
		p.reuse(old)
	}
	p.scopes[len(p.scopes)-1][v.Name] = []*Item{it}
	for _, old := range p.names[v.Name] {
		sameKind := old.Kind == v.Kind && old.Decimals == v.Decimals && old.Depth == v.Depth && (old.Items[0].Count == nil) == (it.Count == nil)
		if sameKind && len(p.here.visible(old)) == 0 {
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

// reuse notes that the item here takes the name of an old one, and refuses if that is unclear.
func (p *parser) reuse(old *Item) {
	name := old.Var.Name
	if old.Pos.Line == p.pos.Line {
		p.fail("%s comes twice on this line; call one something else, such as %[1]s2", name)
	}
	// A reader could take such a use for the value from the round before.
	if p.here.commonRepeats(old.Var.usedAt) > p.here.commonRepeats(old.place) {
		p.fail("this repeat uses the %s of line %d, and cannot also have its own; call this one something else, such as %[1]s2", name, old.Pos.Line)
	}
	p.spec.reused[name] = [2]int{old.Pos.Line, p.pos.Line}
}

// use returns what a name stands for here.
func (p *parser) use(name string) *Expr {
	items := p.latest(name)
	switch lines, unclear := p.unclear[name]; {
	case unclear && p.pos.Line == 0:
		p.fail("%s names the items on lines %d and %d of the spec; give the one that this rule is about its own name", name, lines[0], lines[1])
	case items == nil && len(p.names[name]) > 0:
		p.fail("%s belongs to another branch; use only names from this branch, or from before the either", name)
	case items == nil:
		p.fail("%s is not an earlier name%s; a name can be used only after its item, such as %[1]s=1..100", name, similar(name, slices.Sorted(maps.Keys(p.names))))
	case slices.ContainsFunc(items, func(it *Item) bool { return it.Var != items[0].Var }):
		p.fail("%s is a different kind of value in different branches, or comes twice in one; give each its own name", name)
	}
	x := p.here.use(items[0].Var)
	x.pos, x.Var.used, x.Var.usedAt = p.pos, true, p.here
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
	x := &Expr{Op: Name, Var: v, Item: items[0], Text: v.Name, Decimals: v.Decimals, shown: v.Decimals, size: 1}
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

func (at place) commonRepeats(other place) int { return len(repeats(at.blocks[:at.common(other)])) }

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
