// Package bounds finds which ends of a problem's ranges an input reaches. The ranges are
// those of the spec, of a group's constraints, of a built-in validator and of a testlib
// validator.
package bounds

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
)

// A Kind says what a Goal asks for.
type Kind int

// The kinds of goals.
const (
	Range      Kind = iota // a value, or a text's length, at one end of its range
	Constraint             // a value at the bound that a group's constraint sets
	Branch                 // a branch of an either
	Feature                // something that a testlib validator declares with addFeature
)

// A Goal is something that some test should have, such as a value at one of its bounds.
type Goal struct {
	Kind  Kind
	File  string // where the bound is written
	What  string // for people: "n at its greatest value"
	Name  string // of the variable or the feature
	Max   bool   // the upper end
	Group string // if set, the test must be in this group

	Line   int // in the spec, of the item or the either; 0 for a validator's goal
	Branch int // the index of the either's branch
}

// Missed says that no test reaches g.
func (g Goal) Missed() string {
	tests, verb := "no test", "has"
	if g.Group != "" {
		tests = fmt.Sprintf("no test of group %q", g.Group)
	}
	switch g.Kind {
	case Constraint:
		verb = "reaches"
	case Branch:
		verb = "takes"
	}
	return tests + " " + verb + " " + g.What
}

// Goals holds the goals that some inputs bring to light, and whether each is reached.
type Goals map[Goal]bool

// Add merges more into gs.
func (gs Goals) Add(more Goals) {
	for g, reached := range more {
		gs[g] = gs[g] || reached
	}
}

// Missed returns the goals that are not reached, sorted.
func (gs Goals) Missed() []Goal {
	missed := slices.DeleteFunc(slices.Collect(maps.Keys(gs)), func(g Goal) bool { return gs[g] })
	slices.SortFunc(missed, func(a, b Goal) int {
		return cmp.Or(cmp.Compare(a.Missed(), b.Missed()), cmp.Compare(a.File, b.File))
	})
	return missed
}

// addRange adds the two goals of a range. g lacks only Max, and its What is the value's name.
func (gs Goals) addRange(g Goal, atMin, atMax bool) {
	least, greatest := g, g
	least.What += " at its least value"
	greatest.What, greatest.Max = g.What+" at its greatest value", true
	gs.Add(Goals{least: atMin, greatest: atMax})
}

type entry struct {
	Goal
	Reached bool
}

// MarshalJSON lets goals be cached.
func (gs Goals) MarshalJSON() ([]byte, error) {
	var list []entry
	for g, reached := range gs {
		list = append(list, entry{g, reached})
	}
	return json.Marshal(list)
}

// UnmarshalJSON undoes MarshalJSON.
func (gs *Goals) UnmarshalJSON(text []byte) error {
	var list []entry
	err := json.Unmarshal(text, &list)
	*gs = Goals{}
	for _, e := range list {
		(*gs)[e.Goal] = e.Reached
	}
	return err
}

// Of is [suite.Suite.Validate] that also returns the goals of a valid input.
func Of(ctx context.Context, s *suite.Suite, tc testcase.Case, group string) (reason string, goals Goals, err error) {
	goals = Goals{}
	reason, err = s.ValidateInEach(group, func(group string) (string, error) {
		reason, more, err := BySpec(ctx, s, tc, group)
		goals.Add(more)
		for i := 0; i < len(s.Problem.Validators) && reason == "" && err == nil; i++ {
			reason, more, err = ByValidator(ctx, s, i, tc, group)
			goals.Add(more)
		}
		return reason, err
	})
	if reason != "" || err != nil {
		return reason, nil, err
	}
	return "", goals, nil
}
