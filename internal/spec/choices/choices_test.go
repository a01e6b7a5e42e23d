package choices

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

// lines turns each semicolon into a line break.
func lines(text string) []byte { return []byte(strings.ReplaceAll(text, ";", "\n")) }

func recovered(t *testing.T, rules, text string) *Choices {
	t.Helper()
	s, err := spec.Parse("input.spec", lines(rules))
	if err != nil {
		t.Fatal(err)
	}
	c, err := Recover(t.Context(), s, lines(text))
	if err != nil {
		t.Fatalf("%s: %v", rules, err)
	}
	if got := (replayer{Choices: c}).replay(c.root); string(got) != string(lines(text)) {
		t.Errorf("%s: %q replays as %q", rules, text, got)
	}
	return c
}

func TestCut(t *testing.T) {
	const edges = "repeat m {; u=1..n v=1..n; }; graph n u v simple"
	for name, tc := range map[string]struct {
		rules, text string
		list        int
		kept        []int
		mode        Mode
		want        string
	}{
		"parallel arrays":  {"n=1..9; a[n]=1..9; b[2*n]=1..9; p[n-1]=1..9", "3;1 2 3;1 1 2 2 3 3;2 3;", 0, []int{0, 2}, Merge, "2;1 3;1 1 3 3;3;"},
		"columns":          {"h=1..9 w=1..9; repeat h {; s=/[a-z]{w}/; }; a[h*w]=1..9", "2 3;abc;def;1 2 3 4 5 6;", 1, []int{1}, Merge, "2 1;b;e;2 5;"},
		"permutation":      {"n=1..9; p[n]=1..n; permutation p", "4;4 1 3 2;", 0, []int{0, 2, 3}, Merge, "3;3 2 1;"},
		"ranges, merged":   {"n=1..9 q=1..9; repeat q {; l=1..n r=l..n; }", "4 2;2 4;3 4;", 0, []int{0, 2, 3}, Merge, "3 2;1 3;2 3;"},
		"ranges, dropped":  {"n=1..9 q=1..9; repeat q {; l=1..n r=l..n; }", "4 2;2 4;3 4;", 0, []int{0, 2, 3}, Drop, "3 1;2 3;"},
		"tree":             {"n=1..9; repeat n-1 {; u=0..n-1 v=0..n-1; }; tree n u v", "4;3 1;1 0;2 1;", 0, []int{0, 2, 3}, Merge, "3;2 0;1 0;"},
		"graph":            {"n=1..9 m=0..9;" + edges, "3 3;1 2;2 3;3 1;", 0, []int{0, 2}, Merge, "2 1;1 2;"},
		"graph, split":     {"n=1..9 m=0..9;" + edges + " connected", "3 2;1 2;2 3;", 0, []int{0, 2}, Drop, ""},
		"one case":         {"t=1..9; repeat t {; n=1..9 a[n]=1..9; }", "2;2 1 2;2 3 4;", 2, []int{1}, Merge, "2;2 1 2;1 4;"},
		"up to a sentinel": {`repeat until "0" {; x=1..9; }`, "1;2;3;0;", 0, []int{1}, Merge, "2;0;"},
		"characters":       {"s=/[가-힣]{1,5}/", "가나다;", 0, []int{0, 2}, Merge, "가다;"},
		"below the bound":  {"n=2..9; a[n]=5..9; s=/[x-z]{n}/", "3;7 8 9;zzy;", 0, []int{2}, Merge, "2;9 5;yx;"},
		"dependent count":  {"n=1..9 k=1..n; a[k]=1..9", "3 3;7 8 9;", 0, []int{0}, Merge, "1 1;7;"},
		"reals":            {"n=1..9; a[n]=0.00..20.00", "3;1.5 10 0.25;", 0, []int{0, 1}, Merge, "2;1.5 10;"},
		"padded reals":     {"n=1..9; a[n]=0.00..20.00", "2;1.50 2.00;", 0, []int{1}, Merge, "1;2.00;"},
		"a later branch":   {`n=1..9; either {; "a" u=1..99; } or {; "b" u=0..n-1 v=0..u; }`, "4;b 3 3;", 0, []int{0, 3}, Merge, "2;b 1 1;"},
		"its tree":         {`n=1..9; either {; "a"; repeat 1 {; u=1..n; }; } or {; "b"; repeat n-1 {; u=0..n-1 v=0..n-1; }; tree n u v; }`, "4;b;3 1;1 0;2 1;", 0, []int{0, 2, 3}, Merge, "3;b;2 0;1 0;"},
		"a broken rule":    {"n=1..9; a[n]=1..9; require sum(a) == 6", "3;1 2 3;", 0, []int{0, 1}, Merge, ""},
	} {
		if got := recovered(t, tc.rules, tc.text).List(tc.list).Cut(tc.kept, tc.mode); string(got) != string(lines(tc.want)) {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestSimplifications(t *testing.T) {
	c := recovered(t, `a[3]=100..999; either {; "long" x=-99..99; } or {; s=/(no|yes)!+/; }`, "900 300 500;long -50;")
	var got []string
	for _, edit := range c.Simplifications() {
		got = append(got, strings.ReplaceAll(string(edit()), "\n", ";"))
	}
	for _, want := range []string{"100 100 100;long -50;", "102 100 101;long -50;", "900 300 500;long 0;", "900 300 500;no!;"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}

// Whatever is generated must replay as it is, and most cuts of it must be valid.
func TestGeneratedInputs(t *testing.T) {
	for _, rules := range []string{
		"t=1..9; repeat t {; n=1..30; repeat n-1 {; u=1..n v=1..n w=-9..9; }; tree n u v; p[n]=1..n; permutation p; }",
		"n=1..30 m=n-1..n*(n-1)/2; repeat m {; u=0..n-1 v=0..n-1; }; graph n u v simple connected; s=0..n-1",
		"n=1..30 m=0..n-1; repeat m {; u=1..n v=1..n; }; graph n u v directed acyclic",
		`n=1..30; a[n]=1..99; sorted a strictly; repeat until eof {; either {; "1" x=1..n; } or {; "2" l=1..n r=l..n; }; }`,
		`repeat until "0 0" {; h=1..9 w=1..9; repeat h {; s=/[.#]{w}/; }; ""; name=/[a-z]{1,h}/; }`,
	} {
		s, err := spec.Parse("input.spec", lines(rules))
		if err != nil {
			t.Fatal(err)
		}
		cuts, valid := 0, 0
		for seed := range 40 {
			var text strings.Builder
			r := kit.NewRand(strconv.Itoa(seed))
			if _, err := generate.Input(t.Context(), s, r, generate.Medium, &text); err != nil {
				t.Fatal(err)
			}
			c := recovered(t, rules, text.String())
			for i := 0; i < 4 && c.List(i).Len > 0; i++ {
				l, kept := c.List(i), []int{0}
				for j := 1; j < l.Len; j++ {
					if r.Chance(1, 2) {
						kept = append(kept, j)
					}
				}
				if cuts++; l.Cut(kept, Merge) != nil || l.Cut(kept, Drop) != nil {
					valid++
				}
			}
		}
		if 3*valid < 2*cuts {
			t.Errorf("%s: only %d of %d cuts are valid", rules, valid, cuts)
		}
	}
}
