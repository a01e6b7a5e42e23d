package program

import (
	"strings"
	"testing"
)

// The scripts in cmd/judge test the compilers that CI has. These are the others' messages.
func TestCause(t *testing.T) {
	for output, want := range map[string]string{
		"a.c:1:5: warning: unused 'error'\n    1 | int error;\na.c:2:1: error: unknown type name 'x'\n1 error generated.":                                         "a.c:2:1: error: unknown type name 'x'",
		"Undefined symbols for architecture arm64:\n  \"_main\", referenced from:\nld: symbol(s) not found\nclang: error: linker command failed with exit code 1": `"_main" is undefined`,
		"ld.lld: error: undefined symbol: f\n>>> referenced by a.c\nclang: error: linker command failed with exit code 1":                                         "ld.lld: error: undefined symbol: f",
		"a.c:(.text+0x7): relocation truncated to fit: R_X86_64_PC32 against `big'\ncollect2: error: ld returned 1 exit status":                                   "relocation truncated to fit: R_X86_64_PC32 against `big'",
		"the compiler went over the compile time limit of 30 s\na.cpp:1:1: error: too deep":                                                                       "the compiler went over the compile time limit of 30 s",
		"a.cs(1,9): warning CS0168: The variable `error' is never used\na.cs(2,5): error CS0103: no `y'\nCompilation failed: 1 error(s)":                          "a.cs(2,5): error CS0103: no `y'",
		"Compilation failed: 1 error(s), 0 warnings\nerror CS5001: no `Main'":                                                                                     "error CS5001: no `Main'",
		"a.kt:1:18: warning: variable 'error' is never used\nfun main() { val error = 1\n    ^\na.kt:2:1: error: unresolved reference: y":                         "a.kt:2:1: error: unresolved reference: y",
		"a.rb:2: warning: found `= literal' in conditional\na.rb:4: syntax error, unexpected `end'":                                                               "a.rb:4: syntax error, unexpected `end'",
		"note.c: In function 'main':\nnote.c:1:12: error: 'x' undeclared":                                                                                         "note.c:1:12: error: 'x' undeclared",
		"": "",
	} {
		if got := Cause(output); got != want {
			t.Errorf("the cause of\n%s\nis %q, want %q", output, got, want)
		}
	}
}

func FuzzCause(f *testing.F) {
	f.Add("A.java:1: error: cannot find symbol\nx\n^\n  symbol: variable x\ncollect2: error: ld returned 1 exit status")
	f.Fuzz(func(t *testing.T, output string) {
		if cause := Cause(output); strings.Contains(cause, "\n") || cause == "" && strings.TrimSpace(output) != "" {
			t.Errorf("the cause is %q", cause)
		}
	})
}
