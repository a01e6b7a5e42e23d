package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

const classSize = 5000

// canvasClass writes a script for each person, as a Canvas download names it, and zips them.
func canvasClass(b *testing.B, script func(person int) string) (folder, archive string) {
	folder, archive = b.TempDir(), b.TempDir()+"/submissions.zip"
	for i := range classSize {
		testenv.Write(b, fmt.Sprintf("%s/student%d_%d_%d_sol.sh", folder, i, 10000+i, 20000+i), "#!/bin/sh\n"+script(i)+"\n")
	}
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	if err := cmp.Or(w.AddFS(os.DirFS(folder)), w.Close()); err != nil {
		b.Fatal(err)
	}
	testenv.Write(b, archive, data.String())
	return folder, archive
}

// BenchmarkGradeZip compares a zip of different scripts with the same files in a folder. It
// does so on a cold cache, and on a full one, where reading them is most of the work.
func BenchmarkGradeZip(b *testing.B) {
	problem := sumProblem(b, 1)
	folder, archive := canvasClass(b, func(i int) string { return fmt.Sprintf("read a b; echo $((a + b + %d)) # %d", i%2, i) })
	compare := func(name string, rounds int, cache func() string) {
		var wall, cpu []float64
		for range rounds {
			inFolder := measure(b, cache(), "grade", folder, "--problem", problem)
			inZip := measure(b, cache(), "grade", archive, "--problem", problem)
			wall, cpu = append(wall, inZip.wall/inFolder.wall), append(cpu, inZip.cpu/inFolder.cpu)
			b.ReportMetric(inFolder.cpu, name+"-folder-cpu-s")
		}
		b.ReportMetric(testenv.Median(wall), name+"-x-wall")
		b.ReportMetric(testenv.Median(cpu), name+"-x-cpu")
	}
	for b.Loop() {
		var last string
		compare("cold", 1, func() string { last = b.TempDir(); return last })
		compare("repeat", 5, func() string { return last })
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkClassMemory measures the judge's peak memory for a zip of 5,000 people with 250 tests,
// while it writes every large report. Streams are longer than their excerpts. Running
// 1.25 million tests would take an hour, so the programs stop early or are copies.
func BenchmarkClassMemory(b *testing.B) {
	const right, wrong = "read a; echo $a", "read a; echo %d$a; echo $a >&2"
	problem, random := sumProblem(b, 0), rand.New(rand.NewPCG(1, 2))
	for i := range 250 {
		numbers := fmt.Sprint(random.IntN(1e9))
		for range 200 {
			numbers += fmt.Sprint(" ", random.IntN(1e9))
		}
		testenv.Write(b, fmt.Sprintf("%s/tests/%d.in", problem, i), numbers+"\n")
		testenv.Write(b, fmt.Sprintf("%s/tests/%d.ans", problem, i), numbers+"\n")
	}
	run := func(name string, wrongPrograms int, flags ...string) {
		b.Run(name, func(b *testing.B) {
			_, archive := canvasClass(b, func(i int) string {
				if i%5 == 0 {
					return right
				}
				return fmt.Sprintf(wrong, 1+i%wrongPrograms)
			})
			for b.Loop() {
				cache, out := b.TempDir(), b.TempDir()
				var reports []string
				for _, format := range []string{"feedback", "html", "csv", "junit"} {
					reports = append(reports, "--report="+format+"="+out+"/"+format)
				}
				grade := append([]string{"grade", archive, "--problem", problem, "--report=json=" + out + "/json"}, flags...)
				b.ReportMetric(measure(b, cache, append(grade, reports...)...).mib, "MiB-grade")
				b.ReportMetric(measure(b, cache, append([]string{"report", out + "/json"}, reports...)...).mib, "MiB-report")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
	run("different", classSize) // 4,000 programs fail their first test
	run("all", 1, "--all")      // 4,000 copies of one fail every test
}

// A cost is what one command took: seconds, and the peak memory of its largest process.
type cost struct{ wall, cpu, mib float64 }

// measure runs `judge grade` or `judge report`, in which submissions may fail.
func measure(b *testing.B, cache string, args ...string) (c cost) {
	var stderr bytes.Buffer
	cmd := exec.Command(judge, append(args, "--fail-under=0")...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "JUDGE_CACHE="+cache), &stderr
	c.wall = seconds(func() {
		if err := cmd.Run(); err != nil {
			b.Fatalf("%q: %v\n%s", args, err, &stderr)
		}
	})
	c.cpu = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	c.mib = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // there Maxrss is in bytes
		c.mib /= 1024
	}
	return c
}
