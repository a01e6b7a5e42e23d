package shrink

import (
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/spec"
)

// specOfFormat has a semicolon for a line break.
var specOfFormat = map[string]string{
	"array":                        "n=1..1e6; a[n]=-1e9..1e9",
	"cases":                        "t=1..1e6; repeat t {; n=1..1e6 k=1..n; a[n]=1..1000; }",
	"terminated":                   `repeat until "0 0" {; n=1..500 room=1..500; repeat n {; w=1..1000 v=1..1000; }; }`,
	"parallel sorted":              "n=1..1e6 q=1..1e6; key[n]=1..1e5; sorted key; v[n]=1..1e9; x[q]=1..1e5",
	"permutation":                  "n=1..1e6; p[n]=1..n; permutation p",
	"queries":                      `n=1..1e6; a[n]=0..1e6; q=1..1e6; repeat q {; either {; "set" i=1..n x=0..1e6; } or {; "flip"; } or {; "sum" l=1..n r=l..n; }; }`,
	"own counts":                   "t=1..1e6; repeat t {; n=1..99 a[n]=0..100; }",
	"pair sum":                     "n=1..2e5 s=1..2e5; a[2*n]=1..1e5",
	"tree":                         "n=1..1e6; repeat n-1 {; u=1..n v=1..n; }; tree n u v",
	"tree with values and queries": "n=1..1e6 q=1..1e6; a[n]=1..1000; repeat n-1 {; u=0..n-1 v=0..n-1; }; tree n u v; repeat q {; x=0..n-1 y=0..n-1; }",
	"weighted graph":               "n=1..1e4 m=1..1e4 s=1..n t=1..n; repeat m {; u=1..n v=1..n w=1..1e9; }; graph n u v simple connected",
	"directed graph":               "n=1..1e4 m=1..1e4; repeat m {; u=1..n v=1..n; }",
	"square":                       "n=1..1e6; repeat n {; a[n]=0..999; }",
	"two strings":                  "s=/[a-z]+/; p=/[a-z]+/",
	"words":                        "n=1..1e6; repeat n {; s=/[a-z]{1,12}/ x=1..100; }",
}

func TestFormatsWithASpec(t *testing.T) {
	var ratios []float64
	for _, ft := range allFormats() {
		if specOfFormat[ft.name] == "" {
			continue
		}
		rules, err := spec.Parse(ft.name, []byte(strings.ReplaceAll(specOfFormat[ft.name], ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		for i, known := range ft.smallest {
			got, tries := checkedShrinkWithin(t, ft.failingInput(t, i+1, 1), rules, 1, func(text string) Outcome {
				outcome := ft.outcome(text, i+1)
				if outcome == Invalid {
					t.Errorf("%s: %.90q is invalid", ft.name, text)
				}
				return outcome
			})
			ratios = append(ratios, float64(len(got))/float64(len(known)))
			t.Logf("%s, bug %d: %.2f times the smallest in %d tries: %.90q", ft.name, i+1, ratios[len(ratios)-1], tries, got)
		}
	}
	if slices.Sort(ratios); ratios[len(ratios)/2] > 1.05 || slices.Max(ratios) > 2 {
		t.Errorf("sizes against the smallest known: %.2f", ratios)
	}
}
