package shrink

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

const billion = 1_000_000_000

func maxSum(a []int, bug int) int {
	best, run := a[0], 0
	for i, v := range a {
		if run = max(run, 0) + v; bug == 1 {
			run = int(int32(run))
		}
		if bug == 2 && v < 0 && i > 0 {
			run = v
		}
		best = max(best, run)
	}
	return best
}

func listFormats() []format {
	return []format{
		{"array", func(g *writer) { g.line(3000); g.list(g.ints(3000, -billion, billion)) },
			func(in *reader, bug int) any { return maxSum(in.ints(in.count(), -billion, billion), bug) },
			[]string{"3/147483650 999999999 999999999/", "3/2 -1 2/"}},
		{"cases", func(g *writer) {
			g.line(300)
			for range 300 {
				n := g.in(1, 30)
				g.line(n, g.in(1, n))
				g.list(g.ints(n, 1, 1000))
			}
		}, func(in *reader, bug int) any {
			var out, a []int
			for range in.count() {
				h := in.ints(2, 1, 1e6)
				if require(h[1] <= h[0]); bug != 1 {
					a = nil
				}
				a = append(a, in.ints(h[0], 1, 1000)...)
				if slices.Sort(a); bug == 2 {
					a = slices.Compact(a)
				}
				out = append(out, a[min(h[1], len(a))-1])
			}
			return fmt.Sprint(out)
		}, []string{"2/1 1/1/1 1/2/", "1/3 2/1 1 2/"}},
		{"terminated", func(g *writer) {
			for range 200 {
				n := g.in(1, 20)
				g.line(n, g.in(1, 500))
				for range n {
					g.line(g.in(1, 200), g.in(1, 1000))
				}
			}
			g.line(0, 0)
		}, func(in *reader, bug int) any {
			var out []int
			for h := in.ints(2, 0, 500); h[0] > 0 || h[1] > 0; h = in.ints(2, 0, 500) {
				require(h[0] > 0 && h[1] > 0)
				best, room, greedy := make([]int, h[1]+1), h[1], 0
				for range h[0] {
					item := in.ints(2, 1, 1000)
					for w := h[1]; w >= item[0]; w-- {
						best[w] = max(best[w], best[w-item[0]]+item[1])
					}
					if item[0] <= room {
						room, greedy = room-item[0], greedy+item[1]
					}
				}
				out = append(out, []int{best[h[1]], greedy}[bug])
			}
			return fmt.Sprint(out)
		}, []string{"2 1/1 1/1 2/0 0/"}},
		{"parallel sorted", func(g *writer) {
			g.line(2000, 1500)
			g.list(slices.Sorted(slices.Values(g.ints(2000, 1, 1e5))))
			g.list(g.ints(2000, 1, billion))
			g.list(g.ints(1500, 1, 1e5))
		}, func(in *reader, bug int) any {
			h := in.ints(2, 1, 1e6)
			keys, values, sum := in.ints(h[0], 1, 1e5), in.ints(h[0], 1, billion), 0
			require(slices.IsSorted(keys))
			for _, q := range in.ints(h[1], 1, 1e5) {
				for at, _ := slices.BinarySearch(keys, q); at < len(keys) && keys[at] == q; at++ {
					if sum += values[at]; bug == 1 {
						break
					}
				}
			}
			return sum
		}, []string{"2 1/1 1/1 1/1/"}},
		{"permutation", func(g *writer) {
			p := g.Perm(4000)
			for i := range p {
				p[i]++
			}
			g.line(len(p))
			g.list(p)
		}, func(in *reader, bug int) any {
			n := in.count()
			p := in.ints(n, 1, n)
			require(len(slices.Compact(slices.Sorted(slices.Values(p)))) == n)
			var tails []int
			for _, v := range p {
				if at, _ := slices.BinarySearch(tails, v); at == len(tails) {
					tails = append(tails, v)
				} else if bug == 0 || bug == 2 && at == len(tails)-1 {
					tails[at] = v
				}
			}
			return len(tails)
		}, []string{"3/3 1 2/", "5/4 5 1 2 3/"}},
		{"queries", func(g *writer) {
			g.line(1000)
			g.list(g.ints(1000, 0, 1e6))
			g.line(1500)
			for range 1500 {
				l := g.in(1, 1000)
				if g.IntN(2) == 0 {
					g.line("set", l, g.in(0, 1e6))
				} else if g.IntN(9) == 0 {
					g.line("flip")
				} else {
					g.line("sum", l, g.in(l, 1000))
				}
			}
		}, func(in *reader, bug int) any {
			n := in.count()
			a, out := in.ints(n, 0, 1e6), ""
			first := slices.Clone(a)
			for range in.count() {
				q := in.words()
				if len(q) == 1 && q[0] == "flip" {
					slices.Reverse(a)
					slices.Reverse(first)
					continue
				}
				require(len(q) == 3 && (q[0] == "set" || q[0] == "sum"))
				l, sum := number(q[1], 1, n), 0
				if q[0] == "set" && bug == 1 {
					a[l-1] += number(q[2], 0, 1e6) - first[l-1]
				} else if q[0] == "set" {
					a[l-1] = number(q[2], 0, 1e6)
				} else {
					for i, v := range a[l-1 : number(q[2], l, n)] {
						if bug != 2 || i != 4 {
							sum += v
						}
					}
					out += " " + strconv.Itoa(sum)
				}
			}
			return out
		}, []string{"1/0/3/set 1 1/set 1 0/sum 1 1/", "5/0 0 0 0 1/1/sum 1 5/"}},
		{"own counts", func(g *writer) {
			g.line(400)
			for range 400 {
				n := g.in(1, 25)
				g.list(append([]int{n}, g.ints(n, 0, 100)...))
			}
		}, func(in *reader, bug int) any {
			above := 0
			for range in.count() {
				w, sum := in.words(), 0
				require(len(w) > 1 && number(w[0], 1, 99) == len(w)-1)
				for _, token := range w[1:] {
					sum += number(token, 0, 100)
				}
				for _, token := range w[1:] {
					if v := number(token, 0, 100) * (len(w) - 1); v > sum || bug == 1 && v == sum && len(w) > 3 {
						above++
					}
				}
			}
			return above
		}, []string{"1/3 0 0 0/"}},
		{"uncounted", func(g *writer) {
			for range 600 {
				g.line("1"+g.word(25, "0123456789"), fmt.Sprintf("%.3f", g.Float64()*1000))
			}
		}, func(in *reader, bug int) any {
			sum, part := new(big.Int), 0.0
			for require(in.rest != ""); in.rest != ""; {
				w := in.words()
				require(len(w) == 2 && len(w[1]) > 4 && strings.Index(w[1], ".") == len(w[1])-4)
				v, ok := new(big.Int).SetString(w[0], 10)
				f, err := strconv.ParseFloat(w[1], 64)
				if require(ok && err == nil && v.String() == w[0]); bug == 1 {
					v.SetInt64(v.Int64())
				} else if bug == 2 {
					f = float64(int(f))
				}
				sum, part = sum.Add(sum, v), part+f
			}
			return fmt.Sprint(sum, part)
		}, []string{"9223372036854775808 0.000/", "0 0.001/"}},
		{"pair sum", func(g *writer) { g.line(3000, g.in(1e5, 2e5)); g.list(g.ints(6000, 1, 1e5)) },
			func(in *reader, bug int) any {
				h, seen, pairs := in.ints(2, 1, 2e5), map[int]int{}, 0
				for _, v := range in.ints(2*h[0], 1, 1e5) {
					pairs += min(seen[h[1]-v], []int{billion, 1}[bug])
					seen[v]++
				}
				return pairs
			}, []string{"2 2/1 1 1 1/"}},
	}
}
