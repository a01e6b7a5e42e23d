package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/nats-io/nats-server/v2/server"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/result"
)

// A cluster is a NATS server on loopback and a working folder with the problem sum.
type cluster struct {
	testing.TB
	dir, url string
	options  server.Options
	server   *server.Server
}

func newCluster(t testing.TB, adjust ...func(*server.Options)) *cluster {
	c := &cluster{TB: t, dir: t.TempDir()}
	c.options = server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), NoLog: true, NoSigs: true}
	for _, f := range adjust {
		f(&c.options)
	}
	c.startServer()
	t.Cleanup(c.stopServer)
	c.write("problems/sum/problem.toml", "time_limit = 20\n")
	c.write("problems/sum/tests/1.in", "1 2\n")
	c.write("problems/sum/tests/1.ans", "3\n")
	return c
}

func (c *cluster) startServer() {
	var err error
	c.server, err = server.NewServer(c.options.Clone())
	must(c, err)
	if c.server.Start(); !c.server.ReadyForConnections(time.Minute) {
		c.Fatal("the server did not start")
	}
	c.options.Port, c.url = c.server.Addr().(*net.TCPAddr).Port, "nats://"+c.server.Addr().String()
}

func (c *cluster) stopServer() {
	c.server.Shutdown()
	c.server.WaitForShutdown()
}

func (c *cluster) write(name, content string) string {
	return testenv.Write(c, filepath.Join(c.dir, name), content)
}

// script writes a submission in sh.
func (c *cluster) script(name, body string) { c.write("class/"+name, "#!/bin/sh\n"+body+"\n") }

// A process is a judge that runs in the background.
type process struct {
	testing.TB
	cmd            *exec.Cmd
	stdout, stderr string // files
	ended          chan struct{}
}

func startProcess(t testing.TB, cmd *exec.Cmd) *process {
	logs := t.TempDir()
	p := &process{t, cmd, logs + "/stdout", logs + "/stderr", make(chan struct{})}
	stdout, err := os.Create(p.stdout)
	must(t, err)
	defer stdout.Close()
	stderr, err := os.Create(p.stderr)
	must(t, err)
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(p.ended)
	}()
	t.Cleanup(p.kill)
	return p
}

func judgeIn(dir, cache string, args ...string) *exec.Cmd {
	cmd := exec.Command(judge, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+filepath.Join(dir, cache), "XDG_CONFIG_HOME="+dir, "TMPDIR="+dir)
	return cmd
}

// worker starts a worker in a folder of its own, and waits until it is ready.
func (c *cluster) worker(flags ...string) *process {
	p := startProcess(c, judgeIn(c.TempDir(), "cache", append([]string{"worker", "--queue", c.url, "-j", "1"}, flags...)...))
	p.await("is ready", 1)
	return p
}

func (c *cluster) gradeCommand(cache string, flags ...string) *exec.Cmd {
	return judgeIn(c.dir, cache, append([]string{"grade", "class", "--problems", "problems", "--json"}, flags...)...)
}

// grade starts grade --queue with an empty PATH, so only a worker can compile.
func (c *cluster) grade(flags ...string) *process {
	cmd := c.gradeCommand("cache", append(flags, "--queue", c.url)...)
	cmd.Env = append(cmd.Env, "PATH=/nonexistent")
	return startProcess(c, cmd)
}

func (c *cluster) gradeLocally(flags ...string) *process {
	return startProcess(c, c.gradeCommand("local-cache", flags...))
}

func (p *process) read(file string) string {
	data, err := os.ReadFile(file)
	must(p, err)
	return string(data)
}

func (p *process) log() string { return p.read(p.stderr) }

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.ended
}

func eventually(t testing.TB, happened func() bool, explain func() string) {
	t.Helper()
	for deadline := time.Now().Add(4 * waitTimeout); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(explain())
		}
	}
}

// await waits until stderr has matched the pattern the given number of times.
func (p *process) await(pattern string, times int) {
	p.Helper()
	re := regexp.MustCompile(pattern)
	explain := func() string { return fmt.Sprintf("the log lacks %q:\n%s", pattern, p.log()) }
	matches := func() bool { return len(re.FindAllString(p.log(), times)) == times }
	eventually(p, func() bool {
		select {
		case <-p.ended:
			return true
		default:
			return matches()
		}
	}, explain)
	if !matches() {
		p.Fatal(explain())
	}
}

func (p *process) wantExit(code int) {
	p.Helper()
	select {
	case <-p.ended:
	case <-time.After(8 * waitTimeout):
		p.Fatalf("the judge did not end:\n%s", p.log())
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("exit code %d, want %d:\n%s%.4000s", got, code, p.log(), p.read(p.stdout))
	}
}

func (p *process) result(code int) []result.Submission {
	p.Helper()
	p.wantExit(code)
	var b result.Batch
	must(p, json.Unmarshal([]byte(p.read(p.stdout)), &b))
	return b.Submissions
}

// wantSame requires the queued results to equal the local ones, apart from time and memory.
func wantSame(t testing.TB, local, queued []result.Submission) {
	t.Helper()
	if diff := cmp.Diff(local, queued, cmpopts.IgnoreUnexported(result.Submission{}),
		cmpopts.IgnoreFields(result.Submission{}, "Worker", "Cached"),
		cmpopts.IgnoreFields(result.Case{}, "CPU", "Wall", "MemoryKiB")); diff != "" {
		t.Errorf("the queue gives other results:\n%.6000s", diff)
	}
	if len(queued) == 0 || slices.ContainsFunc(queued, func(s result.Submission) bool { return s.Worker == "" }) {
		t.Error("a result names no worker")
	}
}

// wantVerdicts compares with a list such as "AC* WA", where * means cached.
func wantVerdicts(t testing.TB, submissions []result.Submission, want string) {
	t.Helper()
	var verdicts []string
	for _, s := range submissions {
		if verdicts = append(verdicts, string(s.Verdict)); s.Cached {
			verdicts[len(verdicts)-1] += "*"
		}
	}
	if got := strings.Join(verdicts, " "); got != want {
		t.Errorf("got %s, want %s: %.4000s", got, want, fmt.Sprintf("%+v", submissions))
	}
}
