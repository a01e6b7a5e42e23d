package verify

import (
	"strings"
	"testing"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

func TestBreach(t *testing.T) {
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
		var cases []result.Case
		for verdict := range strings.FieldsSeq(tc.got) {
			cases = append(cases, result.Case{Verdict: result.Verdict(verdict)})
		}
		if at, wanted := breach(s, cases); at != tc.at || strings.Join(wanted, " ") != tc.wanted {
			t.Errorf("%+v: got %d, %q", tc, at, wanted)
		}
	}
}
