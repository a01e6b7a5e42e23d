package textfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Paragraph returns the bytes that add text to the end of a file, after an empty line.
// They are in the file's encoding and have its line ends.
func Paragraph(file []byte, text string) []byte {
	decode := func(data []byte) string {
		decoded, _, _ := transform.Bytes(decoderFor(file[:min(len(file), sniffSize)]), data)
		return string(decoded)
	}
	old, lineEnd := decode(file), "\n"
	if strings.Contains(old, "\r\n") {
		lineEnd = "\r\n"
	} else if strings.Contains(old, "\r") && !strings.Contains(old, "\n") {
		lineEnd = "\r"
	}
	switch lines := strings.ReplaceAll(old, lineEnd, "\n"); {
	case lines == "", strings.HasSuffix(lines, "\n\n"):
	case strings.HasSuffix(lines, "\n"):
		text = "\n" + text
	default:
		text = "\n\n" + text
	}
	text = strings.ReplaceAll(text, "\n", lineEnd)

	for _, e := range []encoding.Encoding{
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
	} {
		if encoded, err := e.NewEncoder().Bytes([]byte(text)); err == nil && decode(append(bytes.Clone(file), encoded...)) == old+text {
			return encoded
		}
	}
	return []byte(text)
}
