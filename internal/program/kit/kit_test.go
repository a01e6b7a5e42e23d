package kit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Every generated test depends on this stream.
func TestStreamIsPinned(t *testing.T) {
	if got := new(Rand).next(); got != 0xe220a8397b1dcdaf {
		t.Errorf("SplitMix64 from 0 gave %#x", got)
	}
	if got, want := draw(NewRand("shape", "2")), "[3 4 2 1] 37748673 true a\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if draw(NewRand("ab", "c")) == draw(NewRand("a", "bc")) {
		t.Error("arguments run together")
	}
}

func draw(r *Rand) string {
	order := []int{1, 2, 3, 4}
	Shuffle(r, order)
	return fmt.Sprintln(order, r.Int(-5, 1e9), r.Chance(1, 2), Pick(r, "a", "b", "c"))
}

func TestIntIsEven(t *testing.T) {
	r, counts := NewRand("even"), map[int]int{}
	for range 5000 {
		counts[r.Int(-2, 2)]++
	}
	for v := -2; v <= 2; v++ {
		if len(counts) != 5 || counts[v] < 900 || counts[v] > 1100 {
			t.Fatalf("got %v", counts)
		}
	}
}

func TestReplay(t *testing.T) {
	r := NewRand("x").Record()
	if want, got := draw(r), draw(Replay(r.Choices())); got != want {
		t.Errorf("replayed %s as %s", want, got)
	}
	if got, want := draw(Replay(nil)), "[1 2 3 4] -5 false a\n"; got != want {
		t.Errorf("the simplest choices gave %s", got)
	}
	r = Replay([]uint64{99})
	if got := r.Int(1, 3); got != 3 || !slices.Equal(r.Choices(), []uint64{2}) {
		t.Errorf("a choice beyond the range gave %d, recorded as %v", got, r.Choices())
	}
}

// echo reads a small format and spells it out again.
func echo(input string) (text string, bounds []Bound, err error) {
	bounds, err = Validate([]byte(input), func(r *Reader) {
		head := r.Ints(Field{"N", 1, 3}, Field{"K", -9, 9})
		row := r.Row(head[0], Field{"A", 0, 5})
		text = fmt.Sprintf("%d %d\n%s\n%s\n", head[0], head[1], strings.Trim(fmt.Sprint(row), "[]"), r.Word(head[0], "RU", "moves"))
	})
	return text, bounds, err
}

func TestBounds(t *testing.T) {
	_, got, err := echo("3 -9\n0 5 2\nRUR\n")
	if want := []Bound{{"N", false, true}, {"K", true, false}, {"A", true, true}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for input, want := range map[string]string{
		"":               "line 1: expected 2 numbers (N K), found the end",
		"1\n":            "line 1: expected 2 numbers (N K), found 1",
		"4 0\n":          `line 1: N must be a whole number from 1 to 3, found "4"`,
		"01 0\n":         `found "01"`,
		"+1 0\n":         `found "+1"`,
		"1 -0\n":         `found "-0"`,
		"1  0\n":         "line 1: numbers must be separated by single spaces",
		"1 0\n0 \n":      "line 2: numbers must be separated by single spaces",
		"1 0\n0\nRU\n":   "line 3: expected 1 moves, found 2",
		"2 0\n0 0\nR가\n": "line 3: moves must be among RU, found '가' in column 2",
		"1 0\n0\nR":      "line 3: the last line must end",
		"1 0\n0\nR\n\n":  "line 4: expected the end of the input",
	} {
		if _, _, err := echo(input); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
}

func TestValidatorBugIsNoRefusal(t *testing.T) {
	defer func() {
		if p := recover(); p != "bug" {
			t.Errorf("recovered %v", p)
		}
	}()
	_, _ = Validate(nil, func(*Reader) { panic("bug") })
}

func FuzzOneSpelling(f *testing.F) {
	f.Add("3 -9\n0 5 2\nRUR\n")
	f.Fuzz(func(t *testing.T, input string) {
		if text, _, err := echo(input); err == nil && text != input {
			t.Errorf("accepted %q for %q", input, text)
		}
	})
}
