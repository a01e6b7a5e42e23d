package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

// secrets returns files that all hold the answer, and that any user may read.
func (m *machine) secrets(t *testing.T) []string {
	m.cache = m.path("cache")
	cached, err := filepath.Rel(m.dir, m.runJSON(t, "doctor").Cache)
	must(t, err)
	return []string{
		m.path("problems/sum/tests/1.ans"),
		m.write(t, "problems/other/tests/2.in", "3\n"),
		m.write(t, cached+"/answer", "3\n"),
		m.write(t, "class/bob/sol.h", "3\n"),
		m.write(t, "home/notes", "3\n"),
	}
}

// Each attempt must succeed with no isolation, which shows that the test can fail.
func TestProgramIsContained(t *testing.T) {
	testenv.Need(t, "bash")
	onEachMachine(t, func(t *testing.T, m *machine) {
		server, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer server.Close()
		attempts := []string{
			fmt.Sprintf(": </dev/tcp/127.0.0.1/%d", server.Addr().(*net.TCPAddr).Port),
			"echo >" + m.path("left"),
			"ls " + m.path("class") + " | grep bob",
		}
		for _, file := range m.secrets(t) {
			attempts = append(attempts, "cat "+file)
		}
		script, all := "#!/bin/bash\nprintenv TEACHER_SECRET\n", ""
		for i, attempt := range attempts {
			script += fmt.Sprintf("(%s) >/dev/null && echo done-%d\n", attempt, i)
			all += fmt.Sprintf("done-%d\n", i)
		}
		script += "echo 3\n"
		if m.level != "none" {
			m.grade(t, "sol", script, "AC")
			return
		}
		m.write(t, "problems/sum/tests/1.ans", all+"3\n")
		m.grade(t, "sol", script, "AC")
	})
}

func TestCompilerIsContained(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m *machine) {
		m.need(t, "c")
		verdict, secrets := "CE", m.secrets(t)
		if m.level == "none" {
			verdict = "AC"
		}
		for _, file := range secrets {
			source := fmt.Sprintf("#include <stdio.h>\nint main() { printf(\"%%d\",\n#include %q\n); }\n", file)
			if filepath.Ext(file) == ".h" { // run takes code from anywhere, as the user's library
				m.grade(t, "include.c", source, "AC")
			} else if r := m.grade(t, "include.c", source, verdict); verdict == "CE" {
				wantContains(t, r.CompileOutput, "\nhint: ")
			}
			m.write(t, "graded/include.c", source)
			out, errs, _ := m.run(t, "grade", m.path("graded"), "--problem", m.path("problems/sum"), "--isolation", m.level)
			wantContains(t, out+errs, "1 submission · 1 "+verdict)
		}
		m.grade(t, "incbin.c", `#include <stdio.h>
__asm__(".data\nanswer: .incbin \"`+secrets[0]+`\"\n.byte 0\n.text");
extern char answer[];
int main() { puts(answer); }`, verdict)

		t.Run("rust", func(t *testing.T) {
			m.need(t, "rust")
			m.grade(t, "include.rs", fmt.Sprintf(`fn main() { print!("{}", include_str!(%q)); }`, secrets[0]), verdict)
			r := m.grade(t, "env.rs", `fn main() { print!("{}", env!("TEACHER_SECRET")); }`, "CE")
			wantContains(t, r.CompileOutput, "not defined")
		})
	})
}

func TestLanguagesWorkBehindShims(t *testing.T) {
	sources := []struct{ lang, file, text string }{
		{"c", "a.c", "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); } //"},
		{"cpp", "a.cpp", "#include <cstdio>\nint main() { int *a = new int[2]; scanf(\"%d %d\", a, a + 1); printf(\"%d\", *a + a[1]); } //"},
		{"go", "a.go", "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Print(a + b) } //"},
		{"python", "a.py", "print(sum(map(int, input().split()))) #"},
		{"python", "script", "#!/usr/bin/env python3\nprint(sum(map(int, input().split()))) #"},
		{"java", "A.java", "class A { public static void main(String[] x) { var s = new java.util.Scanner(System.in); System.out.print(s.nextInt() + s.nextInt()); } } //"},
		{"rust", "a.rs", `fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); print!("{}", s.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>()); } //`},
		{"javascript", "a.js", "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' '); console.log(+a + +b) //"},
		{"pypy", "b.py", "#!/usr/bin/env pypy3\nimport __pypy__\nprint(sum(map(int, input().split()))) #"},
		{"ruby", "a.rb", "require 'prime'\nputs gets.split.sum(&:to_i) #"},
		{"csharp", "a.cs", "using System; using System.Linq; class A { static void Main() { Console.Write(Console.ReadLine().Split().Sum(int.Parse)); } } //"},
		{"kotlin", "a.kt", "fun main() = print(readln().split(' ').sumOf { it.toInt() }) //"},
	}
	onEachMachine(t, func(t *testing.T, m *machine) {
		if node := m.tools["javascript"]; node != "" { // a toolchain that lives in the home itself
			binary, err := os.ReadFile(node)
			must(t, err)
			m.shim(t, "node", m.write(t, "home/node/bin/node", string(binary)))
		}
		for _, s := range sources {
			if s.lang == "go" && m.ordinary {
				continue // a cache of its own would build the standard library again
			}
			t.Run(s.file, func(t *testing.T) {
				m.need(t, s.lang)
				m.grade(t, s.file, s.text+m.name+"\n", "AC") // the comment gives each level a build of its own
			})
		}
	})
}

func TestExecutableFindsItsOwnLibrary(t *testing.T) {
	skipIfShort(t)
	library, err := os.ReadFile(testenv.CompileC(t, "int three(void) { return 3; }", "-shared", "-fPIC"))
	must(t, err)
	onEachMachine(t, func(t *testing.T, m *machine) {
		dir := filepath.Dir(m.write(t, "home/lib/libthree.so", string(library)))
		exe, err := os.ReadFile(testenv.CompileC(t, "#include <stdio.h>\nint three(void);\nint main() { printf(\"%d\", three()); }",
			"-L"+dir, "-lthree", "-Wl,-rpath,$ORIGIN/../../home/lib"))
		must(t, err)
		m.grade(t, "a.out", string(exe), "AC")
	})
}

func TestCompileLimits(t *testing.T) {
	testenv.Need(t, "bash")
	onEachMachine(t, func(t *testing.T, m *machine) {
		// The source is its own compiler, and ends by itself if no limit stops it.
		const table = "[self]\nextensions = ['.self']\ncompile = ['bash', '{main}']\nrun = ['{output}']\n"
		for _, c := range []struct{ limit, key, work string }{
			{"time", "compile_time = '300ms'", "while ((SECONDS < 10)); do :; done"},
			{"memory", "compile_memory = '32MiB'", "dd if=/dev/zero of=/dev/null bs=100M count=20"},
			{"output", "", "yes | head -c 40M"},
		} {
			sleep, running := uniqueSleep()
			r := m.grade(t, "a.self", sleep+" &\n"+c.work+"\n", "CE", "--languages", m.write(t, "languages.toml", table+c.key))
			wantContains(t, r.CompileOutput, "compile "+c.limit+" limit")
			if running() {
				t.Errorf("the compiler's child outlived the %s limit", c.limit)
			}
		}
	})
}

func TestIsolationLevelIsShownAndEnforced(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m *machine) {
		sol := m.write(t, "sol", "#!/bin/sh\necho 3\n")
		stdout, stderr, _ := m.run(t, "run", "sum", sol)
		wantContains(t, stdout, "isolation "+m.level+"\n")
		if strings.Contains(stderr, "without isolation") != (m.level == "none") {
			t.Errorf("at %s, stderr is %q", m.level, stderr)
		}

		doctor := m.runJSON(t, "doctor")
		text, _, exit := m.run(t, "doctor")
		wantContains(t, text, "Isolation   "+m.level, doctor.Accounting, m.cache)
		if exit != 0 || len(doctor.Unavailable) != len(m.refuse) {
			t.Fatalf("exit code %d, %+v", exit, doctor)
		}
		if doctor.Accounting == "polling" {
			wantContains(t, text, "verdicts are the same", "systemd-run --user --scope -p Delegate=yes")
		}
		for _, level := range doctor.Unavailable {
			r := m.runJSON(t, "run", "sum", sol, "--isolation", level.Isolation)
			if r.exit != 2 || level.Cause == "" || level.Fix == "" {
				t.Errorf("%+v: exit code %d", level, r.exit)
			}
			wantContains(t, r.stderr, level.Isolation+" is not available", level.Cause, level.Fix)
			wantContains(t, text, level.Isolation+" is not available", level.Cause, level.Fix)
		}
	})
}

func TestDoctorReportsLanguages(t *testing.T) {
	m := newMachine(t, fullMachine)
	m.need(t, "python")
	table := m.write(t, "languages.toml", "[c]\ntool = ['no-such-compiler']\ninstall = 'install gcc'\n")
	text, _, exit := m.run(t, "doctor", "--languages", table)
	wantContains(t, text, "no-such-compiler was not found", "fix: install gcc", m.tools["python"], "Python 3.")
	if exit != 0 || strings.Contains(text, "shims") {
		t.Errorf("exit code %d:\n%s", exit, text)
	}
	if r := m.runJSON(t, "doctor", "--languages", "absent.toml"); r.exit != 2 {
		t.Errorf("a usage error gave %+v", r)
	}
}

func TestNoteOnHiddenFiles(t *testing.T) {
	skipIfShort(t)
	cases := []struct{ file, source, verdict, note string }{
		{"missing", "#!/bin/sh\nno-such-command 2>/dev/null\n", "RE", "hidden"},
		{"reads", "#!/bin/sh\ncat /absent\necho 0\n", "WA", "hidden"},
		{"stdin.py", "open('/dev/stdin').read()\nprint(1 // 0)\n", "RE", ""},
		{"passes", "#!/bin/sh\ncat absent\necho 3\n", "AC", ""},
	}
	testenv.Need(t, "python3")
	for _, s := range []machineSetup{fullMachine, noneMachine} {
		m := newMachine(t, s)
		for _, c := range cases {
			r := m.grade(t, c.file, c.source, c.verdict)
			if c.note != "" && s.level != "none" {
				wantContains(t, r.Note, c.note, "--isolation none")
			} else if r.Note != "" {
				t.Errorf("%s at %s has the note %q", c.file, s.level, r.Note)
			}
		}
		text, _, _ := m.run(t, "run", "sum", "class/ann/missing")
		if strings.Contains(text, "--isolation none") == (s.level == "none") {
			t.Errorf("at %s:\n%s", s.level, text)
		}
	}
}

func TestNoteOn32BitProgram(t *testing.T) {
	skipIfShort(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("the program is written for x86")
	}
	exe := testenv.CompileC(t, `void _start(void) { __asm__("int $0x80" : : "a"(1), "b"(0)); }`, "-m32", "-nostdlib", "-static")
	if exec.Command(exe).Run() != nil {
		testenv.Missing(t, "this kernel runs no 32-bit programs")
	}
	r := newMachine(t, fullMachine).runJSON(t, "run", "sum", exe)
	wantContains(t, r.Note, "32-bit", "--isolation none")
}
