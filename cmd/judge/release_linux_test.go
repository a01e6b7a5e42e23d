package main

// The pinned JSON that a script cannot ask for: it needs a server, a signal or a
// certain level of isolation.

import (
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

func wantPinned(t *testing.T, name string, p *process, code int) {
	t.Helper()
	p.wantExit(code)
	must(t, comparePinned(readRelease(t, name), p.read(p.stdout)))
}

func TestReleaseReceive(t *testing.T) {
	t.Parallel()
	p := startProcess(t, judgeIn(t.TempDir(), "cache", "receive", "--port", "0", "--json"))
	const address = `localhost:\d+`
	p.await(address, 1)
	const sum = `{"name": "Sum", "url": "https://example.com/sum", "timeLimit": 2500, "memoryLimit": 128,
		"tests": [{"input": "1 2\n", "output": "3\n"}]}`
	for _, body := range []string{sum, sum, `{"name": "No Tests", "timeLimit": 1000, "memoryLimit": 64}`} {
		response, err := http.Post("http://"+regexp.MustCompile(address).FindString(p.log()), "application/json", strings.NewReader(body))
		must(t, err)
		must(t, response.Body.Close())
	}
	p.await("no-tests", 1)
	must(t, p.cmd.Process.Signal(syscall.SIGINT))
	wantPinned(t, "receive.json", p, 130)
}

func TestReleaseQueue(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	c.script("sum/ann.sh", "echo 3")
	worker := c.worker("--json")
	wantPinned(t, "grade_queue.json", c.grade(), 0)
	must(t, worker.cmd.Process.Signal(syscall.SIGTERM))
	wantPinned(t, "worker.json", worker, 0)
}

func TestReleaseDoctor(t *testing.T) {
	t.Parallel()
	dir := testenv.OpenDir(t)
	table := testenv.Write(t, dir+"/languages.toml", "[echo]\nextensions = ['.echo']\ntool = ['/bin/echo']\nrun = ['{tool}', '{main}']\n")
	// With no isolation, no privilege and an empty PATH, doctor has something to say in every field.
	cmd := exec.Command(testenv.Refuser(t), "nl", testenv.Public(t, judge), "doctor", "--languages", table, "--json")
	cmd.Env = []string{"PATH=/nonexistent", "JUDGE_CACHE=" + dir + "/cache"}
	testenv.AsOrdinaryUser(cmd)
	p := startProcess(t, cmd)
	p.wantExit(0)
	released, printed := readRelease(t, "doctor.json"), p.read(p.stdout)
	if !strings.Contains(printed, `"polling"`) { // this user has a cgroup, so there is nothing to fix
		released = regexp.MustCompile(`"accounting_fix".*`).ReplaceAllString(released, "")
	}
	must(t, comparePinned(released, printed))
}
