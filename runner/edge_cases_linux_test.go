package runner

import (
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/testenv"
)

func gcc(t *testing.T, output, source string, flags ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles its own programs")
	}
	testenv.Need(t, "gcc")
	cmd := exec.Command("gcc", append([]string{"-o", output, write(t, t.TempDir()+"/a.c", source, 0o644)}, flags...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return output
}

func TestHugeLimitsAreNoLimits(t *testing.T) {
	threaded := gcc(t, t.TempDir()+"/a", `#include <pthread.h>
		void *f(void *p) { return p; }
		int main() { pthread_t t; return pthread_create(&t, 0, f, 0); }`, "-pthread")
	each(t, setup.exact, func(t *testing.T, _ setup, r *Runner) {
		const most = math.MaxInt64
		for _, l := range []Limits{{Memory: 1 << 40}, {CPU: most, Wall: most, Memory: most, Output: most, Scratch: most, Processes: math.MaxInt}} {
			if res, err := r.Run(t.Context(), Command{Args: []string{threaded}, Limits: l}); err != nil || res.Status != OK {
				t.Errorf("a thread under %+v: %+v, %v", l, res, err)
			}
			keep := t.TempDir()
			res, err := r.Run(t.Context(), Command{Args: []string{"sh", "-c", "echo a > f"}, KeepIn: keep, Limits: l})
			if kept, _ := os.ReadFile(keep + "/f"); err != nil || res.Status != OK || string(kept) != "a\n" {
				t.Errorf("a file under %+v: %+v, %v, kept %q", l, res, err, kept)
			}
		}
	})
}

func TestKilledIdleHelperIsReplaced(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	r := named("none").open(t)
	_, out := run(t, r, Command{Args: []string{"sh", "-c", "echo $PPID"}})
	helper, err := strconv.Atoi(strings.TrimSpace(out))
	if err != nil || helper <= 1 || helper == os.Getpid() {
		t.Fatalf("the helper is %q", out)
	}
	if err := unix.Kill(helper, unix.SIGKILL); err != nil {
		t.Fatal(err)
	}
	for unix.Waitid(unix.P_PID, helper, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
		continue
	}
	if res, _ := run(t, r, Command{Args: []string{"true"}}); res.Status != OK {
		t.Errorf("%+v", res)
	}
}

func TestRebuiltLibraryIsSeen(t *testing.T) {
	each(t, func(s setup) bool { return s.name == "full" || s.name == "basic" }, func(t *testing.T, _ setup, r *Runner) {
		dir := t.TempDir()
		gcc(t, dir+"/libf.so", "int f() { return 1; }", "-shared")
		c := Command{Args: []string{gcc(t, dir+"/a", "int f(); int main() { return f(); }", dir+"/libf.so")}}
		first, _ := run(t, r, c)
		gcc(t, dir+"/libf.so", "int f() { return 2; }", "-shared")
		if second, out := run(t, r, c); first.ExitCode != 1 || second.ExitCode != 2 {
			t.Errorf("exit codes %d and %d: %s", first.ExitCode, second.ExitCode, out)
		}
	})
}

func TestOnlyLibrariesAreShownAsLibraries(t *testing.T) {
	dir := t.TempDir()
	const source = "int main() { return 0; }"
	gcc(t, dir+"/other", source, "-shared")
	program := gcc(t, dir+"/a", source, "-Wl,--no-as-needed", dir+"/other")
	r := named("none").open(t)
	for _, flag := range []string{"-shared", "-pie", "-no-pie", "-c"} {
		gcc(t, dir+"/other", source, "-fPIC", flag)
		v, err := r.views.For(program, nil, []string{t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		if shown := strings.Contains(string(v.Manifest), "\x00"+dir+"/other\x00"); shown != (flag == "-shared") {
			t.Errorf("built with %s: shown is %v", flag, shown)
		}
	}
}

func TestAbsentInterpreterIsNamedAsTheCause(t *testing.T) {
	each(t, setup.exact, func(t *testing.T, _ setup, r *Runner) {
		dir := t.TempDir()
		_, err := r.Run(t.Context(), Command{Args: []string{write(t, dir+"/a", "#!"+dir+"/absent\n", 0o755)}})
		if err == nil || !strings.Contains(err.Error(), "its interpreter") {
			t.Errorf("the error is %v", err)
		}
	})
}
