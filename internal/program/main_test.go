package program

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

var isolation = flag.String("isolation", "auto", "the level at which to build and run")

var (
	shared *Builder
	limits = runner.Limits{CPU: 10 * time.Second, Wall: 60 * time.Second, Memory: 256 * units.MiB, Output: units.MiB}
	tools  = map[string]string{
		"c": "gcc", "cpp": "g++", "go": "go", "python": "python3", "java": "javac", "rust": "rustc", "javascript": "node",
		"pypy": "pypy3", "ruby": "ruby", "csharp": "mcs", "kotlin": "kotlinc",
	}
)

func TestMain(m *testing.M) {
	if exit, served := ServeBuiltin(testBuiltins, os.Args[1:]); served {
		os.Exit(exit)
	}
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	flag.Parse()
	dir, err := os.MkdirTemp("", "program-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	shared = &Builder{Builtins: testBuiltins}
	if shared.Cache, err = cache.Open(dir); err != nil {
		return err
	}
	if shared.Runner, err = runner.New(runner.Options{Isolation: runner.Isolation(*isolation)}); err != nil {
		return err
	}
	defer shared.Runner.Close()
	m.Run()
	return nil
}

// newBuilder returns a Builder like that of a later process, with the user's table.
func newBuilder(t *testing.T, table string) *Builder {
	t.Helper()
	b := &Builder{Runner: shared.Runner, Cache: shared.Cache}
	if table != "" {
		var err error
		if b.Languages, err = LoadLanguages(write(t, "languages.toml", table)); err != nil {
			t.Fatal(err)
		}
	}
	return b
}

// write makes a folder of names and contents, and returns the first file's path.
// A file that starts with #! is executable.
func write(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		file, mode := filepath.Join(dir, files[i]), os.FileMode(0o644)
		if strings.HasPrefix(files[i+1], "#!") {
			mode = 0o755
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(files[i+1]), mode)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, files[0])
}

func tryOpen(b *Builder, path string, changes ...func(*Spec)) (*Program, error) {
	spec, err := FromPath(path)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		change(&spec)
	}
	return b.Open(spec)
}

// open opens a program. With -short, it skips the test if that needs a toolchain.
func open(t *testing.T, b *Builder, path string, changes ...func(*Spec)) *Program {
	t.Helper()
	p, err := tryOpen(b, path, changes...)
	if err != nil {
		t.Fatal(err)
	}
	if tool, ok := tools[p.Language()]; ok {
		if testing.Short() {
			t.Skip("needs " + tool)
		}
		testenv.Need(t, tool)
	}
	return p
}

func alone(s *Spec) { s.Alone = true }

func run(t *testing.T, p *Program, input string, args ...string) (result runner.Result, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	result, err := p.Run(t.Context(), runner.Command{Args: args, Stdin: strings.NewReader(input), Stdout: &out, Stderr: &errs, Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	return result, out.String(), errs.String()
}

func wantOutput(t *testing.T, p *Program, input, want string, args ...string) {
	t.Helper()
	if result, out, errs := run(t, p, input, args...); result.Status != runner.OK || strings.TrimSpace(out) != want {
		t.Errorf("%s: %+v, printed %q, want %q; stderr: %.2000s", p.Name(), result, out, want, errs)
	}
}

// wantError requires an error of type E that says all the phrases.
func wantError[E error](t *testing.T, err error, phrases ...string) E {
	t.Helper()
	e, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got %T %v, want a %T", err, err, e)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q is not in: %v", phrase, err)
		}
	}
	return e
}
