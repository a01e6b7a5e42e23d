package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

// A watchProcess is a judge that runs with --watch.
type watchProcess struct {
	*testing.T
	cmd   *exec.Cmd
	lines chan string
}

// startWatching runs a shell command in judgeOnScript's folder, and then starts run --watch there.
func startWatching(t *testing.T, setUp string, args ...string) *watchProcess {
	t.Helper()
	w := &watchProcess{t, judgeOnScript(t, "echo 3", append([]string{"run", "--watch"}, args...)...), make(chan string, 1000)}
	w.cmd.Env = append(w.cmd.Env, "TMPDIR="+t.TempDir())
	w.shell(setUp)
	out, err := w.cmd.StdoutPipe()
	must(t, err)
	w.cmd.Stderr = w.cmd.Stdout
	start(t, w.cmd)
	go func() {
		defer close(w.lines)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			w.lines <- lines.Text()
		}
	}()
	t.Cleanup(func() {
		must(t, w.cmd.Process.Signal(syscall.SIGINT))
		w.readUntil("^judge: interrupted")
		wantExit(t, w.cmd, 130)
		if left, _ := os.ReadDir(strings.TrimPrefix(w.cmd.Env[len(w.cmd.Env)-1], "TMPDIR=")); len(left) > 0 {
			t.Errorf("left in the temporary folder: %v", left)
		}
	})
	return w
}

func (w *watchProcess) shell(script string) {
	w.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = w.cmd.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// readUntil returns the output up to a line that matches.
func (w *watchProcess) readUntil(pattern string) (text string) {
	w.Helper()
	for timeout := time.After(waitTimeout); ; {
		select {
		case line, open := <-w.lines:
			if !open {
				w.Fatalf("the judge ended before %q:\n%s", pattern, text)
			}
			if text += line + "\n"; regexp.MustCompile(pattern).MatchString(line) {
				return text
			}
		case <-timeout:
			w.Fatalf("no line matches %q:\n%s", pattern, text)
		}
	}
}

// after runs a shell command, and checks the next round that is not cancelled.
func (w *watchProcess) after(script, pattern string) string {
	w.Helper()
	w.shell(script)
	text := w.readUntil("^watching")
	if !regexp.MustCompile("(?ms)"+pattern).MatchString(text) || strings.Contains(text, "\x1b") {
		w.Fatalf("after %s, want plain text that matches %q:\n%s", script, pattern, text)
	}
	return text
}

func TestWatchFollowsEveryKindOfSave(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "python3")
	w := startWatching(t, "mkdir a lib; echo 'print(3)' >a/s.py", "sum", "a/s.py")
	w.after("", "^round 1 .*^AC")
	for i, save := range []string{
		"echo 'print(N)' >a/s.py",
		"echo 'print(N)' >a/new; mv a/new a/s.py",
		"mv a/s.py a/s.py~; echo 'print(N)' >a/s.py; rm a/s.py~",
		"rm a/s.py; echo 'print(N)' >a/s.py",
		"sed -i 's/(.*)/(N)/' a/s.py",
		"mkdir b; echo 'print(N)' >b/s.py; mv a old; mv b a",
		"rm -r a; mkdir a; echo 'print(N)' >a/s.py",
		"echo 'print(N)' >lib/s.py; ln -sf ../lib/s.py a/s.py",
		"echo 'print(N)' >lib/new; mv lib/new lib/s.py",
		"for i in $(seq 300); do echo \"print(N) # $i\" >a/s.py; done",
	} {
		n := fmt.Sprint(100 + i)
		w.shell(strings.ReplaceAll(save, "N", n))
		w.readUntil(`^WA on 1: .*found "` + n) // a slow machine may see the steps of a save too
	}
}

func TestWatchFollowsHeadersAndSurvivesErrors(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc")
	w := startWatching(t, `printf '#include <stdio.h>\n#include "lib/n.h"\nint main(){puts(N);}' >s.c`, "sum", "s.c")
	w.after("", "^CE")
	w.after(`mkdir new; echo '#define N "3"' >new/n.h; mv new lib`, "lib/n.h changed.*^AC")
	w.after("mv s.c away", "s.c does not exist")
	w.after("mv away s.c", "^AC")
	w.after("sed -i s/3/4/ lib/n.h", "^WA")
}

func TestWatchFollowsALibraryOutsideTheProgramsFolder(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc")
	w := startWatching(t, `mkdir a; printf '#include <stdio.h>\n#include "../lib/n.h"\nint main(){puts(N);}' >a/s.c`, "sum", "a/s.c")
	w.after("", "^CE")
	w.after(`mkdir new; echo '#define N "3"' >new/n.h; mv new lib`, "lib/n.h changed.*^AC")
	w.after("sed -i s/3/4/ lib/n.h", "^WA")
}

func TestWatchFollowsAFolderProgram(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc")
	w := startWatching(t, `mkdir p; printf '#include <stdio.h>\nint n(void);int main(){printf("%%d",n());}' >p/main.c`, "sum", "p")
	w.after("", "^CE")
	w.after("echo 'int n(void){return 3;}' >n.c; mv n.c p", "^AC")
	w.after("sed -i s/3/4/ p/n.c", "^WA")
}

func TestWatchFollowsTheProblemAndRetriesTheFailureFirst(t *testing.T) {
	t.Parallel()
	w := startWatching(t, "echo 4 >problems/sum/tests/2.ans", "sum", "sol.sh")
	w.after("", "^WA on 2")
	text := w.after("sed -i s/3/4/ sol.sh", "^last failure 2: now AC.*^WA on 1")
	if !strings.Contains(text, "SKIP") {
		t.Errorf("a plain run would skip test 2:\n%s", text)
	}
	w.after("sed -i s/3/4/ problems/sum/tests/1.ans", "1.ans changed.*^last failure 1: now AC.*^AC")
	w.after("sed -i s/time/tame/ problems/sum/problem.toml", "^judge: .*tame_limit")
	if text := w.after("sed -i s/tame/time/ problems/sum/problem.toml", "^AC"); strings.Contains(text, "last failure") {
		t.Errorf("nothing failed last time:\n%s", text)
	}
}

func TestWatchFollowsTheGivenInput(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	w := startWatching(t, `printf '#!/bin/sh\ncat\n' >sol.sh; echo first >in.txt`, "sum", "sol.sh", "--input", "in.txt")
	w.after("", "│ first$.*^AC")
	w.after("echo second >in.txt", "in.txt changed.*│ second$.*^AC")
}

func TestWatchFollowsSamplesAndFlagsButNoOtherFile(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	w := startWatching(t, `printf '#!/bin/sh\necho 3\n' >a.sh; chmod +x a.sh; cp a.sh brute.sh; echo 1 >1.in`, "a.sh", "--brute", "brute.sh")
	w.after("", "^AC")
	w.after("sed -i s/3/4/ brute.sh", "^WA on 1")
	w.after("mkdir other; echo >other/2.in; echo >notes.txt; sleep 0.3; echo 3 >1.ans", `: 1\.ans changed$.*^AC`)
}

func TestWatchCancelsARoundOnSave(t *testing.T) {
	t.Parallel()
	sleep, running := uniqueSleep()
	w := startWatching(t, "sed -i 's/echo 3/"+sleep+"/' sol.sh", "sum", "sol.sh")
	eventually(t, running, func() string { return "the program did not start" })
	text := w.after("sed -i 's/sleep.*/echo 3/' sol.sh", "has no verdict.*^round 2.*^AC")
	if running() || strings.Contains(text, "WA") {
		t.Errorf("the first round went on:\n%s", text)
	}
}

func TestWatchLeaksNoDescriptors(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	w := startWatching(t, "", "sum", "sol.sh", "-j", "1")
	w.after("", "^AC")
	var open []int
	for i := range 30 {
		w.after(fmt.Sprintf("sed -i '$a# %d' sol.sh", i), "^AC")
		files, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", w.cmd.Process.Pid))
		must(t, err)
		open = append(open, len(files))
	}
	if open[29] > open[2]+8 {
		t.Errorf("descriptors after each round: %v", open)
	}
}

func TestWatchUsageErrors(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]string{"sum sol.sh --json": "promises one document", "sum sal.sh": "did you mean sol.sh"} {
		cmd := judgeOnScript(t, "echo 3", strings.Fields("run --watch "+call)...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v\n%s", call, cmd.ProcessState, out)
		}
	}
}
