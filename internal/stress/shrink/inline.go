package shrink

import (
	"slices"
	"strings"
)

// maxLines is how many lines are worked on one by one.
const maxLines = 40

// cutInsideLines shortens lists and words that no header counts: they have
// their count on their own line, or none.
func (s *search) cutInsideLines() {
	if s.over() {
		return
	}
	m := s.model()
	var lines []int
	at := len(m.top)
	for _, parts := range m.cases {
		for ri, rows := range parts {
			for range rows {
				if rl := m.rules[ri]; !rl.cols.counted() && (rl.cols.mul == 0 || len(rows) == 1) {
					lines = append(lines, at)
				}
				at++
			}
		}
	}
	ragged := slices.ContainsFunc(m.rules, func(r rule) bool { return r.ragged })
	rows := s.page().rows
	weight := func(i int) int { return len(strings.Join(rows[i], " ")) }
	if len(lines) > maxLines {
		lines = slices.DeleteFunc(lines, func(i int) bool { return weight(i)*maxLines < len(s.best) })
	}
	for _, i := range lines {
		s.cutList(i, ragged)
		for col := 0; col < min(len(s.line(i)), maxLines); col++ {
			s.cutWord(i, col)
		}
	}
}

func (s *search) line(i int) row {
	if rows := s.page().rows; i < len(rows) {
		return rows[i]
	}
	return nil
}

// cutList cuts the tokens, or pairs of them, that an earlier token counts.
func (s *search) cutList(at int, ragged bool) {
	r := s.line(at)
	for col := range min(len(r), 3) {
		n, _ := integer(r[col])
		for skip := col + 1; skip <= col+2 && n > 0; skip++ {
			each := (len(r) - skip) / n
			if each < 1 || each > 3 || each*n != len(r)-skip || n < 3 && (!ragged && len(r) > 3 || each > 1 || skip > col+1) {
				continue
			}
			before := s.best
			length := func() int { return (len(s.line(at)) - skip) / each }
			s.reduce(length, func(spans []span) int {
				i, _ := s.first(series{n: len(spans), build: func(i int) string {
					r, kept := s.line(at), spans[i].survivors(length())
					next := withCount(r[:skip], col, len(kept))
					for _, k := range kept {
						next = append(next, r[skip+k*each:][:each]...)
					}
					return s.page().with(at, next)
				}})
				return i
			})
			if s.best != before {
				return
			}
		}
	}
}

// cutWord cuts characters from a word, whose length may stand on its line.
func (s *search) cutWord(at, col int) {
	r := s.line(at)
	if _, number := integer(r[col]); len(r[col]) < 2 || number && len(r[col]) < 12 {
		return
	}
	counter := slices.IndexFunc(r[:col], func(token string) bool {
		n, _ := integer(token)
		return n == len(r[col])
	})
	word := func() string {
		if r := s.line(at); col < len(r) {
			return r[col]
		}
		return ""
	}
	refused, valid := 0, 0
	s.reduce(func() int { return len(word()) }, func(spans []span) int {
		i, _ := s.first(series{
			n:    len(spans),
			skip: func(int) bool { return refused > 1+min(len(r[col])/8, 8) && valid == 0 }, // a keyword
			note: func(_ int, o Outcome, _ bool) {
				if o == Invalid {
					refused++
				} else {
					valid++
				}
			},
			build: func(i int) string {
				next := replaced(s.line(at), col, string(pick([]byte(word()), spans[i].survivors(len(word())))))
				if counter >= 0 {
					next = withCount(next, counter, len(next[col]))
				}
				return s.page().with(at, next)
			},
		})
		return i
	})
}

// cutBlindly needs no schema. It deletes lines, alone or together with as much
// of any earlier number, for formats that no rule describes.
func (s *search) cutBlindly() {
	s.cutBrackets()
	s.cutLines(-1, 0)
	for at := 0; at < min(len(s.page().rows), 12); at++ {
		for col := 0; col < len(s.line(at)) && len(s.line(at)) <= 4; col++ {
			s.cutLines(at, col)
		}
	}
}

// cutLines deletes lines that the token at the given place counts, or with at
// negative, any lines.
func (s *search) cutLines(at, col int) {
	length := func() int {
		if at < 0 {
			return len(s.page().rows)
		}
		n, _ := integer(s.line(at)[col])
		return min(n, len(s.page().rows)-at-1)
	}
	if m := s.model(); len(s.best) <= tiny && m.cost < 60 || length() < 2 {
		return
	}
	refused := 0
	s.reduce(length, func(spans []span) int {
		i, _ := s.first(series{
			n:    len(spans),
			skip: func(int) bool { return refused >= 4 },
			note: func(_ int, o Outcome, _ bool) {
				if refused++; o != Invalid {
					refused = -8
				}
			},
			build: func(i int) string {
				p, n := s.page(), length()
				head, kept := slices.Clone(p.rows[:at+1]), spans[i].survivors(n)
				if at >= 0 {
					was, _ := integer(head[at][col])
					head[at] = withCount(head[at], col, was-n+len(kept))
				}
				return p.join(head, pick(p.rows[at+1:], kept), p.rows[at+1+n:])
			},
		})
		return i
	})
}
