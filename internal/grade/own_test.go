package grade

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/problem/format/icpc"
	"github.com/judge/judge/internal/result"
)

// treeOf reads a scored package with a sample, and two tests in each of a, b/x and b/y.
// settings are those of data, secret, a, b, b/x and b/y.
func treeOf(t *testing.T, config string, settings [6]string) *problem.Problem {
	files := fstest.MapFS{"problem.yaml": {Data: []byte("type: scoring\n" + config)}, "output_validators/v.py": {}}
	for name := range strings.FieldsSeq("sample/1 secret/a/1 secret/a/2 secret/b/x/1 secret/b/x/2 secret/b/y/1 secret/b/y/2") {
		files["data/"+name+".in"], files["data/"+name+".ans"] = &fstest.MapFile{}, &fstest.MapFile{}
	}
	for i, dir := range []string{"", "secret/", "secret/a/", "secret/b/", "secret/b/x/", "secret/b/y/"} {
		if settings[i] != "" {
			files["data/"+dir+"testdata.yaml"] = &fstest.MapFile{Data: []byte("{" + settings[i] + "}")}
		}
	}
	p, err := common.Read(icpc.Read, files, "p", "")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// concluded judges p, given each test's verdict, or its score if it is accepted with one.
// With skip, it leaves out the tests that a schedule would.
func concluded(t *testing.T, p *problem.Problem, outcomes []string, skip bool) *result.Result {
	r, s := &result.Result{}, newScorer(p)
	var all []int
	for at, outcome := range outcomes {
		c := result.Case{Group: p.Tests[at].Group, Verdict: result.Verdict(outcome)}
		if score := new(float64); skip && s.skippable(at) {
			c.Verdict = result.Skip
		} else if _, err := fmt.Sscan(outcome, score); err == nil {
			c.Verdict, c.Score = result.AC, score
		} else if c.Verdict.Failed() {
			s.fail(at, c)
		}
		r.Cases, all = append(r.Cases, c), append(all, at)
	}
	conclude(t.Context(), nil, p, r, all)
	return r
}

func TestOwnResult(t *testing.T) {
	const (
		root    = "on_reject: continue, grader_flags: ignore_sample"
		lenient = "grader_flags: accept_if_any_accepted "
		current = "problem_format_version: 2025-09"
		scores  = "validation: custom score"
	)
	for _, tc := range []struct {
		config         string
		settings       [6]string
		outcomes, want string
	}{
		{"", [6]string{root, lenient + "max"}, "WA AC WA AC AC AC AC", "WA 1/1: AC, 1"},
		{"", [6]string{root, "grader_flags: always_accept, reject_score: -1"}, "AC AC AC AC AC TLE AC", "TLE 4/6: AC, 4"},
		{"", [6]string{root, lenient, "on_reject: break"}, "AC WA AC AC AC AC AC", "WA 4/6: AC, 4"},
		{"", [6]string{root, "grader_flags: max"}, "AC WA MLE AC AC AC TLE", "WA 0/1: RTE"},
		{"", [6]string{root, "grader_flags: max first_error"}, "AC WA MLE AC AC AC TLE", "WA 0/1: WA"},
		{"", [6]string{"grader_flags: ignore_sample", "grader_flags: max"}, "TLE AC AC AC AC AC AC", "TLE 0/1: TLE"},
		{scores, [6]string{root, "grader_flags: sum"}, "9 1 2 3 4 5 6", "AC 100/100: AC, 21"},
		{scores, [6]string{root, "grader_flags: avg, range: 0 10"}, "0 10 8 10 10 10 10", "WA 9.5/10: AC, 9.5"},
		{current, [6]string{"", "max_score: unbounded", "score_aggregation: min", "score_aggregation: sum"}, "WA 3 2 1 1 WA 1", "WA 0/100: 5"},
		{current, [6]string{"", "max_score: unbounded", "max_score: 7", "score_aggregation: sum, require_pass: secret/a"}, "1 1 WA 1 1 1 1", "WA 0/100: 0"},
		{current, [6]string{"", "score_aggregation: min", "max_score: 100", "max_score: 100, score_aggregation: sum"}, "AC AC AC WA AC AC AC", "WA 75/100: 75"},
	} {
		r := concluded(t, treeOf(t, tc.config, tc.settings), strings.Fields(tc.outcomes), true)
		if got := fmt.Sprintf("%s %v/%v: %v", r.Verdict, r.Score, r.MaxScore, r.Own); got != tc.want {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}

func TestSkippingKeepsTheOwnResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 500 {
		var settings [6]string
		for i := range settings {
			settings[i] = fmt.Sprintf("on_reject: %s, accept_score: %s, reject_score: %s, grader_flags: %s %s", pick("break", "continue"), pick("1", "5"), pick("0", "0", "0", "2"),
				pick("sum", "min", "max", "avg"), pick("", "first_error", "always_accept", "accept_if_any_accepted", "ignore_sample"))
		}
		p := treeOf(t, "", settings)
		var outcomes []string
		for range p.Tests {
			outcomes = append(outcomes, pick("AC", "AC", "AC", "AC", "WA", "TLE"))
		}
		some, all := concluded(t, p, outcomes, true), concluded(t, p, outcomes, false)
		if some.Own == nil || !reflect.DeepEqual(some.Own, all.Own) || some.Score != all.Score {
			t.Fatalf("%q, %v: got %v and %v, but with every test %v and %v", settings, outcomes, some.Own, some.Score, all.Own, all.Score)
		}
	}
}
