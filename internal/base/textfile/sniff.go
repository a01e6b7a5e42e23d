package textfile

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// sniffSize is how much of a file decides its encoding. It is the same for a
// stream and a slice, so that they never disagree.
const sniffSize = 512

// The zero encoding is plain bytes.
type encoding struct {
	mark              int // length of the byte order mark
	utf16, utf32, big bool
}

func sniff(head []byte) encoding {
	head = head[:min(len(head), sniffSize)]
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return encoding{mark: 3}
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")):
		return encoding{mark: 4, utf32: true}
	case bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return encoding{mark: 4, utf32: true, big: true}
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return encoding{mark: 2, utf16: true}
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return encoding{mark: 2, utf16: true, big: true}
	case isUTF16(head, binary.LittleEndian):
		return encoding{utf16: true}
	case isUTF16(head, binary.BigEndian):
		return encoding{utf16: true, big: true}
	}
	return encoding{}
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

// decoder returns nil if the bytes need no conversion.
func (e encoding) decoder() transform.Transformer {
	order16, order32 := unicode.LittleEndian, utf32.LittleEndian
	if e.big {
		order16, order32 = unicode.BigEndian, utf32.BigEndian
	}
	switch {
	case e.utf16:
		return unicode.UTF16(order16, unicode.IgnoreBOM).NewDecoder()
	case e.utf32:
		return utf32.UTF32(order32, utf32.IgnoreBOM).NewDecoder()
	}
	return nil
}
