package supply

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/author/bounds"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

// An attempt is the first few inputs of a source, which may reach a goal.
type attempt struct {
	name string // the same for the same inputs
	source
	count int
}

// A candidate is an input of an attempt, and the goals that it reaches.
type candidate struct {
	Input
	goals   bounds.Goals
	reached int
}

// Reaching returns an input that reaches a goal, and as many others as it can.
func (s *Supply) Reaching(ctx context.Context, goal bounds.Goal) (Input, bool, error) {
	g := s.groups[0]
	if goal.Group != "" {
		i := slices.IndexFunc(s.groups, func(g group) bool { return g.Name == goal.Group })
		if i < 0 {
			return Input{}, false, nil
		}
		g = s.groups[i]
	}
	f, err := s.format(ctx)
	if err != nil {
		return Input{}, false, err
	}
	for _, a := range s.attempts(f, g, goal) {
		var best *candidate
		for k := range a.count {
			c, err := s.candidate(ctx, a, k)
			if err != nil {
				return Input{}, false, err
			}
			if c != nil && c.goals[goal] && (best == nil || c.reached > best.reached) {
				best = c
			}
		}
		if best != nil {
			return best.Input, true, nil
		}
	}
	return Input{}, false, nil
}

// candidate returns input k of an attempt, or nil. Goals share them.
func (s *Supply) candidate(ctx context.Context, a attempt, k int) (*candidate, error) {
	return s.candidates.Get(ctx, fmt.Sprint(a.name, k), func(ctx context.Context) (*candidate, error) {
		in, ok, err := a.source(ctx, k)
		if !ok {
			return nil, err
		}
		_, goals, err := bounds.Of(ctx, s.suite, in.Case, in.Group)
		return &candidate{in, goals, len(goals) - len(goals.Missed())}, err
	})
}

// attempts returns the ways to reach a goal in a group, the best first.
func (s *Supply) attempts(f format, g group, goal bounds.Goal) (all []attempt) {
	next := func(size generate.Size, count int) attempt {
		return attempt{size.String(), func(ctx context.Context, k int) (Input, bool, error) { return s.Next(ctx, size, k) }, count}
	}
	unaimed := []attempt{next(generate.Small, 16), next(generate.Max, 4), next(generate.Medium, 16), next(generate.Small, 200), next(generate.Max, 12)}
	if f.spec == nil {
		return unaimed
	}
	rules := s.specOf(f, g)
	pinned := func(size generate.Size, pins ...string) attempt {
		return attempt{fmt.Sprint(g.Name, size, pins), func(ctx context.Context, k int) (Input, bool, error) {
			narrowed, err := rules.With("a bound", pins)
			if err != nil {
				return Input{}, false, nil
			}
			return s.drawFrom(ctx, narrowed, size, k, f.name(), provenance{group: g.Name})
		}, 1}
	}
	items := itemsOf(rules.Body)
	if goal.Max { // a draw of the largest size can be a [[generator]] entry
		all = append(all, attempt{g.Name + " largest", s.drawn(f, g, generate.Max), 4})
		if f.strict[generate.Max] && g.Name == s.groups[0].Name {
			all = append(all, attempt{"largest walks", s.walked(f, generate.Extreme), 3})
		}
	} else if goal.Kind == bounds.Range {
		all = append(all, pinned(generate.Small, pins(items, false)...))
	}
	for _, constraint := range g.Constraints {
		if goal.Kind == bounds.Constraint && strings.Contains(constraint, goal.Name) {
			all = append(all, pinned(generate.Small, strings.NewReplacer("<=", "==", ">=", "==").Replace(constraint)))
		}
	}
	if goal.Kind != bounds.Range {
		return append(append(all, attempt{g.Name + " small", s.drawn(f, g, generate.Small), 60}), unaimed...)
	}
	// A validator's names are not the spec's, so then any item may be the one.
	if goal.Line > 0 {
		items = slices.DeleteFunc(items, func(it *spec.Item) bool { return it.Pos.Line != goal.Line || it.Var.Name != goal.Name })
	} else {
		all = append(all, unaimed[0])
	}
	for _, pin := range pins(items, goal.Max) {
		all = append(all, pinned(generate.Small, pin))
	}
	return append(all, unaimed...)
}

// itemsOf returns the items that have a range: numbers, and texts like [a-z]{1,n}.
func itemsOf(body []spec.Node) (items []*spec.Item) {
	spec.EachNode(body, func(node spec.Node) {
		if line, ok := node.(*spec.Line); ok {
			items = append(items, line.Items...)
		}
	})
	return slices.DeleteFunc(items, func(it *spec.Item) bool {
		return it.Kind == spec.Literal || it.Kind == spec.Text && (it.Count != nil || it.Pattern.Op != spec.Times || it.Pattern.Max == nil || it.Pattern.Min.Text == it.Pattern.Max.Text)
	})
}

// pins returns for each item a rule that holds it at one end of its range.
func pins(items []*spec.Item, upper bool) (rules []string) {
	for _, it := range items {
		value, end, other := it.Var.Name, it.Lo, it.Hi
		if it.Kind == spec.Text {
			value, end, other = "len("+value+")", it.Pattern.Min, it.Pattern.Max
		}
		if upper {
			end = other
		}
		rules = append(rules, fmt.Sprintf("%s == (%s)", value, end.Text))
	}
	return rules
}
