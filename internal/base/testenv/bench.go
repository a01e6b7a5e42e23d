package testenv

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// Race is a benchmark's loop. It warms up and then times the contenders in turn,
// so that load affects them alike, and returns each one's median in milliseconds.
func Race(b *testing.B, contenders ...func()) []float64 {
	times := make([][]float64, len(contenders))
	for _, f := range contenders {
		f()
	}
	for b.Loop() {
		for i, f := range contenders {
			start := time.Now()
			f()
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
		}
	}
	b.ReportMetric(0, "ns/op")
	medians := make([]float64, len(times))
	for i := range times {
		medians[i] = Median(times[i])
	}
	return medians
}

// Median sorts the values and returns the middle one.
func Median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// Write writes a file and the folders above it, and returns its path.
func Write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
