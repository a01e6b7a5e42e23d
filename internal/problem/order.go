package problem

import (
	"cmp"
	"slices"
	"strings"
)

// sortTests puts the tests in judging order. Generated tests of one group keep
// the order they are in.
func (p *Problem) sortTests() {
	// Ranks are negative, which leaves 0, the last, to undeclared groups.
	rank := make(map[string]int, len(p.Groups)+2)
	for i, g := range p.Groups {
		rank[g.Name] = i - len(p.Groups)
	}
	rank[""], rank[SampleGroup] = -len(p.Groups)-1, -len(p.Groups)-2

	slices.SortStableFunc(p.Tests, func(a, b Test) int {
		switch {
		case a.Group != b.Group:
			return cmp.Or(cmp.Compare(rank[a.Group], rank[b.Group]), CompareNames(a.Group, b.Group))
		case a.Input != nil && b.Input != nil:
			return CompareNames(a.Name, b.Name)
		case a.Input != nil:
			return -1
		case b.Input != nil:
			return 1
		}
		return 0
	})
}

// CompareNames is the order of tests: by bytes, except that runs of digits count as
// numbers of any length, so 2 comes before 10. Only equal names compare as equal.
func CompareNames(a, b string) int {
	// Skip the common prefix, which is often long, except for the digits at its end.
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	for same > 0 && isDigit(a[same-1]) {
		same--
	}
	x, y := a[same:], b[same:]
	for x != "" && y != "" {
		if !isDigit(x[0]) || !isDigit(y[0]) {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		var m, n string
		m, x = cutNumber(x)
		n, y = cutNumber(y)
		if m != n {
			return cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n))
		}
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutNumber returns the digits that s starts with, without leading zeros, and the rest.
func cutNumber(s string) (number, rest string) {
	s = strings.TrimLeft(s, "0")
	end := 0
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return s[:end], s[end:]
}
