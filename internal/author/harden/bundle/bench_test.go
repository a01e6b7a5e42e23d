package bundle

import (
	"context"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/program"
)

// BenchmarkBuild gives the CPU time for each mutant of the knights solutions, as Build makes
// them and one by one. Run it with -benchtime 1x.
func BenchmarkBuild(b *testing.B) {
	paths, _ := filepath.Glob("../../../../problems/knights/solutions/ac_*")
	for _, path := range paths {
		b.Run(filepath.Ext(path)[1:], func(b *testing.B) {
			for b.Loop() {
				dir := b.TempDir()
				// Only processes that have ended are counted.
				measure := func(n int, size int64) (ms, compiled float64) {
					start := cpuTime()
					p, done := open(b, dir, path)
					builder := New(p, func(context.Context, *program.Program) (bool, error) { return true, nil })
					builder.size.Store(min(size, builder.size.Load()))
					mutants := builder.Mutants()
					mutants = mutants[:min(n, len(mutants))]
					built, err := builder.Build(b.Context(), mutants)
					if done(); err != nil {
						b.Fatal(err)
					}
					for _, p := range built {
						if p != nil {
							compiled += 100 / float64(len(built))
						}
					}
					return float64((cpuTime() - start).Milliseconds()) / float64(len(built)), compiled
				}
				measure(1, 1) // it also builds the original
				alone, _ := measure(5, 1)
				together, compiled := measure(48, 48)
				b.ReportMetric(alone*5/4, "ms/alone") // the first was cached
				b.ReportMetric(together, "ms/mutant")
				b.ReportMetric(compiled, "%compile")
			}
		})
	}
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if syscall.Getrusage(who, &usage) == nil {
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
	return total
}
