package runner

import (
	"io"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

var typical = Limits{CPU: time.Second, Wall: 4 * time.Second, Memory: 256 * mib, Output: 64 * mib}

// forkExecWait is the least that starting a program can cost.
func forkExecWait(b *testing.B, args ...string) {
	pid, err := syscall.ForkExec(args[0], args, nil)
	if err != nil {
		b.Fatal(err)
	}
	var status syscall.WaitStatus
	if _, err := syscall.Wait4(pid, &status, 0, nil); err != nil || status != 0 {
		b.Fatalf("%q: %v, status %d", args, err, status)
	}
}

// BenchmarkStart runs a trivial static program, with input, output and limits,
// in turn with a bare start and with bubblewrap. It reports ratios of medians.
func BenchmarkStart(b *testing.B) {
	testenv.Need(b, "bwrap")
	bwrap, _ := exec.LookPath("bwrap")
	exe := testenv.CompileC(b, "int main(void) { return 0; }", "-static")
	for _, s := range setups[:len(setups)-1] {
		b.Run(s.name, func(b *testing.B) {
			r := s.open(b)
			var bare, ours, theirs []float64
			timed := func(times *[]float64, f func()) {
				start := time.Now()
				f()
				*times = append(*times, time.Since(start).Seconds()*1000)
			}
			for b.Loop() {
				for range 10 {
					timed(&bare, func() { forkExecWait(b, exe) })
					timed(&ours, func() {
						c := Command{Args: []string{exe}, Stdin: strings.NewReader("1 2\n"), Stdout: io.Discard, Limits: typical}
						if res, err := r.Run(b.Context(), c); err != nil || res.Status != OK {
							b.Fatal(res, err)
						}
					})
				}
				timed(&theirs, func() { forkExecWait(b, bwrap, "--unshare-all", "--ro-bind", exe, "/program", "/program") })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(testenv.Median(ours), "ms")
			b.ReportMetric(testenv.Median(ours)/testenv.Median(bare), "x-bare")
			b.ReportMetric(testenv.Median(theirs)/testenv.Median(ours), "x-faster-than-bwrap")
		})
	}
}

// BenchmarkOvershoot reports the median CPU time that an endless loop gets past
// its limit. The limits vary, so that none lines up with the kernel's tick.
func BenchmarkOvershoot(b *testing.B) {
	for _, s := range setups[:2] {
		b.Run(s.name, func(b *testing.B) {
			r := s.open(b)
			var over []float64
			for b.Loop() {
				c := mode(b, "spin", 9000)
				c.Limits.CPU = 30*time.Millisecond + time.Duration(len(over)%40)*time.Millisecond/3
				res, _ := run(b, r, c)
				over = append(over, (res.CPU-c.Limits.CPU).Seconds()*1000)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(testenv.Median(over), "ms-past-limit")
		})
	}
}

// BenchmarkUnderLoad runs a program that needs half its time limit 1,000 times,
// beside twice as many busy processes as cores, and counts the runs that pass.
func BenchmarkUnderLoad(b *testing.B) {
	for range 2 * runtime.NumCPU() {
		go func() {
			for b.Context().Err() == nil {
				_ = exec.CommandContext(b.Context(), subject(b), "spin", "5000").Run() // killed at the end
			}
		}()
	}
	r, c := named("full").open(b), mode(b, "spin", 10)
	c.Limits.CPU = 20 * time.Millisecond
	c.Limits.Wall = 3*c.Limits.CPU + time.Second
	passed := 0
	for b.Loop() {
		for range 1000 {
			if res, _ := run(b, r, c); res.Status == OK {
				passed++
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(passed)/float64(b.N), "ok/1000")
}
