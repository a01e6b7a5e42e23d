package pick

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/program"
)

const (
	py     = "print(input())\n"
	pyLib  = "def f(): pass\n"
	cMain  = "int main() {}\n"
	cLib   = "int f() { return 0; }\n"
	method = " { public static void main(String[] a) { "
)

func testPicker(problem string) Picker {
	return Picker{Builder: new(program.Builder), Problem: problem, Identify: func(word string) (string, error) {
		if word = strings.ToLower(word); word == "maxsum" || word == "average" {
			return word, nil
		}
		return "", nil
	}}
}

// filesOf takes names and contents in turn.
func filesOf(pairs ...string) Files {
	files := Files{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = []byte(pair[1])
	}
	return files
}

func zipWith(edit func(*zip.FileHeader), pairs ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for pair := range slices.Chunk(pairs, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: zip.Deflate}
		edit(header)
		f, _ := w.CreateHeader(header)
		_, _ = f.Write([]byte(pair[1])) // to memory
	}
	w.Close()
	return b.String()
}

func zipOf(pairs ...string) string { return zipWith(func(*zip.FileHeader) {}, pairs...) }

func notebookOf(cells ...string) string {
	list := []map[string]any{{"cell_type": "markdown", "source": "# Title"}}
	for _, cell := range cells {
		list = append(list, map[string]any{"cell_type": "code", "source": strings.SplitAfter(cell, "\n")})
	}
	data, _ := json.Marshal(map[string]any{"cells": list})
	return string(data)
}

// describe gives the entry point, then the other files.
func describe(c Choice) string {
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Files)), func(name string) bool { return name == c.Main })
	return strings.Join(append([]string{c.Main}, rest...), " ")
}

func TestChoose(t *testing.T) {
	for name, test := range map[string]struct {
		files      []string
		want, note string
	}{
		"include": {[]string{"src/main.c", "#include \"k.h\"\n#include <l/m.h>\n#include <math.h>\n" + cMain, "src/k.c", cLib, "include/k.h", "", "include/l/m.h", "", "include/math.h", "", "Makefile", "all:"},
			"src/main.c include/k.h include/l/m.h src/k.c", ""},
		"tests":            {[]string{"src/main.c", cMain, "src/k.c", cLib, "tests/t.c", cMain, "tests/more.c", cLib, "src/k_test.c", cLib}, "src/main.c src/k.c", ""},
		"test includes it": {[]string{"src/a.c", cMain, "tests/t.c", "#include \"../src/a.c\"\n" + cMain}, "src/a.c", ""},
		"test imports it":  {[]string{"a.py", py, "test_a.py", "import a, io\nstdin = 1\n"}, "a.py", ""},
		"test.py is it":    {[]string{"test.py", "import util\n" + py, "util.py", pyLib}, "test.py util.py", ""},
		"needed test":      {[]string{"a.c", "#include \"prime_test.h\"\n" + cMain, "prime_test.h", "", "prime_test.c", cLib}, "a.c prime_test.c prime_test.h", ""},
		"python in src":    {[]string{"src/app.py", "from lib import k\n" + py, "src/lib/__init__.py", "", "src/lib/k.py", "import z", "src/z.py", pyLib, "setup.py", ""}, "src/app.py src/lib/__init__.py src/lib/k.py src/z.py", "src/app.py counted, not setup.py (named as a helper)"},
		"dynamic import":   {[]string{"main.py", "import importlib\nimportlib.import_module('k')", "k.py", py}, "main.py k.py", ""},
		"load path":        {[]string{"main.rb", "$:.unshift __dir__\nrequire 'k'", "k.rb", "gets"}, "main.rb k.rb", ""},
		"standard module":  {[]string{"a.py", "import queue\n" + py, "queue.py", py}, "a.py", "a.py counted, not queue.py (later by name)"},
		"maven": {[]string{"src/main/java/com/example/App.java", "class App" + method + "} }", "src/main/java/com/example/K.java", "class K {}", "src/test/java/AppTest.java", "class AppTest {}", "target/G.java", "", "mvnw", "#!/bin/sh"},
			"src/main/java/com/example/App.java src/main/java/com/example/K.java", ""},
		"java with two mains": {[]string{"Main.java", "class Main" + method + "MaxSum.f(); } }", "MaxSum.java", "class MaxSum" + method + "} }"}, "Main.java MaxSum.java", ""},
		"java copy":           {[]string{"Main.java", "class Main" + method + "} }", "Main (1).java", "class Main" + method + "} }"}, "Main.java", "Main.java counted, not Main (1).java (named as a copy)"},
		"go module":           {[]string{"go.mod", "module m", "cmd/a/main.go", "package main\nimport \"m/k\"\nfunc main() { k.F() }", "k/x.go", "package k", "k/gen/main.go", "package main\nfunc main() {}"}, "cmd/a/main.go go.mod k/x.go", "cmd/a/main.go counted, not k/gen/main.go (later by name)"},
		"scripts":             {[]string{"src/main.cpp", cMain, "scripts/gen.py", py, "build/x.cpp", cLib}, "src/main.cpp", ""},
		"broken main":         {[]string{"src/main.cpp", "int mian() {}", "scripts/gen.py", py}, "src/main.cpp", ""},
		"build output":        {[]string{"a.c", cMain, "a.out", "\x7fELF", "A.class", "", "venv/x.py", py, "env/lib/site-packages/main.py", py, "node_modules/index.js", ""}, "a.c", ""},
		"old":                 {[]string{"sol.py", py, "sol_old.py", py, "sol (1).py", py}, "sol.py", "sol.py counted, not sol (1).py (named as a copy), sol_old.py (named as a copy)"},
		"old library":         {[]string{"a.c", cMain, "k.c", cLib, "k - Copy.c", cLib}, "a.c k.c", ""},
		"tie":                 {[]string{"b.py", py, "a.c", cMain}, "a.c", "a.c counted, not b.py (later by name)"},
		"named library":       {[]string{"main.cpp", "#include \"maxsum.h\"\n" + cMain, "maxsum.cpp", cLib, "maxsum.h", ""}, "main.cpp maxsum.cpp maxsum.h", ""},
		"named module":        {[]string{"main.py", "import maxsum", "maxsum.py", py}, "main.py maxsum.py", ""},
		"named script":        {[]string{"maxsum.py", "import helper\n" + py, "helper.py", pyLib}, "maxsum.py helper.py", ""},
		"named and main":      {[]string{"max_sum.py", py, "main.py", py}, "max_sum.py", "max_sum.py counted, not main.py (not named after the problem)"},
		"editor's template":   {[]string{"hw.py", py, "main.py", "print('Hi')"}, "hw.py", "hw.py counted, not main.py (reads no input)"},
		"other problem":       {[]string{"average.py", py, "z.py", py}, "z.py", ""},
		"folder per problem":  {[]string{"maxsum/main.c", cMain, "maxsum/k.c", cLib, "average/main.c", cMain, "average/k.c", cLib, "common/io.c", cLib}, "maxsum/main.c common/io.c maxsum/k.c", ""},
		"txt":                 {[]string{"sol.py.txt", "import k\n" + py, "k.py.txt", pyLib, "notes.txt", ""}, "sol.py k.py", ""},
		"notebook":            {[]string{"hw.ipynb", notebookOf(py)}, "hw.ipynb.py", ""},
		"exported notebook":   {[]string{"hw.ipynb", notebookOf(py), "hw.py", py}, "hw.py", "hw.py counted, not hw.ipynb.py (a notebook)"},
		"zip":                 {[]string{"hw.zip", zipOf("hw\\a.c", cMain, "hw/k.c", cLib, "__MACOSX/hw/._a.c", "\x00")}, "hw.zip/hw/a.c hw.zip/hw/k.c", ""},
		"zip in CP949":        {[]string{"hw.zip", zipOf("\xb0\xfa\xc1\xa6.py", py)}, "hw.zip/과제.py", ""},
		"zip of the same":     {[]string{"a.c", cMain, "k.c", cLib, "hw.zip", zipOf("a.c", cMain, "k.c", cLib)}, "a.c k.c", "a.c counted, not hw.zip/a.c (in a zip file)"},
		"zip of too much":     {[]string{"hw.zip", zipOf("a.py", py, "film.mp4", strings.Repeat("x", maxBytes+1), "a", strings.Repeat("x", maxBytes+1))}, "hw.zip/a.py", ""},
	} {
		t.Run(name, func(t *testing.T) {
			p, files := testPicker("maxsum"), filesOf(test.files...)
			choices, err := p.Choose(p.Unpack(files))
			if err != nil {
				t.Fatal(err)
			}
			c := choices[0]
			if got := describe(c); got != test.want || c.Note != test.note {
				t.Errorf("got %q with the note %q, want %q with %q", got, c.Note, test.want, test.note)
			}

			// A grader opens only the chosen files, and run opens the whole folder on disk.
			graded, err := p.Builder.Open(program.Spec{FS: asFS(c.Files), Path: ".", Alone: true, Problem: "maxsum"})
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(dir, asFS(files)); err != nil {
				t.Fatal(err)
			}
			spec, _ := program.FromPath(dir)
			spec.Problem = "maxsum"
			run, note, err := p.Open(spec)
			if err != nil {
				t.Fatal(err)
			}
			if run.Digest() != graded.Digest() || note != c.Note {
				t.Errorf("run has %q with the note %q, and grade has %q", run.OwnFiles(), note, graded.OwnFiles())
			}
		})
	}
}

func TestSeveralProblems(t *testing.T) {
	p := testPicker("")
	choices, err := p.Choose(p.Unpack(filesOf("src/maxsum.py", "import average\n"+py, "src/average.py", py, "tests/test_maxsum.py", py, "notes.py", py)))
	var got []string
	for _, c := range choices {
		got = append(got, c.Problem+": "+describe(c))
	}
	if want := []string{"average: src/average.py", "maxsum: src/maxsum.py src/average.py"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestReasons(t *testing.T) {
	var many, deep []string
	for i := range maxListed / 100 {
		deep = append(deep, fmt.Sprint(i, strings.Repeat("/a", 100)), "")
	}
	for i := range maxFiles + 1 {
		many = append(many, fmt.Sprint(i, ".py"), "")
	}
	for _, test := range [][3]string{
		{"essay.pdf", "", "no source in a known language among essay.pdf"},
		{"run", "#!/bin/sh\n", "no source in a known language"},
		{"average.py", py, "average.py is named after the problem average"},
		{"a.ipynb", "{", "a.ipynb cannot be opened: it is damaged"},
		{"a.ipynb", notebookOf(), "no code cell"},
		{"a.zip", "text", "is no zip file"},
		{"a.zip", zipOf("../a.py", py), "leads outside"},
		{"a.zip", zipOf(`..\a.py`, py), "leads outside"},
		{"a.zip", zipOf("/a.py", py), "leads outside"},
		{"a.zip", zipOf(`C:\a.py`, py), "leads outside"},
		{"a.zip", zipOf("a.py", py, "./a.py", py), "the name of another entry"},
		{"a.zip", zipWith(func(h *zip.FileHeader) { h.Flags |= 1 }, "a.py", py), "is encrypted"},
		{"a.zip", zipWith(func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) }, "a.py", "../b.py"), "a.zip/a.py is a link"},
		{"a.zip", zipOf(many...), "1000 files"},
		{"a.zip", zipOf(deep...), "10000 entries"},
		{"a.zip", zipOf("a.py", strings.Repeat("\n", maxBytes+1)), "16 MiB"},
		{"a.zip", zipOf("b.zip", zipOf("c.zip", zipOf("d.zip", zipOf("a.py", py)))), "a.zip/b.zip/c.zip/d.zip cannot be opened: zip files may lie within each other 3 deep"},
	} {
		p := testPicker("maxsum")
		if _, err := p.Choose(p.Unpack(filesOf(test[0], test[1]))); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s: got %v, want %q", test[0], err, test[2])
		}
	}
}

func TestMagics(t *testing.T) {
	for cell, want := range map[string]string{
		"!pip install x\nf()":       "pass  # !pip install x\nf()",
		"!a \\\n  b\nf()":           "pass  # !a \\\n#   b\nf()",
		"!echo it's (\n%cd x":       "pass  # !echo it's (\npass  # %cd x",
		"if x:\n  %cd y":            "if x:\n  pass  # %cd y",
		"%time x = f(1\n % 2)":      "x = f(1\n % 2)",
		"%%time\nf()":               "# %%time\nf()",
		"%%bash\nls\npwd":           "# %%bash\n# ls\n# pwd",
		"x = !ls\nlen?":             "pass  # x = !ls\npass  # len?",
		"s = '''\n%d\n!'''\nx %= 2": "s = '''\n%d\n!'''\nx %= 2",
		"x = 1 \\\n % 2 # (\n%ls":   "x = 1 \\\n % 2 # (\npass  # %ls",
	} {
		if got := withoutMagics(cell); got != want {
			t.Errorf("%q gave %q, want %q", cell, got, want)
		}
	}
}

func FuzzMagicsKeepLines(f *testing.F) {
	f.Add("%time f(\n)\n!a \\\nb\n'''\n%x")
	f.Fuzz(func(t *testing.T, cell string) {
		if got := withoutMagics(cell); strings.Count(got, "\n") != strings.Count(cell, "\n") {
			t.Errorf("%q gave %q", cell, got)
		}
	})
}
