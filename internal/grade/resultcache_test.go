package grade

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// A regrader grades as separate calls of the judge would, on one cache.
type regrader struct {
	*testing.T
	builder *program.Builder
	files   st.Files
	machine string
}

func newRegrader(t *testing.T, more st.Files) *regrader {
	g := &regrader{T: t, builder: st.Builder(t), files: st.Files{
		"problem.toml": "time_limit = 5\nreference = 'ref.sh'\n[[generator]]\nname = 'g'\nprogram = 'gen.sh'\ncount = 3\n",
		"ref.sh":       sum, "gen.sh": st.Sh + "echo $1 10", "tests/1.in": "1 2\n",
	}}
	maps.Copy(g.files, more)
	return g
}

func (g *regrader) grade(source string, o Options) *result.Result {
	g.Helper()
	p := st.Problem(g, g.files)
	p.ID, p.Origin = "sum", "sum"
	s := suite.New(p, g.builder)
	o.Cache = NewResultCache(s, ForGrading)
	o.Cache.machine = g.machine + "host"
	defer o.Cache.Save()
	return mustRun(g.T, s, st.Program(g, g.builder, "sol.sh", source), o)
}

func (g *regrader) want(why string, r *result.Result, verdict result.Verdict, cached bool) {
	g.Helper()
	if r.Verdict != verdict || r.Cached != cached {
		g.Errorf("%s: %s, cached %t; want %s, cached %t", why, r.Verdict, r.Cached, verdict, cached)
	}
}

func TestAHitNeedsNothingButTheResults(t *testing.T) {
	g := newRegrader(t, nil)
	const fails = st.Sh + "echo 3"
	first := g.grade(fails, Options{Jobs: 4})
	g.want("cold", first, result.WA, false)
	folders := func() (others []string) {
		entries, err := os.ReadDir(g.builder.Cache.Root())
		st.Must(t, err)
		for _, e := range entries {
			if e.IsDir() && e.Name() != string(ForGrading) && e.Name() != ".tmp" {
				others = append(others, e.Name())
			}
		}
		return others
	}
	for _, name := range folders() {
		st.Must(t, os.RemoveAll(filepath.Join(g.builder.Cache.Root(), name)))
	}
	again := g.grade(fails, Options{Jobs: 4})
	first.Cached = true
	if diff := cmp.Diff(first, again); diff != "" || folders() != nil {
		t.Errorf("the repeat made %v, and differs:\n%s", folders(), diff)
	}
}

func TestOnlyWhatChangedRuns(t *testing.T) {
	g := newRegrader(t, nil)
	first := g.grade(sum, Options{})
	g.files["tests/2.in"] = "5 5\n"
	g.files["gen.sh"] += " # the same tests"
	after := g.grade(sum, Options{})
	g.want("a new test", after, result.AC, false)
	// No two runs take the same microseconds.
	if diff := cmp.Diff(first.Cases, append(after.Cases[:1], after.Cases[2:]...)); diff != "" {
		t.Errorf("old tests ran again:\n%s", diff)
	}
	g.want("a repeat", g.grade(sum, Options{}), result.AC, true)
	g.want("another limit", g.grade(sum, Options{MemoryLimit: 99 << 20}), result.AC, false)
	g.files["tests/1.ans"] = "3.0\n"
	g.want("another answer", g.grade(sum, Options{}), result.WA, false)
	g.files["problem.toml"] += "[checker]\nkind = 'floats'\n"
	g.want("another checker", g.grade(sum, Options{}), result.AC, false)
}

func TestTimeOutsStayOnTheirMachine(t *testing.T) {
	g := newRegrader(t, nil)
	const spins = st.Sh + "while :; do :; done"
	short := Options{TimeLimit: 50e6}
	g.grade(sum, Options{})
	g.grade(spins, short)
	g.want("here", g.grade(spins, short), result.TLE, true)
	g.machine = "another "
	g.want("elsewhere", g.grade(spins, short), result.TLE, false)
	g.want("a quick program elsewhere", g.grade(sum, Options{}), result.AC, true)
}

func TestAJudgeErrorIsNotCached(t *testing.T) {
	g := newRegrader(t, st.Files{"check.sh": st.Sh + "exit 9"})
	g.files["problem.toml"] += "[checker]\nkind = 'icpc'\nprogram = 'check.sh'\n"
	for range 2 {
		g.want("a broken checker", g.grade(sum, Options{}), result.JE, false)
	}
}

func TestResultsHoldNothingHidden(t *testing.T) {
	g := newRegrader(t, st.Files{"tests/secret/1.in": "7654321 1000000\n"})
	g.files["problem.toml"] += "[[group]]\nname = 'secret'\nhidden = true\n"
	g.want("cold", g.grade(st.Sh+"cat", Options{All: true}), result.WA, false)
	records, _ := filepath.Glob(filepath.Join(g.builder.Cache.Root(), string(ForGrading), "*"))
	var all []byte
	for _, record := range records {
		data, err := os.ReadFile(record)
		st.Must(t, err)
		all = append(all, data...)
	}
	if text := string(all); len(records) != 2 || strings.Contains(text, "654321") || !strings.Contains(text, "3 10") {
		t.Errorf("%d records, want one of contents and one of results, with only the open tests:\n%s", len(records), text)
	}
}
