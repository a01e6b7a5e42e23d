package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// A goal is something that some test should have, such as a value at one of its bounds.
type goal struct {
	File    string
	Missed  string // the finding, if no test has it
	Reached bool   `json:",omitempty"`
}

// boundGoals returns the two goals of a range.
func boundGoals(file string, b kit.Bound) []goal {
	return []goal{
		{file, fmt.Sprintf("no test has %s at its least value", b.Name), b.AtMin},
		{file, fmt.Sprintf("no test has %s at its greatest value", b.Name), b.AtMax},
	}
}

// checkBounds warns of each goal that no test reaches. It reports whether there are goals,
// and all are reached.
func (v *verifier) checkBounds() bool {
	reached := map[goal]bool{}
	for _, t := range v.tests {
		for _, g := range t.goals {
			key := goal{File: g.File, Missed: g.Missed}
			reached[key] = reached[key] || g.Reached
		}
	}
	all := len(reached) > 0
	for _, g := range slices.SortedFunc(maps.Keys(reached), func(a, b goal) int { return cmp.Compare(a.Missed, b.Missed) }) {
		if !reached[g] {
			all = false
			v.report(Warning, checkInputs, g.File, nil, g.Missed, "add a test that does")
		}
	}
	return all
}

// A coverage is a [spec.Observer] that notes the bounds and branches that one input reaches.
type coverage struct {
	items    map[*spec.Item]*span
	branches map[*spec.Either][]bool
}

// A span is what the values of one item have reached.
type span struct {
	atMin, atMax bool
	least, most  spec.Int
}

func newCoverage() *coverage {
	return &coverage{map[*spec.Item]*span{}, map[*spec.Either][]bool{}}
}

func (c *coverage) Round(*spec.Repeat, bool) {}

func (c *coverage) Branch(e *spec.Either, index int) {
	if c.branches[e] == nil {
		c.branches[e] = make([]bool, len(e.Branches))
	}
	c.branches[e][index] = true
}

func (c *coverage) Value(env *spec.Env, it *spec.Item, v spec.Value) {
	if it.Kind == spec.Text { // its length has bounds if it is like [a-z]{1,n}
		p := it.Pattern
		if p.Op != spec.Times || p.Max == nil || p.Subs[0].Op != spec.Class {
			return
		}
		least, most, _ := env.Times(p) // the text has matched
		v.Number, v.Lo, v.Hi = spec.IntOf(int64(utf8.RuneCountInString(v.Text))), spec.IntOf(least), spec.IntOf(most)
	}
	s := c.items[it]
	if s == nil {
		s = &span{least: v.Number, most: v.Number}
		c.items[it] = s
	}
	s.atMin, s.atMax = s.atMin || v.Number == v.Lo, s.atMax || v.Number == v.Hi
	if v.Number.Less(s.least) {
		s.least = v.Number
	} else if s.most.Less(v.Number) {
		s.most = v.Number
	}
}

// goals returns what the input has reached and missed. file is the spec's.
func (c *coverage) goals(file string) (goals []goal) {
	for it, s := range c.items {
		name := it.Var.Name
		if it.Kind == spec.Text {
			name = "the length of " + name
		}
		goals = append(goals, boundGoals(file, kit.Bound{Name: fmt.Sprintf("%s (line %d)", name, it.Pos.Line), AtMin: s.atMin, AtMax: s.atMax})...)
	}
	for e, taken := range c.branches {
		for i, ok := range taken {
			goals = append(goals, goal{file, fmt.Sprintf("no test takes branch %d of the either on line %d", i+1, e.Pos.Line), ok})
		}
	}
	return goals
}

// constraintGoals returns a goal for each of a group's constraints that is a plain bound,
// such as n <= 1000. nodes are those of the group's spec.
func (c *coverage) constraintGoals(group string, nodes []spec.Node) (goals []goal) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *spec.Repeat:
			goals = append(goals, c.constraintGoals(group, node.Body)...)
		case *spec.Either:
			goals = append(goals, c.constraintGoals(group, slices.Concat(node.Branches...))...)
		case *spec.Rule:
			x := node.Expr
			if node.Pos.Line != 0 || node.Kind != spec.Require || x.Op != spec.Le && x.Op != spec.Ge {
				continue
			}
			name, bound := x.Args[0], x.Args[1]
			if name.Op != spec.Name || bound.Op != spec.Const || name.Decimals != bound.Decimals {
				continue
			}
			reached := slices.ContainsFunc(name.Var.Items, func(it *spec.Item) bool {
				s := c.items[it]
				return s != nil && (s.least == bound.Value || s.most == bound.Value)
			})
			goals = append(goals, goal{problem.ConfigFile, fmt.Sprintf("no test of group %q reaches the bound of %s", group, x.Text), reached})
		}
	}
	return goals
}
