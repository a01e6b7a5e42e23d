package shrink

import (
	"slices"
	"strings"
)

// cutBrackets removes matching brackets together, with or without what is
// between them, so that a balanced string stays balanced.
func (s *search) cutBrackets() {
	for at := 0; at < min(len(s.page().rows), maxLines); at++ {
		if r := s.line(at); len(r) == 0 || len(bracketPairs(r[len(r)-1])) < 2 {
			continue
		}
		word := func() string { r := s.line(at); return r[len(r)-1] }
		s.reduce(func() int { return len(bracketPairs(word())) }, func(spans []span) int {
			pairs := bracketPairs(word())
			i, _ := s.first(series{n: 2 * len(spans), build: func(i int) string {
				gone, out := make([]bool, len(pairs)), []byte(word())
				for _, k := range spans[i/2].survivors(len(pairs)) {
					gone[k] = true
				}
				cleared := 0
				for k, p := range pairs {
					if gone[k] {
						continue
					}
					if out[p[0]], out[p[1]] = 0, 0; i%2 == 1 && p[1] > cleared {
						clear(out[p[0]:p[1]])
						cleared = p[1]
					}
				}
				return s.withWord(at, strings.ReplaceAll(string(out), "\x00", ""))
			}})
			if i < 0 {
				return -1
			}
			return i / 2
		})
	}
}

// bracketPairs returns the places of matching brackets, by opening place.
func bracketPairs(word string) [][2]int {
	var pairs [][2]int
	var open []int
	for i := range len(word) {
		if strings.IndexByte("([{<", word[i]) >= 0 {
			open = append(open, i)
		} else if last := len(open) - 1; last >= 0 && strings.IndexByte(")]}>", word[i]) >= 0 {
			pairs, open = append(pairs, [2]int{open[last], i}), open[:last]
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return a[0] - b[0] })
	return pairs
}

// withWord replaces the last word of a line, and its length or half of it if
// that stands on the same line or the one before.
func (s *search) withWord(at int, word string) string {
	if word == "" {
		return ""
	}
	p := s.page()
	rows, last := slices.Clone(p.rows), len(p.rows[at])-1
	was := len(rows[at][last])
	rows[at] = replaced(rows[at], last, word)
	for i := at; i >= max(at-1, 0); i-- {
		for col, token := range rows[i] {
			if n, _ := integer(token); n == was || 2*n == was {
				rows[i] = withCount(rows[i], col, len(word)*n/was)
				return p.join(rows)
			}
		}
	}
	return p.join(rows)
}
