// Package textfile makes a text file that was saved on Windows read like any
// other: it drops a byte order mark, converts UTF-16 and UTF-32 to UTF-8 and
// turns CRLF into LF. Every other byte, valid UTF-8 or not, stays as it is.
package textfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

const (
	// sniffSize is how much of a file decides its encoding. It is the same for
	// a stream and a slice, so that they never disagree.
	sniffSize  = 512
	bufferSize = 64 << 10
)

var crlf = []byte("\r\n")

// Decode returns data as clean text. It never changes data, and returns data
// itself if that is clean.
func Decode(data []byte) []byte {
	if !isEncoded(data) && !bytes.Contains(data, crlf) {
		return data
	}
	data, _, _ = transform.Bytes(cleaner(), data) // what cannot be converted is replaced
	return data
}

// NewReader returns a reader of what [Decode] makes of the contents of r.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, bufferSize), cleaner())
}

// IsClean reports whether [Decode] would leave the contents of r unchanged. It
// stops reading once it knows that the answer is no.
func IsClean(r io.Reader) (bool, error) {
	in := bufio.NewReaderSize(r, bufferSize)
	for first := true; ; first = false {
		chunk, err := in.Peek(bufferSize)
		switch {
		case first && isEncoded(chunk), bytes.Contains(chunk, crlf):
			return false, nil
		case errors.Is(err, io.EOF):
			return true, nil
		case err != nil:
			return false, err
		}
		_, _ = in.Discard(len(chunk) - 1) // the last byte may be the CR of a CRLF
	}
}

func cleaner() transform.Transformer { return transform.Chain(new(toUTF8), toLF{}) }

// isEncoded reports whether data has a byte order mark or is UTF-16.
func isEncoded(data []byte) bool {
	head := data[:min(len(data), sniffSize)]
	decoded, _, _ := transform.Bytes(decoderFor(head), head)
	return !bytes.Equal(decoded, head)
}

// decoderFor picks the decoder for a file that starts with head. Its default is
// not the UTF-8 decoder, which would replace invalid bytes.
func decoderFor(head []byte) transform.Transformer {
	unmarked := transform.Transformer(transform.Nop)
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder() // BOMOverride knows no UTF-32
	case isUTF16(head, binary.LittleEndian):
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case isUTF16(head, binary.BigEndian):
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return unicode.BOMOverride(unmarked)
}

// isUTF16 reports whether head, read in 16-bit units, is mostly ASCII text and
// has no control character. Text in a one-byte encoding has no zero bytes and
// so never passes.
func isUTF16(head []byte, order binary.ByteOrder) bool {
	if len(head) < 4 || len(head)%2 != 0 || bytes.IndexByte(head, 0) < 0 {
		return false
	}
	ascii := 0
	for i := 0; i < len(head); i += 2 {
		switch u := order.Uint16(head[i:]); {
		case u == '\t', u == '\n', u == '\r', ' ' <= u && u <= '~':
			ascii++
		case u < 0xa0:
			return false
		}
	}
	return ascii > len(head)/4
}

// toUTF8 waits for the head of the file, and then runs the decoder for it.
type toUTF8 struct{ decoder transform.Transformer }

func (t *toUTF8) Reset() { t.decoder = nil }

func (t *toUTF8) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if t.decoder == nil {
		if len(src) < sniffSize && !atEOF {
			return 0, 0, transform.ErrShortSrc
		}
		t.decoder = decoderFor(src[:min(len(src), sniffSize)])
	}
	return t.decoder.Transform(dst, src, atEOF)
}

// toLF turns CRLF into LF.
type toLF struct{ transform.NopResetter }

func (toLF) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if !atEOF && bytes.HasSuffix(src, crlf[:1]) {
		src, err = src[:len(src)-1], transform.ErrShortSrc // an LF may follow
	}
	for {
		length := bytes.Index(src[nSrc:], crlf)
		if length < 0 {
			length = len(src) - nSrc
		}
		n := copy(dst[nDst:], src[nSrc:nSrc+length])
		nDst, nSrc = nDst+n, nSrc+n
		switch {
		case nSrc == len(src):
			return nDst, nSrc, err
		case nDst == len(dst):
			return nDst, nSrc, transform.ErrShortDst
		}
		nSrc++ // the CR
	}
}
