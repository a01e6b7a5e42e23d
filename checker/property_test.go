package checker

import (
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// randomReader returns its text in pieces of random size, empty ones too.
type randomReader struct {
	text string
	most int
	rng  *rand.Rand
}

func (c *randomReader) Read(p []byte) (int, error) {
	n := copy(p, c.text[:min(len(c.text), c.rng.IntN(c.most+1))])
	if c.text = c.text[n:]; c.text == "" && c.rng.IntN(2) == 0 {
		return n, io.EOF
	}
	return n, nil
}

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

func randomChecker(rng *rand.Rand) Checker {
	return Checker{
		Kind:         pick(rng, Tokens, Lines, Exact, Floats, Floats),
		IgnoreCase:   rng.IntN(3) == 0,
		SameSpace:    rng.IntN(4) == 0,
		AbsTolerance: pick(rng, 0, 1e-6, 1),
		RelTolerance: pick(rng, 0, 1e-15, 1e-6),
	}
}

// agree checks c against the model, and against itself with tiny buffers and random
// read sizes. It reports whether the output was accepted.
func agree(t *testing.T, rng *rand.Rand, c Checker, a, b string) bool {
	t.Helper()
	d, err := c.Check(strings.NewReader(a), strings.NewReader(b))
	i, j, differ := model(c, a, b)
	if err != nil || differ != (d != nil) {
		t.Fatalf("%+v\n%q\n%q\ngot %+v, %v; the model differs: %v", c, a, b, d, err, differ)
	}
	if differ {
		at := func(s string, n int) Position { return Position{int64(n), int64(strings.Count(s[:n], "\n") + 1)} }
		if d.Answer != at(a, i) || d.Output != at(b, j) {
			t.Fatalf("%+v\n%q\n%q\ngot %+v; want %v and %v", c, a, b, d, at(a, i), at(b, j))
		}
		unsafe := strings.ContainsFunc(d.Message, func(r rune) bool { return !strconv.IsPrint(r) })
		if unsafe || !utf8.ValidString(d.Message) || len(d.Message) > 512 {
			t.Fatalf("unsafe message %q", d.Message)
		}
	}
	for _, most := range []int{1, 13, 300} {
		m := newComparison(minBuffer + rng.IntN(most))
		again, err := m.run(c, &randomReader{a, most, rng}, &randomReader{b, most, rng})
		if err != nil || !reflect.DeepEqual(d, again) {
			t.Fatalf("%+v\n%q\n%q\nwhole: %+v\nin pieces: %+v, %v", c, a, b, d, again, err)
		}
	}
	return !differ
}

func randomNumber(rng *rand.Rand, v float64) string {
	return strconv.FormatFloat(v, pick[byte](rng, 'f', 'e', 'E', 'g'), pick(rng, -1, -1, -1, 6, 9, 17, 40, 70), 64)
}

// randomPair returns two texts that differ in ways that c may accept.
func randomPair(rng *rand.Rand, c Checker) (string, string) {
	gap := func() string {
		return pick(rng, " ", " ", "\n", "\n", "\r\n", " \n", "\t\v\f", "\n\n", strings.Repeat(" ", 70))
	}
	text := func() string {
		return strings.Repeat(pick(rng, "a", "A", "가", "각", "\xff", "0", "1", "9", ".", "-", "+", "e", "1e", "e9",
			"nan", "@", "`", "\x00", ":", "/"), pick(rng, 1, 1, 1, 1, 1, 2, 8, 40, 900))
	}
	var a, b string
	for range rng.IntN(12) {
		x := text() + pick(rng, "", text())
		y := x
		if rng.IntN(2) == 0 {
			v := rng.NormFloat64() * math.Pow10(pick(rng, 0, 0, 3, 9, 16, -7, 30, -30, 190, -310))
			x = randomNumber(rng, v)
			if y = x; c.Kind == Floats {
				limit := max(c.AbsTolerance, c.RelTolerance*math.Abs(v))
				y = randomNumber(rng, v+limit*pick(rng, 0, 0, 0.5, -0.5, 1, -1, 1.0000001))
			}
		}
		if rng.IntN(20) == 0 {
			y = pick(rng, text(), y+text(), strings.ToUpper(y), "", y[1:])
		}
		g := gap()
		a, b = a+x+g, b+y+pick(rng, g, g, g, g, g, strings.ReplaceAll(g, "\n", " \r\n"), gap())
	}
	return pick(rng, a, a, a, a+gap(), strings.TrimSpace(a)), pick(rng, b, b, b, gap()+b, b+text(), b[:rng.IntN(len(b)+1)])
}

func TestAgreesWithModel(t *testing.T) {
	rounds := 8000
	if testing.Short() {
		rounds = 500
	}
	rng, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range rounds {
		c := randomChecker(rng)
		if a, b := randomPair(rng, c); agree(t, rng, c, a, b) {
			accepted++
		}
	}
	if accepted < rounds/10 || accepted > rounds*9/10 {
		t.Errorf("%d of %d accepted: the inputs are too one-sided", accepted, rounds)
	}
}

func TestEstimateKeepsItsBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		s := randomNumber(rng, rng.NormFloat64()*math.Pow10(rng.IntN(pick(rng, 20, 400))-pick(rng, 10, 200)))
		got, n, exact := estimate([]byte(s + "        "))
		want, _ := modelFloat(s)
		if n != 0 && (n != len(s) || exact && got != want || math.Abs(got-want) > math.Abs(want)*estimateError/2) {
			t.Fatalf("%s: got %v, length %d, exact %v", s, got, n, exact)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 0))
		a, b := randomPair(rng, randomChecker(rng))
		f.Add(seed, a, b)
	}
	f.Fuzz(func(t *testing.T, seed uint64, a, b string) {
		rng := rand.New(rand.NewPCG(seed, 0))
		agree(t, rng, randomChecker(rng), a, b)
	})
}
