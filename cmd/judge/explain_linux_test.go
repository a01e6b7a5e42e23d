package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

// slowTheSecondTime is a Python program that fails with more stderr than a failure keeps, and
// so is run again. Then it runs sleep. It needs --isolation none.
func slowTheSecondTime(t *testing.T, sleep string) string {
	return "import os\nmark = '" + t.TempDir() + "/ran'\nif os.path.exists(mark): os.system('" + sleep + "')\n" +
		"open(mark, 'w')\nraise ValueError('x' * 5000)\n"
}

func TestTerminalExplainsByDefault(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "python3")
	for flag, want := range map[string]bool{"--all": true, "--explain=false": false} {
		cmd := judgeOnScript(t, "", "run", "sum", "sol.py", flag)
		testenv.Write(t, filepath.Join(cmd.Dir, "sol.py"), "a = 0\nprint(3 // a)\n")
		term := startInTerminal(t, cmd, 80)
		term.await("")
		wantExit(t, cmd, 1)
		if strings.HasSuffix(term.screen(), "  at    sol.py:2\n    2 │ print(3 // a)\n") != want {
			t.Errorf("with %s the screen holds %q", flag, term.screen())
		}
	}
}

func TestCtrlCWhileExplainingKeepsTheVerdict(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "python3")
	sleep, running := uniqueSleep()
	cmd := judgeOnScript(t, "", "run", "sum", "sol.py", "--test", "1", "--isolation", "none")
	testenv.Write(t, filepath.Join(cmd.Dir, "sol.py"), slowTheSecondTime(t, sleep))
	term := startInTerminal(t, cmd, 80)
	term.await("looking for the faulty line")
	eventually(t, running, term.screen)
	term.pressCtrlC()
	term.await("")
	wantExit(t, cmd, 1)
	if running() || !regexp.MustCompile(`\nRE  0 passed.*\n\z`).MatchString(term.screen()) {
		t.Errorf("still running: %v; the screen holds %q", running(), term.screen())
	}
}

func TestWatchCancelsExplainingOnSave(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "python3")
	sleep, running := uniqueSleep()
	w := startWatching(t, "cat >sol.py <<'END'\n"+slowTheSecondTime(t, sleep)+"END", "sum", "sol.py", "--test", "1", "--isolation", "none", "--explain")
	w.readUntil("^RE ")
	eventually(t, running, func() string { return "the second run did not start" })
	w.shell("echo 'print(3 // 0)' >sol.py")
	if text := w.readUntil("^  at    sol.py:1$"); running() || strings.Contains(text, "no line") {
		t.Errorf("the first round went on:\n%s", text)
	}
}

func TestWorkerExplains(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "python3")
	c := newCluster(t)
	c.write("class/sum/a.py", "a = 0\nprint(3 // a)\n")
	c.worker()
	if d := c.grade().result(1)[0].Diagnosis; d != nil {
		t.Errorf("without --explain, got %+v", d)
	}
	for range 2 { // the second result is cached
		if d := c.grade("--explain").result(1)[0].Diagnosis; d == nil || d.Place() != "sum/a.py:2" {
			t.Errorf("got %+v", d)
		}
	}
}
