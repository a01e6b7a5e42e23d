package shrink

import (
	"fmt"
	"slices"
)

// readGraph reads a simple connected graph; edges have a weight if width is 3.
func readGraph(in *reader, n, m, base, width int) [][][2]int {
	next, seen := make([][][2]int, n), map[[2]int]bool{}
	for range m {
		e := append(in.ints(width, base, billion), 1)
		u, v := min(e[0], e[1])-base, max(e[0], e[1])-base
		require(u != v && v < n && !seen[[2]int{u, v}])
		seen[[2]int{u, v}] = true
		next[u], next[v] = append(next[u], [2]int{v, e[2]}), append(next[v], [2]int{u, e[2]})
	}
	require(!slices.Contains(distances(next, 0, false), -1))
	return next
}

func distances(next [][][2]int, from int, once bool) []int {
	d := slices.Repeat([]int{-1}, len(next))
	d[from] = 0
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, e := range next[queue[0]] {
			if via := d[queue[0]] + e[1]; d[e[0]] < 0 || !once && via < d[e[0]] {
				d[e[0]], queue = via, append(queue, e[0])
			}
		}
	}
	return d
}

// edges returns a shuffled connected graph.
func (g *writer) edges(n, m, base int) [][2]int {
	name, seen := g.Perm(n), map[[2]int]bool{}
	var out [][2]int
	for len(out) < m {
		v := len(out) + 1
		if v >= n {
			v = g.in(1, n-1)
		}
		if u := g.IntN(v); !seen[[2]int{u, v}] {
			seen[[2]int{u, v}], out = true, append(out, [2]int{name[u] + base, name[v] + base})
		}
	}
	g.Shuffle(m, func(i, j int) { out[i], out[j] = out[j], out[i] })
	return out
}

func graphFormats() []format {
	return []format{
		{"tree", func(g *writer) {
			g.line(2500)
			for _, e := range g.edges(2500, 2499, 1) {
				g.line(e[0], e[1])
			}
		}, func(in *reader, bug int) any {
			n := in.count()
			next := readGraph(in, n, n-1, 1, 2)
			d := distances(next, 0, false)
			if bug == 1 {
				return slices.Max(d)
			}
			if bug == 2 && slices.ContainsFunc(next, func(e [][2]int) bool { return len(e) > 3 }) {
				return -1
			}
			return slices.Max(distances(next, slices.Index(d, slices.Max(d)), false))
		}, []string{"3/1 2/1 3/", "5/1 2/1 3/1 4/1 5/"}},
		{"tree with values and queries", func(g *writer) {
			g.line(1200, 500)
			g.list(g.ints(1200, 1, 1000))
			for _, e := range g.edges(1200, 1199, 0) {
				g.line(e[0], e[1])
			}
			for range 500 {
				g.line(g.IntN(1200), g.IntN(1200))
			}
		}, func(in *reader, bug int) any {
			h := in.ints(2, 1, 1e6)
			values := in.ints(h[0], 1, 1000)
			d, sum := distances(readGraph(in, h[0], h[0]-1, 0, 2), 0, false), 0
			for range h[1] {
				if q := in.ints(2, 0, h[0]-1); bug == 0 || d[q[0]] < 2 || d[q[0]] != d[q[1]] || q[0] == q[1] {
					sum += values[q[0]]
				}
			}
			return sum
		}, []string{"4 1/1 1 1 1/0 1/1 2/1 3/2 3/"}},
		{"weighted graph", func(g *writer) {
			g.line(700, 1500, g.in(1, 700), g.in(1, 700))
			for _, e := range g.edges(700, 1500, 1) {
				g.line(e[0], e[1], g.in(1, billion))
			}
		}, func(in *reader, bug int) any {
			h := in.ints(4, 1, 1e4)
			require(max(h[2], h[3]) <= h[0])
			d := distances(readGraph(in, h[0], h[1], 1, 3), h[2]-1, bug == 1)[h[3]-1]
			if bug == 2 {
				return int(int32(d))
			}
			return d
		}, []string{"3 3 1 2/1 2 3/1 3 1/2 3 1/", "4 3 1 4/1 2 147483650/2 3 999999999/3 4 999999999/"}},
		{"directed graph", func(g *writer) {
			g.line(2000, 2500)
			for range 2500 {
				g.line(g.in(1, 2000), g.in(1, 2000))
			}
		}, func(in *reader, bug int) any {
			h := in.ints(2, 1, 1e4)
			next := make([][][2]int, h[0])
			for range h[1] {
				e := in.ints(2, 1, h[0])
				next[e[0]-1] = append(next[e[0]-1], [2]int{e[1] - 1, 1})
			}
			return fmt.Sprint(slices.Max(distances(next, 0, false)) > 3 && bug == 0)
		}, []string{"5 4/1 2/2 3/3 4/4 5/"}},
		{"parents", func(g *writer) {
			g.line(4000)
			parents := make([]int, 3999)
			for i := range parents {
				parents[i] = g.in(1, i+1)
			}
			g.list(parents)
		}, func(in *reader, bug int) any {
			n := in.count()
			parents, height := in.ints(n-1, 1, n), make([]int, n+1)
			for i, p := range slices.Backward(parents) {
				if require(p <= i+1); bug == 0 || height[p] == 0 {
					height[p] = max(height[p], height[i+2]+1)
				}
			}
			return height[1]
		}, []string{"4/1 2 1/"}},
	}
}
