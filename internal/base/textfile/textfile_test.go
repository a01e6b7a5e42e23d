package textfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

var cases = []struct{ name, in, want string }{
	{"empty", "", ""},
	{"clean", "1 2\n가\n", "1 2\n가\n"},
	{"CRLF", "1\r\n\r\n2\r\n", "1\n\n2\n"},
	{"lone CR", "a\rb\r", "a\rb\r"},
	{"blanks and no final newline", "1 \n\n2", "1 \n\n2"},
	{"mark", "\ufeff1\r\n", "1\n"},
	{"mark alone", "\ufeff", ""},
	{"mark inside", "1\ufeff", "1\ufeff"},
	{"UTF-16LE", "\xff\xfe1\x00\x00\xac\r\x00\n\x00", "1가\n"},
	{"UTF-16BE", "\xfe\xff\x001\xd8\x3d\xde\x00", "1😀"},
	{"UTF-16LE, no mark", "1\x00\r\x00\n\x00", "1\n"},
	{"UTF-16BE, no mark", "\x001\x00\n", "1\n"},
	{"UTF-16, cut off", "\xff\xfe1\x002", "1\ufffd"},
	{"UTF-32LE", "\xff\xfe\x00\x001\x00\x00\x00", "1"},
	{"UTF-32BE", "\x00\x00\xfe\xff\x00\x00\x001", "1"},
	{"CP949", "\xb0\xa1\r\n", "\xb0\xa1\n"},
	{"binary", "\x01\x00\x02\x00", "\x01\x00\x02\x00"},
}

// checkStreams checks that the streaming functions do what Decode does.
func checkStreams(t *testing.T, in []byte) {
	t.Helper()
	want := Decode(in)
	same := func(r io.Reader) io.Reader { return r }
	for _, split := range []func(io.Reader) io.Reader{same, iotest.OneByteReader, iotest.DataErrReader} {
		if got, err := io.ReadAll(NewReader(split(bytes.NewReader(in)))); err != nil || !bytes.Equal(got, want) {
			t.Errorf("NewReader(%.80q) gave %.80q, %v; want %.80q", in, got, err, want)
		}
		if clean, err := IsClean(split(bytes.NewReader(in))); err != nil || clean != bytes.Equal(in, want) {
			t.Errorf("IsClean(%.80q) = %v, %v", in, clean, err)
		}
	}
}

func TestDecode(t *testing.T) {
	for _, tc := range cases {
		in := []byte(tc.in)
		if got := Decode(in); string(got) != tc.want || string(in) != tc.in {
			t.Errorf("%s: got %q and left %q; want %q", tc.name, got, in, tc.want)
		}
	}
}

func TestCRLFAcrossBuffers(t *testing.T) {
	for _, edge := range []int{sniffSize, 4096, bufferSize, 2*bufferSize - 1} {
		for n := edge - 2; n <= edge; n++ {
			checkStreams(t, []byte(strings.Repeat("x", n)+"\r\ny"))
		}
	}
}

func TestReadErrorIsNotEOF(t *testing.T) {
	for _, n := range []int{0, 3, 2 * sniffSize} {
		cut := func() io.Reader {
			return io.MultiReader(strings.NewReader(strings.Repeat("x", n)), iotest.ErrReader(io.ErrUnexpectedEOF))
		}
		_, readErr := io.ReadAll(NewReader(cut()))
		_, cleanErr := IsClean(cut())
		if !errors.Is(readErr, io.ErrUnexpectedEOF) || !errors.Is(cleanErr, io.ErrUnexpectedEOF) {
			t.Errorf("after %d bytes: got %v and %v", n, readErr, cleanErr)
		}
	}
}

func FuzzStreamsAgree(f *testing.F) {
	for _, tc := range cases {
		f.Add([]byte(tc.in))
		f.Add([]byte(strings.Repeat(tc.in, 100)))
	}
	f.Fuzz(checkStreams)
}
