package runner

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/runner/internal/sandbox"
)

// whileSleeping runs a program that sleeps, and calls disturb with its pid once it has started.
func whileSleeping(t *testing.T, r *Runner, wall time.Duration, disturb func(pid int)) Result {
	t.Helper()
	return whileSleepingIn(t, r, "sleep", wall, disturb)
}

// whileSleepingIn is whileSleeping for any mode of which some process sleeps.
func whileSleepingIn(t *testing.T, r *Runner, name string, wall time.Duration, disturb func(pid int)) Result {
	t.Helper()
	unique := t.TempDir()
	c := mode(t, name, unique)
	c.Limits.Wall = wall
	done := make(chan struct{})
	defer func() { <-done }()
	go func() {
		defer close(done)
		for start := time.Now(); time.Since(start) < wall; time.Sleep(5 * time.Millisecond) {
			files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
			for _, file := range files {
				if args, _ := os.ReadFile(file); string(args) == c.Args[0]+"\x00sleep\x00"+unique+"\x00" {
					pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
					disturb(pid)
					return
				}
			}
		}
	}()
	res, _ := run(t, r, c)
	return res
}

func TestSignalFromOutsideIsADisturbance(t *testing.T) {
	each(t, nil, func(t *testing.T, s setup, r *Runner) {
		signals := []syscall.Signal{unix.SIGKILL, unix.SIGTERM}
		if s.exact() {
			signals = append(signals, unix.SIGSEGV)
		}
		for _, signal := range signals {
			res := whileSleeping(t, r, time.Minute, func(pid int) { _ = unix.Kill(pid, signal) })
			if res.Signal != signal || !strings.Contains(res.Disturbance, unix.SignalName(signal)) {
				t.Errorf("%v: %+v", signal, res)
			}
		}
	})
}

func TestOwnSignalIsNoDisturbance(t *testing.T) {
	each(t, setup.exact, func(t *testing.T, _ setup, r *Runner) {
		for _, signal := range []syscall.Signal{unix.SIGKILL, unix.SIGTERM, unix.SIGSEGV} {
			if res, _ := run(t, r, mode(t, "raise", int(signal))); res.Signal != signal || res.Disturbance != "" || res.ChildKilled {
				t.Errorf("%v: %+v", signal, res)
			}
		}
		c := Command{Args: []string{"sh", "-c", "sleep 20; sleep 20"}, Limits: Limits{Wall: 100 * time.Millisecond}}
		if res, _ := run(t, r, c); res.Status != WallLimit || res.ChildKilled || strings.Contains(res.Disturbance, "SIG") {
			t.Errorf("killed at a limit: %+v", res)
		}
	})
}

func TestSignalFromOwnThreadOrChildIsNoDisturbance(t *testing.T) {
	each(t, func(s setup) bool { return s.exact() && s.Level != sandbox.None }, func(t *testing.T, _ setup, r *Runner) {
		for _, name := range []string{"raise-in-thread", "raise-in-child"} {
			for _, signal := range []syscall.Signal{unix.SIGKILL, unix.SIGTERM} {
				if res, _ := run(t, r, mode(t, name, int(signal))); res.Signal != signal || res.Disturbance != "" {
					t.Errorf("%s, %v: %+v", name, signal, res)
				}
			}
		}
	})
}

func TestKilledChildIsReported(t *testing.T) {
	// At basic, an old kernel lets no program signal its child.
	each(t, func(s setup) bool { return s.exact() && s.Level != sandbox.Basic }, func(t *testing.T, _ setup, r *Runner) {
		if res, _ := run(t, r, mode(t, "kill-child", int(unix.SIGKILL))); res.Status != OK || !res.ChildKilled || res.Disturbance != "" {
			t.Errorf("%+v", res)
		}
	})
}

func TestChildKilledFromOutsideIsADisturbance(t *testing.T) {
	each(t, func(s setup) bool { return s.exact() && s.Level != sandbox.None }, func(t *testing.T, _ setup, r *Runner) {
		res := whileSleepingIn(t, r, "sleep-in-child", time.Minute, func(pid int) { _ = unix.Kill(pid, unix.SIGKILL) })
		if res.Status != OK || !strings.Contains(res.Disturbance, "SIGKILL") {
			t.Errorf("%+v", res)
		}
	})
}

func TestPauseIsADisturbance(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for seconds")
	}
	t.Parallel()
	res := whileSleeping(t, named("full").open(t), 3*time.Second, func(pid int) {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if helper, _ := strconv.Atoi(string(bytes.Fields(stat)[3])); helper > 1 {
			_ = unix.Kill(helper, unix.SIGSTOP)
			time.Sleep(2 * time.Second)
			_ = unix.Kill(helper, unix.SIGCONT)
		}
	})
	if res.Status != WallLimit || !strings.Contains(res.Disturbance, "paused") {
		t.Errorf("%+v", res)
	}
}

type slowWriter struct{}

func (slowWriter) Write(p []byte) (int, error) {
	time.Sleep(50 * time.Millisecond)
	return len(p), nil
}

func TestUndrainedPipeIsADisturbance(t *testing.T) {
	each(t, nil, func(t *testing.T, _ setup, r *Runner) {
		c := mode(t, "flood", 1)
		c.Stdout, c.Limits.Wall = slowWriter{}, 300*time.Millisecond
		if res, _ := run(t, r, c); res.Status != WallLimit || !strings.Contains(res.Disturbance, "did not read") {
			t.Errorf("%+v", res)
		}
	})
}

// throttledVariable says that the parent stops this process again and again, as a CPU quota does.
const throttledVariable = "RUNNER_TEST_THROTTLED"

func TestThrottlingDoesNotExcuseASleepingProgram(t *testing.T) {
	if os.Getenv(throttledVariable) == "" {
		const script = throttledVariable + `=1 "$@" & while kill -STOP $! 2>/dev/null; do sleep 0.15; kill -CONT $!; sleep 0.03; done; wait $!`
		mustPass(t, reexec(t, "^"+t.Name()+"$", "bash", "-c", script, "bash"))
		return
	}
	c := mode(t, "sleep")
	c.Limits.Wall = 2 * time.Second
	r := named("full").open(t)
	res, _ := run(t, r, c)
	for n := 0; n < 12 && res.Disturbance != ""; n++ { // other load may really suspend this process
		res, _ = run(t, r, c)
	}
	if res.Status != WallLimit || res.Disturbance != "" {
		t.Errorf("%+v", res)
	}
}

// smallDiskVariable says that TMPDIR is a small file system of this process's own.
const smallDiskVariable = "RUNNER_TEST_SMALL_DISK"

func TestFullDiskIsADisturbance(t *testing.T) {
	if os.Getenv(smallDiskVariable) == "" {
		if exec.Command("unshare", "-rm", "true").Run() != nil {
			testenv.Missing(t, "unshare cannot make a mount namespace")
		}
		const script = `mkdir disk && mount -t tmpfs -o size=2m none disk && TMPDIR=$PWD/disk ` + smallDiskVariable + `=1 exec "$@"`
		mustPass(t, reexec(t, "^"+t.Name()+"$", "unshare", "-rm", "sh", "-c", script, "sh"))
		return
	}
	for _, name := range []string{"basic", "none", "posix"} {
		r := named(name).open(t)
		run(t, r, mode(t, "exit", 0))     // which may make its folder
		time.Sleep(50 * time.Millisecond) // so that the folder is not new
		if res, _ := run(t, r, mode(t, "exit", 1)); res.Disturbance != "" {
			t.Errorf("%s, writing nothing: %+v", name, res)
		}
		if res, _ := run(t, r, mode(t, "deleted-at-exit", 4)); !strings.Contains(res.Disturbance, "disk is full") {
			t.Errorf("%s, writing 4 MiB: %+v", name, res)
		}
	}
}

// lowLimitsVariable says that this process was started under low limits.
const lowLimitsVariable = "RUNNER_TEST_LOW_LIMITS"

// mayRaiseLimits reports whether this process has CAP_SYS_RESOURCE.
func mayRaiseLimits() bool {
	var held [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &held[0])
	return err == nil && held[0].Effective&(1<<unix.CAP_SYS_RESOURCE) != 0
}

func TestSoftProcessLimitIsNotPassedOn(t *testing.T) {
	if os.Getenv(lowLimitsVariable) == "" {
		cmd := reexec(t, "^"+t.Name()+"$", "env", lowLimitsVariable+"=1")
		testenv.AsOrdinaryUser(cmd)
		mustPass(t, cmd)
		return
	}
	var l unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NPROC, &l); err != nil {
		t.Fatal(err)
	}
	if err := unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: 40, Max: l.Max}); err != nil {
		t.Fatal(err)
	}
	if res, _ := run(t, named("full").open(t), mode(t, "many-children", 50)); res.Status != OK {
		t.Errorf("%+v", res)
	}
}

func TestInheritedLimits(t *testing.T) {
	if os.Getenv(lowLimitsVariable) == "" {
		const script = `ulimit -s 8192 && ulimit -S -d 500000 && ` + lowLimitsVariable + `=1 exec "$@"`
		mustPass(t, reexec(t, "^"+t.Name()+"$", "sh", "-c", script, "sh"))
		return
	}
	r, limits := named("full").open(t), Limits{Memory: 256 * mib}
	outcome := func(args ...any) Result {
		c := mode(t, args...)
		c.Limits = limits
		res, _ := run(t, r, c)
		return res
	}
	if res := outcome("reserve", 600); res.Status != OK {
		t.Errorf("a soft limit was passed on: %+v", res)
	}
	if res := outcome("exit", 1); res.LowLimit != "" {
		t.Errorf("an exit code is blamed on a limit: %+v", res)
	}
	const stack = "the stack to 8 MiB (ulimit -Hs)"
	res, low := outcome("recurse", 200_000), strings.Join(r.LowLimits(limits), "")
	if mayRaiseLimits() && (res.Status != OK || low != "") || !mayRaiseLimits() && (res.LowLimit != stack || low != stack) {
		t.Errorf("deep recursion: %+v, under %q", res, low)
	}
}
