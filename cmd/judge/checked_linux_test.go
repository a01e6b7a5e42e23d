package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

// The sanitizers map terabytes and read /proc, which each isolation must allow to any user.
func TestCheckedBuildUnderEachIsolation(t *testing.T) {
	skipIfShort(t)
	testenv.Need(t, "gcc")
	const source = "#include <stdlib.h>\nint main(void) {\n  int *p = calloc(1, 4);\n  return p[1] == 12345;\n}\n"
	exe := testenv.Public(t, judge)
	for _, isolation := range []string{"full", "basic", "none"} {
		for user, become := range map[string]func(*exec.Cmd){"caller": func(*exec.Cmd) {}, "ordinary": testenv.AsOrdinaryUser} {
			t.Run(isolation+"/"+user, func(t *testing.T) {
				dir := testenv.OpenDir(t)
				testenv.Write(t, dir+"/sol.c", source)
				run := func(flags ...string) (string, error) {
					cmd := exec.Command(exe, append([]string{"run", "sol.c", "--input", "-", "--isolation", isolation}, flags...)...)
					cmd.Dir, cmd.Env = dir, append(os.Environ(), "JUDGE_CACHE="+dir+"/cache", "HOME="+dir)
					become(cmd)
					out, err := cmd.CombinedOutput()
					return string(out), err
				}
				if out, err := run(); err != nil {
					testenv.Missing(t, "this isolation: "+out)
				}
				if out, _ := run("--debug"); !strings.Contains(out, "past the end of a block of 4 bytes\n  at    sol.c:4\n") {
					t.Errorf("no diagnosis in:\n%s", out)
				}
			})
		}
	}
}

func TestCheckedBuildOfRust(t *testing.T) {
	skipIfShort(t)
	testenv.Need(t, "rustc")
	programs := markedPrograms(t, "rust/library_sum.rs") // it overflows within the standard library
	if d, _ := programs[0].judge(t, t.TempDir(), "--explain"); d == nil || d.Line != programs[0].line || d.Kind != programs[0].kind {
		t.Errorf("got %+v, want %+v", d, programs[0])
	}
}
