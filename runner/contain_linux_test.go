package runner

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/runner/internal/sandbox"
)

func listen(t *testing.T, network, address string) net.Addr {
	t.Helper()
	l, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return l.Addr()
}

func bystander(t *testing.T) int {
	t.Helper()
	cmd := exec.Command(subject(t), "sleep")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return cmd.Process.Pid
}

// Each attempt must fail when contained and work when not, which shows that it
// is a real attempt.
func TestOutsideIsOutOfReach(t *testing.T) {
	each(t, setup.exact, func(t *testing.T, s setup, r *Runner) {
		dir := testenv.OpenDir(t)
		secret := write(t, dir+"/answer", "42", 0o666)
		other := bystander(t)
		for _, args := range [][]any{
			{"cat", secret},
			{"cat", fmt.Sprintf("/proc/%d/cmdline", other)},
			{"cat", fmt.Sprintf("/proc/%d/environ", other)},
			{"cat", fmt.Sprintf("/proc/%d/root%s", other, secret)},
			{"cat", "/../.." + secret},
			{"cat", "/etc/passwd"},
			{"write", dir + "/new"},
			{"write", secret},
			{"truncate", secret},
			{"unlink", secret},
			{"tcp", listen(t, "tcp", "127.0.0.1:0").(*net.TCPAddr).Port},
			{"unix", listen(t, "unix", buildDir+"/"+s.name)},
			{"shm"},
			{"limit", other},
			{"signal", other},
		} {
			if res, _ := run(t, r, mode(t, args...)); (res.ExitCode == 1) != s.contained() {
				t.Errorf("%v: %+v", args, res)
			}
		}
		if !s.contained() {
			return
		}
		for _, args := range [][]any{{"trace", other}, {"namespace"}} {
			if res, _ := run(t, r, mode(t, args...)); res.ExitCode != 1 {
				t.Errorf("%v: %+v", args, res)
			}
		}
		run(t, r, mode(t, "signal")) // at its parent, the helper
		if res, _ := run(t, r, mode(t, "exit", 0)); res.Status != OK {
			t.Errorf("after a signal to the helper: %+v", res)
		}
	})
}

func TestShownFilesCannotBeChanged(t *testing.T) {
	each(t, setup.contained, func(t *testing.T, _ setup, r *Runner) {
		dir := testenv.OpenDir(t)
		shown := write(t, dir+"/shown", "42", 0o644)
		input := write(t, testenv.OpenDir(t)+"/input", "42", 0o644)
		if err := os.Chmod(input, 0o666); err != nil {
			t.Fatal(err)
		}
		for _, path := range []string{shown, input} {
			before, _ := os.Stat(path)
			target := map[string]string{shown: shown, input: "/dev/stdin"}[path]
			for _, action := range []string{"write", "truncate", "chmod", "xattr", "cat"} {
				c := mode(t, action, target)
				c.Stdin, c.Readable = openFile(t, input), []string{dir}
				if _, out := run(t, r, c); action == "cat" && out != "42" {
					t.Errorf("%s holds %q", target, out)
				}
			}
			after, _ := os.Stat(path)
			_, noAttr := unix.Getxattr(path, "user.judge", nil)
			if after.Mode() != before.Mode() || !after.ModTime().Equal(before.ModTime()) || noAttr == nil {
				t.Errorf("%s was changed", target)
			}
		}
	})
}

func TestCallersMemfdCannotBeChanged(t *testing.T) {
	each(t, func(s setup) bool { return s.Level == sandbox.Full }, func(t *testing.T, _ setup, r *Runner) {
		fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC)
		if err != nil {
			t.Fatal(err)
		}
		defer unix.Close(fd)
		path := write(t, fmt.Sprint("/proc/self/fd/", fd), "42", 0o777)
		c := mode(t, "truncate", "/dev/stdin")
		c.Stdin = openFile(t, path)
		run(t, r, c)
		if left, err := os.ReadFile(path); string(left) != "42" {
			t.Errorf("it holds %q, %v", left, err)
		}
	})
}

func TestHiddenPathsStayHidden(t *testing.T) {
	each(t, setup.contained, func(t *testing.T, s setup, _ *Runner) {
		dir := testenv.OpenDir(t)
		for _, name := range []string{"a/open", "a/cache/answer", "a/cache/build/program"} {
			write(t, dir+"/"+name, "x", 0o644)
		}
		if err := os.Symlink(dir+"/a/cache/answer", dir+"/link"); err != nil {
			t.Fatal(err)
		}
		r := s.open(t, dir+"/a/cache")
		for name, want := range map[string]string{"a/open": "x", "a/cache/answer": "", "link": "", "a/cache/build/program": "x"} {
			c := mode(t, "cat", dir+"/"+name)
			c.Readable = []string{dir, dir + "/a/cache/build"}
			if _, out := run(t, r, c); out != want {
				t.Errorf("%s: read %q, want %q", name, out, want)
			}
		}
		// What one run was shown, the next is not.
		if _, out := run(t, r, mode(t, "cat", dir+"/a/open")); out != "" {
			t.Errorf("read %q", out)
		}
	})
}

func TestProgramsAreShownWhatTheyNeed(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/lib/private", "secret", 0o644)
	write(t, dir+"/deep/private", "secret", 0o644)
	gcc(t, dir+"/deep/libone.so", "int one(void) { return 1; }", "-shared", "-fPIC")
	gcc(t, dir+"/lib/libtwo.so", "int one(void); int two(void) { return 2 * one(); }", "-shared", "-fPIC", "-L"+dir+"/deep", "-lone", "-Wl,-rpath,"+dir+"/deep")
	gcc(t, dir+"/interpreter", `#include <stdio.h>
		int two(void);
		int main(void) { printf("%d%s", two(), fopen("`+dir+`/lib/private", "r") ? " and more" : ""); }`,
		"-L"+dir+"/lib", "-ltwo", "-Wl,-rpath,$ORIGIN/lib")
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	programs := []string{
		dir + "/interpreter",
		write(t, t.TempDir()+"/direct", "#!"+dir+"/interpreter\n", 0o700),
		write(t, t.TempDir()+"/by-env", "#!/usr/bin/env interpreter\n", 0o755),
	}
	// A script cannot get at a file by naming it in its first line.
	greedy := write(t, t.TempDir()+"/greedy", "#!/usr/bin/env -S cat "+dir+"/lib/private\n", 0o755)
	for _, s := range setups {
		if !s.contained() {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			r := s.open(t)
			for _, program := range programs {
				if res, out := run(t, r, Command{Args: []string{program}}); out != "2" {
					t.Errorf("%s: %q, %+v", program, out, res)
				}
			}
			if _, out := run(t, r, Command{Args: []string{greedy}}); strings.Contains(out, "secret") {
				t.Errorf("read %q", out)
			}
		})
	}
}

func TestFullHasItsOwnNamespaces(t *testing.T) {
	each(t, func(s setup) bool { return s.Level == "full" }, func(t *testing.T, _ setup, r *Runner) {
		for _, kind := range []string{"net", "mnt", "pid", "ipc"} {
			ours, _ := os.Readlink("/proc/self/ns/" + kind)
			if _, out := run(t, r, Command{Args: []string{"readlink", "/proc/self/ns/" + kind}}); !strings.HasPrefix(out, kind) || out == ours+"\n" {
				t.Errorf("the program is in %q, and the test in %q", out, ours)
			}
		}
	})
}

func TestProgramIsNotRoot(t *testing.T) {
	each(t, setup.contained, func(t *testing.T, s setup, r *Runner) {
		_, status := run(t, r, mode(t, "cat", "/proc/self/status"))
		powerless := strings.Contains(status, "CapPrm:\t0000000000000000") ||
			s.Level == "basic" && strings.Contains(status, "CapPrm:\t0000000000000004")
		if !powerless || !strings.Contains(status, "NoNewPrivs:\t1") || s.Level == "full" && strings.Contains(status, "Uid:\t0\t") {
			t.Errorf("status:\n%s", status)
		}
	})
}
