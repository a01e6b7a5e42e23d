package libchecker

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/problem/format/formattest"
)

const someTests = "\n[[tests]]\nname = 'random.cpp'\nnumber = 2\n"

func folder(info, hashes, task string) fs.FS {
	return formattest.Files(referenceFile+" checker.cpp verifier.cpp gen/random.cpp gen/example_00.in", infoFile, info, hashFile, hashes, taskFile, task)
}

func TestParams(t *testing.T) {
	p, err := common.Read(Read, folder("timelimit = 1\n[params]\nN = 1_000\nEPS = 1e-9\nTWO = 2.0\nS = 'ab'"+someTests, "{}", ""), "p", "")
	if err != nil {
		t.Fatal(err)
	}
	got, err := fs.ReadFile(p.Reference.FS, paramsFile)
	if want := "#define EPS 1e-09\n#define N (long long)1000\n#define S \"ab\"\n#define TWO 2.0\n"; err != nil || string(got) != want {
		t.Errorf("params.h is %q (%v), want %q", got, err, want)
	}
}

func TestRefusals(t *testing.T) {
	for info, want := range map[string]string{
		someTests:                                           "timelimit must be",
		"timelimit = nan" + someTests:                       "timelimit must be",
		"timelimit = 1":                                     "lists no tests",
		"timelimit = 1" + someTests + someTests:             "both make random_00",
		"timelimit = 1\nchecker = '../c.cpp'" + someTests:   "outside the problem's folder",
		"timelimit = 1\nparams = {A = [1]}" + someTests:     "the parameter A must be",
		"timelimit = 1\ntests = [{name = 'a.sh'}]":          "neither .in files nor",
		"timelimit = 1\ntests = [{name = '../../a.cpp'}]":   "outside the problem's folder",
		"timelimit = 1\ntests = [{name='a.in', number=1}]":  "cannot use the test a_00",
		"timelimit = 1\ntests = [{name='a.in', number=-1}]": "cannot have -1 tests",
	} {
		if _, err := common.Read(Read, folder(info, "{}", ""), "p", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", info, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("timelimit = 2.5\n[params]\nN = 1\n[[solutions]]\nname = 'correct.cpp'\nexpect = 'RE'"+someTests, `{"random_00.in": "AB"}`, "@{lang.ja}@{param.N}@{keyword.input}")
	f.Add("timelimit = 1\ntests = [{name = 'example.in', number = 1}]", "null", "@{")
	f.Fuzz(func(t *testing.T, info, hashes, task string) {
		p, err := common.Read(Read, folder(info, hashes, task), "p", "")
		if err != nil {
			return
		}
		if p.Limits.Time <= 0 || len(p.Tests) == 0 {
			t.Fatalf("a limit of %v and %d tests", p.Limits.Time, len(p.Tests))
		}
		seen := map[string]bool{}
		for _, test := range p.Tests {
			if seen[test.Name] || (test.Input == nil) == (test.Generator == nil) {
				t.Fatalf("test %+v is a duplicate, or has not exactly one source", test)
			}
			seen[test.Name] = true
		}
	})
}

func BenchmarkRead1000Tests(b *testing.B) {
	files := folder("timelimit = 1\ntests = [{name = 'random.cpp', number = 1000}]", "{}", "")
	for b.Loop() {
		if _, err := common.Read(Read, files, "p", ""); err != nil {
			b.Fatal(err)
		}
	}
}
