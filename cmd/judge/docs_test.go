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

// notRun gives, for each text that keeps a command of the docs from being run here,
// the reason. A test in internal/cli still parses the judge's own.
var notRun = map[string]string{
	"go test ":                    "these are the tests and benchmarks themselves",
	"go install ./cmd/judge":      "TestMain runs it",
	".ci/":                        ".ci/run is CI, and calls the other scripts",
	"verify --problems examples/": ".ci/run runs it",
	"cmd/judge verify sum":        "the reader has yet to write this built-in",
	"judge receive":               "it listens until Ctrl-C; internal/author/receive tests it on a free port",
	"nats-server":                 ".ci/cluster runs it",
	"--watch":                     "it runs until Ctrl-C; watch_linux_test.go runs it",
	"--queue":                     "it names another machine; .ci/cluster runs it on this one",
	"sum-7$linux.zip":             "it needs a download; format_polygon.txtar and format_zip.txtar stand in",
	"problemtools/examples":       "it needs a clone; icpc.txtar stands in",
	"library-checker-problems/":   "it needs a clone; format_libchecker.txtar stands in",
	"--problems testcase-ac":      "it needs a clone; format_testcaseac.txtar stands in",
}

// standIns makes the files that a page supposes its reader to have. The file "typed"
// is each command's stdin.
var standIns = map[string]string{
	"README.md":          `cp -R "$REPO/problems" "$REPO/examples" .; cp "$WRONG" sol.cpp`,
	"examples/README.md": `cp -R "$REPO/examples" .`,
	"docs/builtin.md":    `mkdir problems; cp -R "$REPO/problems/bossroom" problems; printf '1 3 1\nRRU\nA\n' >corner.txt`,
	"docs/commands.md": `cp "$WRONG" sol.cpp; echo 'print(0)' >sol.py; cp -R "$AVERAGE" my-problem
		printf '1 4 1\nRRUR\nA\n' >input.txt; printf '1 3 1\nRRU\nA\n' >corner.txt; echo 3 >expected.txt
		mkdir problems cases; cp -R "$AVERAGE" problems/sum; printf '2\n4 7\n' >cases/1.in`,
	"docs/formats.md": `echo 'int main() {}' >sol.cpp; mkdir test contest; echo 1 >test/1.in; : >test/1.out
		cp -R "$AVERAGE" contest/hello`,
	"docs/grading.md": `mkdir -p problems submissions/ann; cp -R "$AVERAGE" problems
		cp "$AVERAGE/solutions/ac_mean.py" submissions/ann/average.py`,
	"docs/reports.md": `mkdir -p submissions/{ann,bob} autograder/{submission,source/problems,results}
		cp "$RIGHT" submissions/ann/bossroom.c; cp "$RIGHT" submissions/bob/bossroom.c
		for i in 1 2; do judge grade submissions --shard $i/2 --json >shard-$i.json; done
		cp shard-1.json old.json; cp shard-2.json new.json
		cp -R "$REPO/examples/problems/pairsum" autograder/source/problems
		cp "$REPO/examples/problems/pairsum/solutions/ac_seen.py" autograder/submission`,
	"docs/setting.md": `printf '2\n5 6\n' >typed; printf '2\r\n-7 9 \r\n' >corner.txt; echo 9 >corner-expected.txt
		mkdir old-tests; printf '1\n8\n' >old-tests/1.in`,
	"docs/stress.md": `cp "$WRONG" sol.cpp; cp -R "$AVERAGE" my-problem
		cp "$AVERAGE/solutions/wa_two_decimals.py" sol.py; printf '3\n1 0 0\n' >big.txt`,
	"docs/verify.md": `cp -R "$AVERAGE" my-problem`,
}

var (
	callsJudge = regexp.MustCompile(`^(printf [^|]*\| )?judge `)
	// These commands are given a wrong program, and exit with 1. All others exit with 0.
	rejects = regexp.MustCompile(`(bossroom|my-problem) sol\.|/wa_|examples/class`)
	// The first saves a link of the binary that TestMain has built.
	inScratch = strings.NewReplacer("go run ./cmd/judge", "judge", "/autograder", "autograder")
)

func TestDocsCommandsRun(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "bash", "gcc", "g++", "python3")
	excused := map[string]bool{}
	for _, page := range testenv.Pages(t, repository) {
		commands := slices.DeleteFunc(page.Commands, func(command string) (skip bool) {
			for text := range notRun {
				if strings.Contains(command, text) {
					excused[text], skip = true, true
				}
			}
			return skip
		})
		if len(commands) > 0 {
			t.Run(page.Path, func(t *testing.T) { follow(t, standIns[page.Path], commands) })
		}
	}
	for text := range notRun {
		if !excused[text] {
			t.Errorf("notRun has %q, which no command in the docs has", text)
		}
	}
}

// follow runs one page's commands in order, in a folder of their own.
func follow(t *testing.T, prepare string, commands []string) {
	t.Parallel()
	dir := t.TempDir()
	run := func(script string, want int) string {
		cmd := exec.Command("bash", "-euo", "pipefail", "-c", "touch typed; exec <typed\n"+script)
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
	run(prepare, 0)
	for _, command := range commands {
		command = inScratch.Replace(command)
		switch {
		case !callsJudge.MatchString(command):
			t.Errorf("%s: this is no call of the judge; say in notRun what covers it", command)
		case !rejects.MatchString(command):
			run(command, 0)
		default:
			if out := run(command, 1); !strings.Contains(out, "WA") {
				t.Errorf("%s finds no wrong answer:\n%s", command, out)
			}
		}
	}
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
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
				t.Errorf("%s: the link to %s%s leads nowhere", page.Path, link[1], link[2])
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
