package main

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

// BenchmarkTwoWorkers compares two workers with -j 1 to a local run with -j 2, on
// different C programs with 10 tiny tests. All caches start cold, and the server
// and the grader share the machine.
func BenchmarkTwoWorkers(b *testing.B) {
	testenv.Need(b, "gcc")
	const submissions = 100
	var local, queued, localCPU, queuedCPU float64
	for b.Loop() {
		c := newCluster(b)
		for i := range submissions {
			c.write(fmt.Sprintf("class/s%d.c", i), fmt.Sprintf("int id = %d;\n%s", i, sumSource))
		}
		problem := sumProblem(b, 10)
		before := allCPU(b)
		workers := []*process{c.worker(), c.worker()}
		queued += seconds(func() { c.grade("--problem", problem).wantExit(0) })
		for _, worker := range workers {
			must(b, worker.cmd.Process.Signal(syscall.SIGTERM))
			worker.wantExit(0)
		}
		between := allCPU(b)
		local += seconds(func() { c.gradeLocally("--problem", problem, "-j", "2").wantExit(0) })
		queuedCPU, localCPU = queuedCPU+between-before, localCPU+allCPU(b)-between
	}
	b.ReportMetric(queuedCPU/localCPU, "x-cpu")
	b.ReportMetric(queuedCPU/float64(b.N*submissions), "cpu-s-each")
	b.ReportMetric(local/queued, "x-local")
	b.ReportMetric(0, "ns/op")
}

// allCPU returns the CPU seconds used by this process, which holds the server, and by
// the children that have ended.
func allCPU(b *testing.B) float64 {
	var own syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
	return (childrenCPU(b) + time.Duration(own.Utime.Nano()+own.Stime.Nano())).Seconds()
}
