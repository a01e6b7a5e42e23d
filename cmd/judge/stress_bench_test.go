package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/stress"
	"github.com/judge/judge/runner"
)

// smallestKnown is the size in bytes of the smallest failing input that any search
// has found, for each wrong solution that fails on a tiny input.
var smallestKnown = map[string]int64{
	"re_25_patterns.cpp":       61,
	"re_past_left_wall.cpp":    11,
	"wa_boss_needs_u.c":        10,
	"wa_corners_only.cpp":      48,
	"wa_dead_block.cpp":        66,
	"wa_diamond_twice.cpp":     82,
	"wa_empty_revives.c":       14,
	"wa_erases_pusher.c":       62,
	"wa_first_column.c":        11,
	"wa_hurt_when_blocked.c":   48,
	"wa_new_cells_only.cpp":    62,
	"wa_one_branch.cpp":        58,
	"wa_orders_the_dead.cpp":   52,
	"wa_repeated_row.c":        11,
	"wa_reverse_discovery.c":   86,
	"wa_row_of_r.c":            11,
	"wa_stale_marks.c":         52,
	"wa_top_row_first.c":       13,
	"wa_zero_health_lives.cpp": 48,
}

// smallestOfShape is the smallest failing input of each problem in testdata/shapes, model-labelled.
var smallestOfShape = map[string]string{
	"array":   "3\n1 2 1\n",
	"cases":   "2\n1\n2\n1\n1\n",
	"edges":   "2 2\n1 2\n1 2\n",
	"grid":    "2 2\n.#\n##\n",
	"queries": "2 1\n1 2\n1 2\n",
	"tree":    "4\n1 2\n1 3\n1 4\n",
	"word":    "5\nababa\n",
}

// runStress runs judge stress, and returns its result and how long it took.
func runStress(t testing.TB, args ...string) (r stress.Result, seconds float64) {
	t.Helper()
	cmd := exec.Command(judge, append([]string{"stress", "--json"}, args...)...)
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+sharedCache)
	start := time.Now()
	out, err := cmd.Output()
	if json.Unmarshal(out, &r) != nil || cmd.ProcessState.ExitCode() > 1 {
		t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return r, time.Since(start).Seconds()
}

// shapeProblem writes the problem of a shape, with its wrong solution in WRONG.c.
func shapeProblem(t testing.TB, shape string) string {
	testenv.Need(t, "gcc")
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/shapes")); err != nil {
		t.Fatal(err)
	}
	for _, role := range []string{"GENERATOR", "VALIDATOR", "REFERENCE", "WRONG"} {
		testenv.Write(t, filepath.Join(dir, role+".c"), fmt.Sprintf("#define ROLE %s\n#include \"%s.h\"\n", role, shape))
	}
	testenv.Write(t, dir+"/problem.toml", `time_limit = 1
reference = "REFERENCE.c"
validator = "VALIDATOR.c"
[[generator]]
name = "large"
program = "GENERATOR.c"
`)
	return dir
}

// A wrongSolution has the size of its smallest failing input, or 0 if that is unknown.
type wrongSolution struct {
	name, problem, program string
	smallest               int64
	flags                  []string
}

// benchmarkStress reports the share of solutions caught, the size of the inputs found
// relative to the smallest known, and the time.
func benchmarkStress(b *testing.B, solutions []wrongSolution) {
	for _, q := range solutions { // build first, so that compiling is not timed
		runStress(b, q.problem, q.program, "--budget", "1ms")
	}
	var ratios, times []float64
	caught, seed := 0, 0
	for b.Loop() {
		seed++
		for _, q := range solutions {
			r, seconds := runStress(b, append([]string{q.problem, q.program, "--seed", fmt.Sprint(seed)}, q.flags...)...)
			if times = append(times, seconds); !r.Found {
				b.Errorf("%s was not caught with seed %d", q.name, seed)
				continue
			}
			if caught++; q.smallest > 0 {
				ratios = append(ratios, float64(r.Bytes)/float64(q.smallest))
			}
			if testing.Verbose() {
				b.Logf("%s: %s, %d to %d bytes (smallest known %d), %d runs, %.1f s", q.name, r.Verdict, r.OriginalBytes, r.Bytes, q.smallest, r.Runs, seconds)
			}
		}
	}
	b.ReportMetric(100*float64(caught)/float64(len(times)), "%-caught")
	b.ReportMetric(testenv.Median(ratios), "x-smallest-median")
	b.ReportMetric(slices.Max(ratios), "x-smallest-worst")
	b.ReportMetric(testenv.Median(times), "s-median")
}

// BenchmarkStressBuiltins stress-tests every wrong example solution.
func BenchmarkStressBuiltins(b *testing.B) {
	testenv.Need(b, "gcc", "g++")
	var solutions []wrongSolution
	files, _ := filepath.Glob(filepath.Join(repository, "problems/*/solutions/*"))
	for _, file := range files {
		if name := filepath.Base(file); !strings.HasPrefix(name, "ac_") {
			solutions = append(solutions, wrongSolution{name, filepath.Base(filepath.Dir(filepath.Dir(file))), file, smallestKnown[name], nil})
		}
	}
	benchmarkStress(b, solutions)
}

// BenchmarkStressShapes starts from inputs of over 20 KB, in problems on disk.
func BenchmarkStressShapes(b *testing.B) {
	var solutions []wrongSolution
	for shape, smallest := range smallestOfShape {
		dir := shapeProblem(b, shape)
		solutions = append(solutions, wrongSolution{shape, dir, dir + "/WRONG.c", int64(len(smallest)), nil})
	}
	benchmarkStress(b, solutions)
}

// BenchmarkStressSpec gives each shape a spec in place of its generator and its validator.
// It searches from the spec, and shrinks the generator's input of over 20 KB.
func BenchmarkStressSpec(b *testing.B) {
	var searched, stored []wrongSolution
	for shape, smallest := range smallestOfShape {
		dir := shapeProblem(b, shape)
		large, err := exec.Command(testenv.CompileC(b, fmt.Sprintf("#include %q\n", dir+"/GENERATOR.c")), "1").Output()
		if err != nil {
			b.Fatal(err)
		}
		testenv.Write(b, dir+"/large.txt", string(large))
		testenv.Write(b, dir+"/problem.toml", fmt.Sprintf("time_limit = 1\nreference = 'REFERENCE.c'\nspec = '%s.spec'\n", shape))
		q := wrongSolution{shape, dir, dir + "/WRONG.c", int64(len(smallest)), nil}
		searched = append(searched, q)
		q.flags = []string{"--from", dir + "/large.txt"}
		stored = append(stored, q)
	}
	b.Run("search", func(b *testing.B) { benchmarkStress(b, searched) })
	b.Run("from", func(b *testing.B) { benchmarkStress(b, stored) })
}

// BenchmarkStressRate compares the inputs tried per second with the runs per second
// of the same program in a bare runner, both on all cores. The problem is bossroom
// with one generator of small inputs.
func BenchmarkStressRate(b *testing.B) {
	source, err := os.ReadFile(filepath.Join(repository, "problems/bossroom/solutions/ac_table.c"))
	if err != nil {
		b.Fatal(err)
	}
	exe, dir := testenv.CompileC(b, string(source), "-static"), b.TempDir()
	testenv.Write(b, dir+"/problem.toml", `time_limit = 1
reference = "builtin:bossroom/solve"
validator = "builtin:bossroom/validate"
[[generator]]
name = "small"
program = "builtin:bossroom/generate"
args = ["lasting", "4-12", "4-12", "1-6", "{seed}"]
`)
	r, err := runner.New(runner.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer r.Close()
	limits := runner.Limits{CPU: time.Second, Wall: 4 * time.Second, Memory: 256 << 20, Output: 64 << 20}
	var ratios, rates []float64
	for b.Loop() {
		const starts = 500
		var jobs sync.WaitGroup
		start := time.Now()
		for range runtime.GOMAXPROCS(0) {
			jobs.Go(func() {
				for range starts {
					cmd := runner.Command{Args: []string{exe}, Stdin: bytes.NewReader([]byte("1 1 1\nR\nA\n")), Stdout: new(bytes.Buffer), Stderr: io.Discard, Limits: limits}
					if result, err := r.Run(b.Context(), cmd); err != nil || result.Status != runner.OK {
						b.Error(result, err)
					}
				}
			})
		}
		jobs.Wait()
		alone := float64(starts*runtime.GOMAXPROCS(0)) / time.Since(start).Seconds()
		result, seconds := runStress(b, dir, exe, "--budget", "1s")
		rate := float64(result.Inputs) / seconds
		rates, ratios = append(rates, rate), append(ratios, rate/alone)
	}
	b.ReportMetric(testenv.Median(rates), "inputs/s")
	b.ReportMetric(testenv.Median(ratios), "x-runner")
}
