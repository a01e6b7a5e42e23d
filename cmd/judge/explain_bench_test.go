package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/result"
)

// A markedProgram is a file of testdata/faults, whose README explains the comments.
type markedProgram struct {
	path, input string
	line        int // 0 if the program is correct
	kind        string
}

var (
	inputComment = regexp.MustCompile(`(?m)^(?://|#) input: (.*)$`)
	faultComment = regexp.MustCompile(`(?://|#) FAULT (\S+)`)
)

func markedPrograms(t testing.TB, pattern string) (programs []markedProgram) {
	paths, err := filepath.Glob(filepath.Join(repository, "cmd/judge/testdata/faults", pattern))
	must(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		p, text := markedProgram{path: path}, string(data)
		for _, m := range inputComment.FindAllStringSubmatch(text, -1) {
			p.input += m[1] + "\n"
		}
		if at := faultComment.FindStringSubmatchIndex(text); at != nil {
			p.line, p.kind = strings.Count(text[:at[0]], "\n")+1, text[at[2]:at[3]]
		}
		programs = append(programs, p)
	}
	return programs
}

// judge runs the program on a problem that it must fail, with dir for that and for the cache.
func (p markedProgram) judge(t testing.TB, dir string, flags ...string) (d *result.Diagnosis, took time.Duration) {
	testenv.Write(t, dir+"/problem/problem.toml", "time_limit = 1\nmemory_limit = 256\n")
	testenv.Write(t, dir+"/problem/tests/1.in", p.input)
	testenv.Write(t, dir+"/problem/tests/1.ans", "what no program prints\n")
	cmd := exec.Command(judge, append([]string{"run", dir + "/problem", p.path, "--json"}, flags...)...)
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+dir+"/cache")
	start := time.Now()
	out, err := cmd.Output()
	took = time.Since(start)
	var r struct {
		Verdict   result.Verdict
		Diagnosis *result.Diagnosis
	}
	if cmd.ProcessState.ExitCode() != 1 || json.Unmarshal(out, &r) != nil || r.Verdict == result.CE {
		t.Fatalf("%s: %v\n%s", p.path, err, out)
	}
	return r.Diagnosis, took
}

// BenchmarkExplain counts the faults whose line and kind --explain names, and the correct
// programs that it blames. Run it with -benchtime 1x, and with -v to see each diagnosis.
func BenchmarkExplain(b *testing.B) {
	folders, err := os.ReadDir(filepath.Join(repository, "cmd/judge/testdata/faults"))
	must(b, err)
	for _, folder := range slices.DeleteFunc(folders, func(f os.DirEntry) bool { return !f.IsDir() }) {
		b.Run(folder.Name(), func(b *testing.B) {
			dir := b.TempDir()
			counts := map[string]float64{"faults": 0, "right-line": 0, "right-kind": 0, "correct": 0, "blamed": 0}
			for _, p := range markedPrograms(b, folder.Name()+"/*") {
				d, _ := p.judge(b, dir, "--explain")
				outcome := "MISS"
				for name, holds := range map[string]bool{
					"faults": p.line > 0, "correct": p.line == 0, "blamed": p.line == 0 && d != nil,
					"right-line": p.line > 0 && d != nil && d.Line == p.line, "right-kind": d != nil && d.Kind == p.kind,
				} {
					if holds {
						counts[name]++
					}
				}
				if d == nil {
					d = &result.Diagnosis{}
				}
				if d.Line == p.line && d.Kind == p.kind {
					outcome = "ok"
				}
				if outcome != "ok" || testing.Verbose() {
					b.Logf("%s %s:%d %s", outcome, filepath.Base(p.path), d.Line, d.Message)
				}
			}
			b.ReportMetric(0, "ns/op")
			for name, count := range counts {
				b.ReportMetric(count, name)
			}
		})
	}
}

// BenchmarkFirstExplanation compares what --explain adds to a run with a plain g++ -O2, for
// each C++ program that has a fault and ends. Checked builds share nothing, so each starts cold.
func BenchmarkFirstExplanation(b *testing.B) {
	testenv.Need(b, "g++")
	var ratios []float64
	dir := b.TempDir()
	for _, p := range markedPrograms(b, "cpp/*") {
		if p.line == 0 || p.kind == "still-running" {
			continue
		}
		p.judge(b, dir)
		_, verdict := p.judge(b, dir)
		_, explained := p.judge(b, dir, "--explain")
		start := time.Now()
		timedCommand(b, "", "g++", "-O2", "-o", dir+"/plain", p.path)()
		plain := time.Since(start)
		ratios = append(ratios, float64(explained-verdict)/float64(plain))
		if testing.Verbose() {
			b.Logf("%s: %v against %v", filepath.Base(p.path), explained-verdict, plain)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(testenv.Median(ratios), "median-x-g++")
	b.ReportMetric(slices.Max(ratios), "worst-x-g++")
}
