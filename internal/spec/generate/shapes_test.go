package generate

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// An input is the numbers on each of its lines.
type input [][]int

func numbersOf(text string) (in input) {
	for line := range strings.Lines(text) {
		var row []int
		for _, field := range strings.Fields(line) {
			n, _ := strconv.Atoi(field)
			row = append(row, n)
		}
		in = append(in, row)
	}
	return in
}

// expect fails for each shape that none of so many inputs has.
func expect[T any](t *testing.T, text string, size Size, seeds int, read func(string) T, shapes map[string]func(T) bool, constraints ...string) {
	t.Helper()
	s := parse(t, text, constraints...)
	for seed := 0; seed < seeds && len(shapes) > 0; seed++ {
		in := read(valid(t, s, size, seed))
		for name, has := range shapes {
			if has(in) {
				delete(shapes, name)
			}
		}
	}
	for name := range shapes {
		t.Errorf("%s: no input is %s", text, name)
	}
}

func kinds(a []int) int { return len(slices.Compact(slices.Sorted(slices.Values(a)))) }

func TestArrayShapes(t *testing.T) {
	const array = "n=20..1e5;a[n]=-1e9..1e9"
	second := func(text string) []int { return numbersOf(text)[1] }
	has := func(v int) func([]int) bool { return func(a []int) bool { return slices.Contains(a, v) } }
	expect(t, array, Small, 300, second, map[string]func([]int) bool{
		"at the top": has(1e9), "next to the top": has(1e9 - 1), "at the bottom": has(-1e9), "next to the bottom": has(-1e9 + 1), "with zero": has(0),
	})
	expect(t, array, Medium, 200, second, map[string]func([]int) bool{
		"all equal":      func(a []int) bool { return kinds(a) == 1 },
		"all at the top": func(a []int) bool { return slices.Min(a) == 1e9 },
		"of few values":  func(a []int) bool { return kinds(a) > 1 && kinds(a) < 6 && slices.Max(a) > 1e4 && slices.Max(a) < 9e8 },
		"sorted":         func(a []int) bool { return kinds(a) > 15 && slices.IsSorted(a) },
		"reversed": func(a []int) bool {
			return kinds(a) > 15 && slices.IsSortedFunc(a, func(x, y int) int { return y - x })
		},
	})
	expect(t, "n=20..1e5;p[n]=1..n;permutation p", Small, 60, second, map[string]func([]int) bool{
		"sorted":   slices.IsSorted[[]int],
		"reversed": func(a []int) bool { return a[0] == len(a) && a[1] == len(a)-1 && a[len(a)-1] == 1 },
		"shuffled": func(a []int) bool { return a[0] > a[1] && a[1] < a[2] && a[2] > a[3] },
	})
}

func TestSmallIsMostlyTiny(t *testing.T) {
	s, tiny, colliding := parse(t, "n=1..1e5;a[n]=1..1e9"), 0, 0
	for seed := range 200 {
		a := numbersOf(valid(t, s, Small, seed))[1]
		if len(a) > 10 {
			t.Errorf("seed %d gives %d values", seed, len(a))
		}
		if len(a) <= 6 && slices.Max(a) <= 10 {
			tiny++
		}
		if kinds(a) < len(a) {
			colliding++
		}
	}
	if tiny < 100 || colliding < 80 {
		t.Errorf("of 200 inputs, %d are tiny and %d repeat a value", tiny, colliding)
	}
}

func TestGraphShapes(t *testing.T) {
	degrees := func(text string) []int {
		in := numbersOf(text)
		d := make([]int, in[0][0])
		for _, edge := range in[1:] {
			d[edge[0]-1]++
			d[edge[1]-1]++
		}
		slices.Sort(d)
		return d
	}
	expect(t, "tree.spec", Small, 60, degrees, map[string]func([]int) bool{
		"a path":        func(d []int) bool { return slices.Max(d) == 2 },
		"a star":        func(d []int) bool { return slices.Max(d) == len(d)-1 },
		"a caterpillar": func(d []int) bool { return slices.Max(d) == 3 && d[len(d)/2+2] == 3 },
	}, "n >= 40")
	expect(t, "n=10..1e5 m=0..2e5;repeat m {;u=1..n v=1..n;};graph n u v simple", Medium, 100, degrees, map[string]func([]int) bool{
		"complete": func(d []int) bool { return d[0] == len(d)-1 },
		"sparse":   func(d []int) bool { return d[0] == 0 },
	})
}

func TestTextShapes(t *testing.T) {
	period := func(s string) int {
		p := 1
		for s[p:] != s[:len(s)-p] {
			p++
		}
		return p
	}
	expect(t, "s=/[a-z]{30,1000}/", Small, 150, strings.TrimSpace, map[string]func(string) bool{
		"of one letter": func(s string) bool { return period(s) == 1 },
		"periodic":      func(s string) bool { return period(s) > 1 && period(s) < 6 },
		"of a and b":    func(s string) bool { return period(s) > 10 && strings.Trim(s, "ab") == "" },
		"a palindrome": func(s string) bool {
			reversed := []byte(s)
			slices.Reverse(reversed)
			return period(s) > 10 && string(reversed) == s
		},
	})
	count := func(text string) int { return strings.Count(text, "A") }
	expect(t, `repeat 100 {;either {;"A";} or {;"B";};}`, Small, 60, count, map[string]func(int) bool{
		"nearly all A": func(n int) bool { return n > 90 },
		"nearly all B": func(n int) bool { return n < 10 },
		"an even mix":  func(n int) bool { return n > 40 && n < 60 },
	})
}

func TestMaxFillsTheLimits(t *testing.T) {
	cases := func(text string) (sizes []int) {
		sum := 0
		for i, line := range numbersOf(text) {
			if i%2 == 1 {
				sizes, sum = append(sizes, line[0]), sum+line[0]
			}
		}
		if sum != 20000 {
			t.Errorf("%d cases have %d values", len(sizes), sum)
		}
		return sizes
	}
	expect(t, "cases.spec", Max, 40, cases, map[string]func([]int) bool{
		"one big case":     func(n []int) bool { return len(n) == 1 },
		"many small cases": func(n []int) bool { return len(n) == 1e4 && slices.Max(n) == 2 },
		"in between":       func(n []int) bool { return len(n) > 5 && len(n) < 1000 },
	}, "sum(n) <= 2e4")
	expect(t, "cases.spec", Max, 40, cases, map[string]func([]int) bool{
		"full cases": func(n []int) bool { return slices.Min(n) == 1000 },
	}, "sum(n) <= 2e4", "n <= 1000")
	sides := func(text string) []int {
		side := numbersOf(text)[0]
		if side[0]*side[1] < 9900 {
			t.Errorf("the grid is %v", side)
		}
		return side
	}
	expect(t, "area.spec", Max, 40, sides, map[string]func([]int) bool{
		"a row":    func(side []int) bool { return side[0] == 1 },
		"a column": func(side []int) bool { return side[1] == 1 },
		"a square": func(side []int) bool { return side[0] == side[1] },
	}, "h*w <= 1e4")
	for _, c := range []struct {
		file, want  string
		constraints []string
	}{
		{"graph.spec", "100 4950\n", []string{"n <= 100", "q <= 5"}},
		{"graph.spec", "51 50\n", []string{"m <= 50", "q <= 5"}},
		{"complete.spec", "90 4005\n", []string{"n <= 90"}},
		{"pairs.spec", "50 2450\n", []string{"n <= 50"}},
		{"bipartite.spec", "20 30 600\n", []string{"a <= 20 && b <= 30"}},
		{"tree.spec", "200000\n", nil},
	} {
		for seed := range 3 {
			if got := valid(t, parse(t, c.file, c.constraints...), Max, seed); !strings.HasPrefix(got, c.want) {
				t.Errorf("%s with %q starts %.20q, want %q", c.file, c.constraints, got, c.want)
			}
		}
	}
}
