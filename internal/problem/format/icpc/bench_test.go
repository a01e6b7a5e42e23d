package icpc

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/judge/judge/internal/problem/format/common"
)

// BenchmarkOpen reads a package of 1,000 tests from disk.
func BenchmarkOpen(b *testing.B) {
	var tests strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&tests, "secret/g%d/%d ", i%10, i)
	}
	dir := b.TempDir()
	if err := os.CopyFS(dir, makePackage(tests.String(), configFile, current)); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if p, err := common.Read(Read, os.DirFS(dir), "p", dir); err != nil || len(p.Tests) != 1000 {
			b.Fatal(err)
		}
	}
}
