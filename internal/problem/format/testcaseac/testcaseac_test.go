package testcaseac

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/problem/format/formattest"
)

func folder(metadata, names string) fs.FS { return formattest.Files(names, metadataFile, metadata) }

func TestReference(t *testing.T) {
	for names, want := range map[string]string{
		"correct_b.cpp correct_a.py":     "correct_a.py",
		"correct_a.cs correct_b.rs":      "correct_b.rs",
		"correct_pypy.py correct_z.cpp":  "correct_z.cpp",
		"correct_a.kt correct_pypy.py":   "correct_pypy.py",
		"correct_a.cs correct_notes.txt": "correct_a.cs",
	} {
		p, err := common.Read(Read, folder("codes: {correct_pypy.py: pypy3}", names+" a.in"), "1", "")
		if err != nil || p.Reference.Path != want {
			t.Errorf("%s: got %+v, %v; want %s", names, p, err, want)
		}
	}
}

func TestAnswerFiles(t *testing.T) {
	p, err := common.Read(Read, folder("", "testcase_1.in.txt testcase_1.out.txt singlegen.py singlegen.py.out testcase_2.txt"), "1", "")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, test := range p.Tests {
		got = append(got, test.Name, test.Answer.Path)
	}
	if want := "testcase_1.in.txt testcase_1.out.txt singlegen.py singlegen.py.out"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestOnlyBaekjoonHasAllowances(t *testing.T) {
	t.Chdir(t.TempDir())
	files := folder("{timeLimitMs: 500, memoryLimitMb: 4}", "correct.py a.in")
	for dir, want := range map[string][2]int64{"testcase/boj/1": {3500, 40}, "testcase/koi/1": {500, 4}} {
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		p, err := common.Read(Read, files, "1", dir)
		if err != nil {
			t.Fatal(err)
		}
		if got := p.LimitsFor("python"); got.Time != time.Duration(want[0])*time.Millisecond || got.Memory != want[1]*units.MiB {
			t.Errorf("%s: got %+v, want %v", dir, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("timeLimitMs: 1000\ncodes: {correct.cpp: cpp14}", "correct.cpp generator.py rejected.c testcase testcase.in sample_1.in sample_1.out")
	f.Add("outputOnly: true\nisSpecialJudge: true", "correct.cs checker.cpp")
	f.Fuzz(func(t *testing.T, metadata, names string) {
		p, err := common.Read(Read, folder(metadata, names), "1", "")
		if err != nil {
			return
		}
		if p.Limits.Time <= 0 || p.Limits.Memory <= 0 {
			t.Fatalf("limits of %+v and %d tests", p.Limits, len(p.Tests))
		}
		for _, test := range p.Tests {
			if test.Answer == nil && p.Reference == nil || (test.Input == nil) == (test.Generator == nil) {
				t.Fatalf("test %+v has no answer, or not exactly one source", test)
			}
		}
	})
}
