package spool

import "bytes"

// endSize is the least that Ends keeps of each end.
const endSize = 256 << 10

// Ends keeps the start and the end of what is written to it. The zero Ends is ready for use.
type Ends struct {
	head, tail []byte
	cut        bool
}

func (e *Ends) Write(p []byte) (int, error) {
	n := min(len(p), endSize-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if len(e.tail) > 2*endSize {
		e.tail, e.cut = append(e.tail[:0], e.tail[len(e.tail)-endSize:]...), true
	}
	return len(p), nil
}

// String returns all that was written, or else whole lines from both ends.
func (e *Ends) String() string {
	head, tail := e.head, e.tail
	if e.cut {
		head, tail = head[:bytes.LastIndexByte(head, '\n')+1], tail[bytes.IndexByte(tail, '\n')+1:]
	}
	return string(head) + string(tail)
}
