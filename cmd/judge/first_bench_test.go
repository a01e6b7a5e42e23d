package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

// testlibProblem asks for the largest of some numbers. Its wrong solution fails if all are negative.
var testlibProblem = map[string]string{
	"gen.cpp": `#include "testlib.h"
int main(int argc, char **argv) {
	registerGen(argc, argv, 1);
	std::vector<int> a(rnd.next(1, 8));
	for (int &x : a) x = rnd.next(-100, 100);
	println(a.size());
	println(a);
}`,
	"val.cpp": `#include "testlib.h"
int main(int argc, char **argv) {
	registerValidation(argc, argv);
	int n = inf.readInt(1, 100000, "n");
	inf.readEoln();
	inf.readInts(n, -100, 100, "a");
	inf.readEoln();
	inf.readEof();
}`,
	"ref.cpp": `#include <bits/stdc++.h>
int main() {
	int n;
	std::cin >> n;
	std::vector<int> a(n);
	for (int &x : a) std::cin >> x;
	std::cout << *std::max_element(a.begin(), a.end()) << "\n";
}`,
	"sol.cpp": `#include <bits/stdc++.h>
int main() {
	int n, x, best = 0;
	for (std::cin >> n; n-- && std::cin >> x;) best = std::max(best, x);
	std::cout << best << "\n";
}`,
}

// BenchmarkFirstStress times a whole stress of a new problem, until it has printed the smallest
// failing input, against building the four programs with g++ -O2 one after another. The cache is
// empty, or has seen another such problem. $TESTLIB names a folder that holds testlib.h.
func BenchmarkFirstStress(b *testing.B) {
	testlib := os.Getenv("TESTLIB")
	if testlib == "" {
		b.Skip("set TESTLIB to a folder that holds testlib.h")
	}
	testenv.Need(b, "g++")
	serial := 0
	newProblem := func() string {
		dir := b.TempDir()
		serial++
		for name, source := range testlibProblem {
			testenv.Write(b, filepath.Join(dir, name), fmt.Sprintln(source, "//", serial))
		}
		testenv.Write(b, dir+"/tests/sample/1.in", "2\n1 2\n")
		testenv.Write(b, dir+"/tests/sample/1.ans", "2\n")
		testenv.Write(b, dir+"/problem.toml", "time_limit = 1\nreference = 'ref.cpp'\nvalidator = 'val.cpp'\n[[generator]]\nname = 'random'\nprogram = 'gen.cpp'\n")
		return dir
	}
	stress := func(cache string) (seconds float64) {
		dir := newProblem()
		cmd := exec.Command(judge, "stress", dir, dir+"/sol.cpp", "--include", testlib, "--seed", "1", "--json")
		cmd.Env = append(os.Environ(), "JUDGE_CACHE="+cache, "JUDGE_WAIT=")
		start := time.Now()
		out, _ := cmd.CombinedOutput()
		seconds = time.Since(start).Seconds()
		if !strings.Contains(string(out), `"WA"`) {
			b.Fatalf("the solution was not caught:\n%s", out)
		}
		awaitHeaders(b, cache)
		return seconds
	}
	var empty, seen, peer []float64
	for b.Loop() {
		dir, start := newProblem(), time.Now()
		for name := range testlibProblem {
			must(b, exec.Command("g++", "-O2", "-I", testlib, "-o", dir+"/a", filepath.Join(dir, name)).Run())
		}
		cache := b.TempDir()
		peer, empty, seen = append(peer, time.Since(start).Seconds()), append(empty, stress(cache)), append(seen, stress(cache))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(testenv.Median(peer), "s-O2")
	b.ReportMetric(testenv.Median(empty)/testenv.Median(peer), "x-O2-empty")
	b.ReportMetric(testenv.Median(seen)/testenv.Median(peer), "x-O2-seen")
}
