package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/stress"
)

func judgeInRepository(args ...string) *exec.Cmd {
	cmd := exec.Command(judge, args...)
	cmd.Dir = repository
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+sharedCache, "TERM=xterm", "COLUMNS=80")
	return cmd
}

func TestReadmeShowsARealFailure(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "g++", "python3")
	readme, err := os.ReadFile(filepath.Join(repository, "README.md"))
	must(t, err)
	shown := regexp.MustCompile("(?s)\ncd (\\S+).*?\njudge (stress [^\n]+).*?```text\n(.*?)\n```").FindStringSubmatch(string(readme))
	if shown == nil {
		t.Fatal("the README shows no failure")
	}
	cmd := judgeInRepository(append(strings.Fields(shown[2]), "--explain", "--budget", "60s")...)
	cmd.Dir = filepath.Join(repository, shown[1])
	out, _ := cmd.Output()
	for part := range strings.SplitSeq(shown[3], "\n\n") {
		if !strings.Contains(string(out), part) {
			t.Errorf("judge %s prints\n%s\nwhich lacks\n%s", shown[2], out, part)
		}
	}
}

func TestSeedRepeatsASearchWithAnyJobCount(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc")
	solution := filepath.Join(repository, "problems/bossroom/solutions/wa_empty_revives.c")
	for _, seed := range []string{"2", "3"} {
		one, _ := runStress(t, "bossroom", solution, "--seed", seed, "-j", "1", "--budget", "60s")
		many, _ := runStress(t, "bossroom", solution, "--seed", seed, "-j", "5", "--budget", "60s")
		if !one.Found || one.Input != many.Input || one.Source != many.Source {
			t.Errorf("seed %s: one job found %q by %s, and five %q by %s", seed, one.Input, one.Source, many.Input, many.Source)
		}
	}
}

func TestStressShrinksAProblemOnDisk(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := shapeProblem(t, "array")
	r, _ := runStress(t, dir, dir+"/WRONG.c", "--seed", "1", "--budget", "60s")
	if r.OriginalBytes < 20_000 || len(r.Input) > 3*len(smallestOfShape["array"]) {
		t.Errorf("%d bytes became %q", r.OriginalBytes, r.Input)
	}
}

func TestRunShrinksOnATerminalOnly(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	testenv.Need(t, "gcc")
	args := []string{"run", "bossroom", "problems/bossroom/solutions/wa_first_column.c"}
	screen := func(more ...string) string {
		cmd := judgeInRepository(append(args, more...)...)
		term := startInTerminal(t, cmd, 80)
		term.await("")
		wantExit(t, cmd, 1)
		return term.screen()
	}
	shrunk := regexp.MustCompile(`(?s)WA on sample/1.*\nWA  .*WA on a smaller input`)
	seen := screen()
	for tries := 0; tries < 5 && !shrunk.MatchString(seen); tries++ { // on a busy machine, one second may not be enough to shrink
		seen = screen()
	}
	if !shrunk.MatchString(seen) {
		t.Errorf("the screen holds\n%s", seen)
	}
	piped, _ := judgeInRepository(args...).Output()
	for _, out := range []string{string(piped), screen("--no-shrink"), screen("--json")} {
		if strings.Contains(out, "WA on a smaller input") || !strings.Contains(out, "WA") {
			t.Errorf("want the verdict alone, got\n%s", out)
		}
	}
}

func TestCtrlCShowsTheBestSoFar(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	dir := shapeProblem(t, "array")
	slow := testenv.Write(t, dir+"/slow.sh", "#!/bin/sh\nsleep 0.1; echo 0\n")
	must(t, os.Chmod(slow, 0o755))
	var stdout strings.Builder
	cmd := judgeInRepository("stress", dir, slow, "--json", "--budget", "60s", "-j", "1")
	cmd.Stdout = &stdout
	term := startInTerminal(t, cmd, 80)
	term.await("shrinking")
	term.pressCtrlC()
	term.await("")
	wantExit(t, cmd, 130)
	var r stress.Result
	must(t, json.Unmarshal([]byte(stdout.String()), &r))
	if !r.Found || !r.Interrupted || r.Verdict != "WA" || r.Input == "" || r.Got != "0\n" {
		t.Errorf("the result is %+v", r)
	}
}
