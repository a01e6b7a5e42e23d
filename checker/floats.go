package checker

import "math"

func (m *comparison) floats() *Difference {
	for {
		m.fastFloats()
		if m.SameSpace && !m.skipSameSpace() {
			return m.differ(rawLine)
		}
		if m.ans.skip(space) == eof || m.out.skip(space) == eof {
			return m.finish(token)
		}
		if d := m.floatToken(); d != nil {
			return d
		}
	}
}

// fastFloats starts and stops outside tokens.
func (m *comparison) fastFloats() {
	a, b, i, j := m.ans.buf, m.out.buf, m.ans.pos, m.out.pos
	for {
		// A token that is only partly common has to be read from its start.
		n := commonPrefix(a[i:], b[j:], m.IgnoreCase)
		ended := i+n < len(a) && j+n < len(b) && isSpace(a[i+n]) && isSpace(b[j+n])
		for !ended && n > 0 && !isSpace(a[i+n-1]) {
			n--
		}
		if i, j = i+n, j+n; i == len(a) || j == len(b) {
			break
		}
		if isSpace(a[i]) || isSpace(b[j]) {
			if m.SameSpace {
				break
			}
			i, j = span(a, i, space), span(b, j, space)
			continue // equal tokens need no parsing
		}
		p, q, ok := m.fastToken(a[i:], b[j:])
		if !ok {
			break
		}
		i, j = i+p, j+q
		if a[i] == b[j] { // the same separator, as is usual
			i, j = i+1, j+1
		}
	}
	m.ans.pos, m.out.pos = i, j
}

// fastToken reports whether a and b start with tokens that certainly match and are
// followed by whitespace, and returns their lengths.
func (m *comparison) fastToken(a, b []byte) (p, q int, ok bool) {
	want, p, wantExact := estimate(a)
	if p == 0 {
		p = span(a, 0, word)
		return p, p, p < len(a) && p < len(b) && isSpace(b[p]) && commonPrefix(a[:p], b[:p], m.IgnoreCase) == p
	}
	got, q, gotExact := estimate(b)
	if q == 0 {
		return 0, 0, false
	}
	if wantExact && gotExact {
		return p, q, m.within(want, got)
	}
	doubt := (math.Abs(want) + math.Abs(got)) * estimateError
	return p, q, math.Abs(got-want)+doubt <= m.tolerance(want) || string(a[:p]) == string(b[:q])
}

// skipSameSpace moves past a run of whitespace, and reports whether it is the
// same on both sides. If not, it stops at the difference.
func (m *comparison) skipSameSpace() bool {
	for {
		a, b := m.ans.ahead(1), m.out.ahead(1)
		n := commonPrefix(a[:span(a, 0, space)], b, false)
		if n == 0 {
			return span(a, 0, space) == 0 && span(b, 0, space) == 0
		}
		m.ans.pos += n
		m.out.pos += n
	}
}

// floatToken compares the tokens at the cursors as text and as numbers in one pass,
// since a stream cannot be rewound.
func (m *comparison) floatToken() *Difference {
	m.ansNum.reset()
	var common int64
	for {
		a, b := m.ans.ahead(1), m.out.ahead(1)
		a = a[:min(len(a), len(b))]
		n := commonPrefix(a[:span(a, 0, word)], b, m.IgnoreCase)
		if n == 0 {
			break
		}
		m.ansNum.write(a[:n])
		m.ans.pos += n
		m.out.pos += n
		common += int64(n)
	}
	if !isWord(m.ans.peek()) && !isWord(m.out.peek()) {
		return nil
	}
	m.outNum = m.ansNum
	wantAt, gotAt := m.ans.snippet(), m.out.snippet()
	want, ok := m.ansNum.finish(&m.ans)
	if !ok {
		return describe(&wantAt, &gotAt, token)
	}
	got, ok := m.outNum.finish(&m.out)
	if ok && m.within(want, got) {
		return nil
	}
	d := describe(&wantAt, &gotAt, token)
	d.Answer.Offset -= common
	d.Output.Offset -= common
	switch {
	case ok:
		d.Message += errorNote(math.Abs(got-want), m.tolerance(want))
	case math.IsInf(got, 0):
		d.Message += " (out of range)"
	default:
		d.Message += " (not a number)"
	}
	return d
}

// tolerance returns the largest error allowed for the answer want.
func (m *comparison) tolerance(want float64) float64 {
	// The conversion forbids fused arithmetic, which would differ between CPUs.
	if rel := float64(m.RelTolerance * math.Abs(want)); rel > m.AbsTolerance {
		return rel
	}
	return m.AbsTolerance
}

func (m *comparison) within(want, got float64) bool {
	limit := m.tolerance(want)
	excess := math.Abs(got-want) - limit
	// A decimal error that equals the limit can exceed it in binary.
	return excess <= 0 || excess <= limit/1024 && excess <= max(math.Abs(want), math.Abs(got))*0x1p-50
}
