package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// waitTimeout bounds the wait for something that should happen at once.
const waitTimeout = 30 * time.Second

// judgeOnScript returns a judge command in a new folder that holds the script as
// sol.sh and the problem sum, whose two tests both have the answer 3.
func judgeOnScript(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	dir := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, "problems/sum/tests"), 0o755))
	syscall.ForkLock.RLock() // a fork during the write would make exec fail with ETXTBSY
	defer syscall.ForkLock.RUnlock()
	for name, content := range map[string]string{
		"sol.sh":                    "#!/bin/sh\n" + script + "\n",
		"problems/sum/problem.toml": "time_limit = 20\n",
		"problems/sum/tests/1.in":   "1 2\n",
		"problems/sum/tests/1.ans":  "3\n",
		"problems/sum/tests/2.in":   "2 1\n",
		"problems/sum/tests/2.ans":  "3\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
	}
	cmd := exec.Command(judge, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+sharedCache, "XDG_CONFIG_HOME="+dir, "TERM=xterm", "NO_COLOR=")
	return cmd
}

func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
}

func wantExit(t *testing.T, cmd *exec.Cmd, code int) {
	t.Helper()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		t.Fatalf("the judge ended with %v, want exit code %d", err, code)
	}
}

var sleepCount atomic.Int32

// uniqueSleep returns a sleep command that no other test runs, and a function that
// reports whether it is running.
func uniqueSleep() (command string, running func() bool) {
	seconds := fmt.Sprintf("45.%d%03d", os.Getpid(), sleepCount.Add(1))
	return "sleep " + seconds, func() bool {
		files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, file := range files {
			if args, _ := os.ReadFile(file); bytes.Equal(args, []byte("sleep\x00"+seconds+"\x00")) {
				return true
			}
		}
		return false
	}
}

func TestChildrenDoNotOutliveARun(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for ending, code := range map[string]int{"sleep 0.2; echo 3": 0, "sleep 40": 1} {
		sleep, running := uniqueSleep()
		cmd := judgeOnScript(t, "(setsid "+sleep+" >&- 2>&- &); "+ending, "run", "sum", "sol.sh", "--time-limit", "200ms")
		start(t, cmd)
		wantExit(t, cmd, code)
		if running() {
			t.Errorf("a child outlived a program that ended with %q", ending)
		}
	}
}

func TestSignalsCleanUp(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sig.String(), func(t *testing.T) {
			if sig == syscall.SIGHUP && signal.Ignored(sig) {
				t.Log("under nohup the judge ignores this signal too, so the test sends SIGTERM")
				sig = syscall.SIGTERM
			}
			sleep, running := uniqueSleep()
			temp := t.TempDir()
			var stdout bytes.Buffer
			cmd := judgeOnScript(t, "setsid "+sleep+" & sleep 40", "run", "sum", "sol.sh", "--json")
			cmd.Env = append(cmd.Env, "TMPDIR="+temp, "JUDGE_CACHE="+filepath.Join(cmd.Dir, "sol.sh", "unusable"))
			cmd.Stdout = &stdout
			start(t, cmd)
			eventually(t, running, func() string { return "the program did not start" })
			must(t, cmd.Process.Signal(sig))
			wantExit(t, cmd, 130)

			var document struct{ Error string }
			if err := json.Unmarshal(stdout.Bytes(), &document); err != nil || !strings.Contains(document.Error, "interrupted") {
				t.Errorf("stdout is %q", &stdout)
			}
			if running() {
				t.Error("a child outlived the judge")
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("left in the temporary folder: %v", left)
			}
		})
	}
}
