package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/result"
)

// faultClass has a large stored test, a small one and a generated one. Its programs take
// long enough for a fault to hit them, and print more than a pipe holds.
var faultClass = map[string]string{
	"p/problem.toml": "time_limit = '300ms'\nreference = 'ref.sh'\n[[generator]]\nname = 'g'\nprogram = 'gen.sh'\n",
	"p/ref.sh":       "#!/bin/sh\nread n; seq $n\n",
	"p/gen.sh":       "#!/bin/sh\nyes 200000 | head -n 20000\n",
	"p/tests/1.in":   "300000\n" + strings.Repeat("0\n", 50000),
	"p/tests/2.in":   "3\n",
	"p/tests/2.ans":  "1\n2\n3\n",

	"class/a-right.c":  countingProgram("i"),
	"class/b-wrong.c":  countingProgram("i + (n == 3)"),
	"class/c-crash.c":  countingProgram("n == 3 ? *(volatile int *)0 : i"),
	"class/d-broken.c": countingProgram("undeclared"),
	"class/e-right.sh": "#!/bin/sh\nread n; sleep 0.1; seq $n | cat\n",
	"class/f-right.py": "import time\ntime.sleep(0.1)\nn = int(input())\nfor i in range(0, n, 1000): print(*range(i + 1, min(i + 1000, n) + 1))\n",
}

const faultClassVerdicts = "AC WA RE CE AC AC"

func countingProgram(printed string) string {
	return `#include <stdio.h>
#include <unistd.h>
int main(void) { int n; usleep(100000); scanf("%d", &n); for (int i = 1; i <= n; i++) printf("%d\n", ` + printed + `); }`
}

// A faultyGrade is a running `judge grade` to which faults are done.
type faultyGrade struct {
	*process
	dir    string
	random *rand.Rand
}

// faults are what may happen to a grade. None of them lasts.
var faults = []struct {
	name   string
	inject func(*faultyGrade)
}{
	{"suspend the judge", func(g *faultyGrade) { g.pause([]int{g.cmd.Process.Pid}) }},
	{"pause every process", func(g *faultyGrade) { g.pause(append(g.descendants(1), g.cmd.Process.Pid)) }},
	{"kill a program", func(g *faultyGrade) { g.signalOne(g.descendants(2), syscall.SIGKILL) }},
	{"terminate a program", func(g *faultyGrade) { g.signalOne(g.descendants(2), syscall.SIGTERM) }},
	{"kill a helper", func(g *faultyGrade) { g.signalOne(children(g.cmd.Process.Pid), syscall.SIGKILL) }},
	{"edit a test", func(g *faultyGrade) {
		g.whileChanged(func(file string) error { return os.WriteFile(file, []byte("7\n"), 0o644) })
	}},
	{"remove a test", func(g *faultyGrade) { g.whileChanged(os.Remove) }},
	{"clean the cache", func(g *faultyGrade) { _ = judgeIn(g.dir, "cache", "clean").Run() }},
	{"cut a cached file short", func(g *faultyGrade) {
		for _, pattern := range []string{"*.f/data", "*.d/data/program", "*.d/data/src/*.py"} {
			if files, _ := filepath.Glob(g.dir + "/cache/*/*/" + pattern); len(files) > 0 {
				_ = os.Truncate(files[g.random.IntN(len(files))], 10)
			}
		}
	}},
}

func children(pid int) (pids []int) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, file := range files {
		list, _ := os.ReadFile(file)
		for word := range strings.FieldsSeq(string(list)) {
			child, _ := strconv.Atoi(word)
			pids = append(pids, child)
		}
	}
	return pids
}

// descendants lists the judge's from a depth on: 1 for its helpers, and 2 for programs.
func (g *faultyGrade) descendants(from int) (pids []int) {
	for depth, level := 1, children(g.cmd.Process.Pid); len(level) > 0; depth++ {
		var next []int
		for _, pid := range level {
			if next = append(next, children(pid)...); depth >= from {
				pids = append(pids, pid)
			}
		}
		level = next
	}
	return pids
}

func (g *faultyGrade) signalOne(pids []int, signal syscall.Signal) {
	if len(pids) > 0 {
		_ = syscall.Kill(pids[g.random.IntN(len(pids))], signal) // it may have ended
	}
}

// pause stops processes for longer than the wall limit.
func (g *faultyGrade) pause(pids []int) {
	for _, pid := range pids {
		if p, err := os.FindProcess(pid); err == nil { // which keeps the pid from naming another process
			_ = p.Signal(syscall.SIGSTOP)
			defer func() { _ = p.Signal(syscall.SIGCONT) }()
		}
	}
	time.Sleep(2200 * time.Millisecond)
}

func (g *faultyGrade) whileChanged(change func(file string) error) {
	name := []string{"p/tests/1.in", "p/tests/2.in", "p/tests/2.ans"}[g.random.IntN(3)]
	must(g, change(filepath.Join(g.dir, name)))
	time.Sleep(150 * time.Millisecond)
	testenv.Write(g, filepath.Join(g.dir, name), faultClass[name])
}

func TestNoFaultOfTheMachineChangesAVerdict(t *testing.T) {
	skipIfShort(t)
	testenv.Need(t, "gcc", "python3")
	// Another seed gives other moments and victims.
	seed, _ := strconv.ParseUint(os.Getenv("JUDGE_TEST_SEED"), 10, 64)
	for i, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			dir, random := t.TempDir(), rand.New(rand.NewPCG(seed, uint64(i)))
			for name, content := range faultClass {
				must(t, os.Chmod(testenv.Write(t, filepath.Join(dir, name), content), 0o755))
			}
			flags := []string{"--json", "--isolation", []string{"full", "basic"}[random.IntN(2)]}
			g := &faultyGrade{startProcess(t, judgeIn(dir, "cache", faultArgs(flags)...)), dir, random}
			// A test that is edited before the judge has read it is simply another test.
			eventually(t, func() bool {
				builds, _ := filepath.Glob(dir + "/cache/*/build/*")
				return len(builds) > 0
			}, g.log)
			for end := time.Now().Add(6 * time.Second); time.Now().Before(end); {
				select {
				case <-g.ended:
					end = time.Now()
				case <-time.After(time.Duration(random.IntN(300)) * time.Millisecond):
					fault.inject(g)
				}
			}
			<-g.ended
			var disturbed result.Batch
			must(t, json.Unmarshal([]byte(g.read(g.stdout)), &disturbed))
			healthy := startProcess(t, judgeIn(dir, "cache", faultArgs(flags)...)).result(1)
			for i, want := range strings.Fields(faultClassVerdicts) {
				if s := disturbed.Submissions[i]; string(s.Verdict) != want && s.Verdict != result.JE {
					t.Errorf("during the faults %s is %s: %+v", s.Path, s.Verdict, s.Result)
				}
				if s := healthy[i]; string(s.Verdict) != want {
					t.Errorf("after the faults %s is %s: %+v", s.Path, s.Verdict, s.Result)
				}
			}
		})
	}
}

func faultArgs(flags []string) []string {
	return append([]string{"grade", "class", "--problem", "./p", "-j", "2"}, flags...)
}

func TestKilledProgramRunsAgain(t *testing.T) {
	t.Parallel()
	for kills, want := range map[int]result.Verdict{1: result.AC, 3: result.JE} {
		dir := t.TempDir()
		// It waits while the file exists, and the test removes that before its last kill.
		wait := testenv.Write(t, dir+"/wait", "")
		script := fmt.Sprintf("if [ -e %[1]s ]; then echo $$ > %[2]s/new; mv %[2]s/new %[2]s/pid; exec sleep 40; fi; echo 3", wait, dir)
		p := startProcess(t, judgeOnScript(t, script, "run", "sum", "sol.sh", "--test", "1", "--isolation", "none", "--json"))
		for n := 1; n <= kills; n++ {
			eventually(t, func() bool { return os.Rename(dir+"/pid", dir+"/victim") == nil }, p.log)
			if n == kills {
				must(t, os.Remove(wait))
			}
			pid, err := strconv.Atoi(strings.TrimSpace(p.read(dir + "/victim")))
			must(t, err)
			must(t, syscall.Kill(pid, syscall.SIGKILL))
		}
		<-p.ended
		var r result.Result
		must(t, json.Unmarshal([]byte(p.read(p.stdout)), &r))
		if r.Verdict != want || want == result.JE && !strings.Contains(r.Cases[0].Message, "SIGKILL from outside") {
			t.Errorf("after %d kills: %+v", kills, r)
		}
	}
}

func TestSuspensionDuringATimedDialogue(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := t.TempDir()
	// The interactor is slower than the wall limit, so a second run times its turns.
	for name, content := range map[string]string{
		"p/problem.toml": "time_limit = '100ms'\n[interactor]\nkind = 'testlib'\nprogram = 'i.sh'\n",
		"p/i.sh":         "#!/bin/sh\nread x; for i in 1 2 3 4; do sleep 0.4; echo $i; read x; done\n",
		"p/tests/1.in":   "1\n",
		"sol.sh":         "#!/bin/sh\necho >> " + dir + "/runs; sleep 0.3; echo 0; for i in 1 2 3 4; do read x; echo $x; done\n",
	} {
		must(t, os.Chmod(testenv.Write(t, filepath.Join(dir, name), content), 0o755))
	}
	g := &faultyGrade{process: startProcess(t, judgeIn(dir, "cache", "run", "./p", "sol.sh", "--isolation", "none"))}
	eventually(t, func() bool {
		runs, _ := os.ReadFile(dir + "/runs")
		return len(runs) >= 2
	}, g.log)
	g.pause([]int{g.cmd.Process.Pid})
	if <-g.ended; !g.cmd.ProcessState.Success() {
		t.Error(g.log())
	}
}

func TestEditDuringARunIsNotCached(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	padding := strings.Repeat("\n", 100_000) // so that the program reads the file itself
	input := c.write("problems/sum/tests/1.in", "1 2"+padding)
	c.script("sum/a.sh", fmt.Sprintf("touch %[1]s/started; for i in $(seq 500); do [ -e %[1]s/go ] || sleep 0.1; done; read a b; echo $((a + b))", c.dir))
	grader := c.gradeLocally("--isolation", "none")
	eventually(t, func() bool { return os.Remove(c.dir+"/started") == nil }, grader.log)
	must(t, os.WriteFile(input, []byte("5 5"+padding), 0o644))
	c.write("go", "")
	edited := grader.result(3)
	wantContains(t, edited[0].Cases()[0].Message, "1.in: it changed")
	must(t, os.WriteFile(input, []byte("1 2"+padding), 0o644))
	wantVerdicts(t, c.gradeLocally("--isolation", "none").result(0), "AC")
}

func TestCleanDuringAGradeBuildsAgain(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	c.write("problems/sum/tests/2.in", "2 1\n")
	c.write("problems/sum/tests/2.ans", "3\n")
	started, release := c.blockingSubmission()
	grader := c.gradeLocally("--isolation", "none", "-j", "1")
	started()
	must(t, judgeIn(c.dir, "local-cache", "clean").Run())
	release()
	wantVerdicts(t, grader.result(0), "AC")
}

// underShell returns cmd, started by a shell that first runs a script.
func underShell(cmd *exec.Cmd, script string, wrapper ...string) *exec.Cmd {
	args := append(append(wrapper, "sh", "-c", script+` && exec "$@"`, "sh"), cmd.Args...)
	wrapped := exec.Command(args[0], args[1:]...)
	wrapped.Dir, wrapped.Env = cmd.Dir, cmd.Env
	return wrapped
}

func TestFullDiskAndLowLimitAreNotCached(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc")
	if exec.Command("unshare", "-rm", "true").Run() != nil {
		testenv.Missing(t, "unshare cannot make a mount namespace")
	}
	dir := t.TempDir()
	for name, content := range map[string]string{
		"p/problem.toml": "time_limit = 20\n", "p/tests/1.in": "\n", "p/tests/1.ans": "1\n",
		"class/deep.c":      "int puts(const char *); int f(int n) { volatile char a[99] = {0}; return n ? f(n - 1) + a[0] : 0; }\nint main(void) { puts(\"1\"); return f(500000); }",
		"class/scratch.sh":  "#!/bin/sh\nseq 999999 > f; grep -cx 999999 f; true\n",
		"class/table.c":     "int puts(const char *); char table[5 << 20] = \"1\"; int main(void) { puts(table); }",
		"class/wrong.sh":    "#!/bin/sh\necho 2\n",
		"class/yields-ce.c": "int main(void) { return undeclared; }",
	} {
		testenv.Write(t, filepath.Join(dir, name), content)
	}
	grade := func(cache string) *exec.Cmd {
		return judgeIn(dir, cache, faultArgs([]string{"--json", "--isolation", "basic"})...)
	}

	full := startProcess(t, underShell(grade("a"), "mkdir disk && mount -t tmpfs -o size=3m none disk && export TMPDIR=$PWD/disk", "unshare", "-rm")).result(3)
	wantVerdicts(t, full[1:3], "JE JE")
	wantVerdicts(t, full[4:], "CE")
	wantContains(t, full[1].Cases()[0].Message, "disk is full", "TMPDIR")
	wantContains(t, full[2].Message, "disk is full", "TMPDIR")
	wantVerdicts(t, startProcess(t, grade("a")).result(1)[1:3], "AC AC")

	// In a user namespace, not even root can raise the limit again.
	for _, want := range []string{"RE AC AC WA CE", "RE AC* AC* WA* CE*"} {
		p := startProcess(t, underShell(grade("b"), "ulimit -s 8192", "unshare", "-r"))
		low := p.result(1)
		wantVerdicts(t, low, want)
		wantContains(t, low[0].Cases()[0].Message, "the stack to 8 MiB")
		wantContains(t, p.log(), "warning", "ulimit -Hs")
	}
	wantVerdicts(t, startProcess(t, grade("b")).result(1), "AC AC AC WA CE")
	doctor, err := underShell(judgeIn(dir, "b", "doctor"), "ulimit -s 8192", "unshare", "-r").Output()
	must(t, err)
	wantContains(t, string(doctor), "the stack to 8 MiB")
}

func TestToolchainIsFoundUnderLowLimits(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	if exec.Command("unshare", "-r", "true").Run() != nil {
		testenv.Missing(t, "unshare cannot make a user namespace")
	}
	dir := t.TempDir()
	tool := filepath.Join(dir, "gcc")
	testenv.Write(t, tool, "#!/bin/sh\n[ $(ulimit -v) = unlimited ] && echo roomy\n")
	must(t, os.Chmod(tool, 0o755))
	testenv.Write(t, filepath.Join(dir, "judge/languages.toml"), "c.tool = ['"+tool+"']")
	for limit, want := range map[string]string{"-S -v": "roomy", "-v": "fix: this machine limits virtual memory"} {
		// With no PATH, no other language is probed.
		out, _ := underShell(judgeIn(dir, "cache", "doctor"), "PATH= && ulimit "+limit+" 8000000", "unshare", "-r").Output()
		wantContains(t, string(out), want)
	}
}

// otherBuild returns a judge that differs from the installed one only in its build ID.
func otherBuild(t *testing.T) string {
	id, err := exec.Command("go", "tool", "buildid", judge).Output()
	must(t, err)
	exe, err := os.ReadFile(judge)
	must(t, err)
	old := strings.TrimSpace(string(id))
	syscall.ForkLock.RLock() // a fork during the write would make exec fail with ETXTBSY
	defer syscall.ForkLock.RUnlock()
	path := filepath.Join(t.TempDir(), "judge")
	must(t, os.WriteFile(path, []byte(strings.Replace(string(exe), old, strings.Repeat("x", len(old)), 1)), 0o755))
	return path
}

func TestAnotherBuildSharesNoVerdicts(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c, other := newCluster(t), otherBuild(t)
	c.script("sum/a.sh", "echo 3")
	wantVerdicts(t, c.gradeLocally().result(0), "AC")
	wantVerdicts(t, c.gradeLocally().result(0), "AC*")
	cmd := c.gradeCommand("local-cache")
	cmd.Path = other
	wantVerdicts(t, startProcess(t, cmd).result(0), "AC")

	cmd = judgeIn(t.TempDir(), "cache", "worker", "--queue", c.url)
	cmd.Path = other
	worker, grader := startProcess(t, cmd), c.grade()
	worker.await(`leaving jobs that need judge build \w+`, 1)
	grader.await(`waiting for a worker with .*judge build \w+`, 1)
	c.worker()
	wantVerdicts(t, grader.result(0), "AC")
}

func TestWorkerOutlivesItsCache(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc")
	c := newCluster(t)
	worker := c.worker()
	c.write("headers/three.h", "#define THREE \"3\"\n")
	for _, name := range []string{"a", "b", "c"} {
		must(t, os.RemoveAll(c.dir+"/class"))
		c.write("class/sum/"+name+".c", "#include <three.h>\nint puts(const char *);\nint main(void) { puts(THREE); } // "+name)
		wantVerdicts(t, c.grade("--include", "headers").result(0), "AC")
		must(t, os.RemoveAll(worker.cmd.Dir+"/cache"))
	}
}
