package shrink

import "slices"

const (
	maxMisses = 24             // unsuccessful tries after which a pass moves on
	shortList = 64             // up to this many items, every span is tried regardless
	longList  = 16 * maxMisses // above this, a span length that cuts nothing skips the next two
)

// A span is the items to cut: those from lo up to hi, or with keep set, all the others.
type span struct {
	lo, hi int
	keep   bool
}

func spanAt(lo, n int) span { return span{lo: lo, hi: lo + n} }

// remaining lists which of n items are left after the cut.
func (sp span) remaining(n int) []int {
	lo, hi := min(sp.lo, n), min(sp.hi, n)
	if sp.keep {
		return appendRange(nil, lo, hi)
	}
	return appendRange(appendRange(nil, 0, lo), hi, n)
}

func appendRange(to []int, lo, hi int) []int {
	to = slices.Grow(to, max(hi-lo, 0))
	for i := lo; i < hi; i++ {
		to = append(to, i)
	}
	return to
}

// endSpans keeps only the first or the last 1, 2, 4, 8, 32, 128... of n items.
// They are quick to try, and most bugs show in a few items.
func endSpans(n int) (out []span) {
	for k := 1; k < n/2; k += max(k, 3*(k/8*8)) {
		out = append(out, span{0, k, true}, span{n - k, n, true})
	}
	return out
}

// cutSpans cuts ever shorter spans from a list, as delta debugging does. length
// returns the list's current length. cutFirst cuts the first span that it can, and
// returns its index or -1. With coarse, spans under a quarter of the list are not tried.
func (s *search) cutSpans(coarse bool, length func() int, cutFirst func([]span) int) {
	if n := length(); n > 4 {
		cutFirst(endSpans(n))
	}
	for step := (length() + 1) / 2; step > 0 && !s.stopped() && (!coarse || step >= length()/4); step /= 2 {
		cutAny := false
		for hi := length(); hi > 0; {
			var spans []span
			for ; hi > 0 && (len(spans) < maxMisses || length() <= shortList); hi -= step {
				if lo := max(hi-step, 0); hi-lo < length() {
					spans = append(spans, span{lo: lo, hi: hi})
				}
			}
			i := cutFirst(spans)
			if i < 0 {
				break
			}
			cutAny, hi = true, spans[i].lo
		}
		if !cutAny && length() > longList && step*maxMisses < length() {
			step /= 4
		}
		if step = min(step, length()); step == 3 {
			step = 4 // so that pairs are tried next
		}
	}
}
