package replay

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/judge/judge/internal/program/kit"
)

// digits writes a count and that many digits.
func digits(r *kit.Rand) Input {
	n := r.Int(1, 300)
	text := fmt.Appendln(nil, n)
	for range n {
		text = append(text, byte(r.Int('0', '9')))
	}
	return Input{text, r.Choices()}
}

func TestShrinkKeepsCountsAndReachesTheMinimum(t *testing.T) {
	generate := func(choices []uint64) (Input, bool) { return digits(kit.Replay(choices)), true }
	fails := func(text []byte) bool { // a 7, and later a 3
		_, body, _ := bytes.Cut(text, []byte("\n"))
		_, rest, _ := bytes.Cut(body, []byte("7"))
		return bytes.Contains(rest, []byte("3"))
	}
	for seed := range 20 {
		in := digits(kit.NewRand(fmt.Sprint(seed)).Record())
		if !fails(in.Text) {
			continue
		}
		for _, jobs := range []int{1, 4} {
			if got := Shrink(t.Context(), in, jobs, generate, fails); string(got.Text) != "2\n73" {
				t.Errorf("seed %d, %d jobs: got %q", seed, jobs, got.Text)
			}
		}
	}
}

func TestFirstIsTheLowestEvenIfItEndsLast(t *testing.T) {
	later := make(chan struct{})
	got := First(t.Context(), 2, 3, func(i int) bool {
		switch i {
		case 0:
			<-later
		case 2:
			close(later)
		}
		return i != 1
	})
	if got != 0 {
		t.Errorf("got %d", got)
	}
}
