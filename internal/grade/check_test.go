package grade

import (
	"slices"
	"testing"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

func TestATestsOwnRules(t *testing.T) {
	b := st.Builder(t)
	load := func(config string) *problem.Problem {
		return st.Problem(t, st.Files{
			"problem.toml": "time_limit = 5\n" + config, "check.sh": st.Sh + `shift 3; eval "echo points \$$# >&2"; exit 7`,
			"tests/1.in": "", "tests/1.ans": "yes", "tests/2.in": "", "tests/2.ans": "yes",
		})
	}
	compared := load("")
	compared.Tests[1].Rules.Compare = &checker.Checker{IgnoreCase: true}

	// The checker's score is its last argument.
	const tool = "[checker]\nkind = 'testlib'\nprogram = 'check.sh'\nargs = ['1']"
	argued, twice := load(tool), load(tool)
	argued.Tests[1].Rules = problem.Rules{Args: []string{"2"}, MaxScore: 8}
	twice.Checker.Tools = slices.Repeat(twice.Checker.Tools, 3)
	twice.Checker.Tools[1].Args = []string{"0.5"}

	for p, want := range map[*problem.Problem][]float64{compared: {0, 1}, argued: {1, 0.25}, twice: {0.5, 0.5}} {
		s := suite.New(p, b)
		for i, test := range p.Tests {
			tc, err := s.Load(t.Context(), test)
			st.Must(t, err)
			c, err := Check(t.Context(), s, tc, testcase.Bytes([]byte("YES")))
			if err != nil || c.Earned() != want[i] {
				t.Errorf("got %+v, %v; want a share of %v", c, err, want[i])
			}
		}
	}
}
