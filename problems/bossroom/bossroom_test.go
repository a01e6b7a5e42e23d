package bossroom

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/judge/judge/internal/program/kit"
)

func generated(r *kit.Rand, args []string) ([]byte, error) {
	var input bytes.Buffer
	w := bufio.NewWriter(&input)
	if err := generate(r, args, w); err != nil {
		return nil, err
	}
	err := w.Flush()
	return input.Bytes(), err
}

// seeded generates the dungeon of a shape, written as on a command line.
func seeded(t testing.TB, shape string, seed int) []byte {
	t.Helper()
	args := append(strings.Fields(shape), strconv.Itoa(seed))
	input, err := generated(kit.NewRand(args...), args)
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return input
}

func answer(t testing.TB, solver func(io.Reader, io.Writer) error, input []byte) string {
	t.Helper()
	var out strings.Builder
	if err := solver(bytes.NewReader(input), &out); err != nil {
		t.Fatalf("%v on\n%.2000s", err, input)
	}
	return out.String()
}

func agree(t testing.TB, input []byte) {
	t.Helper()
	if got, want := answer(t, solve, input), answer(t, brute, input); got != want {
		t.Fatalf("reference %q, brute force %q on\n%.2000s", got, want, input)
	}
}

func TestReferenceAgreesOnEveryTinyGrid(t *testing.T) {
	marks := strings.NewReplacer("0", "R", "1", "U")
	rooms := 12
	if testing.Short() {
		rooms = 8
	}
	for n := 1; n <= rooms; n++ {
		for m := 1; n*m <= rooms; m++ {
			for grid := range 1 << (n * m) {
				input := fmt.Appendln(nil, n, m, n)
				for row := range n {
					input = fmt.Appendln(input, marks.Replace(fmt.Sprintf("%0*b", m, grid>>(row*m)&(1<<m-1))))
				}
				agree(t, fmt.Appendln(input, "ABCDEFGHIJKL"[:n]))
			}
		}
	}
}

func TestReferenceAgreesOnRandomDungeons(t *testing.T) {
	for shape, seeds := range map[string]int{
		"uniform 1-8 1-8 1-26":                         2000,
		"lasting 1-12 1-12 1-6":                        4000,
		"lasting 1-300 1-300 1-26":                     300,
		"steered 500 900 8 from=500-800 life=400":      20,
		"steered 500 900 8 to=1-700 blank=1-600 run=9": 20,
	} {
		if testing.Short() {
			seeds /= 10
		}
		for seed := range seeds {
			input := seeded(t, shape, seed)
			if _, err := kit.Validate(input, validate); err != nil {
				t.Fatalf("%s %d: %v", shape, seed, err)
			}
			agree(t, input)
		}
	}
}

func TestLargestAnswer(t *testing.T) {
	input := fmt.Appendf(nil, "200000 200000 1\n%sU\n%s\n", strings.Repeat("R", maxSide-1), strings.Repeat("A", maxSide))
	if got := answer(t, solve, input); got != "40000000000\n" {
		t.Errorf("got %q, want every room", got)
	}
}

func TestReferenceReadsLooseLayout(t *testing.T) {
	if got := answer(t, solve, []byte("3 4 3 \r\nRURU\r\n\r\n RRUR\r\nUURU\r\nCBA")); got != "7\n" {
		t.Errorf("got %q, want 7", got)
	}
}

// judge solve gives the reference whatever a user types.
func TestReferenceRefusesBadInput(t *testing.T) {
	for input, want := range map[string]string{
		"":                    "reading N M K: EOF",
		"1 0 1\n":             "the sizes N M K are out of range: 1 0 1",
		"1 1 27\n":            "the sizes N M K are out of range: 1 1 27",
		"1 2 2\nRU\n":         "reading pattern B: EOF",
		"1 3 2\nRU\nRUR\nA\n": "reading pattern A: expected a word of length 3",
		"1 2 1\nRUR\nA\n":     "reading pattern A: expected a word of length 2",
		"2 2 1\nRU\nA\n":      `the last line must be 2 letters from A to A, found '\n'`,
		"1 2 1\nRU\nB\n":      "the last line must be 1 letters from A to A, found 'B'",
		"3 2 1\nRR\nBAA\n":    "the last line must be 3 letters from A to A, found 'B'",
		"1 2 1\nru\nA\n":      "pattern A must be 2 marks, each R or U",
	} {
		if err := solve(strings.NewReader(input), io.Discard); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
}

func TestGeneratorRefusesBadArguments(t *testing.T) {
	for line, want := range map[string]string{
		"uniform 1 1 1":             "expected the arguments SHAPE N M K ... SEED",
		"uniform 1 1 27 1":          `expected a size or a range within 1-26, found "27"`,
		"uniform 1 1 1 run=2 1":     `the shape uniform takes no options, found "run=2"`,
		"round 1 1 1 1":             `unknown shape "round": use uniform, lasting, steered or spelled`,
		"steered 5 5 1 1":           "this route needs a K of at least 2",
		"steered 5 5 4 blank=2-6 1": `option blank: expected a size or a range within 1-5, found "2-6"`,
		"spelled 2 2 1 R* B* 1":     `"B*" must be made of A`,
		"spelled 2 2 1 R A* 1":      `"R" needs a piece that fills the line, such as R*`,
	} {
		if _, err := generated(kit.NewRand(), strings.Fields(line)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

// FuzzReplay gives the stress shapes any choices at all, as the shrinker may.
func FuzzReplay(f *testing.F) {
	f.Add([]byte{})
	f.Add(bytes.Repeat([]byte{255}, 200))
	f.Add(bytes.Repeat([]byte{5, 2, 9, 0, 3}, 40))
	f.Fuzz(func(t *testing.T, data []byte) {
		choices := make([]uint64, len(data))
		for i, b := range data {
			choices[i] = uint64(b)
		}
		for _, shape := range []string{"uniform 1-6 1-6 1-26 1", "lasting 1-12 1-12 1-6 1", "lasting 1-300 1-300 1-26 1"} {
			input, err := generated(kit.Replay(choices), strings.Fields(shape))
			if err == nil {
				_, err = kit.Validate(input, validate)
			}
			if err != nil {
				t.Fatalf("%s: %v", shape, err)
			}
			agree(t, input)
		}
	})
}
