package runner

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

// reexec returns a command that runs some of these tests in a new process.
// With -short, it skips the test.
func reexec(t *testing.T, tests string, wrapper ...string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the test binary again")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	args := append(wrapper, testenv.Public(t, self), "-test.v", "-test.run", tests)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = testenv.OpenDir(t)
	cmd.Env = []string{"PATH=/usr/bin:/bin", "CI=" + os.Getenv("CI"), subjectVariable + "=" + subject(t)}
	return cmd
}

func mustPass(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("%v\n%s", err, out)
	}
	if strings.Contains(string(out), "--- SKIP") {
		t.Skipf("%s", out)
	}
}

const coreTests = "^Test(Limits|Stdin|Inputs|Files|Nothing|NoProcess|Outside|Shown|Hidden|Program)"

func TestAsOrdinaryUser(t *testing.T) {
	cmd := reexec(t, coreTests+"/^(full|basic|none)$")
	testenv.AsOrdinaryUser(cmd)
	mustPass(t, cmd)
}

func TestWithNamespacesRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the test binary again")
	}
	mustPass(t, reexec(t, "^Test(Limits|Outside)/^basic$", testenv.Refuser(t), "n"))
}

func TestAutoTakesTheBest(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the test binary again")
	}
	const variable = "RUNNER_TEST_BEST"
	best := Isolation(os.Getenv(variable))
	if best == "" {
		for _, s := range setups {
			s.open(t) // the machine itself must have every level
		}
		refuser := testenv.Refuser(t)
		for refused, want := range map[string]Isolation{"": Full, "lp": Full, "n": Basic, "nlp": None} {
			cmd := reexec(t, "^TestAutoTakesTheBest$", refuser, refused)
			cmd.Env = append(cmd.Env, variable+"="+string(want))
			mustPass(t, cmd)
		}
		return
	}
	r, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if res, _ := run(t, r, mode(t, "fill", 30)); r.Isolation() != best || res.Status != OK || res.Memory < 30*mib || res.Memory > 33*mib {
		t.Errorf("at %s, want %s: %+v", r.Isolation(), best, res)
	}
	for _, level := range map[Isolation][]Isolation{Basic: {Full}, None: {Full, Basic}}[best] {
		_, err := New(Options{Isolation: level})
		if e, ok := errors.AsType[*UnavailableError](err); !ok || e.Isolation != level || e.Fix == "" {
			t.Errorf("asking for %s: %v", level, err)
		}
	}
}

// leases returns the cgroups and scratch folders that a process holds.
func leases(pid string) (paths []string) {
	fds, _ := filepath.Glob("/proc/" + pid + "/fd/*")
	for _, fd := range fds {
		if path, _ := os.Readlink(fd); strings.HasPrefix(filepath.Base(path), "judge-box-") {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestKilledCallerLeavesNothing(t *testing.T) {
	const variable = "RUNNER_TEST_LEVEL"
	if level := os.Getenv(variable); level != "" {
		r, err := New(Options{Isolation: Isolation(level)})
		if err != nil {
			t.Fatal(err)
		}
		c := mode(t, "daemon", 15_000)
		c.Stdout = os.NewFile(3, "")
		res, _ := run(t, r, c)
		t.Fatalf("nobody killed this process: %+v", res)
	}
	each(t, func(s setup) bool { return s.name == string(s.Level) }, func(t *testing.T, s setup, _ *Runner) {
		stdout, w := pipe(t)
		stderr, stderrEnd := pipe(t)
		cmd := reexec(t, "^TestKilledCallerLeavesNothing$")
		temp := t.TempDir()
		cmd.Env = append(cmd.Env, variable+"="+s.name, "TMPDIR="+temp)
		cmd.ExtraFiles, cmd.Stderr = []*os.File{w}, stderrEnd
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		w.Close()
		stderrEnd.Close()
		awaitUp(t, stdout)
		held, _ := filepath.Glob(temp + "/judge-box-*")
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", cmd.Process.Pid))
		for _, list := range threads {
			helpers, _ := os.ReadFile(list)
			for helper := range strings.FieldsSeq(string(helpers)) {
				held = append(held, leases(helper)...)
			}
		}
		if len(held) == 0 && s.name != "full" {
			t.Error("found no scratch folder to watch")
		}
		_, _ = cmd.Process.Signal(syscall.SIGKILL), cmd.Wait()
		awaitEnd(t, stdout)
		awaitEnd(t, stderr) // which the helper holds
		for _, path := range held {
			if _, err := os.Stat(path); err == nil {
				t.Errorf("%s is left", path)
			}
		}
	})
}

func TestNextStartClearsWhatRemains(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	none := named("none")
	live := none.open(t)
	stale := write(t, temp+"/judge-box-stale/d/file", "x", 0)
	other := write(t, temp+"/other/file", "x", 0o644)
	none.open(t)
	if _, err := os.Stat(filepath.Dir(filepath.Dir(stale))); err == nil {
		t.Error("the abandoned folder is left")
	}
	if _, err := os.Stat(other); err != nil {
		t.Error(err)
	}
	if res, _ := run(t, live, mode(t, "write", "file")); res.Status != OK {
		t.Errorf("a folder in use was taken: %+v", res)
	}
}

// A program that gets a fraction of a core stays within a wall limit that it
// would meet on an idle machine.
func TestLoadDoesNotChangeVerdicts(t *testing.T) {
	if testing.Short() {
		t.Skip("keeps a core busy")
	}
	testenv.Need(t, "taskset")
	onOneCore := func(args ...string) []string {
		return append([]string{"taskset", "-c", firstCore(t)}, args...)
	}
	for range 4 {
		args := onOneCore(subject(t), "spin", "5000")
		busy := exec.Command(args[0], args[1:]...)
		busy.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // an equal share under autogroup
		if err := busy.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = busy.Process.Kill(), busy.Wait() })
	}
	res, out := run(t, named("none").open(t), Command{
		Args:   onOneCore(subject(t), "spin", "150"),
		Limits: Limits{CPU: 300 * time.Millisecond, Wall: 450 * time.Millisecond},
	})
	if res.Status != OK {
		t.Errorf("%+v %s", res, out)
	}
}

func firstCore(t *testing.T) string {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	_, list, _ := strings.Cut(string(status), "Cpus_allowed_list:\t")
	return list[:strings.IndexAny(list, ",-\n")]
}
