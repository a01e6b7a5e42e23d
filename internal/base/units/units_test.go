package units

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestParseDuration(t *testing.T) {
	for s, want := range map[string]time.Duration{
		"1": 1000, "1.5": 1500, "1s": 1000, " 2 Seconds ": 2000, "1 초": 1000, "500 ms": 500, "1e3ms": 1000,
		"0.1": 100, "2min": 120000, "1m30s": 90000, "1m 30 s": 90000,
	} {
		if got, err := ParseDuration(s); err != nil || got != want*time.Millisecond {
			t.Errorf("%q: got %v, %v; want %d ms", s, got, err, want)
		}
	}
}

func TestParseSize(t *testing.T) {
	for s, want := range map[string]int64{
		"256": 256 * MiB, "256MiB": 256 * MiB, "256 MB": 256 * MiB, "512 megabytes": 512 * MiB,
		"1.5g": 1536 * MiB, "0.5": 512 * KiB, "64KiB": 64 * KiB, "100B": 100,
	} {
		if got, err := ParseSize(s); err != nil || got != want {
			t.Errorf("%q: got %v, %v; want %d", s, got, err, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for s, want := range map[string]string{
		"": "is not a", "fast": "is not a", "nan": "is not a", "inf": "is not a", "0x10": "is not a",
		"1,5": "is not a", "1 5m": "is not a", "1. 5m": "is not a", "1..5": "is not a", "2 parsecs": "is not a",
		"0": "more than zero", "-1m": "more than zero", "1e-30": "too small", "1e30": "too large", "1e999": "too large",
	} {
		_, timeErr := ParseDuration(s)
		_, sizeErr := ParseSize(s)
		if !strings.Contains(fmt.Sprint(timeErr), want) || !strings.Contains(fmt.Sprint(sizeErr), want) {
			t.Errorf("%q: got %v and %v; want %q", s, timeErr, sizeErr, want)
		}
	}
}

func TestFormat(t *testing.T) {
	for micros, want := range map[time.Duration]string{
		0: "0 ms", 440: "0.4 ms", 12400: "12 ms", 999600: "1 s", 1001000: "1.001 s", 61240000: "61.2 s",
	} {
		if got := Duration(micros * time.Microsecond); got != want {
			t.Errorf("%d µs: got %q, want %q", micros, got, want)
		}
	}
	for n, want := range map[int64]string{
		0: "0 B", 1023: "1023 B", KiB: "1 KiB", MiB - 1: "1 MiB", 1420 * KiB: "1.4 MiB", 1280 * MiB: "1.25 GiB",
	} {
		if got := Size(n); got != want {
			t.Errorf("%d bytes: got %q, want %q", n, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range []string{"1.5s", "1m 30s", "256 MiB", "1e9", "-0"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if d, err := ParseDuration(s); err == nil && (d <= 0 || d > maxDuration) {
			t.Errorf("ParseDuration(%q) = %v", s, d)
		}
		if n, err := ParseSize(s); err == nil {
			if back, err := ParseSize(Size(n)); err != nil || back <= 0 || max(back-n, n-back) > n/20 {
				t.Errorf("%q is %d, written as %s, read back as %d, %v", s, n, Size(n), back, err)
			}
		}
	})
}
