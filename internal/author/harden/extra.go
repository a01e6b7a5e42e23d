package harden

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/units"
)

const (
	// Each gap that may get extra tests allows extrasPerGap, while the plan has under maxTests.
	// Those that are stored as files have at most maxExtraBytes in all.
	extrasPerGap, maxTests, maxExtraBytes = 2, 40, 16 * units.MiB

	// Inputs are compared on so many of the hardest mutants.
	hardMutants = 20

	// The greatest answers are taken from so many inputs of a stream, and so many are compared for one test.
	surveyedInputs, comparedAnswers = 120, 2
)

// An extender adds extra tests to a plan that closes every gap. A mutant stands for the many wrong
// programs that are like it, and one test that catches it may miss those.
type extender struct {
	trials
	hard []*target // the heaviest first

	plan    []choice
	used    map[*place]bool
	digests map[string]bool             // of the plan's inputs, since streams may share one
	caught  map[*stream]map[*target]int // by how many tests of the plan
	sources map[source]int              // how many tests of the plan are from each
	answers map[string]int              // and how many have each
	stored  int64                       // bytes of the extra tests
}

// A source is a generator, the spec or the like, within one stream.
type source struct {
	stream *stream
	name   string
}

func sourceOf(p *place) source {
	name, _, _ := strings.Cut(p.input.Load().Origin, ", seed ")
	return source{p.stream, name}
}

// addExtras extends a plan until ctx ends, and then with what has been checked already. The
// streams take turns to give an input for a hard mutant, and one with a great answer.
func (s *session) addExtras(ctx context.Context, plan []choice) []choice {
	hard, gaps := hardest(plan)
	if gaps == 0 {
		return plan
	}
	s.Progress("choosing extra tests")
	x := &extender{
		trials: trials{ctx: ctx, session: s, thorough: true}, hard: hard, used: map[*place]bool{}, digests: map[string]bool{},
		caught: map[*stream]map[*target]int{}, sources: map[source]int{}, answers: map[string]int{},
	}
	var turns []func() []*place
	for _, st := range s.streams {
		x.caught[st] = map[*target]int{}
		if st.rank != rankBounds {
			turns = append(turns, func() []*place { return x.forHardest(st) })
		}
		if st.rank != rankBounds && st.rank != rankNear {
			turns = append(turns, func() []*place { return x.withGreatAnswers(st) })
		}
	}
	for _, c := range plan {
		x.add(c)
	}
	for most := min(len(plan)+extrasPerGap*gaps, maxTests); len(turns) > 0 && len(x.plan) < most; turns = turns[1:] {
		if candidates := turns[0](); len(candidates) > 0 {
			x.addBest(candidates)
			turns = append(turns, turns[0])
		}
	}
	return x.plan
}

// hardest returns the targets of a plan that inputs are compared on, and how many gaps may get extra
// tests. Of mutants that the same inputs catch it takes one. One that loops is too slow to try.
func hardest(plan []choice) (hard []*target, gaps int) {
	weight := map[*target]float64{}
	var all []*target
	for _, c := range plan {
		for _, t := range c.targets {
			if t.extras > 0 && !overLimit(t.verdictAt(c.place)) {
				all, weight[t] = append(all, t), t.weight()*t.extras
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *target) int { return cmp.Compare(weight[b], weight[a]) })
	for _, t := range all {
		if len(hard) < hardMutants && !slices.ContainsFunc(hard, func(h *target) bool { return slices.Equal(h.catchers(), t.catchers()) }) {
			hard = append(hard, t)
		}
	}
	return hard, len(all)
}

// neediest returns the hard targets, first those that the fewest tests from a stream catch.
func (x *extender) neediest(st *stream) []*target {
	return slices.SortedStableFunc(slices.Values(x.hard), func(a, b *target) int { return x.caught[st][a] - x.caught[st][b] })
}

// forHardest returns the inputs of a stream that catch the neediest target which has any left.
func (x *extender) forHardest(st *stream) []*place {
	for _, t := range x.neediest(st) {
		if places := slices.DeleteFunc(t.catchers(), func(p *place) bool { return p.stream != st || x.used[p] }); len(places) > 0 {
			return places
		}
	}
	return nil
}

// withGreatAnswers returns the inputs with the greatest new answers, from the source of a stream that has the
// fewest tests. Many inputs have a trivial answer such as 0, which wrong programs get right too.
func (x *extender) withGreatAnswers(st *stream) []*place {
	reached := 0
	for _, t := range x.session.targets {
		reached = max(reached, min(t.searches[st].Next, surveyedInputs))
	}
	_ = x.session.each(x.ctx, reached, func(k int) error { // an earlier run may have searched them
		_, _ = x.session.draft(x.ctx, &st.places[k]) // one that is missing is no candidate
		return nil
	})
	var places []*place
	for k := range reached {
		if p := &st.places[k]; p.input.Load() != nil && !x.used[p] && x.answers[p.input.Load().answer] == 0 {
			places = append(places, p)
		}
	}
	slices.SortStableFunc(places, func(p, q *place) int {
		a, b := p.input.Load(), q.input.Load()
		return cmp.Or(x.sources[sourceOf(p)]-x.sources[sourceOf(q)], cmp.Compare(b.Case.Answer.Size(), a.Case.Answer.Size()), cmp.Compare(b.answer, a.answer))
	})
	return places[:min(len(places), comparedAnswers)]
}

// addBest adds the candidate that gains most, if it catches a hard target and passes the checks.
// Either way, that is no candidate again.
func (x *extender) addBest(candidates []*place) {
	p, most := candidates[0], 0.0
	for _, c := range candidates {
		if gain := x.gain(c); gain > most {
			p, most = c, gain
		}
	}
	x.used[p] = true
	in := p.input.Load()
	if most == 0 || x.digests[in.digest] || in.Entry == nil && x.stored+in.Case.Input.Size() > maxExtraBytes {
		return
	}
	reasons := slices.DeleteFunc(x.neediest(p.stream), func(t *target) bool { return !catchesCheaply(t, p) })
	sure := func() int { return slices.Index(confirmations{}.catches(reasons, p), true) }
	if len(reasons) > 0 && sure() < 0 && x.ctx.Err() == nil {
		x.session.check(x.ctx, []choice{{place: p, targets: reasons[:1]}})
	}
	if i := sure(); i >= 0 {
		x.add(choice{place: p, targets: reasons[i : i+1], extra: true})
		if in.Entry == nil {
			x.stored += in.Case.Input.Size()
		}
	}
}

// catchesCheaply reports whether p is known to catch t, and not by a limit, which is slow to confirm.
func catchesCheaply(t *target, p *place) bool {
	o, _ := t.outcomeAt(p)
	return o.Caught && !overLimit(o.Verdict)
}

// gain is high for an input that catches hard targets which few tests do, and is unlike those tests.
func (x *extender) gain(p *place) (gain float64) {
	for i, caught := range x.catches(x.hard, p) {
		if t := x.hard[i]; caught {
			gain += t.hardness() / float64(1+x.caught[p.stream][t])
		}
	}
	in := p.input.Load()
	if in == nil {
		return 0
	}
	return gain / float64(2+x.sources[sourceOf(p)]) / float64(2+x.answers[in.answer])
}

func (x *extender) add(c choice) {
	p, in := c.place, c.place.input.Load()
	x.plan, x.used[p], x.digests[in.digest] = append(x.plan, c), true, true
	x.sources[sourceOf(p)]++
	x.answers[in.answer]++
	for i, caught := range x.catches(x.hard, p) {
		if caught {
			x.caught[p.stream][x.hard[i]]++
		}
	}
}
