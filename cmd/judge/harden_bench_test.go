package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/author/harden"
	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/problems"
)

// BenchmarkHarden cuts each built-in down to its samples and its accepted solutions, hardens it
// for two minutes on two jobs, and then runs the examples that were taken away. Each round has
// another seed, and starts with nothing of the problem in the cache.
//
// "generators" keeps those that make no tests. "validator" keeps none, so new inputs are edits
// of the samples.
func BenchmarkHarden(b *testing.B) {
	testenv.Need(b, "gcc", "g++")
	for _, variant := range []string{"generators", "validator"} {
		for _, builtin := range problems.All() {
			b.Run(variant+"/"+builtin.ID, func(b *testing.B) { benchmarkHarden(b, builtin, variant == "generators") })
		}
	}
}

func benchmarkHarden(b *testing.B, builtin kit.Builtin, generators bool) {
	var rounds, tests, mutants, seconds float64
	examples, rejected := map[string]float64{}, map[string]float64{}
	for b.Loop() {
		rounds++
		dir, all := cutDown(b, builtin, generators)
		cache := b.TempDir()
		for _, file := range all { // a first use of Go builds its standard library
			if path.Ext(file) == ".go" {
				judgeJSON(b, cache, new(result.Result), "run", dir, file)
			}
		}
		var r harden.Result
		start := time.Now()
		judgeJSON(b, cache, &r, "harden", dir, "--save", "--budget", "115s", "-j", "2", "--seed", fmt.Sprint(rounds))
		seconds, tests, mutants = seconds+time.Since(start).Seconds(), tests+float64(r.Added), mutants+float64(r.Mutants)
		if r.Conflict != nil {
			b.Fatalf("%s is rejected on %s", r.Conflict.Program, r.Conflict.Origin)
		}
		for _, file := range all {
			var run result.Result
			judgeJSON(b, cache, &run, "run", dir, file)
			name := filepath.Base(file)
			kind, _, _ := strings.Cut(name, "_")
			switch {
			case kind == "ac" && run.Verdict != result.AC:
				b.Errorf("%s gets %s", name, run.Verdict)
			case kind != "ac" && run.Verdict == result.AC:
				b.Logf("seed %v: %s passes", rounds, name)
			}
			if kind = map[string]string{"wa": "wa+re", "re": "wa+re", "tle": "tle+mle", "mle": "tle+mle"}[kind]; kind != "" {
				if examples[kind]++; run.Verdict != result.AC {
					rejected[kind]++
				}
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for kind, n := range examples {
		b.ReportMetric(100*rejected[kind]/n, "%-"+kind+"-rejected")
	}
	b.ReportMetric(tests/rounds, "tests")
	b.ReportMetric(mutants/rounds, "mutants")
	b.ReportMetric(seconds/rounds, "s")
}

// cutDown writes a built-in with only its samples and its accepted solutions. It returns that
// folder, and the paths of all the example solutions, in a whole copy.
func cutDown(b *testing.B, builtin kit.Builtin, generators bool) (dir string, examples []string) {
	dir, whole := filepath.Join(b.TempDir(), "cut"), b.TempDir()
	must(b, os.CopyFS(dir, builtin.Files))
	must(b, os.CopyFS(whole, builtin.Files))
	for pattern, keep := range map[string]string{"solutions/*": "ac_", "tests/*": problem.SampleGroup} {
		files, _ := fs.Glob(builtin.Files, pattern)
		for _, file := range files {
			if !strings.HasPrefix(path.Base(file), keep) {
				must(b, os.RemoveAll(filepath.Join(dir, file)))
			}
		}
	}
	var config problem.Config
	_, err := toml.DecodeFS(builtin.Files, problem.ConfigFile, &config)
	must(b, err)
	config.Aliases, config.Groups = nil, nil
	config.Generators = slices.DeleteFunc(config.Generators, func(g problem.GeneratorConfig) bool { return g.Count > 0 || !generators })
	text, err := config.Marshal()
	must(b, err)
	testenv.Write(b, filepath.Join(dir, problem.ConfigFile), string(text))
	examples, _ = filepath.Glob(filepath.Join(whole, "solutions", "*"))
	return dir, examples
}

// judgeJSON runs a command that ends with a verdict or a finding, and decodes what it prints.
func judgeJSON(b *testing.B, cache string, into any, args ...string) {
	cmd := exec.Command(judge, append(args, "--json")...)
	cmd.Env = append(os.Environ(), "JUDGE_CACHE="+cache)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if out, err := cmd.Output(); json.Unmarshal(out, into) != nil || cmd.ProcessState.ExitCode() > 1 {
		b.Fatalf("%q: %v\n%s%s", args, err, out, &stderr)
	}
}
