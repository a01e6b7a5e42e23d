package bundle

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/author/harden/mutate"
	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

// open opens a program with a cache in dir. done ends the processes that built it.
func open(t testing.TB, dir, path string) (p *program.Program, done func()) {
	t.Helper()
	b := &program.Builder{}
	spec, err := program.FromPath(path)
	if err == nil {
		b.Cache, err = cache.Open(dir)
	}
	if err == nil {
		b.Runner, err = runner.New(runner.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	finish := b.Precompile(t.Context())
	if p, err = b.Open(spec); err != nil {
		t.Fatal(err)
	}
	return p, func() { finish(); b.Runner.Close() }
}

func output(ctx context.Context, p *program.Program) (string, error) {
	var out bytes.Buffer
	result, err := p.Run(ctx, runner.Command{
		Stdin: strings.NewReader("5\n"), Stdout: &out,
		Limits: runner.Limits{CPU: 20 * time.Second, Wall: 2 * time.Minute, Memory: 512 * units.MiB, Output: units.MiB},
	})
	if result.Status != runner.OK {
		return string(result.Status), err
	}
	return strings.TrimSpace(out.String()), err
}

// Each program prints 70, from a file with that number in it. Its mutants print other numbers.
func TestBuild(t *testing.T) {
	for _, c := range []struct {
		name, tool string
		builds     int // that succeed, besides the original's
		files      []string
	}{
		{"C++", "g++", 1, []string{"a.cpp", "#include <cstdio>\n#ifdef LOCAL\n#include \"debug.h\"\n#endif\n#define int long long\n#define N 70\nint x = N;\n" +
			`main() { int x = ::x; printf("%lld", x); }`}},
		{"C++ that reads before main", "g++", 4, []string{"a.cpp", "#include <cstdio>\nint c = getchar();\nint main() { printf(\"%d\", c - '5' + 70); }"}},
		{"C++ that is slow to start", "g++", 4, []string{"a.cpp", "#include <cstdio>\nstruct S { volatile char a[30<<20]; S() { for (auto &c : a) c = 0; } } s;\n" +
			`int main() { printf("%d", 70); }`}},
		{"C in two files", "gcc", 3, []string{"main.c", "#include <stdio.h>\nint f(void);\nint main() { printf(\"%d\", f()); }", "f.c", "int f(void) { return 70; }"}},
		{"Python in two files", "python3", 3, []string{"main.py", "import f\nprint(f.x)\n", "f.py", "x = 70\n"}},
		{"Go", "go", 1, []string{"a.go", "package main\nimport \"fmt\"\ntype T struct{ n int }\nvar n, Println = T{}, 0\nfunc init() { n.n = 70 }\nfunc main() { fmt.Println(n.n) }"}},
		{"Rust", "rustc", 1, []string{"a.rs", "#![allow(unused)]\nconst N: i32 = 70;\nfn main() -> Result<(), ()> { println!(\"{}\", crate::N); Ok(()) }"}},
		{"Java", "javac", 1, []string{"a.java", "package a.b;\nclass Sol { public static void main(String[] a) { System.out.println(70); } }"}},
		{"C#", "mcs", 1, []string{"a.cs", "using System;\nnamespace A { class P { static void Main() { Console.WriteLine(70); } } }"}},
		{"Kotlin", "kotlinc", 1, []string{"a.kt", "import java.util.*\nfun main() { println(70) }"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("needs " + c.tool)
			}
			testenv.Need(t, c.tool)
			path, cacheDir := t.TempDir(), t.TempDir()
			for i := 0; i < len(c.files); i += 2 {
				testenv.Write(t, filepath.Join(path, c.files[i]), c.files[i+1])
			}
			p, done := open(t, cacheDir, path)
			defer done()
			b := New(p, func(ctx context.Context, p *program.Program) (bool, error) {
				out, err := output(ctx, p)
				return out == "70", err
			})
			changes := []string{"71", "72", "74", "7 $ 3"}
			if c.tool == "kotlinc" {
				changes = changes[:3] // another build would take seconds
			}
			var ms []mutate.Mutant
			for name, text := range b.code.Files {
				if at := bytes.Index(text, []byte("70")); at >= 0 {
					for _, change := range changes {
						ms = append(ms, mutate.Mutant{File: name, Start: at, End: at + 2, New: change})
					}
				}
			}
			built, err := b.Build(t.Context(), ms)
			if err != nil || len(built) != len(changes) {
				t.Fatal(built, err)
			}
			keys := map[string]bool{}
			for i, want := range changes {
				if compiles := !strings.Contains(want, "$"); compiles != (built[i] != nil) {
					t.Fatalf("the mutant with %s was built as %v", want, built[i])
				} else if !compiles {
					continue
				}
				if got, err := output(t.Context(), built[i]); got != want {
					t.Errorf("the mutant with %s printed %q: %v", want, got, err)
				}
				key, _ := built[i].Key(t.Context())
				keys[key] = true
			}
			if len(keys) != 3 {
				t.Errorf("three mutants have the keys %v", keys)
			}
			if got := countBuilds(t, cacheDir) - 1; got != c.builds {
				t.Errorf("there are %d builds, want %d", got, c.builds)
			}
		})
	}
}

// countBuilds counts the builds in a cache that succeeded, each of which keeps its sources.
func countBuilds(t *testing.T, dir string) (n int) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Base(name) == "src" {
			n++
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return n
}
