package verify

import (
	"testing"

	"github.com/judge/judge/internal/program/kit"
)

func TestFindDuplicates(t *testing.T) {
	find := func(points float64) *Result {
		v := bareVerifier(1, "a/1", "a/2", "a/3", "a/unmade", "a/unmade2", "b/1", "secret/1", "secret/2", "secret/3", "z/1")
		for i, digest := range []string{"x", "y", "x", "", "", "x", "y", "s", "s", "s"} {
			v.tests[i].input.Digest = digest
		}
		v.problem.Groups[0].Points = points
		v.findDuplicates()
		r := &Result{Findings: merge(v.findings)}
		r.Redact()
		return r
	}
	const same = " the input is the same as that of "
	wantFindings(t, find(0).Findings,
		"warning a/3.in [a/3]"+same+"a/1",
		"warning b/1.in [b/1]"+same+"a/1",
		"warning secret/1.in [secret/1]"+same+"another test",
		"warning secret/3.in [secret/3]"+same+"secret/2",
		"warning z/1.in [z/1]"+same+"another test")
	// Groups with points may share inputs.
	wantFindings(t, find(100).Findings, "warning a/3.in [a/3]"+same+"a/1", "warning secret/3.in [secret/3]"+same+"secret/2")
}

func TestCheckBounds(t *testing.T) {
	low, high := kit.Bound{Name: "n", AtMin: true}, kit.Bound{Name: "n", AtMax: true}
	for _, tc := range []struct {
		first, second []kit.Bound
		all           bool
		want          []string
	}{
		{nil, nil, false, nil},
		{[]kit.Bound{low}, []kit.Bound{high}, true, nil},
		{[]kit.Bound{high}, []kit.Bound{low}, true, nil},
		{[]kit.Bound{low}, []kit.Bound{low}, false, []string{"warning valid [] no test has n at its greatest value"}},
		{[]kit.Bound{low, {Name: "k", AtMax: true}}, []kit.Bound{high}, false, []string{"warning valid [] no test has k at its least value"}},
	} {
		v := bareVerifier(1, "1", "2")
		for i, bounds := range [][]kit.Bound{tc.first, tc.second} {
			for _, b := range bounds {
				v.tests[i].goals = append(v.tests[i].goals, boundGoals("valid", b)...)
			}
		}
		if all := v.checkBounds(); all != tc.all {
			t.Errorf("%+v: got %v", tc, all)
		}
		wantFindings(t, merge(v.findings), tc.want...)
	}
}
