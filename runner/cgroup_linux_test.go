//go:build vm

// These tests arrange the cgroups of a whole machine, so .ci/vm gives them one.

package runner

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

const (
	cgroupRoot = "/sys/fs/cgroup"

	accountingVariable = "RUNNER_TEST_ACCOUNTING"
	victimVariable     = "RUNNER_TEST_VICTIM"
)

func TestCgroupV2(t *testing.T) {
	if os.Getenv(subjectVariable) == "" {
		t.Fatal("run this test through .ci/vm")
	}
	for _, tt := range []struct {
		name, dir, want  string
		ordinary, shared bool
	}{
		{name: "in the root cgroup", want: "cgroup v2"},
		{name: "in its own as root", dir: "root", want: "cgroup v2"},
		{name: "in its own as a user", dir: "user", want: "cgroup v2", ordinary: true},
		{name: "in a shared one", dir: "shared", want: "polling", shared: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir := filepath.Join(cgroupRoot, tt.dir)
			must(t, os.MkdirAll(dir, 0o755))
			inside := func(variable, value string) *exec.Cmd {
				cmd := reexec(t, "^TestInsideCgroup$")
				cmd.Env = append(cmd.Env, variable+"="+value)
				cmd.SysProcAttr = &syscall.SysProcAttr{}
				if tt.ordinary {
					testenv.AsOrdinaryUser(cmd)
					for _, name := range []string{"", "cgroup.procs", "cgroup.threads", "cgroup.subtree_control"} {
						must(t, os.Chown(filepath.Join(dir, name), int(cmd.SysProcAttr.Credential.Uid), -1))
					}
				}
				cmd.SysProcAttr.UseCgroupFD, cmd.SysProcAttr.CgroupFD = true, int(openFile(t, dir).Fd())
				return cmd
			}
			if tt.shared {
				other := exec.Command("sleep", "300")
				must(t, other.Start())
				t.Cleanup(func() { _, _ = other.Process.Kill(), other.Wait() })
				write(t, dir+"/cgroup.procs", strconv.Itoa(other.Process.Pid), 0)
			}
			before := cgroupState(dir)
			mustPass(t, inside(accountingVariable, tt.want))

			for _, level := range []string{"full", "basic"} {
				stdout, w := pipe(t)
				cmd := inside(victimVariable, level)
				cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = []*os.File{w}, os.Stdout, w // helpers hold stderr
				must(t, cmd.Start())
				w.Close()
				awaitUp(t, stdout)
				awaitUp(t, stdout)
				if during := cgroupState(dir); (during == before) != tt.shared {
					t.Errorf("%s: while programs run: %s", level, during)
				}
				_, _ = cmd.Process.Kill(), cmd.Wait()
				awaitEnd(t, stdout)
				if after := cgroupState(dir); after != before {
					t.Fatalf("%s: a killed caller left %s, and found %s", level, after, before)
				}
			}
		})
	}
}

// TestInsideCgroup is the process that TestCgroupV2 puts in a cgroup.
func TestInsideCgroup(t *testing.T) {
	if level := os.Getenv(victimVariable); level != "" {
		r := named(level).open(t)
		c := mode(t, "daemon", 15_000)
		c.Stdout = os.NewFile(3, "")
		go func() { _, _ = r.Run(t.Context(), c) }()
		res, _ := run(t, r, c)
		t.Fatalf("nobody killed this process: %+v", res)
	}
	want, home := os.Getenv(accountingVariable), ownCgroup()
	before := cgroupState(home)
	for _, level := range []string{"full", "basic"} {
		t.Run(level, func(t *testing.T) {
			r := named(level).open(t)
			if r.Accounting() != want {
				t.Fatalf("accounting is %q, want %q", r.Accounting(), want)
			}
			if now := ownCgroup(); want == "polling" || home == cgroupRoot {
				if now != home {
					t.Errorf("moved from %s to %s", home, now)
				}
			} else if filepath.Dir(now) != home {
				t.Errorf("%s is no leaf of %s", now, home)
			}
			checkLimits(t, r)
			if want != "polling" {
				checkBackstop(t, r, home)
			}
		})
		if after := cgroupState(home); after != before || ownCgroup() != home {
			t.Fatalf("%s: Close left %s, found %s, and is in %s", level, after, before, ownCgroup())
		}
	}
}

func checkLimits(t *testing.T, r *Runner) {
	for _, tt := range []struct {
		mode   string
		amount int
		limits Limits
		want   Status
	}{
		{"spin-children", 9000, Limits{CPU: 200 * time.Millisecond}, CPULimit},
		{"hold", 24, Limits{Memory: 8 * mib}, MemoryLimit},
		{"forks", 60, Limits{Processes: 4}, ProcessLimit},
		{"forks", 3, Limits{Processes: 4}, OK},
		{"fill", 4, Limits{CPU: time.Second, Memory: 8 * mib}, OK},
	} {
		c := mode(t, tt.mode, tt.amount)
		c.Limits = tt.limits
		if res, _ := run(t, r, c); res.Status != tt.want || res.CPU <= 0 || res.CPU > 3*time.Second {
			t.Errorf("%+v: %+v", tt, res)
		}
	}
}

// checkBackstop stops the helper, so that only the kernel can enforce a limit.
func checkBackstop(t *testing.T, r *Runner, home string) {
	stdin, proceed := pipe(t)
	stdout, w := pipe(t)
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	helper, err := strconv.Atoi(contents(lists...))
	must(t, err)
	killed := make(chan bool)
	go func() {
		awaitUp(t, stdout)
		_ = syscall.Kill(helper, syscall.SIGSTOP)
		fmt.Fprintln(proceed)
		events, _ := filepath.Glob(home + "/judge-box-*/memory.events")
		seen := false
		for begun := time.Now(); !seen && time.Since(begun) < 15*time.Second; time.Sleep(50 * time.Millisecond) {
			seen = strings.Contains(contents(events...), "oom_kill 1")
		}
		_ = syscall.Kill(helper, syscall.SIGCONT)
		killed <- seen
	}()
	res, _ := run(t, r, Command{
		Args:  []string{"sh", "-c", "printf up; read line; " + subject(t) + " fill 200; exit 0"},
		Stdin: stdin, Stdout: w, Limits: Limits{Memory: 8 * mib, Scratch: mib},
	})
	if byKernel := <-killed; !byKernel || res.Status != MemoryLimit {
		t.Errorf("killed by the kernel: %v; %+v", byKernel, res)
	}
	if res, _ := run(t, r, mode(t, "exit", 0)); res.Status != OK {
		t.Errorf("the run after the kernel's kill: %+v", res)
	}
}

func ownCgroup() string {
	return filepath.Join(cgroupRoot, strings.TrimPrefix(contents("/proc/self/cgroup"), "0::"))
}

// cgroupState describes a cgroup's children, controllers and limits.
func cgroupState(dir string) string {
	children, _ := filepath.Glob(dir + "/*/cgroup.procs")
	return fmt.Sprintf("%q %q", children, contents(dir+"/cgroup.subtree_control", dir+"/memory.max", dir+"/pids.max"))
}

func contents(paths ...string) string {
	var all []byte
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		all = append(all, data...)
	}
	return strings.TrimSpace(string(all))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
