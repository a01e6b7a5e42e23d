package harden

import (
	"cmp"
	"context"
	"slices"
)

const (
	// What catching a target is worth, beside an easy mutant's 1.
	submissionImportance = 100
	largestImportance    = 20
	boundImportance      = 0.5

	// maxCandidates is how many inputs are compared for one test.
	maxCandidates = 6

	// checkedBonus favours an input that an earlier choice has checked, since checks are slow.
	checkedBonus = 1.25

	// Candidates also earn hardBonus of the weight of the hardTargets heaviest targets that they
	// catch, though an earlier test does so too.
	hardTargets, hardBonus = 12, 0.25
)

// A choice is an input that is to become a test, and the targets that it is there for.
type choice struct {
	place   *place
	targets []*target // the heaviest first
	extra   bool      // its one target has a test already
}

// evidence says which inputs catch a target.
type evidence interface {
	catchers(*target) []*place // some of them, the preferred ones first
	catches(targets []*target, p *place) []bool
}

func comparePlaces(a, b *place) int {
	return cmp.Or(cmp.Compare(a.stream.rank, b.stream.rank), cmp.Compare(a.k, b.k))
}

// choose returns few inputs that together catch every target that some input catches.
//
// To try every input on every target would take longer than the search. So it takes the heaviest
// target that is left, which leaves the least choice, and compares only the inputs that catch that.
func choose(targets []*target, e evidence) (plan []choice) {
	weight := map[*target]float64{}
	var left []*target
	for _, t := range targets {
		if len(e.catchers(t)) > 0 {
			left, weight[t] = append(left, t), t.weight()
		}
	}
	slices.SortStableFunc(left, func(a, b *target) int { return cmp.Compare(weight[b], weight[a]) })
	var hard []*target
	for len(left) > 0 {
		var best choice
		var most float64
		for _, p := range spread(e.catchers(left[0]), maxCandidates) {
			c, gain := choice{place: p, targets: []*target{left[0]}}, weight[left[0]]
			others := slices.Concat(left[1:], hard)
			for i, caught := range e.catches(others, p) {
				if t := others[i]; caught && i < len(left)-1 {
					c.targets, gain = append(c.targets, t), gain+weight[t]
				} else if caught {
					gain += hardBonus * weight[t]
				}
			}
			if p.checked.Load() {
				gain *= checkedBonus
			}
			if gain > most {
				best, most = c, gain
			}
		}
		plan = append(plan, best)
		left = slices.DeleteFunc(left, func(t *target) bool { return slices.Contains(best.targets, t) })
		hard = append(hard, best.targets...)
		slices.SortStableFunc(hard, func(a, b *target) int { return cmp.Compare(weight[b], weight[a]) })
		hard = hard[:min(len(hard), hardTargets)]
	}
	return dropNeedless(plan, e)
}

// spread returns at most n of the places, in their order, with the streams taking turns to give one.
func spread(places []*place, n int) []*place {
	turn, count := map[*place]int{}, map[*stream]int{}
	for _, p := range places {
		turn[p] = count[p.stream]
		count[p.stream]++
	}
	places = slices.SortedStableFunc(slices.Values(places), func(a, b *place) int { return cmp.Compare(turn[a], turn[b]) })
	return slices.SortedFunc(slices.Values(places[:min(len(places), n)]), comparePlaces)
}

// dropNeedless removes each choice whose targets the other choices catch too.
func dropNeedless(plan []choice, e evidence) []choice {
	for i := len(plan) - 1; i >= 0; i-- {
		others := slices.Delete(slices.Clone(plan), i, i+1)
		if !slices.ContainsFunc(plan[i].targets, func(t *target) bool {
			j := slices.IndexFunc(others, func(c choice) bool { return e.catches([]*target{t}, c.place)[0] })
			if j >= 0 {
				others[j].targets = append(slices.Clip(others[j].targets), t)
			}
			return j < 0
		}) {
			plan = others
		}
	}
	return plan
}

// trials is the evidence of the search, and of more runs until ctx ends.
type trials struct {
	ctx      context.Context
	session  *session
	thorough bool // easy mutants run on large inputs too
}

func (trials) catchers(t *target) []*place { return t.catchers() }

func (e trials) catches(targets []*target, p *place) []bool {
	s, caught := e.session, make([]bool, len(targets))
	var in *input
	if e.ctx.Err() == nil {
		in, _ = s.draft(e.ctx, p) // an error recurs below
	}
	_ = s.each(context.WithoutCancel(e.ctx), len(targets), func(i int) error {
		if t := targets[i]; !e.thorough && in != nil && in.large() && t.kind == KindMutant && t.isEasy() {
			o, _ := t.outcomeAt(p) // a run on a large input is not worth it
			caught[i] = o.Caught
		} else {
			caught[i] = s.catches(e.ctx, t, p)
		}
		return nil
	})
	return caught
}

// isEasy reports whether a small input catches t.
func (t *target) isEasy() bool {
	places := t.catchers()
	return len(places) > 0 && places[0].stream.rank == rankSmall
}

// confirmations is the evidence that has passed the final checks.
type confirmations struct{}

func (e confirmations) catchers(t *target) (places []*place) {
	for p := range t.confirmed {
		if e.catches([]*target{t}, p)[0] {
			places = append(places, p)
		}
	}
	slices.SortFunc(places, comparePlaces)
	return places
}

func (confirmations) catches(targets []*target, p *place) []bool {
	caught := make([]bool, len(targets))
	for i, t := range targets {
		o, _ := t.outcomeAt(p)
		caught[i] = o.Caught && t.confirmed[p].Caught && p.checked.Load()
	}
	return caught
}
