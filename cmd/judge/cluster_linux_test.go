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

// A cluster is a NATS server on loopback, and the folder in which grade is called.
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

func (c *cluster) script(name, body string) { c.write("class/"+name, "#!/bin/sh\n"+body+"\n") }

// A node is a judge that has been started, and what it has printed.
type node struct {
	testing.TB
	cmd            *exec.Cmd
	stdout, stderr string // files
	ended          chan struct{}
}

func startNode(t testing.TB, cmd *exec.Cmd) *node {
	logs := t.TempDir()
	n := &node{t, cmd, logs + "/stdout", logs + "/stderr", make(chan struct{})}
	stdout, err := os.Create(n.stdout)
	must(t, err)
	defer stdout.Close()
	stderr, err := os.Create(n.stderr)
	must(t, err)
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(n.ended)
	}()
	t.Cleanup(n.kill)
	return n
}

func judgeIn(dir, cache string, args ...string) *exec.Cmd {
	cmd := exec.Command(judge, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+filepath.Join(dir, cache), "XDG_CONFIG_HOME="+dir, "TMPDIR="+dir)
	return cmd
}

// worker starts a worker in a folder of its own, and waits until it is ready.
func (c *cluster) worker(flags ...string) *node {
	n := startNode(c, judgeIn(c.TempDir(), "cache", append([]string{"worker", "--queue", c.url, "-j", "1"}, flags...)...))
	n.await("is ready", 1)
	return n
}

func (c *cluster) gradeCommand(cache string, flags ...string) *exec.Cmd {
	return judgeIn(c.dir, cache, append([]string{"grade", "class", "--problems", "problems", "--json"}, flags...)...)
}

// grade starts a grader that can find no compiler.
func (c *cluster) grade(flags ...string) *node {
	cmd := c.gradeCommand("cache", append(flags, "--queue", c.url)...)
	cmd.Env = append(cmd.Env, "PATH=/nonexistent")
	return startNode(c, cmd)
}

func (c *cluster) gradeHere(flags ...string) *node {
	return startNode(c, c.gradeCommand("local-cache", flags...))
}

func (n *node) read(file string) string {
	data, err := os.ReadFile(file)
	must(n, err)
	return string(data)
}

func (n *node) log() string { return n.read(n.stderr) }

func (n *node) kill() {
	_ = n.cmd.Process.Kill()
	<-n.ended
}

func eventually(t testing.TB, happened func() bool, explain func() string) {
	t.Helper()
	for deadline := time.Now().Add(4 * patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(explain())
		}
	}
}

// await waits until the log has matched a pattern so many times.
func (n *node) await(pattern string, times int) {
	n.Helper()
	re := regexp.MustCompile(pattern)
	explain := func() string { return fmt.Sprintf("the log lacks %q:\n%s", pattern, n.log()) }
	matches := func() bool { return len(re.FindAllString(n.log(), times)) == times }
	eventually(n, func() bool {
		select {
		case <-n.ended:
			return true
		default:
			return matches()
		}
	}, explain)
	if !matches() {
		n.Fatal(explain())
	}
}

func (n *node) exits(code int) {
	n.Helper()
	select {
	case <-n.ended:
	case <-time.After(8 * patience):
		n.Fatalf("the judge did not end:\n%s", n.log())
	}
	if got := n.cmd.ProcessState.ExitCode(); got != code {
		n.Fatalf("exit code %d, want %d:\n%s%.4000s", got, code, n.log(), n.read(n.stdout))
	}
}

func (n *node) result(code int) []result.Submission {
	n.Helper()
	n.exits(code)
	var b result.Batch
	must(n, json.Unmarshal([]byte(n.read(n.stdout)), &b))
	return b.Submissions
}

// wantSame requires the results of a local run, apart from what is measured.
func wantSame(t testing.TB, local, queued []result.Submission) {
	t.Helper()
	if diff := cmp.Diff(local, queued,
		cmpopts.IgnoreFields(result.Submission{}, "Worker", "Cached"),
		cmpopts.IgnoreFields(result.Case{}, "CPU", "Wall", "MemoryKiB")); diff != "" {
		t.Errorf("the queue gives other results:\n%.6000s", diff)
	}
	if len(queued) == 0 || slices.ContainsFunc(queued, func(s result.Submission) bool { return s.Worker == "" }) {
		t.Error("a result names no worker")
	}
}

// wantMarks requires each verdict, with a star if it was cached.
func wantMarks(t testing.TB, submissions []result.Submission, want string) {
	t.Helper()
	var marks []string
	for _, s := range submissions {
		if marks = append(marks, string(s.Verdict)); s.Cached {
			marks[len(marks)-1] += "*"
		}
	}
	if got := strings.Join(marks, " "); got != want {
		t.Errorf("got %s, want %s: %.4000s", got, want, fmt.Sprintf("%+v", submissions))
	}
}
