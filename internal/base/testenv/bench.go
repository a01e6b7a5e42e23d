package testenv

import (
	"slices"
	"testing"
	"time"
)

// Race runs a benchmark's loop over several functions and returns each one's median
// time in milliseconds. After a warm-up they take turns, so that load affects them alike.
func Race(b *testing.B, funcs ...func()) []float64 {
	times := make([][]float64, len(funcs))
	for _, f := range funcs {
		f()
	}
	for b.Loop() {
		for i, f := range funcs {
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
