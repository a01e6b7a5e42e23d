// Package spool stores a program's output in bounded memory.
package spool

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

// maxPooled is the largest buffer that is reused, so that the pool stays small.
const maxPooled = 1 << 20

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// A Spool keeps all that is written to it: in memory up to a limit, and beyond
// that in a temporary file. It is not safe for concurrent use.
type Spool struct {
	limit int
	temp  func() (*os.File, error)
	buf   *[]byte
	file  *os.File
	size  int64
	err   error
}

// New returns a spool that calls temp once it holds more than limit bytes.
func New(limit int, temp func() (*os.File, error)) *Spool {
	return &Spool{limit: limit, temp: temp, buf: buffers.Get().(*[]byte)}
}

func (s *Spool) Write(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	if err := s.store(p); err != nil {
		s.err = fmt.Errorf("cannot keep the output: %w", err)
		return 0, s.err
	}
	s.size += int64(len(p))
	return len(p), nil
}

func (s *Spool) store(p []byte) (err error) {
	if s.file == nil {
		if len(p) <= s.limit-len(*s.buf) {
			*s.buf = append(*s.buf, p...)
			return nil
		}
		if s.file, err = s.temp(); err != nil {
			return err
		}
		if _, err := s.file.Write(*s.buf); err != nil {
			return err
		}
	}
	_, err = s.file.Write(p)
	return err
}

// Err returns the error of the first write that failed. Check it before giving a
// verdict: a full disk is not the program's fault.
func (s *Spool) Err() error { return s.err }

// Reader returns a new reader of the content, valid until Close.
func (s *Spool) Reader() *io.SectionReader {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, s.size)
	}
	return io.NewSectionReader(bytes.NewReader(*s.buf), 0, s.size)
}

// Bytes returns a copy of the content, or false if it is over the limit.
func (s *Spool) Bytes() ([]byte, bool) {
	if s.file != nil {
		return nil, false
	}
	return slices.Clone(*s.buf), true
}

// Close drops the content. The spool must not be used again.
func (s *Spool) Close() {
	if s.file != nil {
		s.file.Close()
	}
	if cap(*s.buf) <= maxPooled {
		*s.buf = (*s.buf)[:0]
		buffers.Put(s.buf)
	}
	s.buf = nil
}
