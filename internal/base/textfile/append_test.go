package textfile

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestParagraph(t *testing.T) {
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			save := func(text string) []byte {
				data, err := e.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", lineEnd)))
				if err != nil {
					t.Fatal(err)
				}
				return data
			}
			for _, end := range []string{"", "\n", "\n\n"} {
				file := save("a = 1\nb = 2 # 합" + end)
				got, want := append(file, Paragraph(file, "[c]\nd = 'é'\n")...), save("a = 1\nb = 2 # 합\n\n[c]\nd = 'é'\n")
				if !bytes.Equal(got, want) {
					t.Errorf("%v: got %q, want %q", e, got, want)
				}
			}
		}
	}
}
