package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
)

const password = "hunter2-\"x"

func TestCredentialsAreNeverShown(t *testing.T) {
	t.Parallel()
	c := newCluster(t, func(o *server.Options) { o.Username, o.Password = "ann", "another" })
	c.script("sum/a.sh", "echo 3")
	bare := strings.Replace(c.url, "nats://", "ann:"+password+"@", 1)
	url, escaped := "nats://"+bare, "nats://"+strings.Replace(bare, `"`, "%22", 1)
	for _, call := range []struct {
		exit int
		want string
		args []string
	}{
		{3, "refused the credentials", []string{"worker", "--queue", escaped}},
		{3, "refused the credentials", []string{"grade", "class", "--problems", "problems", "--queue", escaped}},
		{2, "malformed", []string{"worker", "--queue", url + "/path"}},
		{2, "unexpected argument", []string{"worker", url}},
		{2, "unexpected argument", []string{"worker", bare}},
		{2, "--queue", []string{"worker", "-queue=" + bare}},
		{2, "unexpected argument", []string{"grade", "class", url}},
		{2, "cannot grade", []string{"grade", url}},
		{2, "unknown command", []string{url}},
		{2, "queue", []string{"worker"}},
	} {
		p := startProcess(t, judgeIn(c.dir, "cache", append(call.args, "--json")...))
		p.wantExit(call.exit)
		wantContains(t, p.read(p.stdout), `"error"`, call.want)
		if all := p.read(p.stdout) + p.log(); strings.Contains(all, "hunter2") {
			t.Errorf("%q shows the password:\n%s", call.args, all)
		}
	}
}

// Each attempt must succeed with no isolation, which shows that the test can fail.
func TestProgramCannotReadCredentials(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m *machine) {
		key, err := nkeys.CreateUser()
		must(t, err)
		public, err := key.PublicKey()
		must(t, err)
		seed, err := key.Seed()
		must(t, err)
		c := newCluster(t, func(o *server.Options) { o.Nkeys = []*server.NkeyUser{{Nkey: public}} })

		// The key is in a folder that programs may read.
		keyFile := m.write(t, "tools/key", string(seed))
		table := m.write(t, "languages.toml",
			fmt.Sprintf("[shell]\nextensions = [\".shell\"]\nrun = [\"sh\", \"{main}\"]\nreadable = [%q]\n", m.path("tools")))
		start := func(args ...string) *process {
			args = append(args, "--languages", table, "--queue", c.url)
			cmd := m.prepare(exec.Command(m.command[0], slices.Concat(m.command[1:], args)...))
			cmd.Env = append(cmd.Env, "NATS_NKEY="+keyFile, "NATS_TOKEN=in-environment", "JUDGE_CACHE="+m.path(args[0]), "TMPDIR="+m.dir)
			return startProcess(t, cmd)
		}
		if m.level == "none" {
			refused := start("worker")
			refused.wantExit(2)
			wantContains(t, refused.log(), "--isolation none")
		}
		worker := start("worker", "--isolation", m.level)
		worker.await("is ready", 1)

		script, want := "printenv NATS_TOKEN NATS_NKEY\n", ""
		for i, attempt := range []string{
			"grep -q SU " + keyFile,
			fmt.Sprintf("grep -q in-environment /proc/%d/environ", worker.cmd.Process.Pid),
			fmt.Sprintf("grep -q nats:// /proc/%d/cmdline", worker.cmd.Process.Pid),
			fmt.Sprintf("cat %s/*/parcel/*/data/problems/sum/tests/1.ans >/dev/null", m.path("worker")),
		} {
			if script += fmt.Sprintf("%s && echo done-%d\n", attempt, i); m.level == "none" {
				want += fmt.Sprintf("done-%d\n", i)
			}
		}
		m.write(t, "class/sum/a.shell", script+"cat "+m.write(t, "tools/open", "3\n")+"\n")
		m.write(t, "problems/sum/tests/1.ans", want+"3\n")
		must(t, os.Link(keyFile, m.path("problems/sum/key")))
		grader := start("grade", "class", "--problems", "problems", "--json")
		wantVerdicts(t, grader.result(0), "AC")
		if all := worker.log() + grader.log() + grader.read(grader.stdout); strings.Contains(all, string(seed)) || strings.Contains(all, "in-environment") {
			t.Errorf("a credential is shown:\n%s", all)
		}
		if sent, err := filepath.Glob(m.path("worker/*/parcel/*/data/problems/sum/*")); err != nil || len(sent) != 2 {
			t.Errorf("want the problem without the key, got %q, %v", sent, err)
		}
	})
}
