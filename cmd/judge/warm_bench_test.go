package main

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

// stressRate returns the inputs a second of a search that finds nothing, from start to exit.
func stressRate(b *testing.B, args ...string) float64 {
	r, seconds := runStress(b, append(args, "--seed", "1")...)
	if r.Verdict != "" || r.Unchecked > 0 {
		b.Fatalf("%q: %+v", args, r)
	}
	for _, note := range r.Notes {
		b.Log(note)
	}
	return float64(r.Inputs) / seconds
}

// compareRates reports the judge's inputs a second, and that against a peer's.
func compareRates(b *testing.B, peerName string, ours, peer func() float64) {
	var rates, ratios []float64
	for b.Loop() {
		rate := ours()
		rates, ratios = append(rates, rate), append(ratios, rate/peer())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(testenv.Median(rates), "inputs/s")
	b.ReportMetric(testenv.Median(ratios), "x-"+peerName)
}

// BenchmarkWarmRate compares the default search of bossroom with one that has --cold.
func BenchmarkWarmRate(b *testing.B) {
	for _, q := range []struct{ tool, solution string }{{"python3", "ac_bisect.py"}, {"java", "ac_last_index.java"}} {
		b.Run(q.tool, func(b *testing.B) {
			testenv.Need(b, q.tool)
			solution := filepath.Join(repository, "problems/bossroom/solutions", q.solution)
			runStress(b, "bossroom", solution) // builds it and its server, and makes the tests
			compareRates(b, "cold",
				func() float64 { return stressRate(b, "bossroom", solution) },
				func() float64 { return stressRate(b, "bossroom", solution, "--cold") })
		})
	}
}

// BenchmarkWarmLoop compares a search with one job, in which all three programs are in Python,
// with the shell loop that it replaces. The problem is the greatest sum of a subarray.
func BenchmarkWarmLoop(b *testing.B) {
	testenv.Need(b, "python3", "bash", "diff")
	dir := b.TempDir()
	const read = "n = int(input())\na = list(map(int, input().split()))\n"
	testenv.Write(b, dir+"/gen.py", `import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 10)
print(n)
print(*(random.randint(-1000, 1000) for _ in range(n)))
`)
	testenv.Write(b, dir+"/brute.py", read+"print(max(sum(a[i:j + 1]) for i in range(n) for j in range(i, n)))\n")
	testenv.Write(b, dir+"/sol.py", read+`best = ending = a[0]
for x in a[1:]:
    ending = max(ending + x, x)
    best = max(best, ending)
print(best)
`)
	const inputs = 100
	const loop = `cd "$1"; for ((i = 1; i <= $2; i++)); do python3 gen.py $i >in && diff <(python3 sol.py <in) <(python3 brute.py <in) || exit 1; done`
	const serialLoop = `cd "$1"; for ((i = 1; i <= $2; i++)); do python3 gen.py $i >in && python3 sol.py <in >out && python3 brute.py <in >ans && diff out ans || exit 1; done`
	for _, peer := range []struct{ name, script string }{{"files", serialLoop}, {"pipes", loop}} { // with pipes, two programs run at once
		b.Run(peer.name, func(b *testing.B) {
			compareRates(b, "shell-loop", func() float64 {
				return stressRate(b, dir, dir+"/sol.py", "--gen", dir+"/gen.py", "--brute", dir+"/brute.py", "-j", "1", "--budget", "5s")
			}, func() float64 {
				start := time.Now()
				timedCommand(b, "", "bash", "-c", peer.script, "loop", dir, fmt.Sprint(inputs))()
				return inputs / time.Since(start).Seconds()
			})
		})
	}
}
