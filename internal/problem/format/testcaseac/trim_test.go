package testcaseac

import (
	"strings"
	"testing"
)

func FuzzTrim(f *testing.F) {
	for _, seed := range []string{"", " \n\n", "1 2 \r\n\n  3\t\n \n", "\n a\rb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want string
		for line := range strings.Lines(text) {
			want += strings.TrimRight(line, " \t\r\n") + "\n"
		}
		want = strings.TrimRight(want, "\n")
		var got strings.Builder
		if err := trim(&got, strings.NewReader(text)); err != nil || got.String() != want {
			t.Errorf("trim(%q) = %q, %v; want %q", text, got.String(), err, want)
		}
	})
}
