package checker

import (
	"io"
	"runtime"
	"strings"
	"testing"
)

// endless repeats its text, which is one byte many times over.
type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func long(head, fill string, n int64, tail string) io.Reader {
	middle := io.LimitReader(endless(strings.Repeat(fill, 1<<16)), n)
	return io.MultiReader(strings.NewReader(head), middle, strings.NewReader(tail))
}

func TestBoundedMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("compares gigabytes")
	}
	const huge, big, accepted = 1 << 30, 1 << 24, -1
	for _, tc := range []struct {
		name           string
		c              Checker
		answer, output io.Reader
		offset         int64
	}{
		{"token", byTokens, long("", "x", huge, "a"), long("", "x", huge, "b"), huge},
		{"bytes", byBytes, long("", "\n", big, "a"), long("", "\n", big, "b"), big},
		{"whitespace", byTokens, strings.NewReader("1 2"), long("1", "\n", big, "2"), accepted},
		{"trailing blanks", byLines, strings.NewReader("1\n2"), long("1", " ", big, "\n2"), accepted},
		{"inner blanks", byLines, strings.NewReader("1\n2"), long("1", " ", big, "2"), 1},
		{"number", byFloats, long("0.", "9", big, ""), long("1.", "0", big, "1"), accepted},
		{"exponent", byFloats, strings.NewReader("10"), long("1e", "0", big, "1"), accepted},
		{"almost a number", byFloats, long("0.", "3", big, "x"), long("0.4", "3", big, "x"), 2},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			d, err := tc.c.Check(tc.answer, tc.output)
			runtime.ReadMemStats(&after)
			offset := int64(accepted)
			if d != nil {
				offset = d.Output.Offset
			}
			if err != nil || offset != tc.offset {
				t.Errorf("got %+v, %v; want offset %d", d, err, tc.offset)
			}
			if n := after.TotalAlloc - before.TotalAlloc; n > 1<<20 {
				t.Errorf("allocated %d bytes", n)
			}
		})
	}
}
