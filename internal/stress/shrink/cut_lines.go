package shrink

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/spec/infer"
)

const (
	maxOneByOne     = 40 // lines, or tokens of a line, that each get tries of their own
	minDigitsAsWord = 12 // a shorter number is lowered, not cut
	confidentCost   = 60 // a schema that costs less is believed to describe all of a tiny input

	// Without a schema, a count is looked for in this many lines of up to this many tokens.
	maxCountLines, maxCountTokens = 12, 4
	// cutLines gives up after this many invalid candidates, or this many more once one was valid.
	maxInvalidLineCuts, extraInvalidLineCuts = 4, 8
)

// cutInsideLines shortens the lists and words that no header counts. Their count
// is on their own line, if anywhere.
func (s *search) cutInsideLines() {
	if s.stopped() {
		return
	}
	in := s.parseBest()
	var lines []int
	at := len(in.CaseCount)
	for _, blocks := range in.Cases {
		for ri, rows := range blocks {
			if cols := in.Rules[ri].Cols; cols.Fixed() || cols.Uncounted() && len(rows) == 1 {
				lines = appendRange(lines, at, at+len(rows))
			}
			at += len(rows)
		}
	}
	if len(lines) > maxOneByOne {
		lines = filter(lines, func(i int) bool { return len(strings.Join(s.row(i), " "))*maxOneByOne >= len(s.best) })
	}
	ragged := slices.ContainsFunc(in.Rules, func(r infer.Rule) bool { return r.Ragged })
	for _, i := range lines {
		s.cutList(i, ragged)
		for col := 0; col < min(len(s.row(i)), maxOneByOne); col++ {
			s.cutWord(i, col)
		}
	}
}

// row returns a row of the best input, or nil past the end.
func (s *search) row(i int) row {
	if rows := s.doc().Rows; i < len(rows) {
		return rows[i]
	}
	return nil
}

// cutList cuts the tokens, pairs or triples that one of a row's first tokens counts.
// The list starts right after that count, or one token later.
func (s *search) cutList(at int, ragged bool) {
	r := s.row(at)
	for col := range min(len(r), 3) {
		n := infer.IntOrZero(r[col])
		for start := col + 1; start <= col+2 && n > 0; start++ {
			each := (len(r) - start) / n
			// A count of 1 or 2 often matches by chance, so it must be in the plainest layout.
			doubtful := n < 3 && (!ragged && len(r) > infer.MaxTuple || each > 1 || start > col+1)
			if each < 1 || each > infer.MaxTuple || each*n != len(r)-start || doubtful {
				continue
			}
			before := s.best
			length := func() int { return (len(s.row(at)) - start) / each }
			s.cutSpans(false, length, func(spans []span) int {
				return s.firstFailing(candidates{n: len(spans), build: func(i int) string {
					r, kept := s.row(at), spans[i].remaining(length())
					next := infer.WithInt(r[:start], col, len(kept))
					for _, k := range kept {
						next = append(next, r[start+k*each:][:each]...)
					}
					return s.doc().TextWithRow(at, next)
				}})
			})
			if s.best != before {
				return
			}
		}
	}
}

// cutWord cuts characters from a word, and updates its length if that is earlier in the row.
func (s *search) cutWord(at, col int) {
	r := s.row(at)
	if len(r[col]) < 2 || infer.IsInt(r[col]) && len(r[col]) < minDigitsAsWord {
		return
	}
	lengthCol := slices.IndexFunc(r[:col], func(token string) bool { return infer.IntOrZero(token) == len(r[col]) })
	word := func() string {
		if r := s.row(at); col < len(r) {
			return r[col]
		}
		return ""
	}
	// If the first few cuts are all invalid, the word is a keyword.
	maxInvalid, invalid, anyValid := 2+min(len(r[col])/8, 8), 0, false
	s.cutSpans(false, func() int { return len(word()) }, func(spans []span) int {
		return s.firstFailing(candidates{
			n:       len(spans),
			skip:    func(int) bool { return invalid >= maxInvalid && !anyValid },
			observe: func(_ int, o Outcome, _ bool) { invalid, anyValid = invalid+1, anyValid || o != Invalid },
			build: func(i int) string {
				next := infer.WithToken(s.row(at), col, string(pick([]byte(word()), spans[i].remaining(len(word())))))
				if lengthCol >= 0 {
					next = infer.WithInt(next, lengthCol, len(next[col]))
				}
				return s.doc().TextWithRow(at, next)
			},
		})
	})
}

// cutWithoutSchema is for formats that no rule describes. It deletes brackets and
// lines, and tries each early number as the count of the lines.
func (s *search) cutWithoutSchema() {
	s.cutBrackets()
	s.cutLines(-1, 0)
	for at := 0; at < min(len(s.doc().Rows), maxCountLines); at++ {
		for col := 0; col < len(s.row(at)) && len(s.row(at)) <= maxCountTokens; col++ {
			s.cutLines(at, col)
		}
	}
}

// cutLines deletes lines after row at, and lowers the count in its column col to
// match. If at is -1, it deletes any lines and changes no count.
func (s *search) cutLines(at, col int) {
	length := func() int {
		if at < 0 {
			return len(s.doc().Rows)
		}
		return min(infer.IntOrZero(s.row(at)[col]), len(s.doc().Rows)-at-1)
	}
	if in := s.parseBest(); len(s.best) <= tinyInput && in.Cost < confidentCost || length() < 2 {
		return
	}
	triesLeft := maxInvalidLineCuts
	s.cutSpans(false, length, func(spans []span) int {
		return s.firstFailing(candidates{
			n:    len(spans),
			skip: func(int) bool { return triesLeft <= 0 },
			observe: func(_ int, o Outcome, _ bool) {
				if triesLeft--; o != Invalid {
					triesLeft = maxInvalidLineCuts + extraInvalidLineCuts
				}
			},
			build: func(i int) string {
				d, n := s.doc(), length()
				head, kept := slices.Clone(d.Rows[:at+1]), spans[i].remaining(n)
				if at >= 0 {
					head[at] = infer.WithInt(head[at], col, infer.IntOrZero(head[at][col])-n+len(kept))
				}
				return d.Join(head, pick(d.Rows[at+1:], kept), d.Rows[at+1+n:])
			},
		})
	})
}
