package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/runner"
)

const sumSource = `#include <stdio.h>
int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b) < 0; }`

// timedCommand returns a function that runs a command with the given cache. It must succeed.
func timedCommand(b *testing.B, cache string, args ...string) func() {
	return func() {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "JUDGE_CACHE="+cache)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%q: %v\n%s", args, err, out)
		}
	}
}

// sumProblem writes a problem with the given number of tiny tests.
func sumProblem(b *testing.B, tests int) string {
	dir := b.TempDir()
	testenv.Write(b, dir+"/problem.toml", "time_limit = 10\noutput_limit = 1024\n")
	for i := range tests {
		testenv.Write(b, fmt.Sprintf("%s/tests/%d.in", dir, i), fmt.Sprintln(i, 1))
		testenv.Write(b, fmt.Sprintf("%s/tests/%d.ans", dir, i), fmt.Sprintln(i+1))
	}
	return dir
}

// BenchmarkOneCachedTest times `judge run` from start to exit, against `judge version`.
func BenchmarkOneCachedTest(b *testing.B) {
	testenv.Need(b, "g++")
	solution := filepath.Join(repository, "problems/bossroom/solutions/ac_interval.cpp")
	ms := testenv.Race(b,
		timedCommand(b, sharedCache, judge, "run", "bossroom", solution, "--test", "sample/1"),
		timedCommand(b, sharedCache, judge, "version"))
	b.ReportMetric(ms[0], "ms")
	b.ReportMetric(ms[0]/ms[1], "x-version")
}

// BenchmarkTinyTests compares 200 tests, one at a time, with a shell loop that writes no file.
func BenchmarkTinyTests(b *testing.B) {
	testenv.Need(b, "bash", "timeout", "diff")
	dir, exe := sumProblem(b, 200), testenv.CompileC(b, sumSource, "-static")
	const loop = `for f in "$1"/tests/*.in; do timeout 2 "$2" <"$f" | diff -w - "${f%.in}.ans" || exit 1; done`
	ms := testenv.Race(b,
		timedCommand(b, sharedCache, judge, "run", "-j", "1", dir, exe),
		timedCommand(b, "", "bash", "-c", loop, "loop", dir, exe))
	b.ReportMetric(ms[0], "ms")
	b.ReportMetric(ms[0]/ms[1], "x-shell-loop")
}

// bareStarts returns a function that starts a command on each input of a built-in problem,
// jobs at a time. It discards the output.
func bareStarts(b *testing.B, id string, jobs int, args ...string) func() {
	dir := b.TempDir() + "/tests"
	timedCommand(b, sharedCache, judge, "export", "--format", "tests", id, dir)()
	inputs, _ := filepath.Glob(dir + "/*.in")
	return func() {
		var next atomic.Int64
		var running sync.WaitGroup
		for range jobs {
			running.Go(func() {
				for i := int(next.Add(1)) - 1; i < len(inputs); i = int(next.Add(1)) - 1 {
					cmd := exec.Command(args[0], args[1:]...)
					in, err := os.Open(inputs[i])
					if cmd.Stdin = in; err == nil {
						err = cmd.Run()
						in.Close()
					}
					if err != nil {
						b.Error(inputs[i], err)
						return
					}
				}
			})
		}
		running.Wait()
	}
}

// BenchmarkSuite compares a whole built-in suite with running the program directly
// on each input in turn, and a cold cache with a warm one.
func BenchmarkSuite(b *testing.B) {
	testenv.Need(b, "g++")
	for id, solution := range map[string]string{"bossroom": "ac_interval.cpp", "knights": "ac_rectangles.cpp"} {
		b.Run(id, func(b *testing.B) {
			dir := b.TempDir()
			exe, cold := dir+"/solution", dir+"/cache"
			timedCommand(b, "", "g++", "-O2", "-o", exe, filepath.Join(repository, "problems", id, "solutions", solution))()
			caches := 0
			ms := testenv.Race(b, bareStarts(b, id, 1, exe),
				timedCommand(b, sharedCache, judge, "run", id, exe),
				timedCommand(b, sharedCache, judge, "run", id, exe, "-j", "1"),
				func() { caches++; timedCommand(b, fmt.Sprint(cold, caches), judge, "run", id, exe)() })
			b.ReportMetric(ms[0], "direct-ms")
			b.ReportMetric(ms[1]/ms[0], "x-direct")
			b.ReportMetric(ms[2]/ms[0], "j1-x-direct")
			b.ReportMetric(ms[3]-ms[1], "cold-extra-ms")
		})
	}
}

// BenchmarkJavaSuite compares a whole suite in Java with `java -cp DIR Main` on each input,
// both on all cores.
func BenchmarkJavaSuite(b *testing.B) {
	testenv.Need(b, "javac", "java")
	dir, solution := b.TempDir(), filepath.Join(repository, "problems/bossroom/solutions/ac_last_index.java")
	timedCommand(b, "", "javac", "-d", dir, solution)()
	ms := testenv.Race(b,
		bareStarts(b, "bossroom", runtime.GOMAXPROCS(0), "java", "-cp", dir, "Main"),
		timedCommand(b, sharedCache, judge, "run", "bossroom", solution))
	b.ReportMetric(ms[0], "direct-ms")
	b.ReportMetric(ms[1]/ms[0], "x-direct")
}

// peakMiB returns the peak memory of a judge command, its child processes included.
func peakMiB(b *testing.B, args ...string) float64 {
	r, err := runner.New(runner.Options{Isolation: runner.None})
	if err != nil {
		b.Fatal(err)
	}
	defer r.Close()
	var stderr bytes.Buffer
	res, err := r.Run(b.Context(), runner.Command{
		Args:   append([]string{judge}, args...),
		Env:    append(os.Environ(), "JUDGE_CACHE="+sharedCache),
		Stdout: io.Discard, Stderr: &stderr,
		Limits: runner.Limits{Wall: 10 * time.Minute, Scratch: 4 << 30, Processes: 4096},
	})
	if err != nil || res.Status != runner.OK {
		b.Fatalf("%+v, %v\n%s", res, err, &stderr)
	}
	return float64(res.Memory) / (1 << 20)
}

func BenchmarkOwnMemory(b *testing.B) {
	report := func(b *testing.B, dir, exe string) {
		var peak float64
		for b.Loop() {
			peak = max(peak, peakMiB(b, "run", dir, exe))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(peak, "MiB")
	}
	b.Run("500MB-test", func(b *testing.B) {
		dir := sumProblem(b, 0)
		testenv.Write(b, dir+"/tests/1.in", "")
		timedCommand(b, "", "sh", "-c", `cd "$0/tests" && yes 123456789 | head -c 500000000 >1.in && ln 1.in 1.ans`, dir)()
		report(b, dir, "/bin/cat")
	})
	b.Run("10000-tests", func(b *testing.B) {
		report(b, sumProblem(b, 10_000), testenv.CompileC(b, sumSource))
	})
}
