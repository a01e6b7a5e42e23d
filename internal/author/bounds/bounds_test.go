package bounds

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/grade/testcase"
)

func TestTestlibGoals(t *testing.T) {
	testenv.Need(t, "python3")
	// overview writes a log as testlib does, for an n from 1 to 9, or to 5 in a group with arguments.
	const overview = `import sys # registerValidation
n, most = int(input()), 5 if "--group" in sys.argv else 9
hit = {1: " min-value-hit", most: " max-value-hit"}.get(n, "")
if "--testOverviewLogFileName" in sys.argv:
    open(sys.argv[-1], "w").write(f'"n":{hit}\nfeature "even":{" hit" * (n == 2)}\nconstant-bounds "n": 1 9\nvariable "n"\n')
`
	const groups = "group = [{name = 'small', points = 1, validator_args = ['--group', 'small']}, {name = 'large', points = 1}]"
	for name, tc := range map[string]struct {
		validator, config string
		tests             [][2]string // group and input
		want              []string
	}{
		"all reached": {overview, "", [][2]string{{"", "1"}, {"", "2"}, {"", "9"}}, nil},
		"some missed": {overview, "", [][2]string{{"", "1"}, {"", "3"}}, []string{"no test has n at its greatest value", `no test has the feature "even"`}},
		"a subtask's bound is not the problem's": {overview, groups, [][2]string{{"small", "1"}, {"small", "5"}, {"large", "2"}},
			[]string{`no test of group "large" has n at its greatest value`}},
		"refuses the argument": {overview + "assert len(sys.argv) == 1", "", [][2]string{{"", "3"}}, nil},
		"not testlib":          {strings.ReplaceAll(overview, "registerValidation", ""), "", [][2]string{{"", "3"}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := suite.New(st.Problem(t, st.Files{"problem.toml": "time_limit = 5\nvalidator = 'valid.py'\n" + tc.config, "valid.py": tc.validator}), st.Builder(t))
			all := Goals{}
			for _, test := range tc.tests {
				reason, goals, err := Of(t.Context(), s, testcase.Case{Input: testcase.Bytes([]byte(test[1] + "\n"))}, test[0])
				if reason != "" || err != nil {
					t.Fatal(reason, err)
				}
				all.Add(goals)
			}
			var missed []string
			for _, g := range all.Missed() {
				missed = append(missed, g.Missed())
			}
			if !slices.Equal(missed, tc.want) {
				t.Errorf("got %q", missed)
			}
		})
	}
}

// The goals of any log come back whole from the cache.
func FuzzOverview(f *testing.F) {
	f.Add("\"a \"b\":\": max-value-hit\nfeature \"x\": hit\n\":\n\"\n")
	f.Fuzz(func(t *testing.T, log string) {
		goals, back := parseOverview("v", log), Goals{}
		text, err := json.Marshal(goals)
		st.Must(t, err)
		if st.Must(t, json.Unmarshal(text, &back)); !maps.Equal(goals, back) {
			t.Errorf("%v came back as %v", goals, back)
		}
	})
}
