package add

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

const withReference = "time_limit = '5s'\nreference = 'cat.sh' # echoes\n"

func echoProblem(t *testing.T, config string) *suite.Suite {
	return suite.New(st.Problem(t, st.Files{
		"problem.toml": config, "cat.sh": st.Sh + "cat\n", "gen.sh": st.Sh + "echo $1\n",
		"tests/a/taken.in": "0\n", "tests/a/taken.ans": "0\n",
	}), st.Builder(t))
}

// made returns a test of echoProblem, with an entry if it is given the arguments of one.
func made(group, name, input string, args ...string) MadeTest {
	data := testcase.Bytes([]byte(input + "\n"))
	test := MadeTest{Name: name, Group: group, Case: testcase.Case{Input: data, Answer: data}}
	if args != nil {
		test.Entry = &problem.Generator{Program: program.Spec{Name: "gen.sh"}, Args: args, Seed: 7, Count: 1}
	}
	return test
}

// reload returns each test of the problem as it is on disk, as NAME=INPUT, with a * if it is generated.
func reload(t *testing.T, s *suite.Suite) (_ *suite.Suite, tests []string) {
	p, err := problem.Load(os.DirFS(s.Problem.Dir), s.Problem.ID, s.Problem.Dir)
	st.Must(t, err)
	s = suite.New(p, s.Builder)
	for _, test := range p.Tests {
		tc, err := s.Input(t.Context(), test)
		st.Must(t, err)
		input, err := tc.Input.ReadAll(t.Context())
		st.Must(t, err)
		if test.Generator != nil {
			test.Name += "*"
		}
		tests = append(tests, test.Name+"="+strings.TrimSpace(string(input)))
	}
	slices.Sort(tests)
	return s, tests
}

func TestMade(t *testing.T) {
	s := echoProblem(t, withReference)
	tests := []MadeTest{
		made("a", "taken", "1"), made("b", "big", "7", "{seed}"), made("b", "big-7", "3"),
		made("b", "other-bytes", "4", "5"), made("a", "again", "0"),
	}
	want := []string{"a/taken-2=1", "a/taken=0", "b/big-7*=7", "b/big-7-2=3", "b/other-bytes=4"}
	for _, added := range []int{4, 0} {
		r, err := Made(t.Context(), s, tests, "")
		st.Must(t, err)
		var got []string
		if s, got = reload(t, s); r.Added != added || !slices.Equal(got, want) {
			t.Errorf("added %d, for %q; want %d, for %q", r.Added, got, added, want)
		}
	}
}

func TestEntryOrFile(t *testing.T) {
	const entry = "\n[[generator]]\nname = \"big\"\nprogram = \"gen.sh\"\nargs = [\"2\"]\nseed = 7\ncount = 1\ngroup = \"a\"\n"
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, c := range map[string]struct {
		config, appended string
		brute            bool
	}{
		"plain":        {config: withReference, appended: entry},
		"Windows":      {config: "\ufeff" + crlf(withReference+"[checker]\nkind = 'lines'"), appended: crlf("\n" + entry)},
		"inline array": {config: withReference + "generator = [{name = 'g', program = 'gen.sh', count = 0}]\n"},
		"no reference": {config: "time_limit = '5s'\nbrute = 'cat.sh'\n"},
		"--brute":      {config: withReference, brute: true},
	} {
		s := echoProblem(t, c.config)
		if c.brute {
			st.Must(t, s.Problem.Override(problem.Overrides{Brute: filepath.Join(s.Problem.Dir, "cat.sh")}))
		}
		_, err := Made(t.Context(), s, []MadeTest{made("a", "big", "2", "2")}, "")
		st.Must(t, err)
		config, err := os.ReadFile(filepath.Join(s.Problem.Dir, problem.ConfigFile))
		st.Must(t, err)
		want := "a/big-7*=2"
		if c.appended == "" {
			want = "a/big=2"
		}
		if _, got := reload(t, s); string(config) != c.config+c.appended || !slices.Equal(got, []string{want, "a/taken=0"}) {
			t.Errorf("%s: got %q, and problem.toml is %q", name, got, config)
		}
	}
}

func TestWriteTakesBackEveryGroup(t *testing.T) {
	dir := t.TempDir()
	tests, release, err := lockTests(t.Context(), dir)
	st.Must(t, err)
	defer release()
	fresh := []*candidate{{Outcome: &Outcome{Name: "a/1"}, group: "a"}, {Outcome: &Outcome{Name: "b/1"}, group: "b"}}
	err = tests.write(t.Context(), fresh, func() error { return os.ErrClosed })
	if left, _ := filepath.Glob(filepath.Join(dir, "tests/*")); err == nil || len(left) > 0 {
		t.Errorf("got %v, and %q is left", err, left)
	}
}
