package checker

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

func numbers(format string, count int, shift float64) []byte {
	rng := rand.New(rand.NewPCG(5, 6))
	var b []byte
	for range count {
		b = fmt.Appendf(b, format, rng.Float64()*1e6+shift)
	}
	return b
}

func BenchmarkCheck(b *testing.B) {
	const many = 1 << 19
	for _, bc := range []struct {
		name           string
		c              Checker
		count          int
		answer, output string
		shift          float64
	}{
		{"tiny", byTokens, 1, "%.0f\n", "%.0f\n", 0},
		{"tokens/identical", byTokens, many, "%.0f\n", "%.0f\n", 0},
		{"tokens/whitespace", byTokens, many, "%.0f\n", "%.0f \r\n", 0},
		{"lines/whitespace", byLines, many, "%.0f\n", "%.0f \r\n", 0},
		{"floats/identical", byFloats, many, "%.7f\n", "%.7f\n", 0},
		{"floats/differing", byFloats, many, "%.7f\n", "%.7f\n", 3e-7},
		{"floats/long", byFloats, many, "%.7f\n", "%.18e\n", 3e-7},
	} {
		b.Run(bc.name, func(b *testing.B) {
			answer, output := numbers(bc.answer, bc.count, 0), numbers(bc.output, bc.count, bc.shift)
			var x, y bytes.Reader
			b.SetBytes(int64(len(answer)))
			b.ReportAllocs()
			for b.Loop() {
				x.Reset(answer)
				y.Reset(output)
				if d, err := bc.c.Check(&x, &y); d != nil || err != nil {
					b.Fatal(d, err)
				}
			}
		})
	}
}

// BenchmarkPeers compares checking two files of 100 MB with cmp and diff -w.
func BenchmarkPeers(b *testing.B) {
	testenv.Need(b, "cmp", "diff")
	const lines = 100_000_000 / 50
	answer := testenv.Write(b, b.TempDir()+"/answer", string(numbers("%016.9[1]f %015.8[1]f %016.9[1]f\n", lines, 0)))
	for name, bc := range map[string]struct {
		format string
		peer   []string
	}{
		"identical":  {"%016.9[1]f %015.8[1]f %016.9[1]f\n", []string{"cmp"}},
		"whitespace": {"%016.9[1]f  %015.8[1]f\t%016.9[1]f \r\n", []string{"diff", "-w"}},
	} {
		b.Run(name, func(b *testing.B) {
			output := testenv.Write(b, b.TempDir()+"/output", string(numbers(bc.format, lines, 0)))
			ms := testenv.Race(b, func() {
				x, _ := os.Open(answer)
				y, _ := os.Open(output)
				defer x.Close()
				defer y.Close()
				if d, err := byTokens.Check(x, y); d != nil || err != nil {
					b.Fatal(d, err)
				}
			}, func() {
				if err := exec.Command(bc.peer[0], append(bc.peer[1:], answer, output)...).Run(); err != nil {
					b.Fatal(err)
				}
			})
			b.ReportMetric(ms[0], "ms")
			b.ReportMetric(ms[0]/ms[1], "x-"+bc.peer[0])
		})
	}
}
