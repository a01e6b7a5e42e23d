package generate

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

// planned returns the next value of a name whose rule plans them all.
func (g *generator) planned(n *name, bounds interval) (spec.Int, error) {
	r := n.plan
	i := g.drawn(n, r.depth)
	if i == 0 && n == slices.MinFunc(r.names, byOrder) {
		if err := g.plan(r, n); err != nil {
			return zero, err
		}
	}
	at := i*len(r.names) + slices.Index(r.names, n)
	if at >= len(r.rows) || !bounds.has(r.rows[at]) {
		return zero, unmet(r.Pos, r.Text, "too few values are left")
	}
	return r.rows[at], nil
}

// A planner collects the tuples of one rule.
type planner struct {
	*generator
	rule    *rule
	want    int
	dense   bool     // it wants a good part of all the tuples that there are
	inTurn  []*name  // the names, in the order in which they are drawn
	within  interval // all values are also in this
	ordered bool     // the tuples were made in an order that is worth keeping
}

func (g *generator) plan(r *rule, first *name) error {
	counts, capacity := g.remaining(first, r.depth), g.capacity(r)
	// Where branches or later counts decide how many are needed, some go unused.
	least := whole(greater(counts.lo, capacity.lo))
	want := max(least, min(whole(lesser(counts.hi, capacity.hi)), g.limit/numberWeight/int64(len(r.names))))
	switch weight := product(want, int64(numberWeight*len(r.names))); {
	case counts.meet(capacity).empty():
		return unmet(r.Pos, r.Text, "it does not allow "+counts.lo.String()+" of them")
	case weight > refuseWeight:
		return tooLarge(r.Pos)
	default:
		g.allow(g.weight + weight)
	}
	p := &planner{generator: g, rule: r, want: int(want), inTurn: slices.SortedFunc(slices.Values(r.names), byOrder), within: anything}
	p.dense = want > 50 && whole(capacity.hi) <= 2*want
	old := g.view
	g.at, g.current, g.partial = first.start(r.depth), nil, true
	r.rows = slices.Grow(r.rows[:0], p.want*len(r.names))
	var err error
	switch {
	case r.isGraph():
		err = p.graph()
	case len(r.names) > 1 || !p.distinctValues():
		seen := p.newSet()
		p.fill(func(tuple []spec.Int) bool { return seen.add(tuple...) })
	}
	p.release()
	if g.view = old; err == nil && int64(p.count()) < least {
		err = unmet(r.Pos, r.Text, "the ranges and the other rules leave too few values")
	}
	p.arrange()
	return err
}

func (p *planner) count() int { return len(p.rule.rows) / len(p.rule.names) }
func (p *planner) full() bool { return p.count() >= p.want }

// A set holds the hashes of tuples, in a fraction of the time that a map takes. Zero is a free slot.
type set []uint64

// newSet has room for all the tuples that fill can accept.
func (p *planner) newSet() set { return make(set, 1<<bits.Len(uint(2*p.want+p.want/2+1))) }

// add reports whether a tuple is new.
func (s set) add(tuple ...spec.Int) bool {
	var key uint64
	for _, v := range tuple {
		key = combine(key, hashNumber(v))
	}
	key |= 1 << 63
	for i, probes := key, 0; probes < len(s); i, probes = i+1, probes+1 {
		switch slot := &s[i&uint64(len(s)-1)]; *slot {
		case key:
			return false
		case 0:
			*slot = key
			return true
		}
	}
	return false
}

// distinctValues plans a single name, unless its checks rule out values within its range.
func (p *planner) distinctValues() bool {
	n := p.rule.names[0]
	values, ok := p.narrow(n, n.checks, p.bounds(n))
	if !ok || p.want == 0 || values.span() < uint64(p.want-1) {
		return false
	}
	// The pool is widened as far as the values need.
	s, span, need := n.style, values.span(), uint64(p.want-1)
	s.reach, s.unit = s.reach+need, 1
	lo, hi := s.window(s.pool, span, values.origin())
	offsets := p.sample(hi-lo, p.want)
	if s.pool == onEdges {
		offsets[0], offsets[need] = 0, span
	}
	for _, offset := range offsets {
		v := values.lo.Plus(lo + offset)
		if len(n.checks) > 0 && !p.allows(n, n.checks, point(v)) {
			p.rule.rows = p.rule.rows[:0]
			return false
		}
		p.rule.rows = append(p.rule.rows, v)
	}
	p.ordered = true
	return true
}

// sample returns count different numbers up to span, in order.
func (g *generator) sample(span uint64, count int) []uint64 {
	offsets := make([]uint64, count)
	room := span - uint64(count-1)
	var sum uint64
	for i := range offsets {
		sum += g.stride(room-sum, int64(count-1-i))
		offsets[i] = sum + uint64(i)
	}
	return offsets
}

// fill adds tuples that accept takes, until there are enough.
func (p *planner) fill(accept func(tuple []spec.Int) bool) {
	if !p.dense {
		p.collect(p.full, accept)
		return
	}
	from := p.count()
	p.enumerate(func() bool { return false }, accept)
	if p.count() > p.want {
		p.shuffle(from)
		p.rule.rows = p.rule.rows[:p.want*len(p.inTurn)]
	}
}

// offer adds the tuple that is assumed, if accept takes it.
func (p *planner) offer(accept func(tuple []spec.Int) bool) bool {
	r, end := p.rule, len(p.rule.rows)
	for _, n := range r.names {
		r.rows = append(r.rows, n.guess.lo)
	}
	if !accept(r.rows[end:]) {
		r.rows = r.rows[:end]
	}
	return len(r.rows) > end
}

// collect adds the tuples that accept takes, until done. It draws them by their names'
// styles, then evenly, and when even that finds few, it goes through them all.
func (p *planner) collect(done func() bool, accept func(tuple []spec.Int) bool) {
	styles := make([]style, len(p.inTurn))
	for i, n := range p.inTurn {
		styles[i] = n.style
	}
	for misses, streak := 0, 0; !done() && misses < 100+p.want && p.spend(8); {
		if p.drawTuple(styles) && p.offer(accept) {
			streak = 0
			continue
		}
		misses++
		if streak++; streak%4 == 0 { // one name at a time gets more values
			s := &styles[p.rand.Int(0, len(styles)-1)]
			if s.order, s.reach = random, min(2*s.reach+1, 1<<20); streak > 12 {
				s.pool = anywhere
			}
		}
	}
	p.enumerate(done, accept)
}

// enumerate offers every tuple that the checks allow, until done.
func (p *planner) enumerate(done func() bool, accept func(tuple []spec.Int) bool) {
	var all func(names []*name)
	all = func(names []*name) {
		if len(names) == 0 {
			p.offer(accept)
			return
		}
		n := names[0]
		values, ok := p.narrow(n, n.checks, p.bounds(n).meet(p.within))
		v := values.lo.Plus(p.upTo(values.span()))
		for i := uint64(0); ok && i <= values.span() && !done() && p.spend(8); i++ {
			if v = v.Plus(1); !values.has(v) {
				v = values.lo
			}
			if n.assumed, n.guess = true, point(v); p.broken(n.checks) == nil {
				all(names[1:])
			}
		}
		n.assumed = false
	}
	if p.release(); !done() {
		all(p.inTurn)
	}
}

func (p *planner) release() {
	for _, n := range p.inTurn {
		n.assumed = false
	}
}

// drawTuple assumes a value for each name, and reports whether it found them.
func (p *planner) drawTuple(styles []style) bool {
	p.release()
	for i, n := range p.inTurn {
		bounds := p.bounds(n).meet(p.within)
		if bounds.empty() {
			return false
		}
		if s := &styles[i]; s.order >= rising {
			s.order = random // arrange gives the order
		}
		v, err := p.drawStyled(n, &styles[i], bounds)
		if err != nil {
			return false
		}
		n.assumed, n.guess = true, point(v)
	}
	return true
}

// fits assumes a tuple, and reports whether the ranges and the checks allow it.
func (p *planner) fits(tuple ...spec.Int) bool {
	for i, n := range p.rule.names {
		n.assumed, n.guess = true, point(tuple[i])
	}
	for i, n := range p.rule.names {
		if !p.bounds(n).has(tuple[i]) || p.broken(n.checks) != nil {
			return false
		}
	}
	return true
}

// arrange puts the tuples in order: as a sorted rule asks, or else as the first name's style has it.
func (p *planner) arrange() {
	r, width := p.rule, len(p.rule.names)
	count, order := p.count(), r.names[0].style.order
	column := slices.IndexFunc(r.names, func(n *name) bool { return n.sorted != nil })
	if column >= 0 {
		order = rising
	}
	if column >= 0 || order >= rising && !p.ordered {
		tuples := slices.Collect(slices.Chunk(slices.Clone(r.rows), width))
		slices.SortFunc(tuples, func(a, b []spec.Int) int {
			return cmp.Or(a[max(0, column)].Cmp(b[max(0, column)]), slices.CompareFunc(a, b, spec.Int.Cmp))
		})
		r.rows = slices.Concat(tuples...)
	}
	switch {
	case count == 0 || order == rising:
	case order == falling:
		for i := range count / 2 {
			p.swap(i, count-1-i)
		}
	case order == mostlyOne && p.ordered: // nearly in order
		for range kit.Pick(p.rand, 1, 1, 3) {
			p.swap(p.rand.Int(0, count-1), p.rand.Int(0, count-1))
		}
	default:
		p.shuffle(0)
	}
}

// shuffle reorders the tuples from a position on.
func (p *planner) shuffle(from int) {
	for i, last := from, p.count()-1; i < last; i++ {
		p.swap(i, p.rand.Int(i, last))
	}
}

func (p *planner) swap(i, j int) {
	rows, width := p.rule.rows, len(p.rule.names)
	for k := range width {
		rows[i*width+k], rows[j*width+k] = rows[j*width+k], rows[i*width+k]
	}
}
