package main

import (
	"cmp"
	"os"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

// BenchmarkAdd times adding a small test to each built-in, which is meant to
// take under a second even when the cache is empty.
func BenchmarkAdd(b *testing.B) {
	for id, input := range map[string]string{
		"bossroom": "3 2 1\nRU\nAAA\n",
		"knights":  "3 1 1\n0 1 0\n1 0 1\n0 1 2\n2 2 1 1 7\n1 1\n",
	} {
		b.Run(id, func(b *testing.B) {
			dir := b.TempDir()
			file := testenv.Write(b, dir+"/input", input)
			add := func(cache string) func() {
				return func() {
					fresh, err := os.MkdirTemp(dir, "")
					if err != nil {
						b.Fatal(err)
					}
					timedCommand(b, cmp.Or(cache, fresh+"/cache"), judge, "add", id, file, "--problems", fresh+"/problems")()
					if _, err := os.Stat(fresh + "/problems/" + id + "/tests/added-1.in"); err != nil {
						b.Fatal(err)
					}
				}
			}
			ms := testenv.Race(b, add(""), add(sharedCache))
			b.ReportMetric(ms[0], "cold-ms")
			b.ReportMetric(ms[1], "warm-ms")
			b.ReportMetric(ms[0]/ms[1], "cold-x-warm")
		})
	}
}
