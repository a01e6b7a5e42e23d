package program

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/runner"
)

func TestSourcesForOtherStandards(t *testing.T) {
	const head = "#include <algorithm>\n#include <cstdio>\n#include <iostream>\nusing namespace std;\n"
	for _, c := range []struct{ name, standard, source string }{
		{"default.cpp", "", head + "consteval int f() { return 42; } int main() { cout << f(); }"},
		{"pointer.cpp", "C++17", head + "int main() { char s[9], *p = s; cin >> p; if constexpr (true) cout << p; }"},
		{"keyword.cpp", "C++17", head + "int main() { int requires = 40, concept = 2; cout << requires + concept; }"},
		{"aggregate.cpp", "C++17", "#include <cstdio>\nstruct P { int x = 0; P() = default; }; int main() { printf(\"%d\", P{42}.x); }"},
		{"cpp20.cpp", "C++20", "#include <bit>\n" + head + "int byteswap = 41; int main() { cout << byteswap + popcount(4u); }"},
		{"clash.cpp", "C++14", head + "int data = 40, size = 2; int main() { auto f = [](auto x) { return x; }; cout << f(data + size); }"},
		{"throw.cpp", "C++14", head + "int f() throw(int) { register int x = 42; return x; } int main() { cout << f(); }"},
		{"gets.cpp", "C++11", "#include <iostream>\nint main() { char s[9]; gets(s); std::cout << s; }"},
		{"next.cpp", "C++98", head + "int next[1] = {42}; int main() { cout << next[0]; }"},
		{"restrict.c", "C89", "#include <stdio.h>\nint main() { int restrict = 42; printf(\"%d\", restrict); return 0; }"},
		{"digits.c", "C23", "#include <stdio.h>\nint main() { printf(\"%d\", 4'2); }"},
		{"async.rs", "Rust 2015", "fn main() { let async = 42; print!(\"{}\", async); }"},
		{"range.rs", "Rust 2018", "fn main() { match 1 { 0...9 => print!(\"42\"), _ => {} } }"},
		{"Keyword.java", "Java 8", "class record { public static void main(String[] a) { System.out.print(42); } }"},
		{"template.js", "", "const text = `\nimport x\n`; require('fs'); console.log(42)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			file := write(t, c.name, c.source)
			for range 2 { // the second comes from the cache
				p := open(t, shared, file)
				wantOutput(t, p, "42\n", "42")
				if got := p.Standard(t.Context()); got != c.standard {
					t.Errorf("built as %q, want %q", got, c.standard)
				}
			}
		})
	}
}

// Node before 20.19 takes every .js for CommonJS, as this check does.
func TestModuleWithoutImports(t *testing.T) {
	b := newBuilder(t, `[javascript]
tool = ["node"]
compile = ["sh", "-c", "case $1 in *.js) cp $1 a.cjs; set a.cjs;; esac; $0 --check $1", "{tool}", "{main}"]`)
	p := open(t, b, write(t, "a.js", "const x = await 42\nconsole.log(x)"))
	if wantOutput(t, p, "", "42"); p.Standard(t.Context()) != "ES module" {
		t.Errorf("built as %q", p.Standard(t.Context()))
	}
}

func TestRealErrorsCostFewCompiles(t *testing.T) {
	if testing.Short() {
		t.Skip("needs g++")
	}
	testenv.Need(t, "g++")
	log := filepath.Join(t.TempDir(), "log")
	b := newBuilder(t, `[cpp]
tool = ["g++"]
compile = ["sh", "-c", "case $* in *sample*) ;; *) echo $1 >> `+log+`;; esac; exec $0 $*", "{tool}", "{std}", "-o", "{output}", "{sources}"]`)
	var err error
	if b.Runner, err = runner.New(runner.Options{Isolation: runner.None}); err != nil { // so that it can write the log
		t.Fatal(err)
	}
	defer b.Runner.Close()
	for source, want := range map[string]int{
		"int main() { return typo; }":                     2,
		"int main() { [](int x) { return x.size; }(1); }": 4,
		"int f();": 1,
	} {
		testenv.Write(t, log, "")
		failure := wantError[*CompileError](t, open(t, b, write(t, "a.cpp", source)).Build(t.Context()), "error")
		calls, _ := os.ReadFile(log)
		if n := len(strings.Fields(string(calls))); n == 0 || n > want || strings.Contains(failure.Output, "only available") {
			t.Errorf("%s was compiled as\n%swith the messages\n%s", source, calls, failure.Output)
		}
	}
}

func TestNamedAndPreferredStandards(t *testing.T) {
	t.Parallel()
	lang := func(name string) func(*Spec) { return func(s *Spec) { s.Lang = name } }
	prefer := func(name string) func(*Spec) { return func(s *Spec) { s.Prefer = name } }
	version := write(t, "a.cpp", "#include <cstdio>\nint main() { std::printf(\"%ld\", __cplusplus / 100); }")
	for _, name := range []string{"cpp14", "c++14", "C++14", "gnu++14"} {
		wantOutput(t, open(t, shared, version, lang(name)), "", "2014")
	}
	wantOutput(t, open(t, shared, version, prefer("cpp11")), "", "2011")
	wantOutput(t, open(t, shared, version, lang("cpp17"), prefer("cpp11")), "", "2017")

	modern := write(t, "a.cpp", "#include <cstdio>\nconsteval int f() { return 42; }\nint main() { std::printf(\"%d\", f()); }")
	_ = wantError[*CompileError](t, open(t, shared, modern, lang("cpp17")).Build(t.Context()), "consteval")
	wantOutput(t, open(t, shared, modern, prefer("cpp17")), "", "42")

	overlays := func(s *Spec) {
		s.Overlays = map[string]fs.FS{"cpp": fstest.MapFS{"x.h": {Data: []byte("#define X 7")}}}
	}
	wantOutput(t, open(t, shared, write(t, "a.cpp", printX), lang("cpp11"), overlays), "", "7")

	_, err := tryOpen(shared, version, lang("cpp18"))
	_ = wantError[error](t, err, "cpp17, cpp20")
	fixed := newBuilder(t, `cpp.compile = ["g++", "-std=gnu++11", "-o", "{output}", "{sources}"]`)
	_, err = tryOpen(fixed, version, lang("cpp17"))
	_ = wantError[error](t, err, "{std}", "languages.toml")
	_ = wantError[*CompileError](t, open(t, fixed, modern).Build(t.Context()), "consteval")
}

func TestAllowancesAreInherited(t *testing.T) {
	table := newBuilder(t, "[mine]\nbase = 'pypy'\n[pypy]\nbase = 'python'\ntool = ['pypy3']").Languages
	for name, want := range map[string]string{
		"mine": "mine pypy python", "pypy3": "pypy python", "py": "python", "c++17": "cpp", "kt": "kotlin java", "executable": "executable",
	} {
		if got := table.AllowanceIDs(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %s", name, got, want)
		}
	}
}

func TestOwnEntryForALanguageThatBecameBuiltIn(t *testing.T) {
	b := newBuilder(t, "[kotlin]\nextensions = ['.kt']\nrun = ['cat', '{main}']")
	p, err := tryOpen(b, write(t, "a.kt", "42"))
	if err != nil {
		t.Fatal(err)
	}
	wantOutput(t, p, "", "42")
	if ids := b.Languages.AllowanceIDs("kotlin"); len(ids) != 1 {
		t.Errorf("it has the allowances of %q", ids)
	}
}

func TestOwnEntryForPyPyInheritsChangesToPython(t *testing.T) {
	testenv.Need(t, "pypy3")
	b := newBuilder(t, "[python]\nenv = ['X=42']\n[pypy]\nbase = 'python'\ntool = ['"+lookPath("pypy3")+"']")
	wantOutput(t, open(t, b, write(t, "a.py", "#!/usr/bin/env pypy3\nimport __pypy__, os\nprint(os.environ['X'])")), "", "42")
}
