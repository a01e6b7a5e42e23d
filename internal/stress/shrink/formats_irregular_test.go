package shrink

import (
	"fmt"
	"slices"
	"strings"
)

// irregularFormats are those that the rules describe only in part, or by luck.
func irregularFormats() []format {
	return []format{
		{"adjacency lists", func(g *writer) {
			g.line(1200)
			for range 1200 {
				n := g.in(0, 6)
				g.list(append([]int{n}, g.ints(n, 1, 1200)...))
			}
		}, func(in *reader, bug int) any {
			n := in.count()
			next := make([][][2]int, n)
			for v := range n {
				w := in.words()
				require(len(w) > 0 && number(w[0], 0, n) == len(w)-1)
				for _, token := range w[1:] {
					next[v] = append(next[v], [2]int{number(token, 1, n) - 1, 1})
				}
			}
			return min(slices.Max(distances(next, 0, false)), []int{n, 2}[bug])
		}, []string{"4/1 2/1 3/1 4/0/"}},
		{"lists under a header", func(g *writer) {
			g.line(300, 1000)
			for range 300 {
				n := g.in(1, 30)
				g.line(n)
				g.list(g.ints(n, 1, 1000))
			}
			g.line(g.in(1, 1000))
		}, func(in *reader, bug int) any {
			h, all := in.ints(2, 1, 1000), []int(nil)
			for range h[0] {
				list := in.ints(in.count(), 1, h[1])
				all = append(all, list[:min(len(list), 30-28*bug)]...)
			}
			return slices.Contains(all, in.ints(1, 1, h[1])[0])
		}, []string{"1 2/3/1 1 2/2/"}},
		{"grids in cases", func(g *writer) {
			g.line(60)
			for range 60 {
				n, m := g.in(2, 30), g.in(2, 30)
				cells := []byte(g.word(n*m, "...#"))
				at := g.Perm(n * m)
				cells[at[0]], cells[at[1]] = 'S', 'T'
				g.line()
				g.line(m, n)
				for r := range slices.Chunk(cells, m) {
					g.line(string(r))
				}
			}
		}, func(in *reader, bug int) any {
			out := ""
			for range in.count() {
				require(len(in.words()) == 0)
				h, cells := in.ints(2, 1, 99), ""
				for range h[1] {
					cells += in.word(h[0], ".#ST") + "#"
				}
				require(strings.Count(cells, "S") == 1 && strings.Count(cells, "T") == 1)
				next := make([][][2]int, len(cells))
				for v := range cells {
					for _, u := range []int{v + 1, v - 1, v + h[0] + 1, v - h[0] - 1} {
						if u >= 0 && u < len(cells) && (cells[u] != '#' || bug == 1 && u%(h[0]+1) != h[0]) {
							next[v] = append(next[v], [2]int{u, 1})
						}
					}
				}
				out += fmt.Sprint(distances(next, strings.Index(cells, "S"), true)[strings.Index(cells, "T")], " ")
			}
			return out
		}, []string{"1//3 1/S#T/"}},
		{"matrix product", func(g *writer) {
			for _, dims := range [][2]int{{50, 70}, {70, 40}} {
				g.line(dims[0], dims[1])
				for range dims[0] {
					g.list(g.ints(dims[1], -99, 99))
				}
			}
		}, func(in *reader, bug int) any {
			var m [2][][]int
			for i := range m {
				h := in.ints(2, 1, 99)
				for range h[0] {
					m[i] = append(m[i], in.ints(h[1], -99, 99))
				}
			}
			require(len(m[0][0]) == len(m[1]))
			sum := 0
			for k, r := range m[1] {
				sum = sum*(1-bug) + m[0][0][k]*r[0]
			}
			return sum
		}, []string{"1 2/1 0/2 1/1/0/"}},
		{"trees in cases", func(g *writer) {
			g.line(100)
			for range 100 {
				n := g.in(1, 60)
				g.line(n)
				g.line(g.word(n, "BW"))
				for _, e := range g.edges(n, n-1, 1) {
					g.line(e[0], e[1])
				}
			}
		}, func(in *reader, bug int) any {
			out := ""
			for range in.count() {
				n, far := in.count(), 0
				colours := in.word(n, "BW")
				for v, d := range distances(readGraph(in, n, n-1, 1, 2), 0, false) {
					if colours[v] == 'W' && (bug == 0 || d < 3) {
						far = max(far, d)
					}
				}
				out += fmt.Sprint(far, " ")
			}
			return out
		}, []string{"1/4/BBBW/1 2/2 3/3 4/"}},
		{"one line", func(g *writer) { g.list(g.ints(5000, 1, 1e6)) }, func(in *reader, bug int) any {
			w, rises := in.words(), 0
			require(len(w) > 1)
			for i := range w[1:] {
				if a, b := number(w[i], 1, 1e6), number(w[i+1], 1, 1e6); bug == 0 && a < b || bug == 1 && w[i] < w[i+1] {
					rises++
				}
			}
			return rises
		}, []string{"2 10/"}},
	}
}
