package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

// notRun maps a substring of the commands that this test skips to the reason. A test
// in internal/cli still checks that those commands parse.
var notRun = map[string]string{
	"go test ":               "these are the tests and benchmarks themselves",
	"go install ./cmd/judge": "TestMain runs it",
	".ci/":                   ".ci/run is CI, and calls the other scripts",
	"cd examples/contestant": "the page's setup copies that folder",
	"cmd/judge verify sum":   "the reader has yet to write this built-in",
	"judge receive":          "it listens until Ctrl-C; internal/author/receive tests it on a free port",
	"judge harden":           "it searches for a minute; the harden scripts run it on smaller problems",
	"nats-server":            ".ci/cluster runs it",
	"--watch":                "it runs until Ctrl-C; watch_linux_test.go runs it",
	"--queue":                "it names another machine; .ci/cluster runs it on this one",
	"--problems testcase-ac": "it needs a clone; format_testcaseac.txtar covers the format",
}

// setups maps a page to a script that creates the files its commands expect. The file
// "stdin" is each command's standard input.
var setups = map[string]string{
	"README.md":          `cp -R "$REPO/examples/contestant/." .`,
	"examples/README.md": `cp -R "$REPO/examples" .`,

	"docs/guides/contestant.md": `cp -R "$REPO/examples/contestant/." .; gcc -O2 -o mysol "$RIGHT"`,
	"docs/guides/teacher.md": `cp -R "$REPO/examples/problems" "$REPO/examples/class/submissions" .
		cp problems/maxsum/solutions/wa_empty_stretch.py onestudent_1_7_sol.py; python3 -m zipfile -c submissions.zip onestudent*
		printf 'Student,ID,Section,maxsum (5)\nPoints Possible,,,10\n"One, Student",1,A,\n' >gradebook.csv`,
	"docs/guides/setter.md": `printf '2\n5 6\n' >stdin; printf '2\r\n-7 9 \r\n' >corner.txt; echo 9 >corner-expected.txt`,

	"docs/builtin.md": `mkdir problems; cp -R "$REPO/problems/bossroom" problems; printf '1 3 1\nRRU\nA\n' >corner.txt`,
	"docs/formats.md": `echo 'int main() {}' >sol.cpp; mkdir test contest; echo 1 >test/1.in; : >test/1.out
		cp -R "$AVERAGE" contest/hello`,
	"docs/inputs.md": `mkdir test; printf '3\n1 5 2\n' >test/1.in; echo 8 >test/1.out`,
	"docs/reports.md": `mkdir -p submissions/{ann,bob} autograder/{submission,source/problems,results}
		cp "$RIGHT" submissions/ann/bossroom.c; cp "$RIGHT" submissions/bob/bossroom.c
		python3 -m zipfile -c class.zip submissions
		for i in 1 2; do judge grade submissions --shard $i/2 --json >shard-$i.json; done
		cp -R "$REPO/examples/problems/pairsum" autograder/source/problems
		cp "$REPO/examples/problems/pairsum/solutions/ac_seen.py" autograder/submission`,
	"docs/roster.md": `mkdir submissions; cp "$WRONG" submissions/onestudent_1_7_sol.c
		printf 'Student,ID,Section,bossroom (5)\nPoints Possible,,,10\n"One, Student",1,A,\n' >gradebook.csv
		judge run bossroom "$RIGHT" --json >shard-1.json`,
	"docs/stress.md": `cp "$WRONG" sol.cpp; cp -R "$AVERAGE" my-problem
		cp "$AVERAGE/solutions/wa_two_decimals.py" sol.py; printf '3\n1 0 0\n' >big.txt`,
}

// edits maps a substring of a command to what the reader does by hand just before it.
var edits = map[string]string{
	"wa_zero_resets.py": `sed 's/max(ending, 0) + value/& if value else 0/' problems/stretch/solutions/ac_running.py \
		>problems/stretch/solutions/wa_zero_resets.py`,
}

var (
	callsJudge = regexp.MustCompile(`^(printf [^|]*\| )?judge `)
	// These commands are given a wrong program, and exit with 1. All others exit with 0.
	rejects  = regexp.MustCompile(`(bossroom|my-problem|stress) sol\.|--debug|/wa_|Average\.c|grade submissions|--against`)
	localize = strings.NewReplacer(
		"go run ./cmd/judge", "judge", // TestMain has built it
		"/autograder", "autograder", // stay inside the test's folder
		"judge stress stretch", "judge stress --seed 1 stretch", // few inputs fail, so do not rely on luck
	)
)

func TestDocsCommandsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles and grades programs")
	}
	t.Parallel()
	testenv.Need(t, "bash", "gcc", "g++", "python3", "node")
	skipped := map[string]bool{}
	for _, page := range testenv.Pages(t, repository) {
		commands := slices.DeleteFunc(page.Commands, func(command string) (skip bool) {
			for text := range notRun {
				if strings.Contains(command, text) {
					skipped[text], skip = true, true
				}
			}
			return skip
		})
		if len(commands) > 0 {
			t.Run(page.Path, func(t *testing.T) { runPage(t, setups[page.Path], commands) })
		}
	}
	for text := range notRun {
		if !skipped[text] {
			t.Errorf("notRun has %q, which no command in the docs has", text)
		}
	}
}

// runPage runs one page's commands in order, in a folder of their own.
func runPage(t *testing.T, setup string, commands []string) {
	t.Parallel()
	dir := t.TempDir()
	run := func(script string, want int) string {
		cmd := exec.Command("bash", "-euo", "pipefail", "-c", "touch stdin; exec <stdin\n"+script)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(judge)+":"+os.Getenv("PATH"),
			"JUDGE_CACHE="+sharedCache, "XDG_CONFIG_HOME="+dir, "REPO="+repository,
			"RIGHT="+repository+"/problems/bossroom/solutions/ac_table.c",
			"WRONG="+repository+"/problems/bossroom/solutions/wa_top_row_first.c",
			"AVERAGE="+repository+"/examples/problems/average")
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != want {
			t.Fatalf("%s\n%s%v, want exit code %d", script, out, err, want)
		}
		return string(out)
	}
	run(setup, 0)
	for _, command := range commands {
		command = localize.Replace(command)
		for text, edit := range edits {
			if strings.Contains(command, text) {
				run(edit, 0)
			}
		}
		switch {
		case !callsJudge.MatchString(command):
			t.Errorf("%s: not a judge command; add it to notRun, with what covers it", command)
		case !rejects.MatchString(command):
			run(command, 0)
		default:
			if out := run(command, 1); !strings.Contains(out, "WA") && !strings.Contains(out, "RE") {
				t.Errorf("%s finds no failure:\n%s", command, out)
			}
		}
	}
}

func TestDocsLinksResolve(t *testing.T) {
	t.Parallel()
	heading, notInAnchor := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\pN_ -]`)
	pages := testenv.Pages(t, repository)
	anchors, linked := map[string]bool{}, map[string]bool{}
	for _, page := range pages {
		for _, h := range heading.FindAllStringSubmatch(page.Prose, -1) {
			anchors[page.Path+"#"+strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")] = true
		}
	}
	relativeLink := regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	for _, page := range pages {
		for _, link := range relativeLink.FindAllStringSubmatch(page.Prose, -1) {
			target := page.Path
			if link[1] != "" {
				target = path.Join(path.Dir(page.Path), link[1])
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil || link[2] != "" && !anchors[target+link[2]] {
				t.Errorf("%s: broken link to %s%s", page.Path, link[1], link[2])
			}
			linked[target] = linked[target] || page.Path == "README.md"
		}
	}
	for _, page := range pages {
		if strings.HasPrefix(page.Path, "docs/") && !linked[page.Path] {
			t.Errorf("the README has no link to %s", page.Path)
		}
	}
}
