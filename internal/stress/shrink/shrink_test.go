package shrink

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// measure shrinks a failure of every wrong solution, and returns the sorted
// ratios to the smallest known size and numbers of tries.
func measure(tb testing.TB, seeds uint64) (ratios []float64, tries []int) {
	for _, ft := range allFormats() {
		for i, known := range ft.smallest {
			outcome := func(text string) Outcome { return ft.outcome(text, i+1) }
			if outcome(strings.ReplaceAll(known, "/", "\n")) != Fails {
				tb.Errorf("%s: %s does not show bug %d", ft.name, known, i+1)
			}
			for seed := range seeds {
				input := ft.failingInput(tb, i+1, seed)
				got, n := checkedShrink(tb, input, 1, outcome)
				ratio := float64(len(got)) / float64(len(known))
				ratios, tries = append(ratios, ratio), append(tries, n)
				report := fmt.Sprintf("%s, bug %d: %d bytes to %.2f times the smallest in %d tries: %.90s",
					ft.name, i+1, len(input), ratio, n, strings.ReplaceAll(got, "\n", "/"))
				if ratio > 2 || n > 2500 {
					tb.Error(report)
				} else if _, ok := tb.(*testing.T); ok {
					tb.Log(report)
				}
			}
		}
	}
	slices.Sort(ratios)
	slices.Sort(tries)
	return ratios, tries
}

func TestFormats(t *testing.T) {
	ratios, tries := measure(t, 2)
	if r, n := ratios[len(ratios)/2], tries[len(tries)/2]; r > 1.05 || n > 450 {
		t.Errorf("the median result is %.2f times the smallest known, after %d tries", r, n)
	}
}

func BenchmarkFormats(b *testing.B) {
	for b.Loop() {
		ratios, tries := measure(b, 5)
		b.ReportMetric(ratios[len(ratios)/2], "median-size/smallest")
		b.ReportMetric(slices.Max(ratios), "worst-size/smallest")
		b.ReportMetric(float64(tries[len(tries)/2]), "median-tries")
		b.ReportMetric(float64(slices.Max(tries)), "worst-tries")
	}
}

func TestJobsDoNotChangeTheResult(t *testing.T) {
	for _, ft := range allFormats() {
		input, outcome := ft.failingInput(t, 1, 7), func(text string) Outcome { return ft.outcome(text, 1) }
		one, _ := checkedShrink(t, input, 1, outcome)
		if many, _ := checkedShrink(t, input, 5, outcome); many != one {
			t.Errorf("%s: %q with one job, %q with five", ft.name, one, many)
		}
	}
}

func TestBigCutsComeFirst(t *testing.T) {
	if testing.Short() {
		t.Skip("shrinks an input of 3 MB")
	}
	g := &writer{Rand: rand.New(rand.NewPCG(1, 1))}
	g.line(300_000)
	g.list(g.ints(300_000, -billion, billion))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ft, tries := listFormats()[0], 0
	got := Text(ctx, []byte(g.String()), nil, 1, func(_ context.Context, text []byte) Outcome {
		if tries++; tries == 5 {
			cancel()
		}
		return ft.outcome(string(text), 2)
	})
	if tries != 5 || len(got) > 1000 || ft.outcome(string(got), 2) != Fails {
		t.Errorf("stopped after 5 tries, it made %d and left %d bytes", tries, len(got))
	}
}

func TestFailureThatNeedsALargeInput(t *testing.T) {
	g := &writer{Rand: rand.New(rand.NewPCG(1, 1))}
	g.line(5000)
	g.list(g.ints(5000, 1, billion))
	ft := format{solve: func(in *reader, bug int) any { return len(in.ints(in.count(), 1, billion)) > 1024 && bug == 1 }}
	got, tries := checkedShrink(t, g.String(), 1, func(text string) Outcome { return ft.outcome(text, 1) })
	if want := "1025\n" + strings.Repeat("1 ", 1024) + "1\n"; got != want || tries > 500 {
		t.Errorf("%d bytes after %d tries, want %d", len(got), tries, len(want))
	}
}

func TestLineEndsThatMatterStay(t *testing.T) {
	got, _ := checkedShrink(t, "4\r\n5 6 77 8\r\n", 1, func(text string) Outcome {
		if words := strings.Fields(text); strings.Count(text, "\r\n") != 2 || len(words) < 2 || words[0] != fmt.Sprint(len(words)-1) {
			return Invalid
		}
		return Fails
	})
	if got != "1\r\n0\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestLettersThatLookLikeIndices(t *testing.T) {
	input := "2 1 21\nR\nR\nR\nR\nU\n" + strings.Repeat("R\n", 16) + "EU\n"
	bossroom := builtinFormats()[0]
	if got, _ := checkedShrink(t, input, 1, func(text string) Outcome { return bossroom.outcome(text, 1) }); len(got) != 13 {
		t.Errorf("got %q, want 13 bytes", got)
	}
}

func TestNumbersEndAtTheirMinimum(t *testing.T) {
	ft := format{solve: func(in *reader, bug int) any { return in.ints(2, 1, 999)[0] >= 10 && bug == 1 }}
	if got, _ := checkedShrink(t, "987 654\n", 1, func(text string) Outcome { return ft.outcome(text, 1) }); got != "10 1\n" {
		t.Errorf("got %q", got)
	}
}

func TestSumJustAboveTheLargestValue(t *testing.T) {
	ft := format{solve: func(in *reader, bug int) any {
		v := in.ints(2, 1, billion-1)
		return v[0]+v[1] > billion && bug == 1
	}}
	if got, _ := checkedShrink(t, "612345678 723456789\n", 1, func(text string) Outcome { return ft.outcome(text, 1) }); len(got) != 12 {
		t.Errorf("got %q, want 12 bytes", got)
	}
}

func TestUniqueCharactersMove(t *testing.T) {
	// The wrong solution never walks upwards.
	ft := format{solve: func(in *reader, bug int) any {
		h, cells := in.ints(2, 1, 99), ""
		for range h[0] {
			cells += in.word(h[1], ".#ST") + "#"
		}
		require(strings.Count(cells, "S") == 1 && strings.Count(cells, "T") == 1)
		next := make([][][2]int, len(cells))
		for v := range cells {
			for _, u := range []int{v + 1, v - 1, v + h[1] + 1, v - h[1] - 1}[:4-bug] {
				if u >= 0 && u < len(cells) && cells[u] != '#' {
					next[v] = append(next[v], [2]int{u, 1})
				}
			}
		}
		return distances(next, strings.Index(cells, "S"), true)[strings.Index(cells, "T")]
	}}
	if got, _ := checkedShrink(t, "3 3\nS##\n.#T\n...\n", 1, func(text string) Outcome { return ft.outcome(text, 1) }); got != "2 1\nT\nS\n" {
		t.Errorf("got %q", got)
	}
}

// FuzzText shrinks any text against outcomes that follow no rule.
func FuzzText(f *testing.F) {
	for _, ft := range allFormats() {
		for i, known := range ft.smallest {
			f.Add(strings.ReplaceAll(known, "/", "\n"), uint8(i*5))
		}
	}
	for _, text := range []string{"", "\n", " ", "0\n\n", "2\n-\n.\n", "1 1\n\x00\xff", "999999999 999999999\n1 2\n"} {
		f.Add(text, uint8(1))
	}
	f.Fuzz(func(t *testing.T, input string, rarity uint8) {
		checkedShrink(t, input, 1, func(text string) Outcome {
			if text == input {
				return Fails
			}
			return max(Fails-Outcome(crc32.ChecksumIEEE([]byte(text))%(3+uint32(rarity))), Invalid)
		})
	})
}
