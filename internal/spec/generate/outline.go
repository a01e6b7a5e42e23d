package generate

import (
	"slices"

	"github.com/judge/judge/internal/spec"
)

// An outline is the tree of a spec, with room for what the generator knows of each part.
type outline struct {
	root   *block
	names  []*name   // in order
	byVar  [][]*name // by Var.ID; branches may share a Var
	rules  []*rule
	listed []bool // by Var.ID: a rule or a total uses its values
	loops  []*block
	lists  map[*spec.Expr]*list // what each sum, min, max and len goes through
	ids    int                  // for generator.last
	order  int                  // of the latest name, block or rule

	ambiguous bool     // a reader could split an input otherwise than it was written
	doubt     spec.Pos // the likeliest place for that
}

// A block is the whole spec, the body of a repeat, or a branch of an either.
type block struct {
	parent *block
	repeat *spec.Repeat
	rounds *name // the count of a repeat that states none
	steps  []*step
	order  int
	depth  int      // how many repeats are around its lines
	names  []*name  // those of its lines and branches
	checks []*check // of a branch: those that taking it or its siblings can break

	open  bool  // the generator is inside it
	shut  bool  // the generator is inside another branch
	step  int   // the current one
	left  int64 // rounds after this one
	even  bool  // the rounds share a sum evenly; otherwise the first take what they can
	limit int64 // the weight that the input should not pass in this round
	odds  int   // of a branch, against its siblings
	mark  spec.Mark
}

// A step is a line, a repeat, an either or a rule.
type step struct {
	pos      spec.Pos
	line     []*name
	loop     *block
	branches []*block
	rule     *rule
}

// A name is an item, or the rounds of a repeat with no count. As a number, a text is its length.
type name struct {
	*spec.Item
	id, order int
	block     *block
	pattern   *pattern
	rounds    *block   // the repeat that it counts, if it is no item
	ever      interval // holds every value that it can take
	role      role
	dense     bool     // it counts the values of a rule that allows only so many
	checks    []*check // those that its value can break

	sorted *rule
	strict bool
	plan   *rule   // the rule that plans its values
	unique []*rule // the unplanned rules for distinct values whose last name it is

	assumed  bool // estimates take it to be within guess
	guess    interval
	left     int64 // values after this one, in an array
	even     bool  // as in a block
	style    style
	constant bool // one style serves every round of an array
	trade    trade
}

// A role says what a name's value does to the size of the input.
type role uint8

const (
	plain    role = iota
	bounding      // it is the upper bound of another name
	sizing        // a count or a length grows with it
)

// A rule is a rule of the spec, with its names resolved.
type rule struct {
	*spec.Rule
	block  *block
	order  int
	names  []*name
	depth  int    // of the round in which its values are collected
	orders orders // of a pair

	rows  []spec.Int     // the planned values, one tuple after another
	texts []string       // the planned values of a sorted text
	seen  map[uint64]int // if unplanned: the position of each tuple so far, by its hash
}

func newOutline(s *spec.Spec) *outline {
	o := &outline{byVar: make([][]*name, len(s.Vars)), ids: len(s.Vars)}
	o.root = o.newBlock(nil, nil, s.Body)
	o.root.open = true
	o.findLists()
	o.assignRoles()
	o.assignRules()
	return o
}

func (o *outline) next() int {
	o.order++
	return o.order
}

func (o *outline) newBlock(parent *block, repeat *spec.Repeat, nodes []spec.Node) *block {
	b := &block{parent: parent, repeat: repeat}
	if repeat != nil {
		b.depth, o.loops = repeat.Depth, append(o.loops, b)
		if repeat.Count == nil {
			b.rounds = o.newName(parent, &spec.Item{Pos: repeat.Pos})
			b.rounds.rounds, b.rounds.role, b.rounds.id = b, sizing, o.ids
			o.ids++
			o.suspect(repeat.Pos, false)
		}
	} else if parent != nil {
		b.depth = parent.depth
	}
	o.next() // between the names before b, and b itself
	b.order = o.next()
	for _, node := range nodes {
		s := &step{}
		switch node := node.(type) {
		case *spec.Line:
			s.pos = node.Pos
			for _, it := range node.Items {
				s.line = append(s.line, o.newName(b, it))
			}
		case *spec.Repeat:
			s.pos, s.loop = node.Pos, o.newBlock(b, node, node.Body)
		case *spec.Either:
			s.pos = node.Pos
			o.suspect(node.Pos, true)
			for _, nodes := range node.Branches {
				branch := o.newBlock(b, nil, nodes)
				s.branches, b.names = append(s.branches, branch), append(b.names, branch.names...)
			}
		case *spec.Rule:
			s.pos, s.rule = node.Pos, &rule{Rule: node, block: b, order: o.next()}
			o.rules = append(o.rules, s.rule)
		}
		b.steps = append(b.steps, s)
	}
	return b
}

func (o *outline) newName(b *block, it *spec.Item) *name {
	n := &name{Item: it, block: b, order: o.next(), ever: anything}
	if it.Kind == spec.Literal {
		return n
	}
	o.names = append(o.names, n)
	if it.Var != nil {
		n.id, b.names = it.Var.ID, append(b.names, n)
		o.byVar[n.id] = append(o.byVar[n.id], n)
	}
	if it.Kind == spec.Text {
		if n.pattern = newPattern(it.Pattern); n.pattern.grows {
			n.role = sizing
		}
		o.suspect(it.Pos, false)
	}
	return n
}

func (o *outline) suspect(pos spec.Pos, strongly bool) {
	if !o.ambiguous || strongly {
		o.ambiguous, o.doubt = true, pos
	}
}

// used returns the names in some expressions.
func (o *outline) used(xs ...*spec.Expr) (names []*name) {
	for _, x := range xs {
		x.Walk(func(x *spec.Expr) {
			if x.Op == spec.Name {
				names = append(names, o.byVar[x.Var.ID]...)
			}
		})
	}
	return names
}

// limits returns the expressions that limit a name's value, or a text's length.
func (n *name) limits() []*spec.Expr {
	if n.pattern != nil {
		return n.pattern.counts
	}
	return []*spec.Expr{n.Lo, n.Hi}
}

// counters returns the names that decide how many rounds b has, down from depth.
func (o *outline) counters(b *block, depth int) (names []*name) {
	for ; b.depth > depth; b = b.parent {
		if b.rounds != nil {
			names = append(names, b.rounds)
		} else if b.repeat != nil {
			names = append(names, o.used(b.repeat.Count)...)
		}
	}
	return names
}

func (o *outline) findLists() {
	var all []*spec.Expr
	for _, n := range o.names {
		all = append(append(all, n.Count), n.limits()...)
	}
	for _, b := range o.loops {
		all = append(all, b.repeat.Count)
	}
	for _, r := range o.rules {
		all = append(all, r.Expr)
	}
	o.listed = make([]bool, len(o.byVar))
	for _, r := range o.rules {
		all = append(all, r.Names...)
	}
	o.lists = map[*spec.Expr]*list{}
	for _, x := range all {
		x.Walk(func(x *spec.Expr) {
			if x.Op == spec.Name && x.List {
				o.listed[x.Var.ID] = true
			} else if x.Op >= spec.Sum {
				o.lists[x] = o.listOf(x.Args[0])
			}
		})
	}
}

func (o *outline) assignRoles() {
	raise := func(to role, names []*name) {
		for _, n := range names {
			n.role = max(n.role, to)
		}
	}
	for _, b := range o.loops {
		raise(sizing, o.used(b.repeat.Count))
	}
	rivals := map[*name][]*name{} // the earlier names in a require, which may force a size up
	for _, r := range o.rules {
		if names := o.used(r.Expr); r.Kind != spec.Require {
			raise(sizing, names)
		} else if len(names) == 2 && names[0].order != names[1].order {
			slices.SortFunc(names, byOrder)
			rivals[names[1]] = append(rivals[names[1]], names[0])
		}
	}
	for _, n := range slices.Backward(o.names) {
		raise(sizing, o.used(n.Count))
		raise(bounding, o.used(n.Hi))
		if n.pattern != nil {
			raise(sizing, o.used(n.limits()...))
		} else if n.role == sizing {
			raise(sizing, append(o.used(n.Lo), rivals[n]...))
		}
	}
}

func byOrder(a, b *name) int { return a.order - b.order }

// within reports whether b is outer, or inside it.
func (b *block) within(outer *block) bool {
	for b != nil && b != outer {
		b = b.parent
	}
	return b != nil
}

// start returns the order at which a name's values begin, in a round at depth.
func (n *name) start(depth int) int {
	order := n.order
	for b := n.block; b.depth > depth; b = b.parent {
		order = b.order - 1
	}
	return order
}
