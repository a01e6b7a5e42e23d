// Package textfile makes a text file that was saved on Windows read like any
// other: it drops a byte order mark, converts UTF-16 and UTF-32 to UTF-8 and
// turns CRLF into LF. Every other byte, valid UTF-8 or not, stays as it is.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"golang.org/x/text/transform"
)

const (
	crlf       = "\r\n"
	bufferSize = 64 << 10
)

// Decode returns data as clean text. It never changes data, and returns data
// itself if that is clean.
func Decode(data []byte) []byte {
	enc := sniff(data)
	data = data[enc.mark:]
	if t := enc.decoder(); t != nil {
		// The decoder replaces what it cannot convert, so it does not fail.
		data, _, _ = transform.Bytes(t, data)
	}
	if !bytes.Contains(data, []byte(crlf)) {
		return data
	}
	return appendLF(make([]byte, 0, len(data)), data)
}

// appendLF appends src to dst with LF for CRLF. dst may be src[:0].
func appendLF(dst, src []byte) []byte {
	for {
		i := bytes.Index(src, []byte(crlf))
		if i < 0 {
			return append(dst, src...)
		}
		dst = append(dst, src[:i]...)
		src = src[i+1:]
	}
}

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// IsClean reports whether [Decode] would leave the contents of r unchanged. It
// stops reading once it knows that the answer is no.
func IsClean(r io.Reader) (bool, error) {
	buf := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buf)

	n, err := fill(r, buf[:], sniffSize)
	if sniff(buf[:n]) != (encoding{}) {
		return false, nil
	}
	afterCR := false
	for {
		if n > 0 {
			if afterCR && buf[0] == '\n' || bytes.Contains(buf[:n], []byte(crlf)) {
				return false, nil
			}
			afterCR = buf[n-1] == '\r'
		}
		if errors.Is(err, io.EOF) {
			return true, nil
		}
		if err != nil {
			return false, err
		}
		n, err = r.Read(buf[:])
	}
}

// fill reads at least want bytes. Unlike io.ReadAtLeast it passes r's error on
// as it is, so a cut-off archive is not mistaken for a short file.
func fill(r io.Reader, buf []byte, want int) (n int, err error) {
	for n < want && err == nil {
		var m int
		m, err = r.Read(buf[n:])
		n += m
	}
	return n, err
}

// NewReader returns a reader of what [Decode] makes of the contents of r. It
// reads nothing until it is read itself.
func NewReader(r io.Reader) io.Reader { return &reader{src: r} }

type reader struct {
	src    io.Reader
	buf    []byte
	ready  []byte // converted and not yet returned
	heldCR bool   // the last read ended in a CR, which an LF may follow
	err    error
}

func (r *reader) Read(p []byte) (int, error) {
	if r.buf == nil {
		r.start()
	}
	for len(r.ready) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.convert()
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// start learns the encoding and arranges for src to yield UTF-8 with no mark.
func (r *reader) start() {
	r.buf = make([]byte, bufferSize)
	head := make([]byte, sniffSize)
	n, err := fill(r.src, head, sniffSize)
	if err != nil {
		r.src = failed{err}
	}
	enc := sniff(head[:n])
	r.src = io.MultiReader(bytes.NewReader(head[enc.mark:n]), r.src)
	if t := enc.decoder(); t != nil {
		r.src = transform.NewReader(bufio.NewReaderSize(r.src, bufferSize), t)
	}
}

func (r *reader) convert() {
	held := 0
	if r.heldCR {
		r.buf[0], held = '\r', 1
	}
	var n int
	n, r.err = r.src.Read(r.buf[held:])
	chunk := r.buf[:held+n]
	r.heldCR = r.err == nil && len(chunk) > 0 && chunk[len(chunk)-1] == '\r'
	if r.heldCR {
		chunk = chunk[:len(chunk)-1]
	}
	r.ready = appendLF(chunk[:0], chunk)
}

// failed repeats the error of a reader that must not be read again.
type failed struct{ err error }

func (f failed) Read([]byte) (int, error) { return 0, f.err }
