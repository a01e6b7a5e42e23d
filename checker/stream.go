package checker

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"
)

const (
	// quoteBytes is how many bytes a message quotes on each side of a difference.
	quoteBytes = 24
	// margin is how many are kept, so that the cut can fall between characters.
	margin = quoteBytes + utf8.UTFMax
	// minBuffer holds a margin on each side of the cursor.
	minBuffer = 2 * margin

	// eof stands for a byte after the last one.
	eof = -1
	// maxEmptyReads is how often a reader may return nothing before it counts as stuck.
	maxEmptyReads = 100
)

// A stream is a buffered reader with a cursor. The buffer keeps a margin of bytes
// behind the cursor, so pos is 0 only at the start of the data.
type stream struct {
	r   io.Reader
	err error // why reading stopped, io.EOF included
	buf []byte
	pos int

	base    int64 // the offset of buf[0]
	line    int64 // the line of buf[counted]
	counted int
}

func (s *stream) reset(r io.Reader) {
	*s = stream{r: r, buf: s.buf[:0], line: 1}
}

// failure returns the read error that ended the stream early, if any.
func (s *stream) failure() error {
	if s.err == io.EOF { //nolint:errorlint // only a bare io.EOF is a clean end
		return nil
	}
	return s.err
}

// ahead returns the unread part of the buffer: at least n bytes, for n up to margin,
// unless the stream ends first.
func (s *stream) ahead(n int) []byte {
	if len(s.buf)-s.pos < n && s.err == nil {
		s.fill(n)
	}
	return s.buf[s.pos:]
}

func (s *stream) fill(need int) {
	if drop := s.pos - margin; drop > 0 {
		s.countLines()
		s.buf = s.buf[:copy(s.buf, s.buf[drop:])]
		s.base += int64(drop)
		s.pos, s.counted = margin, margin
	}
	for empty := 0; len(s.buf)-s.pos < need && s.err == nil; {
		free := s.buf[len(s.buf):cap(s.buf)]
		n, err := s.r.Read(free)
		if n < 0 || n > len(free) {
			s.err = errors.New("the reader returned an impossible count")
			return
		}
		s.buf, s.err = s.buf[:len(s.buf)+n], err
		if n > 0 {
			empty = 0
		} else if empty++; empty == maxEmptyReads && err == nil {
			s.err = io.ErrNoProgress
		}
	}
}

func (s *stream) countLines() {
	s.line += int64(bytes.Count(s.buf[s.counted:s.pos], []byte{'\n'}))
	s.counted = s.pos
}

// peek returns the byte at the cursor, or eof.
func (s *stream) peek() int {
	if b := s.ahead(1); len(b) > 0 {
		return int(b[0])
	}
	return eof
}

// skip moves past a run of bytes of one class, and returns the next byte or eof.
func (s *stream) skip(c class) int {
	for len(s.ahead(1)) > 0 {
		if s.pos = span(s.buf, s.pos, c); s.pos < len(s.buf) {
			return int(s.buf[s.pos])
		}
	}
	return eof
}

// A snippet is a position and a copy of the bytes around it. It outlives the buffer's
// content, for a difference that proves to matter only much later.
type snippet struct {
	Position
	text    [minBuffer]byte
	at, end int // text[at] is the byte at Position; text[:end] is in use
}

func (s *stream) snippet() (p snippet) {
	after := s.ahead(margin)
	s.countLines()
	p.Position = Position{Offset: s.base + int64(s.pos), Line: s.line}
	p.at = copy(p.text[:], s.buf[max(0, s.pos-margin):s.pos])
	p.end = p.at + copy(p.text[p.at:p.at+margin], after)
	return p
}
