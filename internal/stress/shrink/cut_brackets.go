package shrink

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/spec/infer"
)

// cutBrackets removes matching brackets from the last word of each line, with or
// without what is between them, so that a balanced string stays balanced.
func (s *search) cutBrackets() {
	for at := 0; at < min(len(s.doc().Rows), maxOneByOne); at++ {
		word := func() string { r := s.row(at); return r[len(r)-1] }
		if len(s.row(at)) == 0 || len(bracketPairs(word())) < 2 {
			continue
		}
		s.cutSpans(false, func() int { return len(bracketPairs(word())) }, func(spans []span) int {
			pairs := bracketPairs(word())
			i := s.firstFailing(candidates{n: 2 * len(spans), build: func(i int) string {
				return s.textWithLastWord(at, withoutPairs(word(), pairs, spans[i/2], i%2 == 1))
			}})
			return i >> 1 // -1 stays -1
		})
	}
}

// bracketPairs returns the positions of matching brackets, sorted by the opening one.
func bracketPairs(word string) (pairs [][2]int) {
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

// withoutPairs deletes a span of a word's bracket pairs, and with contents, all between them.
func withoutPairs(word string, pairs [][2]int, sp span, contents bool) string {
	out, clearedTo := []byte(word), 0
	sp.keep = !sp.keep // remaining then lists the pairs to delete
	for _, p := range pick(pairs, sp.remaining(len(pairs))) {
		if out[p[0]], out[p[1]] = 0, 0; contents && p[1] > clearedTo {
			clear(out[p[0]:p[1]])
			clearedTo = p[1]
		}
	}
	return strings.ReplaceAll(string(out), "\x00", "")
}

// textWithLastWord replaces the last word of a row. If its length, or half of
// that, is in the same row or the one before, it is updated.
func (s *search) textWithLastWord(at int, word string) string {
	if word == "" {
		return ""
	}
	rows, last := slices.Clone(s.doc().Rows), len(s.row(at))-1
	oldLen := len(rows[at][last])
	rows[at] = infer.WithToken(rows[at], last, word)
	for i := at; i >= max(at-1, 0); i-- {
		for col, token := range rows[i] {
			if n := infer.IntOrZero(token); n == oldLen || 2*n == oldLen {
				rows[i] = infer.WithInt(rows[i], col, len(word)*n/oldLen)
				return s.doc().Join(rows)
			}
		}
	}
	return s.doc().Join(rows)
}
