package spec

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

// Each shape is about 100 MB: a line with n, and then n values or lines.
var shapes = []struct {
	name, spec, testlib string
	n                   int
	value               func(r *rand.Rand, i, n int) string
}{
	{
		"array", "a[n]=-1e9..1e9",
		`inf.readInts(n, -1000000000, 1000000000); inf.readEoln();`,
		1e7, func(r *rand.Rand, i, n int) string {
			if i == n-1 {
				return "0\n"
			}
			return fmt.Sprint(r.IntN(2e9)-1e9, " ")
		},
	},
	{
		"queries", `repeat n { either { "1" x=1..n } or { "2" l=1..n r=l..n } }`,
		`for (int i = 0; i < n; i++) { int t = inf.readInt(1, 2); inf.readSpace(); int l = inf.readInt(1, n);
			if (t == 2) { inf.readSpace(); inf.readInt(l, n); } inf.readEoln(); }`,
		73e5, func(r *rand.Rand, _, n int) string {
			l := 1 + r.IntN(n)
			return []string{fmt.Sprintln(1, l), fmt.Sprintln(2, l, l+r.IntN(n-l+1))}[r.IntN(2)]
		},
	},
	{
		"branches", `repeat n { either { "1" x=1..n } or { "1" l=1..n r=l..n } }`,
		`for (int i = 0; i < n; i++) { inf.readInt(1, 1); inf.readSpace(); int l = inf.readInt(1, n);
			if (inf.curChar() == ' ') { inf.readSpace(); inf.readInt(l, n); } inf.readEoln(); }`,
		73e5, func(r *rand.Rand, _, n int) string {
			l := 1 + r.IntN(n)
			return []string{fmt.Sprintln(1, l), fmt.Sprintln(1, l, l+r.IntN(n-l+1))}[r.IntN(2)]
		},
	},
	{
		"grid", "repeat n { row=/[.#]{n}/ }",
		`pattern row(format("[.#]{%d}", n)); for (int i = 0; i < n; i++) { inf.readToken(row); inf.readEoln(); }`,
		1e4, func(r *rand.Rand, _, n int) string {
			row := make([]byte, n)
			for i := range row {
				row[i] = ".#"[r.IntN(2)]
			}
			return string(row) + "\n"
		},
	},
	{
		"tree", "repeat n { u=0..n v=0..n }\ntree n+1 u v",
		`std::vector<int> up(n + 1); for (int i = 0; i <= n; i++) up[i] = i;
		auto find = [&](int v) { while (up[v] != v) v = up[v] = up[up[v]]; return v; };
		for (int i = 0; i < n; i++) { int u = find(inf.readInt(0, n)); inf.readSpace(); int v = find(inf.readInt(0, n));
			inf.readEoln(); ensure(u != v); up[v] = u; }`,
		65e5, func(r *rand.Rand, i, _ int) string { return fmt.Sprintln(r.IntN(i+1), i+1) },
	},
}

// BenchmarkValidate reports the time of a spec as a share of that of a testlib
// validator built with -O2. $TESTLIB names a folder that holds testlib.h.
func BenchmarkValidate(b *testing.B) {
	if os.Getenv("TESTLIB") == "" {
		b.Skip("set TESTLIB to a folder that holds testlib.h")
	}
	testenv.Need(b, "g++")
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			dir := b.TempDir()
			peer, input := filepath.Join(dir, "validator"), filepath.Join(dir, "input")
			source := testenv.Write(b, peer+".cpp", `#include "testlib.h"
				int main(int argc, char** argv) { registerValidation(argc, argv);
				int n = inf.readInt(1, 10000000); inf.readEoln(); `+shape.testlib+` inf.readEof(); }`)
			if out, err := exec.Command("g++", "-O2", "-I", os.Getenv("TESTLIB"), "-o", peer, source).CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			text, r := bytes.NewBufferString(fmt.Sprintln(shape.n)), rand.New(rand.NewPCG(1, 2))
			for i := range shape.n {
				text.WriteString(shape.value(r, i, shape.n))
			}
			testenv.Write(b, input, text.String())
			s, err := Parse("s", []byte("n=1..1e7\n"+shape.spec))
			if err != nil {
				b.Fatal(err)
			}
			on := func(validate func(*os.File) error) func() {
				return func() {
					f, err := os.Open(input)
					if err == nil {
						defer f.Close()
						err = validate(f)
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			}
			times := testenv.Race(b, on(func(f *os.File) error { return s.Validate(b.Context(), f) }), on(func(f *os.File) error {
				cmd := exec.Command(peer)
				cmd.Stdin = f
				return cmd.Run()
			}))
			b.ReportMetric(times[0]/times[1], "x-testlib")
		})
	}
}
