package grade

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

func section(s string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(s), 0, int64(len(s)))
}

func TestAround(t *testing.T) {
	hangul := strings.Repeat("가", 1000)
	for _, tc := range []struct {
		name, text string
		offset     int64
		want       result.Excerpt
	}{
		{"empty", "", 0, result.Excerpt{Mark: &result.Mark{}}},
		{"at the end", "1 2", 3, result.Excerpt{Text: "1 2", Size: 3, Mark: &result.Mark{Index: 3}}},
		{"a short text", "1\n2\n3\n4\n5 6\n", 10, result.Excerpt{Text: "1\n2\n3\n4\n5 6\n", Size: 12, Mark: &result.Mark{Index: 10}}},
		{"three lines before", strings.Repeat("1\n", 40) + "2\n3\n4\n5 6\n", 88, result.Excerpt{Text: "2\n3\n4\n5 6\n", Size: 90, Before: 80, Mark: &result.Mark{Index: 8}}},
		{"after a long line", hangul + "\nx", 3001, result.Excerpt{Text: "x", Size: 3002, Before: 3001, Mark: &result.Mark{}}},
		{"inside a character", hangul, 1502, result.Excerpt{Text: hangul[:798], Size: 3000, Before: 1101, After: 1101, Mark: &result.Mark{Index: 399, MidLine: true}}},
		{"invalid bytes", "\xffa\xfe", 2, result.Excerpt{Text: `\xffa\xfe`, Size: 3, Mark: &result.Mark{Index: 5}}},
	} {
		if diff := cmp.Diff(tc.want, around(section(tc.text), checker.Position{Offset: tc.offset})); diff != "" {
			t.Errorf("%s:\n%s", tc.name, diff)
		}
	}
}

func FuzzExcerptsAreTruePieces(f *testing.F) {
	f.Add("a\n가나\n", uint16(700), uint(1234))
	f.Add("\xf0\x9f\x98\x80", uint16(300), uint(411))
	f.Add("\xff\n", uint16(1), uint(0))
	f.Fuzz(func(t *testing.T, unit string, count uint16, offset uint) {
		text := strings.Repeat(unit, int(count%1000))
		at := int64(offset % uint(len(text)+1))
		marked := around(section(text), checker.Position{Offset: at})
		for _, e := range []result.Excerpt{marked, head(section(text))} {
			piece := text[e.Before : e.Size-e.After]
			if e.Text != display.ValidUTF8([]byte(piece)) || !utf8.ValidString(e.Text) || len(piece) > headBytes {
				t.Fatalf("%+v is not the piece %q", e, piece)
			}
			if utf8.ValidString(text) && e.Text != piece {
				t.Fatalf("a character was cut: %q", e.Text)
			}
		}
		if behind := at - marked.Before - int64(marked.Mark.Index); utf8.ValidString(text) && (behind < 0 || behind >= utf8.UTFMax) {
			t.Fatalf("the mark is %d bytes before the difference", behind)
		}
	})
}
