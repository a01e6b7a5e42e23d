package grade

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

const sum = st.Sh + "read a b; echo $((a + b))"

func sumProblem(t *testing.T, config string) *problem.Problem {
	return st.Problem(t, st.Files{
		"problem.toml":      "time_limit = '1s'\nmemory_limit = 32\noutput_limit = '2MiB'\n" + config,
		"tests/sample/1.in": "1 2\n", "tests/sample/1.ans": "3\n",
		"tests/2.in": "\xef\xbb\xbf2 2\r\n", "tests/2.ans": "\xff\xfe4\x00\r\x00\n\x00",
	})
}

func mustRun(t *testing.T, s *suite.Suite, prog *program.Program, o Options) *result.Result {
	t.Helper()
	r, err := Run(t.Context(), s, prog, o)
	st.Must(t, err)
	return r
}

func TestVerdicts(t *testing.T) {
	testenv.Need(t, "gcc")
	b := st.Builder(t)
	s := suite.New(sumProblem(t, ""), b)
	c := func(body string) string {
		return "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nvolatile char big[100<<20];\nint main(){" + body + "}"
	}
	for _, tc := range []struct {
		name, source string
		verdict      result.Verdict
		message      string
		limit        time.Duration
	}{
		{"right.sh", sum, result.AC, "", 0},
		{"blanks.sh", st.Sh + `read a b; printf ' %s \r\n\n' $((a + b))`, result.AC, "", 0},
		{"spills.c", c(`int a,b; scanf("%d%d",&a,&b); printf("%1000000d",a+b);`), result.AC, "", 0},
		{"wrong.sh", st.Sh + "echo 5", result.WA, `expected "3", found "5"`, 0},
		{"silent.sh", st.Sh, result.WA, `"3"`, 0},
		{"exit.sh", sum + "; exit 7", result.RE, "exit code 7", 0},
		{"segv.c", c(`*(volatile int*)8 = 1;`), result.RE, "segmentation fault (SIGSEGV): likely", 0},
		{"abort.c", c(`abort();`), result.RE, "SIGABRT", 0},
		{"spin.c", c(`for(;;) big[0]++;`), result.TLE, "time limit of 50 ms", 50 * time.Millisecond},
		{"sleep.c", c(`sleep(20);`), result.TLE, "wall limit of 1.3 s", 100 * time.Millisecond},
		{"fill.c", c(`for(int i=0;i<sizeof big;i+=4096) big[i]=1;`), result.MLE, "memory limit of 32 MiB", 0},
		{"flood.c", c(`for(int i=0;i<1000;i++) printf("%9999d",i);`), result.OLE, "output limit of 2 MiB", 0},
		{"debug.c", c(`for(int i=0;i<1000;i++) fprintf(stderr,"%9999d",i);`), result.OLE, "on stderr", 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			r := mustRun(t, s, st.Program(t, b, tc.name, tc.source), Options{TimeLimit: tc.limit})
			want, score := []result.Verdict{tc.verdict, result.Skip}, 0.0
			if tc.verdict == result.AC {
				want, score = []result.Verdict{result.AC, result.AC}, 100
			}
			if r.Verdict != tc.verdict || !slices.Equal(verdictsOf(r), want) || r.Score != score || r.MaxScore != 100 ||
				!strings.Contains(r.Cases[0].Message, tc.message) {
				t.Errorf("want %s with %q, got %+v", tc.verdict, tc.message, r)
			}
		})
	}
}

func TestFailureShowsWhatHappenedAndSurvivesJSON(t *testing.T) {
	b := st.Builder(t)
	prog := st.Program(t, b, "a.sh", st.Sh+`printf '\377\033x\n'; echo oops >&2; read a b; [ $a = 1 ] || exit 9`)
	r := mustRun(t, suite.New(sumProblem(t, ""), b), prog, Options{All: true, Digest: true})
	stderr := result.Excerpt{Text: "oops\n", Size: 5}
	for i, want := range []*result.Failure{{
		Input:    result.Excerpt{Text: "1 2\n", Size: 4},
		Expected: result.Excerpt{Text: "3\n", Size: 2, Mark: &result.Mark{Line: 1}},
		Got:      result.Excerpt{Text: "\\xff\x1bx\n", Size: 4, Mark: &result.Mark{Line: 1}},
		Stderr:   stderr,
	}, {
		Input:    result.Excerpt{Text: "2 2\n", Size: 4},
		Expected: result.Excerpt{Text: "4\n", Size: 2},
		Got:      result.Excerpt{Text: "\\xff\x1bx\n", Size: 4},
		Stderr:   stderr, ExitCode: 9,
	}} {
		got := r.Cases[i].Failure
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(result.Failure{}, "InputPath")); diff != "" {
			t.Fatal(diff)
		}
		if input, err := os.ReadFile(got.InputPath); string(input) != want.Input.Text {
			t.Errorf("the input's path holds %q, %v", input, err)
		}
	}

	doc, err := json.Marshal(r)
	st.Must(t, err)
	var back *result.Result
	st.Must(t, json.Unmarshal(doc, &back))
	if diff := cmp.Diff(r, back); diff != "" {
		t.Error(diff)
	}
	for _, promised := range []string{
		`"schema":1,`, `"problem":"sum"`, `"suite":"` + r.Suite[:64], `"verdict":"WA"`, `"score":0,`, `"max_score":100,`, `"isolation":"`,
		`"language":"`, `"cases":[{"name":"sample/1","group":"sample","verdict":"WA","cpu_ms":`, `"wall_ms":`, `"memory_kib":`, `"message":`,
	} {
		if !strings.Contains(string(doc), promised) {
			t.Errorf("no %s in %s", promised, doc)
		}
	}
}

func TestCompileErrorSkipsEveryTest(t *testing.T) {
	testenv.Need(t, "gcc")
	b := st.Builder(t)
	r := mustRun(t, suite.New(sumProblem(t, ""), b), st.Program(t, b, "a.c", "int main() { return unheard_of; }"), Options{})
	if r.Verdict != result.CE || !strings.Contains(r.CompileOutput, "unheard_of") || r.Score != 0 || r.MaxScore != 100 ||
		!slices.Equal(verdictsOf(r), []result.Verdict{result.Skip, result.Skip}) {
		t.Errorf("%+v", r)
	}
}

func TestMissingCompilerIsAnError(t *testing.T) {
	b := st.Builder(t)
	s := suite.New(sumProblem(t, ""), b)
	t.Setenv("PATH", t.TempDir())
	r, err := Run(t.Context(), s, st.Program(t, b, "a.rs", "fn main() {}"), Options{})
	if _, ok := errors.AsType[*program.MissingToolError](err); !ok {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestFaultyReferenceIsOneJE(t *testing.T) {
	testenv.Need(t, "gcc")
	b := st.Builder(t)
	for name, source := range map[string]string{"ref.sh": st.Sh + "echo broken >&2; exit 1", "ref.c": "broken"} {
		p := st.Problem(t, st.Files{
			"problem.toml": "time_limit = 1\nreference = '" + name + "'", name: source,
			"tests/1.in": "1 2\n", "tests/1.ans": "3\n", "tests/2.in": "1 3\n", "tests/3.in": "1 4\n",
		})
		r := mustRun(t, suite.New(p, b), st.Program(t, b, "a.sh", sum), Options{Jobs: 3})
		if m := r.Cases[1].Message; r.Verdict != result.JE || !slices.Equal(verdictsOf(r), []result.Verdict{result.AC, result.JE, result.Skip}) ||
			!strings.Contains(m, name) || !strings.Contains(m, "broken") {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestProblemsThatCannotJudgeAreErrors(t *testing.T) {
	b := st.Builder(t)
	for want, spoil := range map[string]func(*problem.Problem){
		"has no tests":  func(p *problem.Problem) { p.Tests = nil },
		"has no answer": func(p *problem.Problem) { p.Tests[1].Answer = nil },
	} {
		p := sumProblem(t, "")
		spoil(p)
		if r, err := Run(t.Context(), suite.New(p, b), st.Program(t, b, "a.sh", sum), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %+v, %v; want %q", r, err, want)
		}
	}
}

func TestOptions(t *testing.T) {
	testenv.Need(t, "python3")
	b := st.Builder(t)
	s := suite.New(sumProblem(t, "[language.python]\ntime_factor = 3\ntime_extra = '2s'"), b)
	prog := st.Program(t, b, "a.py", "print(4)")
	var seen []string
	r := mustRun(t, s, prog, Options{Test: "2", Digest: true, Progress: func(p Progress) {
		seen = append(seen, fmt.Sprint(p.Building, p.Done, p.Total, p.Case != nil))
	}})
	if r.Verdict != result.AC || !r.Partial || !slices.Equal(verdictsOf(r), []result.Verdict{result.Skip, result.AC}) || r.Limits != (result.Limits{CPU: 5000, Wall: 16000, MemoryKiB: 32 << 10, OutputKiB: 2 << 10}) {
		t.Errorf("%+v", r)
	}
	if want := []string{"true 0 1 false", "false 0 1 false", "false 1 1 true"}; !slices.Equal(seen, want) {
		t.Errorf("progress %q, want %q", seen, want)
	}
	other := mustRun(t, s, prog, Options{TimeLimit: 2 * time.Second, MemoryLimit: 64 << 20, Digest: true})
	if other.Partial || other.Limits != (result.Limits{CPU: 2000, Wall: 7000, MemoryKiB: 64 << 10, OutputKiB: 2 << 10}) || other.Suite == r.Suite {
		t.Errorf("%+v", other)
	}
}

func TestInterruptGivesNoResult(t *testing.T) {
	b := st.Builder(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	r, err := Run(ctx, suite.New(sumProblem(t, ""), b), st.Program(t, b, "a.sh", st.Sh+"sleep 3"), Options{})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestJobsNeverChangeARealResult(t *testing.T) {
	b := st.Builder(t)
	prog := st.Program(t, b, "a.sh", st.Sh+`read v pause; sleep $pause; [ $v = RE ] && exit 1; echo $v`)
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 2))
		shape, verdicts := randomProblem(rng)
		files := st.Files{"problem.toml": "time_limit = 5"}
		for i := range verdicts {
			if verdicts[i].Failed() && verdicts[i] != result.RE {
				verdicts[i] = result.WA
			}
			files[fmt.Sprintf("tests/%d.in", i)] = fmt.Sprintf("%s 0.00%d\n", verdicts[i], rng.IntN(10))
			files[fmt.Sprintf("tests/%d.ans", i)] = "AC"
		}
		p := st.Problem(t, files)
		p.Groups = shape.Groups
		for i := range p.Tests {
			p.Tests[i].Group = shape.Tests[i].Group
		}
		s := suite.New(p, b)
		one, many := mustRun(t, s, prog, Options{Jobs: 1}), mustRun(t, s, prog, Options{Jobs: 2 + rng.IntN(6)})
		if want := modelRun(p, verdicts); !slices.Equal(verdictsOf(one), want) {
			t.Errorf("seed %d: got %v, want %v", seed, verdictsOf(one), want)
		}
		if diff := cmp.Diff(one, many, cmpopts.IgnoreFields(result.Case{}, "CPU", "Wall", "MemoryKiB")); diff != "" {
			t.Errorf("seed %d:\n%s", seed, diff)
		}
	}
}
