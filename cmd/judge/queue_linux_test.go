package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/judge/judge/internal/base/testenv"
)

func TestQueueSurvivesKillsAndARestart(t *testing.T) {
	skipIfShort(t)
	c := newCluster(t)
	const submissions = 1000
	for i := range submissions {
		c.script(fmt.Sprintf("sum/s%d.sh", i), fmt.Sprintf("%s # %d", []string{"echo 3", fmt.Sprint("echo 4", i), "exit 1"}[i%3], i))
	}
	const job = ` on sum in `
	first, second, grader := c.worker(), c.worker(), c.grade()
	first.await(job, 50)
	first.kill()
	third := c.worker("-j", "2")
	third.await(job, 50)
	c.stopServer()
	grader.await("lost the NATS server", 1)
	c.startServer()
	second.kill()
	fourth := c.worker()
	fourth.await(job, 20)
	grader.kill()
	grader = c.grade()

	local := c.gradeLocally("-j", "1").result(1)
	queued := grader.result(1)
	wantSame(t, local, queued)
	if len(queued) != submissions {
		t.Errorf("%d results, want %d", len(queued), submissions)
	}
	// Only a job that was running during a kill or the restart may be done twice.
	if done := strings.Count(first.log()+second.log()+third.log()+fourth.log(), job); done < submissions || done > submissions+10 {
		t.Errorf("the workers did %d jobs for %d submissions", done, submissions)
	}
}

func TestQueueGradesEveryProblemSource(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc", "g++")
	c := newCluster(t)
	const right = "read a b; echo $((a + b))"

	// A header folder, a link, a hidden group, and a test too large for one message.
	noise := make([]byte, 5<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	c.write("problems/sum/problem.toml", "time_limit = 20\n[[group]]\nname = \"secret\"\nhidden = true\n")
	c.write("problems/sum/tests/2.in", fmt.Sprintf("2 2\n%x\n", noise))
	c.write("problems/sum/tests/2.ans", "4\n")
	c.write("problems/sum/tests/secret/1.in", "918273 0\n")
	c.write("problems/sum/answer", "918273\n")
	must(t, os.Symlink("../../answer", c.dir+"/problems/sum/tests/secret/1.ans"))
	c.write("headers/lib/three.h", "#define THREE 3\n")
	c.write("class/sum/header.c", "#include <stdio.h>\n#include <lib/three.h>\nint main(void) { printf(\"%d\\n\", THREE); }\n")
	c.write("class/sum/broken.c", "int main(\n")
	c.write("class/sum/elsewhere.sh", "#!/nowhere/sh\n")
	c.script("sum/echo.sh", "read a b; echo $a $b; echo $a >&2")
	c.script("sum/right.sh", right)
	exe, err := os.ReadFile(testenv.CompileC(t, sumSource))
	must(t, err)
	must(t, os.Chmod(c.write("class/sum/binary", string(exe)), 0o755))

	// Built-ins, alone and with a test added.
	c.script("bossroom/a.sh", "echo 0")
	sample, err := filepath.Glob(repository + "/problems/knights/tests/sample/*.in")
	must(t, err)
	input, err := os.ReadFile(sample[0])
	must(t, err)
	c.write("problems/knights/tests/mine.in", string(input))
	c.script("knights/a.sh", "echo -7")

	var zipped bytes.Buffer
	z := zip.NewWriter(&zipped)
	must(t, z.AddFS(fstest.MapFS{"1.in": {Data: []byte("5 6\n")}, "1.ans": {Data: []byte("11\n")}}))
	must(t, z.Close())
	c.write("problems/zipped.zip", zipped.String())
	c.script("zipped/a.sh", right)

	// An ICPC package whose time limit is derived.
	c.write("problems/icpc/problem.yaml", "name: Sum\n")
	c.write("problems/icpc/data/secret/1.in", "1 2\n")
	c.write("problems/icpc/data/secret/1.ans", "3\n")
	c.write("problems/icpc/submissions/accepted/a.c", sumSource)
	c.script("icpc/a.sh", right)

	// A package that takes headers from the repository around it.
	c.write("third_party/testlib/testlib.h", "extern \"C\" int puts(const char *);\n#define INPUT \"1 2\"\n")
	c.write("problems/shared/metadata.yaml", "timeLimitMs: 5000\n")
	c.write("problems/shared/singlegen_one.cpp", "#include \"testlib.h\"\nint main() { puts(INPUT); }\n")
	c.write("problems/shared/validator.cpp", "int main() {}\n")
	c.write("problems/shared/correct_one.cpp", "#include \"testlib.h\"\nint main() { puts(\"3\"); }\n")
	c.script("shared/a.sh", right)

	flags := []string{"--include", "headers", "--memory-limit", "200MiB"}
	c.worker("-j", "2")
	queued := startProcess(t, c.gradeCommand("local-cache", append(flags, "--queue", c.url)...)).result(1)
	wantSame(t, c.gradeLocally(flags...).result(1), queued)
	wantVerdicts(t, queued, "WA AC WA AC AC CE WA CE WA AC AC")

	for _, name := range []string{"bossroom", "knights", "icpc", "shared"} {
		must(t, os.RemoveAll(c.dir+"/class/"+name))
	}
	flags = append(flags, "--all", "--time-limit", "7s")
	wantSame(t, c.gradeLocally(flags...).result(1), c.grade(flags...).result(1))
	must(t, filepath.WalkDir(c.options.StoreDir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && strings.Contains(path, "JUDGE_RESULTS") {
			// Base64 encodes a text in one of three ways, depending on its offset.
			data, _ := os.ReadFile(path)
			for _, secret := range []string{"918273", "OTE4Mjcz", "kxODI3", "5MTgyN"} {
				if bytes.Contains(data, []byte(secret)) {
					t.Errorf("a result holds a hidden test: %s", path)
				}
			}
		}
		return err
	}))
}

func TestQueueRedoesOnlyWhatChanged(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := newCluster(t)
	c.script("sum/a.sh", "echo 3")
	c.script("sum/b.sh", "echo 4")
	worker := c.worker()
	wantVerdicts(t, c.grade().result(1), "AC WA")
	c.script("sum/b.sh", "echo 3 # fixed")
	wantVerdicts(t, c.grade().result(0), "AC* AC")
	c.write("problems/sum/tests/1.ans", "4\n")
	wantVerdicts(t, c.grade().result(1), "WA WA")

	c.write("problems/sum/problem.toml", "time_limit = 20\n[checker]\nkind = \"testlib\"\nprogram = \"check.sh\"\n")
	c.write("problems/sum/check.sh", "#!/bin/sh\nexit 3\n")
	wantVerdicts(t, c.grade().result(3), "JE JE")
	failed := c.grade().result(3)
	wantVerdicts(t, failed, "JE JE")
	wantSame(t, c.gradeLocally().result(3), failed)
	worker.await("JE sum/a.sh", 2)
}

func TestWorkerTakesTheFlagsThatChangeAProblem(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc", "python3")
	c := newCluster(t)
	c.script("a.sh", "read a b; echo $((a + b))")
	c.script("b.sh", "read a b; echo $((a + b)).0001")
	c.script("c.sh", "echo 3")
	c.write("problems/sum/tests/2.in", "40 2\n")
	c.write("tools/brute.py", "from helper import total\nprint(total(input()))\n")
	c.write("tools/helper.py", "def total(line): return sum(map(int, line.split()))\n")
	c.write("tools/any.c", "#include \"testlib.h\"\nint main(void) { return OK; }\n")
	c.write("testlib.h", "#define OK 0\n")
	c.worker()
	for flag, want := range map[string]string{"--ignore-case": "AC WA WA", "--tolerance=1e-3": "AC AC WA", "--checker=tools/any.c": "AC AC AC"} {
		flags, code := []string{"--problem", "sum", "--brute", "tools/brute.py", flag}, min(strings.Count(want, "WA"), 1)
		queued := c.grade(flags...).result(code)
		wantVerdicts(t, queued, want)
		wantSame(t, c.gradeLocally(flags...).result(code), queued)
	}
}

func TestGradedFolderIsSentOnlyForTheProblemsPrograms(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := newCluster(t)
	const add = "#!/bin/sh\nread a b; echo $((a + b))\n"
	c.write("problems/sum/problem.toml", "time_limit = 20\nreference = 'solutions/ac.sh'\n")
	c.write("problems/sum/tests/2.in", "40 2\n")
	must(t, os.Chmod(c.write("problems/sum/solutions/ac.sh", add), 0o755))
	c.write("problems/sum/solutions/wa.sh", "#!/bin/sh\necho 3\n")
	c.write("problems/sum/class/ann.sh", add+"# by Ann\n")
	worker := c.worker()
	grade := func(dir string) *process {
		return startProcess(t, judgeIn(c.dir, "cache", "grade", "problems/sum/"+dir, "--problem", "problems/sum", "--json", "--queue", c.url))
	}
	sent := func(name string) (found bool) {
		must(t, filepath.WalkDir(worker.cmd.Dir, func(path string, _ fs.DirEntry, _ error) error {
			found = found || strings.HasSuffix(path, "/sum/"+name)
			return nil
		}))
		return found
	}
	wantVerdicts(t, grade("class").result(0), "AC")
	if !sent("solutions") || sent("class") {
		t.Errorf("solutions sent: %v, class sent: %v", sent("solutions"), sent("class"))
	}
	wantVerdicts(t, grade("solutions").result(1), "AC WA")
}

func TestWorkerDrawsTestsFromASpec(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := newCluster(t)
	const add = "read a b; echo $((a + b))"
	c.script("a.sh", add)
	c.script("b.sh", "read a b; echo $((a % 100 + b))")
	c.script("c.sh", "read a b; echo $((a / 2 * 2 + b))")
	must(t, os.Chmod(c.write("problems/drawn/add.sh", "#!/bin/sh\n"+add), 0o755))
	must(t, os.Chmod(c.write("problems/drawn/even.sh", "#!/bin/sh\nread a b; exit $((a % 2))"), 0o755))
	c.write("problems/drawn/problem.toml", "time_limit = 20\nreference = 'add.sh'\nvalidator = 'even.sh'\n[[generator]]\nname = 'g'\ncount = 5\n")
	c.write("problems/drawn/input.spec", "a=0..99 b=0..99\n")
	c.write("large.spec", "a=100..999 b=0..99\n")
	c.write("odd.spec", "a=1..1 b=0..99\n")
	must(t, os.Mkdir(c.dir+"/bare", 0o755))
	c.worker()
	for flags, want := range map[string]string{
		"--problem drawn":                   "AC AC AC",
		"--problem drawn --spec large.spec": "AC WA AC",
		"--problem ./bare --spec odd.spec --brute problems/drawn/add.sh": "AC AC WA",
	} {
		code := min(strings.Count(want, "WA"), 1)
		queued := c.grade(strings.Fields(flags)...).result(code)
		wantVerdicts(t, queued, want)
		wantSame(t, c.gradeLocally(strings.Fields(flags)...).result(code), queued)
	}
}

func TestWorkerReadsSourcesInTheGradersEncoding(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "python3")
	c := newCluster(t)
	c.write("class/sum/a.py", "print(len('\xc4\xe4a'))\n")
	c.worker()
	assumed := c.grade().result(1)
	wantContains(t, assumed[0].Note, "CP949", "--encoding")
	wantVerdicts(t, c.grade("--encoding", "windows-1252").result(0), "AC")
}

func TestTLEIsNotReusedFromAnotherWorker(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := newCluster(t)
	c.script("sum/a.sh", fmt.Sprintf("[ -e %s/quick ] || sleep 60; echo 3", c.dir))
	slow := c.worker("--isolation", "none")
	wantVerdicts(t, c.grade("--time-limit", "1s").result(1), "TLE")
	slow.kill()
	c.write("quick", "")
	c.worker("--isolation", "none")
	wantVerdicts(t, c.grade("--time-limit", "1s").result(0), "AC")
}

func TestGradeWaitsForAMatchingWorker(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := newCluster(t)
	table := c.write("languages.toml", "[shell]\nextensions = [\".shell\"]\nrun = [\"sh\", \"{main}\"]\n")
	other := c.write("other.toml", "[shell]\nextensions = [\".shell\"]\nrun = [\"sh\", \"-n\", \"{main}\"]\n")
	c.write("class/sum/a.shell", "echo 3\n")
	others := []*process{c.worker("--isolation", "none", "--languages", other), c.worker("--languages", table)}
	grader := c.grade("--languages", table, "--isolation", "none")
	grader.await(`waiting for a worker with isolation none, judge build \w+, language shell \(entry \w+\): 1 submission`, 1)
	others[0].await("leaving jobs that need language shell", 1)
	others[1].await("leaving jobs that need isolation none\n", 1)
	matching := c.worker("--isolation", "none", "--languages", table)
	result := grader.result(0)
	wantContains(t, matching.log(), "worker "+result[0].Worker+" is ready")
}

// blockingSubmission writes a submission that runs until release is called. started
// waits for its next start. It needs a worker with no isolation.
func (c *cluster) blockingSubmission() (started, release func()) {
	c.script("sum/a.sh", fmt.Sprintf("touch %[1]s/started; for i in $(seq 500); do [ -e %[1]s/go ] || sleep 0.1; done; echo 3", c.dir))
	started = func() {
		eventually(c, func() bool { return os.Remove(c.dir+"/started") == nil }, func() string { return "the job did not start" })
	}
	return started, func() { c.write("go", "") }
}

func TestSIGTERMFinishesTheRunningJob(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	started, release := c.blockingSubmission()
	worker, grader := c.worker("--isolation", "none", "--json"), c.grade()
	started()
	must(t, worker.cmd.Process.Signal(syscall.SIGTERM))
	worker.await("finishing the running jobs", 1)
	release()
	worker.wantExit(0)
	wantContains(t, strings.ReplaceAll(worker.read(worker.stdout), " ", ""), `"jobs":1`)
	wantVerdicts(t, grader.result(0), "AC")
}

func TestCtrlCRequeuesTheJob(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	started, release := c.blockingSubmission()
	grader := c.grade()
	for range 3 { // three killed workers would make the job a JE
		worker := c.worker("--isolation", "none")
		started()
		must(t, worker.cmd.Process.Signal(syscall.SIGINT))
		worker.wantExit(130)
	}
	release()
	c.worker("--isolation", "none")
	wantVerdicts(t, grader.result(0), "AC")
}

func TestJobThatKeepsKillingWorkersIsJE(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := newCluster(t)
	started, release := c.blockingSubmission()
	grader := c.grade()
	for range 3 {
		worker := c.worker("--isolation", "none")
		started()
		worker.kill()
	}
	release()
	result := grader.result(3)
	wantVerdicts(t, result, "JE")
	wantContains(t, result[0].Message, "worker")
}
