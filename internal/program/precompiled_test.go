package program

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/program/cache"
)

const library = "#include <bits/stdc++.h>\n"

// precompiling returns a Builder like that of a later process, and its finish.
func precompiling(t *testing.T, table string) (*Builder, func()) {
	b := newBuilder(t, table)
	finish := b.Precompile(t.Context())
	t.Cleanup(finish)
	return b, finish
}

func headerOf(t *testing.T, p *Program) *header {
	t.Helper()
	s := p.backend.(*sourceProgram)
	tools, err := s.b.toolchain(t.Context(), s.lang)
	if err != nil {
		t.Fatal(err)
	}
	return s.header(tools)
}

func TestWhichSourcesUseThePrecompiledHeader(t *testing.T) {
	b, _ := precompiling(t, "")
	for want, sources := range map[bool][]string{
		true: {
			library, "\ufeff" + library, "// 풀이\r\n\r\n#include<bits/stdc++.h>\r\n", "/** a * b **/ # include \"bits/stdc++.h\"\n",
			library + "#define int long long\n",
		},
		false: {
			"", "#include <vector>\n", "#define _GLIBCXX_DEBUG\n" + library, "#define int long long\n" + library,
			"#pragma GCC optimize(\"O3\")\n" + library, "#pragma GCC target(\"avx2\")\n" + library,
			"// " + library, "/*\n" + library + "*/", "/*/\n" + library + "*/", "// \\\n" + library, "// \\ \r\n" + library,
			"#if 0\n" + library + "#endif\n", "/* */ int count; /* */\n" + library, "/* *\\\n/ int count; /* */\n" + library,
			"// a\r#define NDEBUG\n" + library, "#include \"mine.h\"\n" + library,
		},
	} {
		for _, source := range sources {
			if got := headerOf(t, open(t, b, write(t, "a.cpp", source))) != nil; got != want {
				t.Errorf("%q: header used: %v, want %v", source, got, want)
			}
		}
	}

	shadowed, _ := precompiling(t, "")
	shadowed.Include = []string{filepath.Dir(filepath.Dir(write(t, "bits/stdc++.h", "")))}
	withPath, _ := precompiling(t, "[cpp]\ncompile = ['g++', '-Isrc', '-o', '{output}', '{sources}']")
	for name, p := range map[string]*Program{
		"its own header":     open(t, b, write(t, "a.cpp", `#include "bits/stdc++.h"`, "bits/stdc++.h", "")),
		"a header on a path": open(t, shadowed, write(t, "a.cpp", library)),
		"an unknown flag":    open(t, withPath, write(t, "a.cpp", library)),
		"a second source":    open(t, b, filepath.Dir(write(t, "a.cpp", library+"int main() {}", "b.cpp", "int count;"))),
		"C":                  open(t, b, write(t, "a.c", library)),
	} {
		if headerOf(t, p) != nil {
			t.Errorf("the header is used despite %s", name)
		}
	}
}

func TestOnlyTheLibrarysMacrosGetTheirOwnHeader(t *testing.T) {
	b, _ := precompiling(t, "")
	key := func(defines ...string) string {
		spec, err := FromPath(write(t, "a.cpp", library))
		if err != nil {
			t.Fatal(err)
		}
		spec.Defines = defines
		p, err := b.Open(spec)
		if err != nil {
			t.Fatal(err)
		}
		return headerOf(t, p).Key
	}
	for define, shared := range map[string]bool{"LOCAL": true, "MAX={1}": true, "NDEBUG": false, "_GLIBCXX_DEBUG": false} {
		if got := key(define) == key(); got != shared {
			t.Errorf("-D %s shares the header: %v, want %v", define, got, shared)
		}
	}
}

func TestPrecompiledHeader(t *testing.T) {
	// An old standard keeps the header small.
	const table = "[cpp]\ncompile = ['g++', '-std=gnu++11', '-DONLINE_JUDGE', '-o', '{output}', '{sources}']"
	const body = library + "#define int long long\nsigned main() { assert(ONLINE_JUDGE); std::cout << sizeof(int) << __COUNTER__ << __LINE__ << __BASE_FILE__; }\n"
	builds := 0
	judge := func() *header {
		t.Helper()
		b, finish := precompiling(t, table)
		defer finish()
		builds++
		p := open(t, b, write(t, "a.cpp", fmt.Sprint(body, "// ", builds)))
		wantOutput(t, p, "", "803src/a.cpp")
		return headerOf(t, p)
	}
	dir := judge().ready()
	if dir == "" {
		t.Fatal("the first source left no header")
	}
	text, binary := filepath.Join(dir, headerName), filepath.Join(dir, headerBinary)
	made := fileStamp(binary)
	if judge(); fileStamp(binary) != made {
		t.Error("the header was made twice")
	}

	t.Run("the compiler reads it", func(t *testing.T) {
		b, _ := precompiling(t, table)
		s := open(t, b, write(t, "a.cpp", body)).backend.(*sourceProgram)
		tools, err := b.toolchain(t.Context(), s.lang)
		if err != nil {
			t.Fatal(err)
		}
		defer overwrite(t, text, "#error\n")()
		if err := s.compile(t.Context(), tools, t.TempDir(), dir); err != nil {
			t.Error(err)
		}
	})

	t.Run("messages are the same", func(t *testing.T) {
		const source = library + "int main() { std::list<int> l; std::sort(l.begin(), l.end()); }\n"
		b, _ := precompiling(t, table)
		file := write(t, "a.cpp", source)
		with := wantError[*CompileError](t, open(t, b, file).Build(t.Context()), "operator-")
		testenv.Write(t, file, source+"\n")
		without := wantError[*CompileError](t, open(t, newBuilder(t, table), file).Build(t.Context()))
		if with.Output != without.Output {
			t.Errorf("with the header:\n%s\nwithout:\n%s", with.Output, without.Output)
		}
	})

	t.Run("damage that leaves the stamp is survived and fixed", func(t *testing.T) {
		overwrite(t, text, "#error\n")
		overwrite(t, binary, "damaged")
		if judge().ready() == "" || fileStamp(binary) == made {
			t.Error("the header was not made again")
		}
	})

	t.Run("a trimmed header is not offered", func(t *testing.T) {
		b, finish := precompiling(t, table)
		finish()
		if err := os.RemoveAll(filepath.Dir(dir)); err != nil {
			t.Fatal(err)
		}
		if got := headerOf(t, open(t, b, write(t, "a.cpp", body))).ready(); got != "" {
			t.Errorf("got %s", got)
		}
	})
}

// overwrite changes the start of a file but not its stamp.
func overwrite(t *testing.T, file, start string) (undo func()) {
	t.Helper()
	f, err := os.OpenFile(file, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	old := make([]byte, len(start))
	info, statErr := f.Stat()
	_, readErr := f.ReadAt(old, 0)
	_, writeErr := f.WriteAt([]byte(start), 0)
	if err := errors.Join(statErr, readErr, writeErr, f.Close()); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(file, time.Time{}, info.ModTime()); err != nil {
		t.Fatal(err)
	}
	return func() { overwrite(t, file, string(old)) }
}

func TestHeaderThatCannotBeMadeIsNotTriedAgain(t *testing.T) {
	const table = "[cpp]\ncompile = ['g++', '-DUNMAKEABLE', '-o', '{output}', '{sources}']"
	for _, flag := range []string{"-no-such-flag", "-w"} {
		b, finish := precompiling(t, table)
		h := headerOf(t, open(t, b, write(t, "a.cpp", library)))
		h.Args = append(h.Args, flag)
		h.ready()
		finish()
		if dir := h.ready(); dir != "" {
			t.Errorf("with %s: got %s", flag, dir)
		}
	}
}

// BenchmarkHeader times whole builds, with linking and the sandbox, against g++ -O2.
func BenchmarkHeader(b *testing.B) {
	testenv.Need(b, "g++")
	const source = library + `using namespace std;
int main() {
	int n;
	cin >> n;
	vector<int> v(n);
	for (int &x : v) cin >> x;
	sort(v.begin(), v.end());
	map<int, int> count;
	for (int x : v) count[x]++;
	cout << count.size() + SERIAL << "\n";
}
`
	dir, serial := b.TempDir(), 0
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	next := func() string {
		serial++
		return testenv.Write(b, filepath.Join(dir, "a.cpp"), strings.Replace(source, "SERIAL", fmt.Sprint(serial), 1))
	}
	judge := func(precompile bool) (finish func()) {
		c, err := cache.Open(dir)
		must(err)
		builder := &Builder{Runner: shared.Runner, Cache: c}
		if precompile {
			finish = builder.Precompile(b.Context())
		}
		p, err := tryOpen(builder, next())
		must(err)
		must(p.Build(b.Context()))
		return finish
	}
	judge(false) // finds the toolchain
	start := time.Now()
	judge(false)
	plain := time.Since(start).Seconds() * 1000
	start = time.Now()
	finish := judge(true)
	first := time.Since(start).Seconds() * 1000
	finish()
	made := time.Since(start).Seconds() * 1000

	ms := testenv.Race(b,
		func() {
			must(exec.CommandContext(b.Context(), "g++", "-O2", "-o", filepath.Join(dir, "a"), next()).Run())
		},
		func() { judge(true)() },
	)
	b.ReportMetric(ms[0]/ms[1], "times-faster")
	b.ReportMetric(ms[1], "ms/build")
	b.ReportMetric(first/plain, "first/plain")
	b.ReportMetric(made/plain, "header/plain")
}

func TestLibraryOnCPATHKeepsThePrecompiledHeader(t *testing.T) {
	b, _ := precompiling(t, "")
	t.Setenv("CPATH", filepath.Dir(write(t, "debug.h", "")))
	if headerOf(t, open(t, b, write(t, "a.cpp", library+"#include <debug.h>\n"))) == nil {
		t.Error("the header is not used")
	}
}
