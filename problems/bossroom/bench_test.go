package bossroom

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

// BenchmarkReference reports reference/cpp, the reference's time over that of
// solutions/ac_interval.cpp on the largest input. The target is at most 1.
// Both are whole processes that read the same file, and they take turns.
func BenchmarkReference(b *testing.B) {
	testenv.Need(b, "g++", "go")
	dir := b.TempDir()
	reference, cpp, file := filepath.Join(dir, "reference"), filepath.Join(dir, "cpp"), filepath.Join(dir, "input")
	for _, build := range [][]string{
		{"go", "build", "-o", reference, "./testdata/reference"},
		{"g++", "-O2", "-o", cpp, "solutions/ac_interval.cpp"},
	} {
		if out, err := exec.Command(build[0], build[1:]...).CombinedOutput(); err != nil {
			b.Fatalf("%q: %v\n%s", build, err, out)
		}
	}
	input := seeded(b, "steered 200000 200000 26 from=60000-200000 to=1-140000", 1) // large/max-band-1
	if err := os.WriteFile(file, input, 0o644); err != nil {
		b.Fatal(err)
	}
	want := answer(b, solve, input)

	run := func(program string) time.Duration {
		stdin, err := os.Open(file)
		if err != nil {
			b.Fatal(err)
		}
		defer stdin.Close()
		cmd := exec.Command(program)
		cmd.Stdin = stdin
		start := time.Now()
		if got, err := cmd.Output(); err != nil || string(got) != want {
			b.Fatalf("%s: got %q, want %q: %v", program, got, want, err)
		}
		return time.Since(start)
	}
	var ours, theirs time.Duration
	for b.Loop() {
		ours += run(reference)
		theirs += run(cpp)
	}
	b.ReportMetric(ours.Seconds()*1000/float64(b.N), "reference-ms")
	b.ReportMetric(theirs.Seconds()*1000/float64(b.N), "cpp-ms")
	b.ReportMetric(float64(ours)/float64(theirs), "reference/cpp")
}
