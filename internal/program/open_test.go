package program

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/judge/judge/internal/base/testenv"
)

func TestBadProgramsGetClearErrors(t *testing.T) {
	folder := func(files ...string) string { return filepath.Dir(write(t, files...)) }
	binary := func(head string) string { return write(t, "a.out", head+strings.Repeat("\x00", 100)) }
	unmarked := write(t, "sol", "#!/bin/sh\n")
	if err := os.Chmod(unmarked, 0o644); err != nil {
		t.Fatal(err)
	}
	for want, path := range map[string]string{
		"does not exist; did you mean": folder("sol.cpp", "") + "/sol.cp",
		"neither a file nor a folder":  os.DevNull,
		"give --lang (c, cpp":          write(t, "sol.txt", "int main() {}"),
		"chmod +x":                     unmarked,
		"is empty":                     write(t, "sol", ""),
		"holds no source":              t.TempDir(),
		"several programs":             folder("a.c", "int main() {}", "b.c", "int main(void)\n{}"),
		"b.py":                         folder("a.c", "int main() {}", "b.py", "print()"),
		"CRLF":                         write(t, "sol", "#!/bin/sh\r\necho\r\n"),
		"names /no/such/shell":         write(t, "sol", "#!/no/such/shell\n"),
		"names no-such-shell":          write(t, "sol", "#!/usr/bin/env no-such-shell\n"),
		"built for linux/riscv64":      binary("\x7fELF" + strings.Repeat("\x00", 14) + "\xf3"),
		"built for windows":            binary("MZ"),
	} {
		_, err := tryOpen(shared, path)
		_ = wantError[error](t, err, want)
	}
	_, err := tryOpen(shared, write(t, "a.py", ""), func(s *Spec) { s.Lang = "pyton" })
	_ = wantError[error](t, err, `did you mean "python"`)
}

func TestExecutablesAndScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("needs gcc")
	}
	binary := testenv.CompileC(t, "#include <stdio.h>\nint main(int n, char **v) { puts(v[1]); }")
	for _, file := range []string{binary, write(t, "a b", "#!/bin/sh\necho $1\n"), write(t, "a.sh", "#!/usr/bin/env sh\necho $1\n")} {
		p := open(t, shared, file)
		wantOutput(t, p, "", "hi", "hi")

		// In a problem's folder or archive, it has no path and no mode.
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		packed, err := shared.Open(Spec{Path: "x", FS: fstest.MapFS{"x": {Data: data}}})
		if err != nil {
			t.Fatal(err)
		}
		wantOutput(t, packed, "", "hi", "hi")
		if p.Language() != "executable" || p.Digest() != packed.Digest() {
			t.Errorf("%s: language %q, digests %s and %s", file, p.Language(), p.Digest(), packed.Digest())
		}
	}
	if p := open(t, shared, write(t, "sol", "#!/usr/bin/env python3\r\nprint(1)\r\n")); p.Language() != "python" {
		t.Errorf("a Python script is %q", p.Language())
	}
}

func TestFolders(t *testing.T) {
	for _, files := range [][]string{
		{"a.c", "#include \"x.c\"\nint f(void); int main() { return f() - X; }", "x.c", "int X = 2;", "lib/f.c", "/* int main() {} */\n#include <stdio.h>\nint f(void) { return printf(\"42\"); }", "._a.c", "\x00", "notes.txt", ""},
		{"main.py", "print(42)", "scratch.py", "print(0)"},
		{"build", "#!/bin/sh\ngcc -o run a.c\n", "a.c", "#include <stdio.h>\nint main() { puts(\"42\"); }"},
		{"run", "#!/bin/sh\r\ncat \"$(dirname \"$0\")/data\"\r\n", "data", "42"},
	} {
		wantOutput(t, open(t, shared, filepath.Dir(write(t, files...))), "", "42")
	}
}

func TestFileNameThatIsNotUTF8(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS has no such names")
	}
	file := write(t, "\xba\xb0.c", printX, "x.h", "#define X 1")
	wantOutput(t, open(t, shared, file), "", "1")
	wantOutput(t, open(t, shared, filepath.Dir(file)), "", "1")
}

func TestUserTable(t *testing.T) {
	b := newBuilder(t, `
[c]
compile = ["gcc", "-DX=7", "-o", "{output}", "{sources}"]

[shell]
extensions = [".sh"]
compile = ["sh", "-n", "{main}"]
run = ["sh", "{main}"]
env = ["WORD=hello"]

[optimised]
base = "python"
run = ["{tool}", "-O", "{main}"]
`)
	wantOutput(t, open(t, b, write(t, "a.c", printX, "x.h", "")), "", "7")
	wantOutput(t, open(t, b, write(t, "a.sh", "echo $WORD $1")), "", "hello you", "you")
	_ = wantError[*CompileError](t, open(t, b, write(t, "a.sh", "if")).Build(t.Context()), "a.sh")
	script := write(t, "a.py", "import b\nprint(__debug__)", "b.py", "")
	wantOutput(t, open(t, b, script), "", "True")
	wantOutput(t, open(t, b, script, func(s *Spec) { s.Lang = "optimised" }), "", "False")
}

func TestBadTables(t *testing.T) {
	for table, want := range map[string]string{
		"[c]\ncompiel = []":                              `toml:2: `,
		"[pyton]\ntool = [\"pypy3\"]":                    "did you mean [python]",
		"[c]\nrun = [\"{outpt}\"]":                       "toml:2: unknown placeholder {outpt}; did you mean {output}",
		"[c]\ncompile = [\"gcc -O2 {sources}\"]":         "give each word apart",
		"[c]\ncompile = [\"gcc -O2\"]":                   "give each word apart",
		"[c]\nrun = []":                                  "no run command",
		"[c]\nextensions = [\"c\"]":                      `as ".c"`,
		"[c]\nenv = [\"X\"]":                             "NAME=value",
		"[c]\nreadable = [\"lib\"]":                      "absolute",
		"[c]\n\ncompile_time = \"soon\"":                 "toml:3: ",
		"[x]\nbase = \"y\"":                              "not a built-in language",
		"[x]\nrun = [\"x\"]":                             "no extensions",
		"[x]\nextensions = [\".x\"]\nrun = [\"{tool}\"]": "needs a tool",
	} {
		_, err := LoadLanguages(write(t, "languages.toml", table))
		_ = wantError[error](t, err, want)
	}
	// The built-in table is read without these checks, and must pass them.
	if _, err := LoadLanguages(write(t, "languages.toml", builtinTable)); err != nil {
		t.Error(err)
	}
}

func FuzzScanIncludes(f *testing.F) {
	for _, seed := range []string{printX, "#include", "# /*", "#define A <", "#include \"\\\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Whatever comes before it, a directive on a line of its own is found.
		found := scanIncludes([]byte(text + " \n# include \"last.h\"\n"))
		if !slices.Contains(found, include{"last.h", true}) {
			t.Errorf("found only %v", found)
		}
		for _, inc := range scanIncludes([]byte(text)) {
			if inc.name == "" || strings.Contains(inc.name, "\n") {
				t.Errorf("found %q", inc.name)
			}
		}
	})
}

func FuzzOpen(f *testing.F) {
	for _, p := range programs {
		f.Add(p.source)
	}
	f.Add("#include \"../up.h\"\nfrom .. import up\nrequire('../up.js')\n#[path=\"../up.rs\"] mod a;")
	f.Fuzz(func(t *testing.T, text string) {
		for id, p := range programs {
			name := "a" + p.ext
			opened, err := shared.Open(Spec{Path: name, FS: fstest.MapFS{name: {Data: []byte(" " + text)}, "1.ans": {Data: []byte("#define A")}}})
			if err != nil {
				t.Fatal(err)
			}
			s := opened.backend.(*sourceProgram)
			for _, file := range s.files {
				if !filepath.IsLocal(file.staged) || file.path == "1.ans" {
					t.Errorf("%s: %q is staged as %q", id, file.path, file.staged)
				}
			}
			if id == "go" {
				if own, _ := ownPackages(s.snapshot); len(own) > 0 {
					t.Errorf("a lone file has the packages %q", own)
				}
			}
		}
	})
}

// BenchmarkWarmBuild is what a judge pays for a program that it has built before.
func BenchmarkWarmBuild(b *testing.B) {
	testenv.Need(b, "g++")
	spec := Spec{Path: "a.cpp", FS: fstest.MapFS{"a.cpp": {Data: []byte(programs["cpp"].source)}}}
	build := func() {
		p, err := (&Builder{Runner: shared.Runner, Cache: shared.Cache}).Open(spec)
		if err == nil {
			err = p.Build(b.Context())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	build()
	for b.Loop() {
		build()
	}
}
