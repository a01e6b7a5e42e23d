package testcaseac

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestGapsAgreeWithJoinedLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gaps := []string{" ", "\n", "  ", " \n", "\n ", "\n\n", "\r\n", "\t", "\n \n"}
	text := func() string {
		pick := func() string { return gaps[random.IntN(len(gaps))] }
		return pick()[1:] + "ab" + pick() + "c" + pick()[1:]
	}
	joined := func(text string) string {
		lines := strings.Split(strings.TrimRight(text, " \t\r\n"), "\n")
		for i := range lines {
			lines[i] = strings.TrimRight(lines[i], " \t\r")
		}
		return strings.Join(lines, " ")
	}
	section := func(s string) *io.SectionReader { return io.NewSectionReader(strings.NewReader(s), 0, int64(len(s))) }
	for range 2000 {
		answer, output := text(), text()
		diff, err := compareGaps(section(answer), section(output))
		if err != nil || (diff == nil) != (joined(answer) == joined(output)) {
			t.Fatalf("%q against %q: %v, %v", output, answer, diff, err)
		}
	}
}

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
