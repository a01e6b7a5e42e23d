package bounds

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/spec"
)

// BySpec is [Of] by the spec and the group's constraints alone.
func BySpec(ctx context.Context, s *suite.Suite, tc testcase.Case, group string) (reason string, goals Goals, err error) {
	seen := &coverage{map[*spec.Item]*span{}, map[*spec.Either][]bool{}}
	if reason, err = s.ValidateBySpec(ctx, tc, group, seen); reason != "" || err != nil {
		return reason, nil, err
	}
	goals = seen.goals(s.Problem.SpecFile.Name)
	if rules := s.Problem.SpecOf(group); rules != nil {
		seen.addConstraints(goals, group, rules.Body)
	}
	return "", goals, nil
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
func (c *coverage) goals(file string) Goals {
	goals := Goals{}
	for it, s := range c.items {
		name := it.Var.Name
		if it.Kind == spec.Text {
			name = "the length of " + name
		}
		goals.addRange(Goal{File: file, What: fmt.Sprintf("%s (line %d)", name, it.Pos.Line), Name: it.Var.Name, Line: it.Pos.Line}, s.atMin, s.atMax)
	}
	for e, taken := range c.branches {
		for i, ok := range taken {
			what := fmt.Sprintf("branch %d of the either on line %d", i+1, e.Pos.Line)
			goals.Add(Goals{{Kind: Branch, File: file, What: what, Line: e.Pos.Line, Branch: i}: ok})
		}
	}
	return goals
}

// addConstraints adds a goal for each of a group's constraints that is a plain bound,
// such as n <= 1000. nodes are those of the group's spec.
func (c *coverage) addConstraints(goals Goals, group string, nodes []spec.Node) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *spec.Repeat:
			c.addConstraints(goals, group, node.Body)
		case *spec.Either:
			c.addConstraints(goals, group, slices.Concat(node.Branches...))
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
			g := Goal{Kind: Constraint, File: problem.ConfigFile, What: "the bound of " + x.Text, Name: name.Var.Name, Max: x.Op == spec.Le, Group: group}
			goals.Add(Goals{g: reached})
		}
	}
}
