package sandbox

import (
	"fmt"
	"testing"
	"time"
)

func TestParseCPUTime(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0:00.00":    0,
		"1:02.50":    62500 * time.Millisecond,
		"125:00.25":  125*time.Minute + 250*time.Millisecond,
		"00:01:02":   62 * time.Second,
		"2-03:00:01": 51*time.Hour + time.Second,
		"-":          0,
		"":           0,
	} {
		if got := parseCPUTime(text); got != want {
			t.Errorf("%q: %v, want %v", text, got, want)
		}
	}
}

func FuzzParseCPUTime(f *testing.F) {
	f.Add(uint32(6250))
	f.Add(uint32(9_000_001))
	f.Fuzz(func(t *testing.T, hundredths uint32) {
		exact, s := time.Duration(hundredths)*10*time.Millisecond, hundredths/100
		for text, want := range map[string]time.Duration{
			fmt.Sprintf("%d:%02d.%02d", s/60, s%60, hundredths%100):             exact,
			fmt.Sprintf("%d-%02d:%02d:%02d", s/86400, s/3600%24, s/60%60, s%60): exact.Truncate(time.Second),
		} {
			if got := parseCPUTime(text); (got - want).Abs() > time.Microsecond {
				t.Errorf("%q: %v, want %v", text, got, want)
			}
		}
	})
}
