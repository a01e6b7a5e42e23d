package verify

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// bareVerifier returns a verifier that can run nothing, with stored tests of the given
// names. The group "secret" is hidden.
func bareVerifier(jobs int, names ...string) *verifier {
	p := &problem.Problem{Groups: []problem.Group{{Name: "secret", Hidden: true}}}
	v := &verifier{problem: p, slots: make(chan struct{}, jobs)}
	for i, name := range names {
		group, _, _ := strings.Cut(name, "/")
		v.tests = append(v.tests, &test{Test: problem.Test{Name: name, Group: group, Input: &problem.File{Path: name + ".in"}}, index: i, usable: true})
	}
	return v
}

func casesOf(verdicts string) (cases []result.Case) {
	for verdict := range strings.FieldsSeq(verdicts) {
		cases = append(cases, result.Case{Verdict: result.Verdict(verdict)})
	}
	return cases
}

func namesOf(tests []*test) string {
	var names []string
	for _, t := range tests {
		names = append(names, t.Name)
	}
	return strings.Join(names, " ")
}

// wantFindings compares findings with lines of the form "LEVEL FILE [TESTS] MESSAGE".
func wantFindings(t *testing.T, findings []Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprint(f.Level, " ", f.File, " ", f.Tests, " ", f.Message))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got findings\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func verifyFiles(t *testing.T, jobs int, files st.Files) *Result {
	t.Helper()
	r, err := Run(t.Context(), suite.New(st.Problem(t, files), st.Builder(t)), Options{Jobs: jobs})
	st.Must(t, err)
	return r
}

func toJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	st.Must(t, err)
	return string(text)
}

// With many jobs, seeds past the third failure are generated too. That must not show.
func TestJobsChangeNoResult(t *testing.T) {
	files := st.Files{
		"problem.toml": "time_limit = 5\nreference = 'ref.sh'\ngenerator = [{name = 'g', program = 'gen.sh', count = 6}]",
		"gen.sh":       st.Sh + "[ $1 -gt 3 ] || exit 1; echo 7",
		"ref.sh":       st.Sh + "echo 1",
	}
	one, many := verifyFiles(t, 1, files), verifyFiles(t, 8, files)
	many.Origin = one.Origin
	if a, b := toJSON(t, one), toJSON(t, many); a != b {
		t.Errorf("one job gives\n%s\nand eight give\n%s", a, b)
	}
	if got := one.Findings[0].Tests; one.Sound || !slices.Equal(got, []string{"g-1", "g-2", "g-3"}) {
		t.Errorf("sound is %v, and the first finding is about %q", one.Sound, got)
	}
}

// Each of the problem's programs in turn quotes a hidden test.
func TestRedactCoversEveryProgram(t *testing.T) {
	const (
		secret  = "7654321"
		quoting = st.Sh + "read n; echo $n; echo $n >&2; "
		checker = "checker = {kind = 'testlib', program = 'check.sh'}"
	)
	for name, tc := range map[string]struct {
		config string
		files  st.Files
	}{
		"generator arguments": {"generator = [{name = 'g', program = 'gen.sh', args = ['" + secret + "'], count = 1, group = 'secret'}]", st.Files{"gen.sh": st.Sh + "exit 1"}},
		"validator":           {"validator = 'valid.sh'", st.Files{"valid.sh": quoting + "exit 1"}},
		"reference crashes":   {"", st.Files{"ref.sh": quoting + "exit 1"}},
		"stored answer":       {"", st.Files{"tests/secret/1.ans": secret}},
		"checker rejects":     {checker, st.Files{"check.sh": st.Sh + "cat $1 >&2; exit 1"}},
		"checker fails":       {checker, st.Files{"check.sh": st.Sh + "cat $1 >&2; exit 3"}},
		"checker and dummy":   {checker, st.Files{"check.sh": st.Sh + "cmp -s $2 $3 && exit; cat $1 >&2; exit 3"}},
		"brute force":         {"brute = 'brute.sh'", st.Files{"brute.sh": quoting}},
		"solution":            {"", st.Files{"solutions/ac_echo.sh": quoting}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := st.Files{
				"problem.toml":      "time_limit = 5\nreference = 'ref.sh'\ngroup = [{name = 'secret', hidden = true}]\n" + tc.config,
				"tests/secret/1.in": secret + "\n",
				"ref.sh":            st.Sh + "echo 1",
			}
			maps.Copy(files, tc.files)
			r := verifyFiles(t, 2, files)
			if text := toJSON(t, r); !strings.Contains(text, secret) {
				t.Fatalf("nothing quotes the test: %s", text)
			}
			r.Redact()
			if text := toJSON(t, r); strings.Contains(text, secret) {
				t.Errorf("the test is still quoted: %s", text)
			}
		})
	}
}
