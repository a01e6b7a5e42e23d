package interactive

import (
	"bytes"
	"io"
	"sync"
)

// A backlog holds what one side has written and the other has yet to read.
type backlog struct {
	limit     int
	overLimit func()

	changed sync.Cond
	data    bytes.Buffer
	ended   bool
}

func newBacklog(limit int, overLimit func()) *backlog {
	return &backlog{limit: limit, overLimit: overLimit, changed: sync.Cond{L: new(sync.Mutex)}}
}

// fill reads from a stream until that ends, or the backlog is over its limit.
func (b *backlog) fill(from io.Reader) {
	chunk := make([]byte, 64<<10)
	for ended := false; !ended; {
		n, err := from.Read(chunk)
		b.changed.L.Lock()
		b.data.Write(chunk[:n])
		full := b.data.Len() > b.limit
		if full {
			b.overLimit()
		}
		ended = full || err != nil
		b.ended = ended
		b.changed.L.Unlock()
		b.changed.Signal()
	}
}

// Read waits for data, or for the end of the stream.
func (b *backlog) Read(p []byte) (int, error) {
	b.changed.L.Lock()
	defer b.changed.L.Unlock()
	for b.data.Len() == 0 && !b.ended {
		b.changed.Wait()
	}
	return b.data.Read(p)
}
