package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

const printX = "#include <stdio.h>\n#include \"x.h\"\nint main() { printf(\"%d\", X); }\n"

func TestChangedHeaderRebuilds(t *testing.T) {
	file := write(t, "a.c", printX, "x.h", "#define X 1")
	before := open(t, shared, file)
	if err := os.WriteFile(filepath.Join(filepath.Dir(file), "x.h"), []byte("#define X 2"), 0o644); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, before, "", "1") // it is built from its snapshot
	wantOutput(t, open(t, shared, file), "", "2")
}

func TestDigestIgnoresPathAndKeyCoversFlags(t *testing.T) {
	file := write(t, "a.c", printX, "x.h", "#define X 1", "other.h", "unused")
	p := open(t, shared, file)
	embedded, err := shared.Open(Spec{Path: "deep/a.c", FS: fstest.MapFS{"deep/a.c": {Data: []byte(printX)}, "deep/x.h": {Data: []byte("#define X 1")}}})
	if err != nil || embedded.Digest() != p.Digest() {
		t.Errorf("the same sources elsewhere have another digest (%v)", err)
	}
	keys := map[string]bool{}
	for _, b := range []*Builder{shared, newBuilder(t, ""), newBuilder(t, `c.compile = ["gcc", "-o", "{output}", "{sources}"]`)} {
		key, err := open(t, b, file).Key(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		keys[key] = true
	}
	if len(keys) != 2 {
		t.Errorf("%d keys for two sets of flags", len(keys))
	}
}

func TestHeaderPaths(t *testing.T) {
	source := strings.Replace(printX, `"x.h"`, `"testlib.h"`, 1)
	file := write(t, "check.c", source)
	_ = wantError[*CompileError](t, open(t, shared, file).Build(t.Context()), "testlib.h", "--include")

	b := newBuilder(t, "")
	b.Include = []string{filepath.Dir(write(t, "testlib.h", "#include <lib/all>", "lib/all", "#define X 1"))}
	wantOutput(t, open(t, b, file, alone), "", "1")
	first := func(s *Spec) { s.Include = []fs.FS{fstest.MapFS{"testlib.h": {Data: []byte("#define X 2")}}} }
	wantOutput(t, open(t, b, file, first), "", "2")
}

func TestOnlyCodeBesideASourceIsShown(t *testing.T) {
	_ = wantError[*CompileError](t, open(t, shared, write(t, "a.c", printX, "x.h", "#define X 1"), alone).Build(t.Context()), "x.h", "without the files beside it")

	for _, name := range []string{"tests/1.ans", "secret", "alias.h", "../up.ans", "../up", "../in/secret"} {
		file := write(t, "in/a.c", "int x =\n#include \""+name+"\"\n;int main() {}", "in/tests/1.ans", "7", "in/secret", "7", "up.ans", "7", "up", "7")
		if err := os.Symlink("tests/1.ans", filepath.Join(filepath.Dir(file), "alias.h")); err != nil {
			t.Fatal(err)
		}
		_ = wantError[*CompileError](t, open(t, shared, file).Build(t.Context()), "No such file")
	}
}

func TestCompilerIsContained(t *testing.T) {
	if shared.Runner.Isolation() == runner.None {
		testenv.Missing(t, "no isolation")
	}
	answer := write(t, "1.ans", "7")
	for name, source := range map[string]string{
		"a.c":  "int x =\n#include \"" + answer + "\"\n;int main() {}",
		"a.rs": `fn main() { print!("{}", include_str!("` + answer + `")); }`,
	} {
		_ = wantError[*CompileError](t, open(t, shared, write(t, name, source)).Build(t.Context()), "1.ans")
	}
}

func builds(t *testing.T, c *cache.Cache) int {
	t.Helper()
	entries, _ := filepath.Glob(filepath.Join(c.Root(), buildNamespace, "*"))
	return len(entries)
}

// withOwnCache returns a Builder whose cache is in dir.
func withOwnCache(t *testing.T, table, dir string) *Builder {
	t.Helper()
	b := newBuilder(t, table)
	var err error
	if b.Cache, err = cache.Open(dir); err != nil {
		t.Fatal(err)
	}
	return b
}

func TestResultsAreCached(t *testing.T) {
	// Each run of this compiler says something new.
	const table = `[x]
extensions = [".x"]
compile = ["sh", "-c", "od -N8 -An /dev/urandom | tee stamp; echo {main}; grep -q good {main}"]
run = ["cat", "{dir}/stamp"]`
	_, first, _ := run(t, open(t, newBuilder(t, table), write(t, "a.x", "good")), "")
	wantOutput(t, open(t, newBuilder(t, table), write(t, "a.x", "good")), "", strings.TrimSpace(first))

	one, two := write(t, "a.x", "bad"), write(t, "a.x", "bad")
	said := wantError[*CompileError](t, open(t, newBuilder(t, table), one).Build(t.Context()), one).Output
	_ = wantError[*CompileError](t, open(t, newBuilder(t, table), two).Build(t.Context()), strings.Replace(strings.TrimSpace(said), one, two, 1))
}

func TestCompileLimitsAreNamedAndNotCached(t *testing.T) {
	const slow = `template <int A, int B> constexpr long spin() { long s = 0; for (int i = 0; i < 1000; i++) for (int j = 0; j < 1000; j++) s += i ^ j; return s; }
template <int N> constexpr long all = spin<N, N>() + all<N - 1>;
template <> constexpr long all<0> = 0;
int main() { return all<40> == 1; }`
	for table, want := range map[string]string{`cpp.compile_time = 0.2`: "compile time limit", `cpp.compile_memory = "16MiB"`: "compile memory limit of 16 MiB"} {
		b := withOwnCache(t, table, t.TempDir())
		failure := wantError[*CompileError](t, open(t, b, write(t, "a.cpp", slow)).Build(t.Context()), want)
		if !failure.Limit || builds(t, b.Cache) != 0 {
			t.Errorf("%s: limit %t, %d builds cached", table, failure.Limit, builds(t, b.Cache))
		}
	}
}

func TestCancelledBuildCanBeRepeated(t *testing.T) {
	p := open(t, withOwnCache(t, "", t.TempDir()), write(t, "a.c", printX, "x.h", "#define X 3"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := p.Build(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantOutput(t, p, "", "3")
}

func TestDeletedCacheIsNoVerdict(t *testing.T) {
	dir := t.TempDir()
	p := open(t, withOwnCache(t, "", dir), write(t, "a.py", "print(1)"))
	wantOutput(t, p, "", "1")
	if _, err := cache.Clean(dir); err != nil {
		t.Fatal(err)
	}
	if result, err := p.Run(t.Context(), runner.Command{Limits: limits}); err == nil && result.Status != runner.OK {
		t.Errorf("the failure was reported as the program's: %+v", result)
	}
	wantOutput(t, p, "", "1")
}

func TestManyBuildsAndRunsAtOnce(t *testing.T) {
	b := withOwnCache(t, "", t.TempDir())
	var wg sync.WaitGroup
	for i := range 24 {
		p := open(t, b, write(t, "a.c", printX, "x.h", fmt.Sprint("#define X ", i/2)))
		for range 3 {
			wg.Go(func() {
				var out strings.Builder
				if result, err := p.Run(t.Context(), runner.Command{Stdout: &out, Limits: limits}); err != nil || result.Status != runner.OK || out.String() != fmt.Sprint(i/2) {
					t.Errorf("program %d: %+v, %v, %q", i/2, result, err, &out)
				}
			})
		}
	}
	wg.Wait()
	if n := builds(t, b.Cache); n != 12 {
		t.Errorf("%d builds of 12 programs", n)
	}
}

func TestBrokenToolchainsAreNeverCompileErrors(t *testing.T) {
	testenv.Need(t, "gcc")
	gcc, _ := exec.LookPath("gcc")
	bin := filepath.Dir(write(t,
		"python3", "#!/bin/sh\necho \"pyenv: version 9.9 is not installed\" >&2; exit 1\n",
		"g++", "#!/bin/sh\ncase $1 in -v|--version) echo 12;; *) echo \"cannot execute 'cc1plus'\"; exit 1;; esac\n",
	))
	sources := map[string]*Program{}
	for _, name := range []string{"a.py", "a.cpp", "a.rs"} {
		sources[name] = open(t, newBuilder(t, ""), write(t, name, "x"))
	}
	mistyped := open(t, newBuilder(t, `c.compile = ["`+gcc+`", "--no-such-flag", "{sources}"]`), write(t, "a.c", "int main() {}"))
	_ = wantError[*MissingToolError](t, mistyped.Build(t.Context()), "--no-such-flag", "languages.toml")

	t.Setenv("PATH", bin)
	for name, want := range map[string][]string{"a.py": {"9.9 is not installed", "install Python"}, "a.cpp": {"cc1plus", "install g++"}, "a.rs": {"rustc was not found", "install Rust"}} {
		_ = wantError[*MissingToolError](t, sources[name].Build(t.Context()), want...)
	}
}

func TestShimIsProbedOnceFromRoot(t *testing.T) {
	if testing.Short() {
		t.Skip("needs python3")
	}
	testenv.Need(t, "python3")
	python, err := shared.Toolchain(t.Context(), "python")
	if err != nil {
		t.Fatal(err)
	}
	log := filepath.Join(t.TempDir(), "log")
	shim := write(t, "python3", fmt.Sprintf("#!/bin/sh\necho \"$(pwd) $PYENV_DIR$PYENV_VERSION\" >> '%s'\nexec '%s' \"$@\"\n", log, python.Path))
	file := write(t, "a.py", "print(1)", ".python-version", "2.7")
	t.Chdir(filepath.Dir(file))
	t.Setenv("PYENV_DIR", filepath.Dir(file))
	t.Setenv("PATH", ".:"+filepath.Dir(shim))
	for _, version := range []string{"a", "a", "b"} {
		t.Setenv("PYENV_VERSION", version)
		wantOutput(t, open(t, newBuilder(t, ""), file), "", "1")
	}
	if calls, _ := os.ReadFile(log); string(calls) != "/ a\n/ b\n" {
		t.Errorf("the shim was called as %q", calls)
	}
}

func TestVirtualEnvironment(t *testing.T) {
	if testing.Short() {
		t.Skip("needs python3")
	}
	testenv.Need(t, "python3")
	env := t.TempDir()
	if out, err := exec.Command("python3", "-m", "venv", "--without-pip", env).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	sites, _ := filepath.Glob(env + "/lib/*/site-packages")
	if len(sites) != 1 || os.WriteFile(sites[0]+"/installed.py", []byte("X = 5"), 0o644) != nil {
		t.Fatalf("cannot install a module in %q", sites)
	}
	t.Setenv("PATH", env+"/bin")
	wantOutput(t, open(t, newBuilder(t, ""), write(t, "a.py", "import installed\nprint(installed.X)")), "", "5")
}
