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
