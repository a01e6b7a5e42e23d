package verify

import (
	"errors"
	"strings"
	"testing"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

func TestVerdictMismatch(t *testing.T) {
	for _, tc := range []struct {
		expect, permitted, required, got string
		at                               int
		wanted                           string
	}{
		{"WA", "", "", "AC WA TLE SKIP", -1, ""},
		{"WA", "", "", "AC TLE WA", 1, "WA"},
		{"WA", "", "", "AC AC", -1, "WA"},
		{"AC", "", "", "AC RE", 1, "AC"},
		{"", "AC WA TLE", "TLE", "WA TLE SKIP", -1, ""},
		{"", "AC TLE", "TLE", "TLE WA", 1, "AC TLE"},
		{"", "", "TLE RE", "AC WA", -1, "TLE RE"},
	} {
		s := problem.Solution{Expect: strings.Fields(tc.expect), Permitted: strings.Fields(tc.permitted), Required: strings.Fields(tc.required)}
		if at, wanted := verdictMismatch(s, casesOf(tc.got)); at != tc.at || strings.Join(wanted, " ") != tc.wanted {
			t.Errorf("%+v: got %d, %q", tc, at, wanted)
		}
	}
}

func TestCheckExpected(t *testing.T) {
	ac, wa := []string{"AC"}, []string{"WA"}
	partial := []result.Case{{Verdict: result.AC}, {Verdict: result.WA, Credit: 0.5, Message: "half"}}
	for name, tc := range map[string]struct {
		solution problem.Solution
		cases    []result.Case
		excluded bool // whether the second test is excluded
		ok       bool
		want     []string
	}{
		"caught":              {problem.Solution{Expect: wa}, casesOf("AC WA"), false, true, nil},
		"never caught":        {problem.Solution{Expect: wa}, casesOf("AC AC"), false, false, []string{"fault sol [] no test gives it WA"}},
		"perhaps by excluded": {problem.Solution{Expect: wa}, casesOf("AC SKIP"), true, false, nil},
		"partly right":        {problem.Solution{Expect: ac}, partial, false, false, []string{"fault sol [b/1] expected AC, got WA: half"}},
		"partly is enough":    {problem.Solution{Expect: ac, PartialIsAC: true}, partial, false, true, nil},
		"score in range":      {problem.Solution{Score: &[2]float64{30, 30}}, casesOf("AC WA"), false, true, nil},
		"score too low":       {problem.Solution{Score: &[2]float64{31, 100}}, casesOf("AC WA"), false, false, []string{"fault sol [] expected a score from 31 to 100, got 30"}},
		"score too high":      {problem.Solution{Score: &[2]float64{0, 29}}, casesOf("AC WA"), false, false, []string{"fault sol [] expected a score from 0 to 29, got 30"}},
		"score unknown":       {problem.Solution{Score: &[2]float64{100, 100}}, casesOf("AC SKIP"), true, true, nil},
		"judge error":         {problem.Solution{Expect: wa}, casesOf("WA JE"), false, false, []string{"fault sol [b/1] broken"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := bareVerifier(1, "a/1", "b/1")
			v.problem.Groups = []problem.Group{{Name: "a", Points: 30}, {Name: "b", Points: 70}}
			v.problem.Tests = []problem.Test{v.tests[0].Test, v.tests[1].Test}
			v.tests[1].usable = !tc.excluded
			r := &run{cases: tc.cases, errs: make([]error, 2)}
			if tc.cases[1].Verdict == result.JE {
				r.errs[1] = errors.New("broken")
			}
			tc.solution.Program.Name = "sol"
			if ok := v.checkExpected(t.Context(), tc.solution, r, checkSolutions); ok != tc.ok {
				t.Errorf("got %v", ok)
			}
			wantFindings(t, merge(v.findings), tc.want...)
		})
	}
}

func TestMayStopAt(t *testing.T) {
	for _, tc := range []struct {
		solution problem.Solution
		verdict  result.Verdict
		want     bool
	}{
		{problem.Solution{}, result.TLE, true},
		{problem.Solution{}, result.WA, false},
		{problem.Solution{Score: &[2]float64{}}, result.TLE, false},
		{problem.Solution{Required: []string{"WA"}}, result.TLE, false},
		{problem.Solution{Required: []string{"MLE"}}, result.MLE, true},
	} {
		if got := mayStopAt(tc.solution, result.Case{Verdict: tc.verdict}); got != tc.want {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

func TestCountVerdicts(t *testing.T) {
	for verdicts, want := range map[string]Tally{
		"SKIP":              {result.Skip, 0, 1},
		"SKIP AC":           {result.AC, 0, 1},
		"AC TLE AC WA SKIP": {result.TLE, 2, 1},
	} {
		if got := countVerdicts(casesOf(verdicts)); got != want {
			t.Errorf("%s: got %+v, want %+v", verdicts, got, want)
		}
	}
}
