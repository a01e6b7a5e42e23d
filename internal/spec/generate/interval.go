package generate

import "github.com/judge/judge/internal/spec"

// An interval is the numbers from lo to hi, and is empty if hi < lo. Its arithmetic
// stops at plus and minus infinity, so it never overflows.
type interval struct{ lo, hi spec.Int }

var (
	zero, one   = spec.IntOf(0), spec.IntOf(1)
	infinity, _ = spec.IntOf(1 << 62).Mul(zero.Plus(1<<64 - 1))
	anything    = interval{sub(zero, infinity), infinity}
	maybe       = interval{zero, one} // a condition that can go either way
)

func point(a spec.Int) interval { return interval{a, a} }
func exactly(n int64) interval  { return point(spec.IntOf(n)) }

func lesser(a, b spec.Int) spec.Int {
	if b.Less(a) {
		return b
	}
	return a
}

func greater(a, b spec.Int) spec.Int {
	if a.Less(b) {
		return b
	}
	return a
}

// whole returns the nearest int64 that sums of weights and counts cannot overflow from.
func whole(a spec.Int) int64 {
	n, _ := a.Int64()
	return max(-endless, min(n, endless))
}

// endless is a count or a length that has no limit.
const endless = 1 << 40

func saturate(a spec.Int, fits, negative bool) spec.Int {
	switch _, small := a.Int64(); {
	case fits && small:
		return a
	case fits:
		negative = a.Less(zero)
	}
	if negative {
		if bottom, _ := zero.Sub(infinity); !fits || a.Less(bottom) {
			return bottom
		}
	} else if !fits || infinity.Less(a) {
		return infinity
	}
	return a
}

func add(a, b spec.Int) spec.Int {
	c, fits := a.Add(b)
	return saturate(c, fits, a.Less(zero))
}

func sub(a, b spec.Int) spec.Int {
	c, fits := a.Sub(b)
	return saturate(c, fits, a.Less(zero))
}

func mul(a, b spec.Int) spec.Int {
	c, fits := a.Mul(b)
	return saturate(c, fits, a.Less(zero) != b.Less(zero))
}

func quo(a, b spec.Int) spec.Int {
	c, _ := a.QuoRem(b)
	return c
}

// power is for an exponent that is not negative.
func power(base, exponent spec.Int) spec.Int {
	result := one
	for n, _ := exponent.Int64(); n > 0; n >>= 1 {
		if n&1 == 1 {
			result = mul(result, base)
		}
		base = mul(base, base)
	}
	return result
}

func tenTo(places int) spec.Int { return power(spec.IntOf(10), spec.IntOf(int64(places))) }

func (a interval) empty() bool             { return a.hi.Less(a.lo) }
func (a interval) exact() bool             { return a.lo == a.hi }
func (a interval) has(v spec.Int) bool     { return !v.Less(a.lo) && !a.hi.Less(v) }
func (a interval) span() uint64            { return a.hi.Above(a.lo) }
func (a interval) size() spec.Int          { return greater(zero, add(sub(a.hi, a.lo), one)) }
func (a interval) add(b interval) interval { return interval{add(a.lo, b.lo), add(a.hi, b.hi)} }
func (a interval) sub(b interval) interval { return interval{sub(a.lo, b.hi), sub(a.hi, b.lo)} }

func (a interval) clamp(v spec.Int) spec.Int { return greater(a.lo, lesser(v, a.hi)) }

// meet returns the numbers that are in both.
func (a interval) meet(b interval) interval { return interval{greater(a.lo, b.lo), lesser(a.hi, b.hi)} }

// hull returns the least interval that holds both.
func (a interval) hull(b interval) interval { return interval{lesser(a.lo, b.lo), greater(a.hi, b.hi)} }

func (a interval) min(b interval) interval { return interval{lesser(a.lo, b.lo), lesser(a.hi, b.hi)} }
func (a interval) max(b interval) interval { return interval{greater(a.lo, b.lo), greater(a.hi, b.hi)} }

// corners applies an operation that has its extremes at the ends of its arguments.
func (a interval) corners(b interval, op func(a, b spec.Int) spec.Int) interval {
	result := point(op(a.lo, b.lo))
	if a.exact() && b.exact() {
		return result
	}
	return result.hull(point(op(a.lo, b.hi))).hull(point(op(a.hi, b.lo))).hull(point(op(a.hi, b.hi)))
}

func (a interval) mul(b interval) interval {
	if !a.lo.Less(zero) && !b.lo.Less(zero) {
		return interval{mul(a.lo, b.lo), mul(a.hi, b.hi)}
	}
	return a.corners(b, mul)
}

func (a interval) abs() interval {
	return a.max(interval{}.sub(a)).max(interval{})
}

func (a interval) quo(b interval) interval {
	if b.has(zero) {
		return a.hull(interval{}.sub(a))
	}
	return a.corners(b, quo)
}

// rem is exact where all of a has one quotient, so that a search can skip to the next multiple.
func (a interval) rem(b interval) interval {
	if q := a.quo(b); b.exact() && b.lo != zero && q.exact() {
		return a.sub(q.mul(b))
	}
	most := greater(zero, sub(b.abs().hi, one))
	return interval{sub(zero, most), most}.meet(a.hull(interval{}))
}

func (a interval) pow(b interval) interval {
	if b = b.max(interval{}); a.lo.Less(zero) && (!a.exact() || !b.exact()) {
		most := power(a.abs().hi, b.hi)
		return interval{sub(zero, most), most}
	}
	return a.corners(b, power)
}

// shift adds decimals, or takes them away and rounds towards zero.
func (a interval) shift(places int) interval {
	switch {
	case places > 0:
		return a.mul(point(tenTo(places)))
	case places < 0:
		return a.quo(point(tenTo(-places)))
	}
	return a
}

// truth returns a condition that is surely true, surely false, or neither.
func truth(always, never bool) interval {
	switch {
	case always:
		return point(one)
	case never:
		return interval{}
	}
	return maybe
}

func (a interval) not() interval            { return truth(a == interval{}, !a.has(zero)) }
func (a interval) less(b interval) interval { return truth(a.hi.Less(b.lo), !a.lo.Less(b.hi)) }

func (a interval) equal(b interval) interval {
	return truth(a.exact() && a == b, a.meet(b).empty())
}
