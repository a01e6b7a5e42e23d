package spec

import (
	"math"
	"slices"
	"unicode/utf8"
)

// maxSearched is the longest text that is searched for every way to match it.
const maxSearched = 1 << 24

// A matcher matches patterns against one text. It never unrolls a count.
//
// Most texts match by taking the first choice that fits and as many repeats as possible,
// which needs no memory. For the rest it follows every way at once: each part of the
// pattern maps a set of positions to the set that it can reach from them.
type matcher struct {
	r       *reader
	text    []byte
	chars   []rune // of the start of text, decoded as far as needed
	decoded int    // bytes
	err     error  // from a count
}

func (m *matcher) reset(text []byte) { m.text, m.chars, m.decoded, m.err = text, m.chars[:0], 0, nil }

// matches reports whether p matches all of the text.
func (m *matcher) matches(p *Pattern) bool {
	if m.greedy(p, 0) == len(m.text) {
		return true
	}
	return !p.isRun() && slices.Contains(m.prefixes(p), int32(len(m.text)))
}

// isRun reports whether p is a class with a count, which can match in one way only.
func (p *Pattern) isRun() bool { return p.Op == Times && p.Subs[0].Op == Class }

func (p *Pattern) has(c rune) bool {
	if c < utf8.RuneSelf {
		return c >= 0 && p.ascii[c]
	}
	i, _ := slices.BinarySearchFunc(p.Ranges, c, func(r Range, c rune) int { return int(r.Hi - c) })
	return i < len(p.Ranges) && p.Ranges[i].Lo <= c
}

// decode returns the first character of text, or -1 if it is not UTF-8.
func decode(text []byte) (c rune, size int) {
	if c, size = utf8.DecodeRune(text); c == utf8.RuneError && size < 2 {
		return -1, size
	}
	return c, size
}

// run returns where the characters of a class end, from byte at, and how many there are, up to most.
func (m *matcher) run(class *Pattern, at int, most int64) (end int, n int64) {
	for text := m.text; n < most && at < len(text); n++ {
		if c := text[at]; c < utf8.RuneSelf && class.ascii[c] {
			at++
		} else if c, size := decode(text[at:]); class.has(c) {
			at += size
		} else {
			break
		}
	}
	return at, n
}

func (m *matcher) counts(p *Pattern) (least, most int64) {
	least, most, err := m.r.env.Times(p)
	if err != nil {
		m.err = err
		return 1, 0
	}
	return least, most
}

// greedy returns the byte at which one way to match p from at ends, or -1.
func (m *matcher) greedy(p *Pattern, at int) int {
	if !m.r.spend(1) {
		return -1
	}
	switch p.Op {
	case Class:
		if end, n := m.run(p, at, 1); n == 1 {
			return end
		}
	case Sequence:
		for _, sub := range p.Subs {
			if at = m.greedy(sub, at); at < 0 {
				break
			}
		}
		return at
	case Choice:
		for _, sub := range p.Subs {
			if end := m.greedy(sub, at); end >= 0 {
				return end
			}
		}
	case Times:
		least, most := m.counts(p)
		var n int64
		if p.isRun() {
			at, n = m.run(p.Subs[0], at, most)
			m.r.spend(n / 8)
		}
		for ; !p.isRun() && n < most; n++ {
			end := m.greedy(p.Subs[0], at)
			if end < 0 {
				break
			}
			if end == at { // it can match nothing as often as it must
				n = most - 1
			}
			at = end
		}
		if least <= n && n <= most {
			return at
		}
	}
	return -1
}

// prefixes returns the length in bytes of each start of the text that p matches, in order.
func (m *matcher) prefixes(p *Pattern) []int32 {
	ends := m.reach(p, []int32{0})
	var char, size int32
	for i, end := range ends {
		for ; char < end; char++ {
			size += int32(utf8.RuneLen(m.chars[char]))
		}
		ends[i] = size
	}
	return ends
}

// at reports whether character number i is in a class.
func (m *matcher) at(class *Pattern, i int32) bool {
	for int(i) >= len(m.chars) {
		if i >= maxSearched {
			m.r.stop("the pattern can match in many ways, which is too slow for a text of over %d characters; simplify it", maxSearched)
		}
		if m.decoded == len(m.text) || m.r.err != nil {
			return false
		}
		c, size := decode(m.text[m.decoded:])
		m.chars, m.decoded = append(m.chars, c), m.decoded+size
	}
	return class.has(m.chars[i])
}

// reach returns the characters at which p can end, if it starts at one of from. Both are in order.
func (m *matcher) reach(p *Pattern, from []int32) (to []int32) {
	if len(from) == 0 || !m.r.spend(8+int64(len(from))) {
		return nil
	}
	switch p.Op {
	case Class:
		return m.reachRun(p, from, 1, 1)
	case Sequence:
		for _, sub := range p.Subs {
			from = m.reach(sub, from)
		}
		return from
	case Choice:
		for _, sub := range p.Subs {
			to = union(to, m.reach(sub, from))
			m.r.spend(int64(len(to)))
		}
		return to
	}
	least, most := m.counts(p)
	switch {
	case most < least:
		return nil
	case p.isRun():
		return m.reachRun(p.Subs[0], from, least, most)
	}
	return m.reachTimes(p.Subs[0], from, least, most)
}

// reachRun is reach for a class with a count, in one pass.
func (m *matcher) reachRun(class *Pattern, from []int32, least, most int64) (to []int32) {
	var end int32 // the characters from the latest start up to here are in the class
	for _, start := range from {
		end = max(end, start)
		scanned := end
		for int64(end-start) < most && m.at(class, end) {
			end++
		}
		m.r.spend(int64(end - scanned))
		if int64(end-start) < least {
			continue
		}
		next := start + int32(least)
		if len(to) > 0 {
			next = max(next, to[len(to)-1]+1)
		}
		for ; next <= end; next++ {
			to = append(to, next)
		}
	}
	return to
}

func (m *matcher) reachTimes(sub *Pattern, from []int32, least, most int64) []int32 {
	if m.matchesNothing(sub) {
		least = 0
	}
	const few = 8
	n, tried := int64(0), false
	for ; n < least && len(from) > 0; n++ {
		if !tried && len(from) > few && least-n > few {
			if to, ok := m.reachByCounts(sub, from, least-n, most-n); ok {
				return to
			}
			tried = true
		}
		from = m.reach(sub, from)
	}
	// From here on, a position that was reached before gains nothing by more repeats.
	to, seen := []int32(nil), map[int32]uint64{}
	for ; len(from) > 0; n++ {
		known := len(to)
		for _, i := range from {
			if bit := uint64(1) << (i % 64); seen[i/64]&bit == 0 {
				seen[i/64] |= bit
				to = append(to, i)
			}
		}
		if !m.r.spend(4*int64(len(from))) || n == most {
			break
		}
		from = m.reach(sub, to[known:])
	}
	slices.Sort(to)
	return to
}

// matchesNothing reports whether p matches the empty text.
func (m *matcher) matchesNothing(p *Pattern) bool {
	m.r.spend(1)
	switch p.Op {
	case Sequence:
		return !slices.ContainsFunc(p.Subs, func(sub *Pattern) bool { return !m.matchesNothing(sub) })
	case Choice:
		return slices.ContainsFunc(p.Subs, m.matchesNothing)
	case Times:
		least, most := m.counts(p)
		return least <= most && (least == 0 || m.matchesNothing(p.Subs[0]))
	}
	return false
}

func union(a, b []int32) []int32 {
	if len(a) == 0 {
		return b
	}
	both := make([]int32, 0, len(a)+len(b))
	for _, i := range append(slices.Clip(b), math.MaxInt32) {
		for ; len(a) > 0 && a[0] <= i; a = a[1:] {
			if a[0] < i {
				both = append(both, a[0])
			}
		}
		both = append(both, i)
	}
	return both[:len(both)-1]
}
