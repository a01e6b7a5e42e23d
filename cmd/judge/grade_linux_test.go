package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/result"
)

func TestGradeRequiresIsolationOrAFlag(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m *machine) {
		honest := m.write(t, "class/sum/ann.sh", "#!/bin/sh\necho 3\n")
		m.write(t, "class/sum/bob.sh", "#!/bin/sh\n. "+m.path("class/sum/"+filepath.Base(honest))+"\n")
		args := []string{"grade", "class", "--problems", "problems"}
		stdout, stderr, exit := m.run(t, args...)
		want := 1
		if m.level == "none" {
			want = 2
			wantContains(t, stderr, "cannot isolate", "--isolation none")
			stdout, _, _ = m.run(t, append(args, "--isolation", "none")...)
			wantContains(t, stdout, "2 AC")
		} else {
			wantContains(t, stdout, "1 AC", "1 RE")
		}
		if exit != want {
			t.Errorf("exit code %d, want %d: %s", exit, want, stderr)
		}
	})
}

func TestKilledGradeResumes(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir+"/sum/problem.toml", "time_limit = 20\n")
	testenv.Write(t, dir+"/sum/tests/1.in", "1 2\n")
	testenv.Write(t, dir+"/sum/tests/1.ans", "3\n")
	script := func(name, body string) { testenv.Write(t, dir+"/class/"+name, "#!/bin/sh\n"+body+"\necho 3\n") }
	script("a.sh", "")
	script("b.sh", fmt.Sprintf("touch %[1]s/reached; for i in $(seq 100); do [ -e %[1]s/go ] || sleep 0.1; done", dir))
	grade := func() *exec.Cmd {
		cmd := exec.Command(judge, "grade", "class", "--problem", "./sum", "-j", "1", "--isolation", "none", "--json")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "JUDGE_CACHE="+dir+"/cache", "TMPDIR="+dir)
		return cmd
	}
	first := grade()
	start(t, first)
	// Wait for two cache records: the test's digests and the result of a.sh.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		records, _ := filepath.Glob(dir + "/cache/*/results/*.r")
		if _, err := os.Stat(dir + "/reached"); err == nil && len(records) >= 2 {
			break
		}
		if time.Now().After(deadline) {
			t.Fatal("the first result was never saved")
		}
	}
	must(t, first.Process.Kill())
	_ = first.Wait()
	testenv.Write(t, dir+"/go", "")

	out, err := grade().Output()
	must(t, err)
	var b result.Batch
	must(t, json.Unmarshal(out, &b))
	if len(b.Submissions) != 2 || !b.Submissions[0].Cached || b.Submissions[1].Cached {
		t.Errorf("want only the first cached:\n%s", out)
	}
}
