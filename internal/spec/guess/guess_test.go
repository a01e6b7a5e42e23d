package guess

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/judge/judge/internal/spec"
)

// guessFrom returns the guess from some examples, in which a slash ends a line.
func guessFrom(t *testing.T, examples ...string) (string, *spec.Spec) {
	t.Helper()
	var inputs [][]byte
	for _, example := range examples {
		inputs = append(inputs, []byte(strings.ReplaceAll(example, "/", "\n")))
	}
	text, err := Spec(t.Context(), inputs)
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.Parse("guess", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return text, s
}

func TestAGuessAllowsInputsLikeTheExamplesAndNoOthers(t *testing.T) {
	// Each field has inputs with a | between them.
	for name, c := range map[string]struct{ examples, allowed, refused string }{
		"array":          {"5/3 -1 4 -1 5/", "2/-1 -1/|6/5 5 5 0 0 1/", "3/1 2/|2/1 1000/"},
		"joint":          {"2/7 9/8 30/|4/10 20/3 40/9 1/10 20/", "3/3 9/4 9/3 9/", "3/3 4 5/4 5 6/5 6 7/"},
		"grid":           {"3 4/..#./#.../..../", "2 2/##/#./", "2 2/##/#/|2 2/##/#x/"},
		"string":         {"9/abbabcaab/", "3/ccc/", "3/cc/|3/abd/"},
		"cases":          {"2/4/9 8 7 9/3/7 7 8/", "1/2/7 7/", "2/2/7 7/"},
		"end marker":     {"13 20/41 7/13 20/50 50/0 0/", "20 20/0 0/", "20 20/|0 20/0 0/|0 0/"},
		"cases and end":  {"3/50 20 20/4/10 90 10 30/0/", "2/20 20/0/", "2/20 20/"},
		"queries":        {"4/push 15/pop/push 70/pop/", "2/pop/push 20/", "2/pop 15/pop/|2/push/pop/"},
		"query numbers":  {"9 6/1 9 500/2 3 7/1 2 800/2 1 9/2 4 4/1 5 100/", "3 2/1 3 700/2 1 3/", "3 2/1 3 700/2 1 700/|3 2/1 3 700/2 3 1/"},
		"reals":          {"3/0.25 7.5/-1.5 2/3.75 4.5/", "2/0.01 3.5/1 2/", "2/0.001 3.5/1 2/"},
		"ranges":         {"6 5/70 20 20 90 10 40/1 6/2 2/3 5/1 6/4 6/", "2 2/20 20/1 2/2 2/", "2 2/20 20/2 1/2 2/|2 2/20 20/1 3/2 2/"},
		"from zero":      {"7 5/0 50/6 20/3 20/0 50/2 70/", "3 2/2 20/0 20/", "3 2/3 20/0 20/"},
		"distinct":       {"8/12 3 7 1 10 5 9 2/", "3/3 1 12/", "3/3 1 3/"},
		"sorted":         {"6/10 20 20 35 70 90/", "3/10 10 90/", "3/20 10 90/"},
		"permutation":    {"6/3 1 6 2 5 4/", "3/2 3 1/", "3/2 2 1/|3/2 4 1/"},
		"tree":           {"5/1 2/3 1/3 4/5 3/", "3/3 2/1 3/", "4/1 2/2 3/3 1/"},
		"graph":          {"4 5/1 2 70/3 2 10/3 4 30/4 1 10/1 3 20/", "4 4/1 2 10/2 3 10/3 4 10/1 3 10/", "4 4/1 2 10/2 3 10/3 4 10/2 1 10/|4 4/1 2 10/2 3 10/3 4 10/2 2 10/"},
		"own counts":     {"3/2 70 10/4 10 10 50 20/1 30/", "2/1 10/3 20 20 10/", "2/2 10/3 20 20 10/"},
		"shaped words":   {"3/Alice 12:30/Bob 09:15/Carol 12:45/", "2/Bob 09:30/Clara 12:15/", "2/bob 09:30/Bob 12:15/|2/Bob 0930/Bob 12:15/"},
		"long numbers":   {"123456789012345678901234567890/|9876543210987654321098765/", "11111111111111111111111111/", "01111111111111111111111111/"},
		"size of one":    {"4/30 10 30 20/", "1/20/", "0//"},
		"sparse graph":   {"4 5/1 2/3 2/3 4/4 1/1 3/", "3 2/1 2/2 3/", "1 0/"},
		"three vertices": {"3 3/1 2 50/2 3 70/3 1 10/", "4 3/1 2 10/2 3 10/3 4 10/", "2 2/1 2/2 1/"},
		"maybe square":   {"3/7 30 10/8 30 10/55 30 9/", "3/9 9 9/9 9 9/9 9 9/", "2/9 9/9 9/"},
		"either count":   {"40 3 3/10 10/30 30/40 10/", "40 2 2/10 10/20 20/", "40 2 1/10 10/20 20/"},
		"board":          {"1 0 3/4 2 5/7 8 6/|3 6 0/8 1 2/7 4 5/", "8 7 6/5 4 3/2 1 0/", "1 2 3/1 4 5/6 7 8/"},
		"numbered rows":  {"4/1 70/2 10/3 70/4 20/", "2/1 20/2 20/", "2/2 20/1 20/"},
		"never equal":    {"6 5/1 2/2 1/1 2/6 5/4 3/", "3 2/3 1/1 3/", "3 1/2 2/"},
		"shares":         {"6/0/2/0/1/0/3/", "3/0/3/0/", "3/0/1/0/"},
		"least of two":   {"900 10/2 70/2 10/70 30/500 20/0 0/", "2 20/0 0/", "1 20/0 0/"},
		"two-line cases": {"5/abcde/3/bad/7/dead/0/", "4/bead/0/", "bead/4/0/|4/0/"},
		"times":          {"09:15/23:05/12:59/00:00/", "19:30/00:00/", "29:30/00:00/|9:30/00:00/|19:30/"},
		"sentences":      {"the cat sat/a cat/|the hat/", "a hat/", "a  hat/|A hat/"},
	} {
		t.Run(name, func(t *testing.T) {
			text, s := guessFrom(t, strings.Split(c.examples, "|")...)
			for inputs, want := range map[string]bool{c.examples: true, c.allowed: true, c.refused: false} {
				for input := range strings.SplitSeq(inputs, "|") {
					if err := s.Validate(t.Context(), strings.NewReader(strings.ReplaceAll(input, "/", "\n"))); (err == nil) != want {
						t.Errorf("%q: got %v from\n%s", input, err, text)
					}
				}
			}
		})
	}
}

func TestAGuessReadsAsAPersonWouldWriteIt(t *testing.T) {
	text, _ := guessFrom(t, "2/4/1 2 50/3 1 70/3 4 10/3/2 1 20/2 3 100/")
	want := `# A guess from 1 example. Check it against the statement, above all the bounds.
t=1..2
repeat t {
  n=2..8
  repeat n-1 {
    u=1..n v=1..n w=10..100
  }
  tree n u v
}
`
	if text != want {
		t.Errorf("got\n%swant\n%s", text, want)
	}
}

func TestNumbersInATextKeepTheirRangeAndPadding(t *testing.T) {
	for _, c := range []struct {
		format string
		lo, hi int
	}{{"%d", 0, 255}, {"%02d", 0, 59}, {"%d", 7, 1203}, {"%04d", 0, 9999}, {"%03d", 19, 901}, {"%d", 1999, 2001}} {
		lo, hi := fmt.Sprintf(c.format, c.lo), fmt.Sprintf(c.format, c.hi)
		pattern := regexp.MustCompile("^" + numbersLike([]string{lo, hi, hi}) + "$")
		for v := range 10000 {
			if text := fmt.Sprintf(c.format, v); pattern.MatchString(text) != (c.lo <= v && v <= c.hi) || pattern.MatchString("0"+text) {
				t.Fatalf("%s is wrong about %s or 0%[2]s", pattern, text)
			}
		}
	}
}

func TestHowAnExampleWasSavedMakesNoDifference(t *testing.T) {
	want, _ := guessFrom(t, "3/5 1 5/")
	for _, example := range []string{"3\r/5 1 5\r/", "\uFEFF3/5 1 5/", "3 /5 1 5 \t/", "3/5 1 5", "3/5 1 5///"} {
		if got, _ := guessFrom(t, example); got != want {
			t.Errorf("%q: got\n%swant\n%s", example, got, want)
		}
	}
}

// A shrinker needs room below the sizes that a generator prints.
func TestAGuessFromAGeneratorAllowsSmallInputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var examples []string
	for range 24 {
		n := 1000 + rng.IntN(1000)
		var b strings.Builder
		fmt.Fprintf(&b, "%d/%d", n, rng.IntN(1000)+1)
		for range n - 1 {
			fmt.Fprintf(&b, " %d", rng.IntN(1000)+1)
		}
		examples = append(examples, b.String())
	}
	text, s := guessFrom(t, examples...)
	if err := s.Validate(t.Context(), strings.NewReader("2\n1 1000\n")); err != nil {
		t.Errorf("%v by\n%s", err, text)
	}
}

func TestWhyNoGuessIsPossible(t *testing.T) {
	for want, examples := range map[string][][]byte{
		"no example":       {nil, []byte(" \r\n")},
		"not UTF-8 text":   {[]byte("1\n"), []byte("\x00\x01\x02")},
		"more than 64 MiB": {make([]byte, maxBytes+1)},
	} {
		if _, err := Spec(t.Context(), examples); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Spec(ctx, [][]byte{[]byte("1\n")}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}
