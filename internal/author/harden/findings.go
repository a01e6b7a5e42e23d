package harden

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// sortedTargets returns the targets in an order that does not depend on when each was found.
func (s *session) sortedTargets() []*target {
	kinds := []Kind{KindSubmission, KindSolution, KindBound, KindMutant}
	return slices.SortedFunc(slices.Values(s.targets), func(a, b *target) int {
		return cmp.Or(cmp.Compare(slices.Index(kinds, a.kind), slices.Index(kinds, b.kind)), slices.Compare(a.order[:], b.order[:]))
	})
}

// fillResult writes the plan, and what became of each target, to the result.
func (s *session) fillResult(ctx context.Context, plan []choice) {
	if s.result.Conflict != nil {
		return // the answers are in doubt, and so is all that was found with them
	}
	r, closedBy := s.result, map[*target]int{}
	taken := s.takenNames()
	for i, c := range plan {
		in := c.place.input.Load()
		test := Test{
			Name: taken.add(c.targets[0]), Group: in.Group, Hidden: s.hidden(in), Origin: in.Origin, Brute: in.bruteAgrees,
			Bytes: in.Case.Input.Size(), Case: in.Case, Entry: in.Entry, Catches: []string{},
		}
		test.Input, test.Cut = head(ctx, in.Case.Input)
		for _, t := range c.targets {
			if c.extra {
				test.Also = t.what
			} else {
				closedBy[t], test.Catches = i, append(test.Catches, t.what)
			}
		}
		r.Tests = append(r.Tests, test)
	}
	var unchecked []*target
	for _, t := range s.sortedTargets() {
		sub, _ := t.subject.(*submission)
		if sub != nil {
			var outcomes []outcome
			for _, c := range plan {
				outcomes = append(outcomes, t.confirmed[c.place])
			}
			if change, ok := sub.change(ctx, r.Tests, outcomes); ok {
				change.Name = t.what
				r.Changes = append(r.Changes, change)
			}
		}
		tried, caught := t.counts()
		switch i, closed := closedBy[t]; {
		case closed:
			test, verdict := r.Tests[i], t.confirmed[plan[i].place].Verdict
			r.Gaps = append(r.Gaps, Gap{Kind: t.kind, What: t.what, Edit: t.edit, Verdict: verdict, Test: test.Name, Input: test.Input, Cut: test.Cut})
		case len(t.catchers()) > 0:
			if unchecked = append(unchecked, t); t.kind == KindMutant {
				r.Mutants, r.Untried = r.Mutants-1, r.Untried+1
			}
		case t.kind == KindMutant && tried == 0 && !t.searched():
			r.Mutants, r.Untried = r.Mutants-1, r.Untried+1
		case t.kind == KindBound && !t.searched():
			r.Unsearched = append(r.Unsearched, t.what)
		case t.kind == KindBound:
			r.Unreached = append(r.Unreached, t.what)
		case sub == nil || sub.before.Verdict == result.AC:
			r.Survivors = append(r.Survivors, Survivor{Kind: t.kind, What: t.what, Edit: t.edit, Inputs: tried - caught, Unfinished: !t.searched()})
		}
	}
	s.noteUnfinished(unchecked, len(plan) > 0)
}

// noteUnfinished says what there was no time for.
func (s *session) noteUnfinished(unchecked []*target, proposed bool) {
	var left []string
	if len(unchecked) > 0 {
		left = append(left, "check "+display.Count(len(unchecked), "likely gap"))
	}
	if s.ungraded > 0 {
		left = append(left, "judge "+display.Count(s.ungraded, "program"))
	}
	if s.unmeasured > 0 {
		left = append(left, "look at all the bounds")
	}
	if proposed && !s.regraded && slices.ContainsFunc(s.targets, (*target).isWhole) {
		left = append(left, "try every program on every new test")
	}
	if proposed && !s.extended {
		left = append(left, "choose all the extra tests")
	}
	if !s.schedule.finished() || s.late.Load() {
		left = append(left, "finish the search")
	}
	for _, t := range unchecked {
		if t.isWhole() {
			s.note("%s failed on a new input, but that has not been confirmed.", t.what)
		}
	}
	if s.result.Unfinished = len(left) > 0; s.result.Unfinished {
		s.note("There was no time to %s. The same command goes on from here, and --budget gives it longer.", strings.Join(left, ", or to "))
	}
}

// names holds the names of tests and generators, in lower case and without their groups.
type names map[string]bool

func (s *session) takenNames() names {
	taken := names{}
	for _, t := range s.suite.Problem.Tests {
		taken[strings.ToLower(path.Base(t.Name))] = true
	}
	for _, g := range s.suite.Problem.Generators {
		taken[strings.ToLower(g.Name)] = true
	}
	return taken
}

// add returns a new name for a test that is there to catch t. A test's name must be ASCII.
func (taken names) add(t *target) string {
	const maxRunes = 40
	words := strings.FieldsFunc(strings.ToLower(t.slug), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if t.isWhole() || len(words) == 0 {
		words = slices.Insert(words, 0, "catches")
	}
	runes := []rune(strings.Join(words, "-"))
	base := strings.TrimSuffix(string(runes[:min(len(runes), maxRunes)]), "-")
	name := base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	taken[name] = true
	return name
}
