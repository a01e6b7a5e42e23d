package checker

import (
	"fmt"
	"io"
	"sync"
)

// bufferSize makes system calls rare while both buffers fit in the CPU's cache.
const bufferSize = 128 << 10

var comparisons = sync.Pool{New: func() any { return newComparison(bufferSize) }}

// A comparison is the reusable state of one Check.
//
// Each Kind has a fast path and a slow path. The fast path skips what clearly matches
// within the two buffers, and never rejects. Where it stops, the slow path, which can
// refill the buffers, decides.
type comparison struct {
	Checker
	ans, out       stream
	ansNum, outNum number
}

func newComparison(size int) *comparison {
	m := new(comparison)
	m.ans.buf = make([]byte, 0, size)
	m.out.buf = make([]byte, 0, size)
	return m
}

func (m *comparison) run(c Checker, answer, output io.Reader) (*Difference, error) {
	m.Checker = c
	m.ans.reset(answer)
	m.out.reset(output)
	var d *Difference
	switch {
	case c.Kind == Floats:
		d = m.floats()
	case c.Kind == Lines:
		d = m.lines()
	case c.Kind == Exact || c.SameSpace:
		d = m.exact()
	default:
		d = m.tokens()
	}
	m.ans.r, m.out.r = nil, nil // the pool must not keep them alive

	// A failed read looks like an early end, so the result cannot be trusted.
	if err := m.ans.failure(); err != nil {
		return nil, fmt.Errorf("checker: reading the answer: %w", err)
	}
	if err := m.out.failure(); err != nil {
		return nil, fmt.Errorf("checker: reading the output: %w", err)
	}
	return d, nil
}

// skipCommon moves both cursors to the next differing bytes and returns them.
// Either or both may be eof.
func (m *comparison) skipCommon() (x, y int) {
	for {
		n := commonPrefix(m.ans.ahead(1), m.out.ahead(1), m.IgnoreCase)
		if n == 0 {
			return m.ans.peek(), m.out.peek()
		}
		m.ans.pos += n
		m.out.pos += n
	}
}

func (m *comparison) exact() *Difference {
	if x, y := m.skipCommon(); x == eof && y == eof {
		return nil
	}
	return m.differ(rawLine)
}

func (m *comparison) tokens() *Difference {
	for {
		m.fastTokens()
		x, y := m.skipCommon()
		inToken := m.ans.pos > 0 && !isSpace(m.ans.buf[m.ans.pos-1])
		if isWord(x) && isWord(y) || inToken && (isWord(x) || isWord(y)) {
			return m.differ(token)
		}
		if m.ans.skip(space) == eof || m.out.skip(space) == eof {
			return m.finish(token)
		}
	}
}

func (m *comparison) fastTokens() {
	a, b, i, j := m.ans.buf, m.out.buf, m.ans.pos, m.out.pos
	for {
		n := commonPrefix(a[i:], b[j:], m.IgnoreCase)
		if i, j = i+n, j+n; i == len(a) || j == len(b) {
			break
		}
		// Whitespace may differ if both tokens end here or neither has begun.
		x, y := isSpace(a[i]), isSpace(b[j])
		if !x && !y || x != y && i > 0 && !isSpace(a[i-1]) {
			break
		}
		i, j = span(a, i, space), span(b, j, space)
	}
	m.ans.pos, m.out.pos = i, j
}

func (m *comparison) lines() *Difference {
	for {
		m.fastLines()
		if x, y := m.skipCommon(); x == eof && y == eof {
			return nil
		}
		// The difference is allowed only if both lines have only blanks left.
		want, got := m.ans.snippet(), m.out.snippet()
		x, y := m.ans.skip(blank), m.out.skip(blank)
		if isWord(x) || isWord(y) {
			return describe(&want, &got, trimmedLine)
		}
		if x == eof || y == eof {
			return m.finish(trimmedLine)
		}
	}
}

func (m *comparison) fastLines() {
	a, b, i, j := m.ans.buf, m.out.buf, m.ans.pos, m.out.pos
	for {
		n := commonPrefix(a[i:], b[j:], m.IgnoreCase)
		i, j = i+n, j+n
		p, q := span(a, i, blank), span(b, j, blank)
		if p == len(a) || q == len(b) || a[p] != '\n' || b[q] != '\n' {
			break
		}
		i, j = p+1, q+1
	}
	m.ans.pos, m.out.pos = i, j
}

// finish decides once one side has ended: only whitespace may remain in the other.
func (m *comparison) finish(u unit) *Difference {
	x, y := m.ans.skip(space), m.out.skip(space)
	if x == eof && y == eof {
		return nil
	}
	want, got := m.ans.snippet(), m.out.snippet()
	// The side that ended has nothing to quote, not even its last token.
	if x == eof {
		want.at, want.end = 0, 0
	} else {
		got.at, got.end = 0, 0
	}
	return describe(&want, &got, u)
}

// differ reports a difference at the cursors.
func (m *comparison) differ(u unit) *Difference {
	want, got := m.ans.snippet(), m.out.snippet()
	return describe(&want, &got, u)
}
