package generate

import (
	"unicode"

	"github.com/judge/judge/internal/spec"
)

// A pattern is a pattern of the spec, with what writing it needs.
type pattern struct {
	*spec.Pattern
	subs    []*pattern
	counts  []*spec.Expr // all that are in it
	letters []spec.Range // of a class: those that it draws
	size    uint64       // how many those are
	grows   bool         // it has a count with a range, other than that of ?
	fixed   bool         // its counts are constant

	measured          bool
	shortest, longest int64
}

func newPattern(from *spec.Pattern) *pattern {
	p := &pattern{Pattern: from, fixed: true}
	if p.Op == spec.Times {
		p.counts = []*spec.Expr{p.Min, p.Max}
		p.fixed = p.Min.Op == spec.Const && (p.Max == nil || p.Max.Op == spec.Const)
		p.grows = p.Max == nil || p.Min.Text != p.Max.Text && !p.fixed || p.fixed && p.Min.Value != p.Max.Value && one.Less(p.Max.Value)
	}
	for _, sub := range from.Subs {
		s := newPattern(sub)
		p.subs, p.counts = append(p.subs, s), append(p.counts, s.counts...)
		p.grows, p.fixed = p.grows || s.grows, p.fixed && s.fixed
	}
	if len(p.Ranges) > 0 && p.Ranges[len(p.Ranges)-1].Hi == unicode.MaxRune {
		p.draw('a', 'z') // a class such as . stands for visible ASCII
		p.draw('!', 'a'-1)
		p.draw('z'+1, '~')
	}
	if p.size == 0 {
		p.draw('!', 0xd7ff)
		p.draw(0xe000, unicode.MaxRune)
		p.draw(' ', ' ') // last, since styles favour the first letters
		p.draw('\t', '\t')
	}
	return p
}

// draw adds the letters of a class that are from lo to hi.
func (p *pattern) draw(lo, hi rune) {
	for _, r := range p.Ranges {
		if r = (spec.Range{Lo: max(r.Lo, lo), Hi: min(r.Hi, hi)}); r.Lo <= r.Hi {
			p.letters, p.size = append(p.letters, r), p.size+uint64(r.Hi-r.Lo)+1
		}
	}
}

// repetitions estimates the counts of a Times.
func (g *generator) repetitions(p *pattern) (least, most int64) {
	if most = endless; p.Max != nil {
		most = whole(g.estimate(p.Max).hi)
	}
	return max(0, whole(g.estimate(p.Min).lo)), most
}

func product(a, b int64) int64 { return whole(mul(spec.IntOf(a), spec.IntOf(b))) }

// lengths estimates the lengths of what p matches. If nothing does, longest is the lower.
func (g *generator) lengths(p *pattern) (shortest, longest int64) {
	if p.measured {
		return p.shortest, p.longest
	}
	g.work++
	switch p.Op {
	case spec.Class:
		shortest, longest = 1, int64(min(1, p.size))
	case spec.Times:
		least, most := g.repetitions(p)
		lo, hi := g.lengths(p.subs[0])
		if shortest, longest = product(least, lo), product(most, hi); most < least {
			shortest, longest = 1, 0
		}
	case spec.Choice:
		shortest = endless
	}
	for i := 0; i < len(p.subs) && p.Op != spec.Times; i++ {
		switch lo, hi := g.lengths(p.subs[i]); {
		case p.Op == spec.Sequence && hi < lo:
			return 1, 0
		case p.Op == spec.Sequence:
			shortest, longest = min(endless, shortest+lo), min(endless, longest+hi)
		case lo <= hi:
			shortest, longest = min(shortest, lo), max(longest, hi)
		}
	}
	p.measured, p.shortest, p.longest = p.fixed, shortest, longest
	return shortest, longest
}

// variety returns at least the number of texts that p matches.
func (g *generator) variety(p *pattern) spec.Int {
	switch p.Op {
	case spec.Class:
		return zero.Plus(p.size)
	case spec.Times:
		least, most := g.repetitions(p)
		each, sum := g.variety(p.subs[0]), zero
		if !one.Less(each) {
			return spec.IntOf(most - least + 1)
		}
		for count := least; count <= most && sum != infinity; count++ {
			sum = add(sum, power(each, spec.IntOf(count)))
			g.work += 4
		}
		return sum
	}
	sum, all := zero, one
	for _, sub := range p.subs {
		each := g.variety(sub)
		sum, all = add(sum, each), mul(all, each)
	}
	if p.Op == spec.Choice {
		return sum
	}
	return all
}
