package shrink

import (
	"bufio"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/problems"
)

const lowercase = "abcdefghijklmnopqrstuvwxyz"

func textFormats() []format {
	return []format{
		{"maze", func(g *writer) {
			g.line(120, 170)
			for range 120 {
				g.line(g.word(170, "....#"))
			}
			g.line(g.in(1, 120), g.in(1, 170))
		}, func(in *reader, bug int) any {
			h := in.ints(2, 1, 1000)
			var grid [][]byte
			for range h[0] {
				grid = append(grid, []byte(in.word(h[1], ".#")))
			}
			start := in.ints(2, 1, 1000)
			require(start[0] <= h[0] && start[1] <= h[1] && grid[start[0]-1][start[1]-1] == '.')
			var fill func(r, c int) int
			fill = func(r, c int) int {
				if r < 0 || c < 0 || r == h[0] || c == h[1] || grid[r][c] == '#' {
					return 0
				}
				grid[r][c] = '#'
				n := 1 + fill(r+1, c) + fill(r, c+1) + fill(r, c-1)
				if bug != 1 {
					n += fill(r-1, c)
				}
				if bug == 2 {
					n += fill(r+1, c+1)
				}
				return n
			}
			return fill(start[0]-1, start[1]-1)
		}, []string{"2 1/././2 1/", "2 2/.#/#./1 1/"}},
		{"square", func(g *writer) {
			g.line(80)
			for range 80 {
				g.list(g.ints(80, 0, 999))
			}
		}, func(in *reader, bug int) any {
			n := in.count()
			var a [][]int
			for range n {
				a = append(a, in.ints(n, 0, 999))
			}
			best := slices.Clone(a[0])
			for _, r := range a[1:] {
				above := slices.Clone(best)
				for c := range r {
					best[c] = r[c] + slices.Max(above[max(c-1-bug, 0):min(c+2, n)])
				}
			}
			return slices.Max(best)
		}, []string{"3/0 0 0/1 0 0/0 0 1/"}},
		{"two strings", func(g *writer) { g.line(g.word(20000, "abc")); g.line(g.word(4, "abc")) },
			func(in *reader, bug int) any {
				text, pattern, n := in.word(0, lowercase), in.word(0, lowercase), 0
				for i := range text {
					if strings.HasPrefix(text[i:], pattern) {
						n++
					}
				}
				return []int{n, strings.Count(text, pattern)}[bug]
			}, []string{"aaa/aa/"}},
		{"brackets", func(g *writer) {
			var out []byte
			for open, left := 0, 10000; open+left > 0; {
				if left > 0 && (open == 0 || g.IntN(2) == 0) {
					out, open, left = append(out, '('), open+1, left-1
				} else {
					out, open = append(out, ')'), open-1
				}
			}
			g.line(len(out))
			g.line(string(out))
		}, func(in *reader, bug int) any {
			depth, deepest, run := 0, 0, 0
			for _, ch := range in.word(in.count(), "()") {
				if depth, run = depth+1, run+1; ch == ')' {
					depth, run = depth-2, 0
				}
				require(depth >= 0)
				deepest = max(deepest, []int{depth, run}[bug])
			}
			require(depth == 0)
			return deepest
		}, []string{"8/(()(()))/"}},
		{"words", func(g *writer) {
			g.line(2000)
			for range 2000 {
				g.line(g.word(g.in(1, 12), lowercase), g.in(1, 100))
			}
		}, func(in *reader, bug int) any {
			seen := map[string]bool{}
			for range in.count() {
				w := in.words()
				require(len(w) == 2 && w[0] != "" && strings.Trim(w[0], lowercase) == "" && number(w[1], 1, 100) > 0)
				seen[w[0][:min(len(w[0]), 12-9*bug)]] = true
			}
			return len(seen)
		}, []string{"2/aaa 1/aaaa 1/"}},
	}
}

// builtin makes a format of a built-in problem. Its wrong solutions are the
// reference on an input that they misread.
func builtin(id, args string, misread func(lines []string, bug int), smallest ...string) format {
	all := problems.All()
	p := all[slices.IndexFunc(all, func(p kit.Builtin) bool { return p.ID == id })]
	return format{id, func(g *writer) {
		out, words := bufio.NewWriter(g), strings.Fields(args+" "+g.word(6, "123456789"))
		require(p.Generate(kit.NewRand(words...), words, out) == nil && out.Flush() == nil)
	}, func(in *reader, bug int) any {
		_, err := kit.Validate([]byte(in.rest), p.Validate)
		require(err == nil)
		lines := strings.Split(strings.TrimSpace(in.rest), "\n")
		misread(lines, bug)
		var out strings.Builder
		require(p.Solve(strings.NewReader(strings.Join(lines, "\n")+"\n"), &out) == nil)
		in.rest = ""
		return out.String()
	}, smallest}
}

func builtinFormats() []format {
	return []format{
		builtin("bossroom", "lasting 2000-5000 500-900 20-26", func(lines []string, bug int) {
			order := []byte(lines[len(lines)-1])
			switch bug {
			case 1:
				slices.Reverse(order)
			case 2:
				order = []byte(strings.ReplaceAll(string(order), "C", "A"))
			}
			lines[len(lines)-1] = string(order)
		}, "2 1 2/R/U/AB/", "2 1 3/R/R/U/CA/"),
		builtin("knights", "crowd 30 30 100", func(lines []string, bug int) {
			for i, line := range lines {
				if w := strings.Fields(line); bug == 1 && len(w) == 5 && i > number(strings.Fields(lines[0])[0], 3, 40) {
					lines[i] = strings.Join(append(w[:4], "100"), " ")
				}
			}
		}, "3 2 1/0 0 1/0 0 0/0 0 0/1 1 1 1 1/1 2 1 1 1/1 1/"),
	}
}
