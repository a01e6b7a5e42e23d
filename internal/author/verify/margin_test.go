package verify

import (
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

func TestCheckMargin(t *testing.T) {
	const right = "echo 1"
	for name, tc := range map[string]struct {
		limit   time.Duration
		verdict result.Verdict // of the first run, which is made up
		cpu     result.Millis
		script  string // what a longer run does
		checker string
		want    string // how the redacted message starts
	}{
		"right at half":      {time.Second, result.AC, 500, right, "", ""},
		"right over half":    {time.Second, result.AC, 501, right, "", "this right solution takes 501"},
		"wrong":              {time.Second, result.WA, 999, right, "", ""},
		"only just too slow": {time.Second, result.TLE, 1001, right, "", "this too-slow solution"},
		"waits":              {time.Second, result.TLE, 5, right, "", ""},
		"far too slow":       {20 * time.Millisecond, result.TLE, 21, "while :; do :; done", "", ""},
		"checker fails":      {time.Second, result.TLE, 1001, right, "cat $1 >&2; exit 3", "an error on a hidden test"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := st.Files{"problem.toml": "time_limit = 1\ngroup = [{name = 'secret', hidden = true}]\n", "tests/secret/1.in": "1", "tests/secret/1.ans": "1"}
			if tc.checker != "" {
				files["problem.toml"] += "checker = {kind = 'testlib', program = 'check.sh'}"
				files["check.sh"] = st.Sh + tc.checker
			}
			s := suite.New(st.Problem(t, files), st.Builder(t))
			v, limits := newVerifier(s, Options{}), s.Problem.Limits
			limits.Time = tc.limit
			r, err := v.newRun(t.Context(), st.Program(t, s.Builder, "sol.sh", st.Sh+tc.script), limits)
			st.Must(t, err)
			r.cases[0] = result.Case{Verdict: tc.verdict, CPU: tc.cpu}
			v.checkMargin(t.Context(), r, tc.verdict)
			v.saveCaches()

			got := &Result{Findings: v.findings}
			got.Redact()
			if f := got.Findings; (len(f) == 0) != (tc.want == "") || len(f) > 0 && !strings.HasPrefix(f[0].Message, tc.want) {
				t.Errorf("got %+v, want %q", f, tc.want)
			}
			if longer := v.results[1:]; name == "far too slow" && (len(longer) != 1 || longer[0].Runs() != 1) {
				t.Error("the solution did not run again")
			}
		})
	}
}

func TestUnfinished(t *testing.T) {
	v := bareVerifier(1, "ac", "skip-small", "tle-small", "wa", "skip-large", "tle-large")
	for i, test := range v.tests {
		test.input.Size = int64(i)
	}
	if got := namesOf(unfinished(v.tests, casesOf("AC SKIP TLE WA SKIP TLE"))); got != "tle-large tle-small skip-large skip-small" {
		t.Errorf("got %s", got)
	}
}

func TestSuggestTimeLimit(t *testing.T) {
	right := func(cpu result.Millis, lang string) Solution {
		return Solution{Expected: []string{"AC"}, OK: true, CPU: cpu, Tally: Tally{Verdict: result.AC}, allowanceIDs: []string{lang}}
	}
	slow := Solution{Expected: []string{"TLE"}, OK: true, CPU: 9000, Tally: Tally{Verdict: result.TLE}}
	timedOut := Solution{Expected: []string{"AC"}, Tally: Tally{Verdict: result.TLE}}
	for i, tc := range []struct {
		limit     time.Duration
		solutions []Solution
		want      result.Millis
	}{
		{5 * time.Second, []Solution{right(3, "cpp"), slow}, 1000},
		{time.Second, []Solution{right(3, "cpp"), right(760, "cpp")}, 2000},
		{5 * time.Second, []Solution{right(3250, "python")}, 1500},
		{200 * time.Millisecond, []Solution{right(3, "cpp")}, 200},
		{time.Second, []Solution{right(3, "cpp"), timedOut}, 0},
		{time.Second, []Solution{slow}, 0},
	} {
		p := &problem.Problem{Limits: problem.Limits{Time: tc.limit}, Allowances: map[string]problem.Allowance{"python": {Factor: 3, Extra: 2 * time.Second}}}
		if got := suggestTimeLimit(p, tc.solutions); got != tc.want {
			t.Errorf("%d: got %v, want %v", i, got, tc.want)
		}
	}
}
