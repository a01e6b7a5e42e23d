package spool

import (
	"io"

	"github.com/judge/judge/internal/base/display"
)

// tailSize is the most that Bytes returns.
const tailSize = 1024

// A Tail keeps the last kilobyte written to it. The zero Tail is ready for use.
type Tail struct {
	buf  []byte
	size int64
}

func (t *Tail) Write(p []byte) (int, error) {
	// Twice as much is kept, so that Bytes can tell where a character starts.
	const kept = 2 * tailSize
	t.size += int64(len(p))
	t.buf = append(t.buf, p[max(0, len(p)-kept):]...)
	if len(t.buf) > 2*kept {
		t.buf = append(t.buf[:0], t.buf[len(t.buf)-kept:]...)
	}
	return len(p), nil
}

// Also returns a writer to t and, unless it is nil, to w.
func (t *Tail) Also(w io.Writer) io.Writer {
	if w == nil {
		return t
	}
	return io.MultiWriter(t, w)
}

// Bytes returns the end of what was written, cut between characters.
func (t *Tail) Bytes() []byte { return display.Tail(t.buf, tailSize) }

// Size returns how many bytes were written in all.
func (t *Tail) Size() int64 { return t.size }
