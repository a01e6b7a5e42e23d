package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/problems/knights"
)

// BenchmarkVerify compares a repeat, and a change to one solution, with a cold
// cache, on a copy of knights with only its C solutions.
func BenchmarkVerify(b *testing.B) {
	testenv.Need(b, "gcc")
	dir, cache, edits := filepath.Join(b.TempDir(), "copy"), b.TempDir(), 0
	const solution = "solutions/ac_owner_grid.c"
	source, err := fs.ReadFile(knights.Problem.Files, solution)
	if err == nil {
		err = os.CopyFS(dir, knights.Problem.Files)
	}
	if err != nil {
		b.Fatal(err)
	}
	others, _ := filepath.Glob(filepath.Join(dir, "solutions", "*[^c]"))
	for _, file := range others {
		if err := os.Remove(file); err != nil {
			b.Fatal(err)
		}
	}
	repeat := timedCommand(b, cache, judge, "verify", dir)
	ms := testenv.Race(b,
		func() { timedCommand(b, b.TempDir(), judge, "verify", dir)() },
		repeat,
		func() {
			edits++
			testenv.Write(b, filepath.Join(dir, solution), fmt.Sprintf("%s// edit %d\n", source, edits))
			repeat()
		})
	b.ReportMetric(ms[0], "ms-cold")
	b.ReportMetric(ms[1], "ms-repeat")
	b.ReportMetric(ms[2], "ms-one-change")
	b.ReportMetric(ms[0]/ms[1], "x-faster-repeat")
	b.ReportMetric(ms[0]/ms[2], "x-faster-one-change")
}
