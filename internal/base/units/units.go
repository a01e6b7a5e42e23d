// Package units parses and formats times and sizes, such as "1.5s" and "256 MiB".
package units

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Sizes in bytes.
const (
	KiB = 1 << 10
	MiB = 1 << 20
	GiB = 1 << 30
)

// These are low enough that multiples and sums of a limit do not overflow.
const (
	maxDuration = 365 * 24 * time.Hour
	maxSize     = 1 << 50
)

// ParseDuration reads a time such as "1s", "500 ms" or "1m30s". A bare number
// is in seconds. The time must be above zero.
func ParseDuration(s string) (time.Duration, error) {
	n, unit := splitUnit(s)
	switch unit {
	case "", "s", "sec", "secs", "second", "seconds", "초":
		n *= float64(time.Second)
	case "ms", "msec", "millisecond", "milliseconds":
		n *= float64(time.Millisecond)
	case "m", "min", "minute", "minutes":
		n *= float64(time.Minute)
	default:
		n = math.NaN()
		if d, err := time.ParseDuration(removeSpaces(s)); err == nil {
			n = float64(d)
		}
	}
	d, err := roundInRange(s, n, float64(maxDuration), `a time; write it like "1s", "1.5s" or "500ms"`)
	return time.Duration(d), err
}

// removeSpaces joins "1m 30 s", but not "1 5s", which must not become 15 s.
func removeSpaces(s string) string {
	const numeric = "0123456789."
	var b strings.Builder
	inNumber := false
	for part := range strings.FieldsSeq(s) {
		if inNumber && strings.Contains(numeric, part[:1]) {
			return s
		}
		b.WriteString(part)
		inNumber = strings.Contains(numeric, part[len(part)-1:])
	}
	return b.String()
}

// ParseSize reads a size such as "256MiB" or "1 GB", in bytes. A bare number is
// in MiB, and as on online judges MB means MiB. The size must be above zero.
func ParseSize(s string) (int64, error) {
	n, unit := splitUnit(s)
	switch unit {
	case "b", "byte", "bytes":
	case "k", "kb", "kib", "kilobyte", "kilobytes":
		n *= KiB
	case "", "m", "mb", "mib", "megabyte", "megabytes":
		n *= MiB
	case "g", "gb", "gib", "gigabyte", "gigabytes":
		n *= GiB
	default:
		n = math.NaN()
	}
	return roundInRange(s, n, maxSize, `a size; write it like "256MiB", "1.5GiB" or "512KiB"`)
}

// splitUnit returns the number that starts s, or NaN, and the unit after it.
func splitUnit(s string) (float64, string) {
	s = strings.ToLower(strings.TrimSpace(s))
	unit := strings.TrimLeft(s, "0123456789.+-e")
	n, err := strconv.ParseFloat(s[:len(s)-len(unit)], 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		n = math.NaN()
	}
	return n, strings.TrimSpace(unit)
}

// roundInRange rounds n, which was parsed from s, and requires 1 to limit.
func roundInRange(s string, n, limit float64, expected string) (int64, error) {
	switch {
	case math.IsNaN(n):
		return 0, fmt.Errorf("%q is not %s", s, expected)
	case n <= 0:
		return 0, fmt.Errorf("%q must be more than zero", s)
	case math.Round(n) < 1:
		return 0, fmt.Errorf("%q is too small", s)
	case n > limit:
		return 0, fmt.Errorf("%q is too large", s)
	}
	return int64(math.Round(n)), nil
}

// Duration writes d as "0.4 ms", "12 ms" or "1.5 s".
func Duration(d time.Duration) string {
	ms := float64(d) / float64(time.Millisecond)
	switch {
	case ms < 10:
		return decimal(ms, 10) + " ms"
	case ms < 999.5:
		return decimal(ms, 1) + " ms"
	case ms < 10000:
		// Every millisecond shows, so a time just over a limit does not read as the limit.
		return decimal(ms/1000, 1000) + " s"
	}
	return decimal(ms/1000, 10) + " s"
}

// Size writes a number of bytes as "512 B", "1.4 MiB" or "256 MiB".
func Size(bytes int64) string {
	if bytes < KiB {
		return strconv.FormatInt(bytes, 10) + " B"
	}
	n := float64(bytes) / KiB
	for _, unit := range []string{" KiB", " MiB"} {
		if n < 1023.95 {
			return decimal(n, 10) + unit
		}
		n /= 1024
	}
	return decimal(n, 100) + " GiB"
}

// decimal rounds n to a multiple of 1/parts, and writes no trailing zeros.
func decimal(n, parts float64) string {
	return strconv.FormatFloat(math.Round(n*parts)/parts, 'f', -1, 64)
}
