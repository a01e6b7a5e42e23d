package spec

// A progression is the counts from lo to hi, step apart. The zero value has none.
type progression struct {
	lo, hi, step int32 // step is 0 if lo == hi
	any          bool
}

// union returns the counts of a and b, and false if it cannot tell that they are a progression.
func (a progression) union(b progression) (progression, bool) {
	if !a.any {
		return b, true
	}
	step := gcd(gcd(a.step, b.step), max(a.lo-b.lo, b.lo-a.lo))
	both := progression{min(a.lo, b.lo), max(a.hi, b.hi), step, true}
	dense := (a.step == 0 || a.step == step) && (b.step == 0 || b.step == step)
	return both, both == a || both == b || dense && max(a.lo, b.lo) <= min(a.hi, b.hi)+step
}

func (a progression) hasOneIn(least, most int64) bool {
	first := int64(a.lo)
	if step := int64(a.step); step > 0 && first < least && least <= int64(a.hi) {
		first += (least - first + step - 1) / step * step
	}
	return a.any && least <= first && first <= most
}

func gcd(a, b int32) int32 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// reachByCounts is reachTimes for a group that can split a text in many ways, such as
// (a|aa){n}, where a pass for each repeat would take quadratic time. In one pass it notes
// how many repeats can end at each position. It gives up unless those counts are a
// progression and the group is short. sub does not match the empty text.
func (m *matcher) reachByCounts(sub *Pattern, from []int32, least, most int64) (to []int32, ok bool) {
	const mostEnds = 16
	first := from[0]
	counts := make([]progression, from[len(from)-1]-first+1)
	for _, start := range from {
		counts[start-first].any = true
	}
	for i := int32(0); int(i) < len(counts) && m.r.spend(1); i++ {
		here := counts[i]
		if here.hasOneIn(least, most) {
			to = append(to, first+i)
		}
		if !here.any || int64(here.lo) >= most {
			continue
		}
		here.lo, here.hi = here.lo+1, here.hi+1
		ends := m.reach(sub, []int32{first + i})
		if len(ends) > mostEnds {
			return nil, false
		}
		for _, end := range ends {
			for int(end-first) >= len(counts) {
				counts = append(counts, progression{})
			}
			if counts[end-first], ok = counts[end-first].union(here); !ok {
				return nil, false
			}
		}
	}
	return to, true
}
