package plain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/problem/format/formattest"
)

func load(names string) (*problem.Problem, error) {
	return common.Read(Read, formattest.Files(names), "p", "")
}

func TestRead(t *testing.T) {
	for names, want := range map[string]string{
		"test/random-1.in test/random-1.out test/sample-1.in test/sample-1.out main.cpp": "sample-1 random-1 []",
		"10.in 10.ans 2.IN 2.out a.out .x.in 2.in~ test":                                 "2 10 []",
		"input1.txt output1.txt input_2.txt output_2.txt input.txt":                      "1 2 []",
		"input/input00.txt output/output00.txt":                                          "00 []",

		"1.in 1.out 2.in":                "1 2 []",
		"1.in 1.out 2.out":               "1 [skipped p/2.out: an answer needs",
		"1.in 1.out big/2.in":            "1 [skipped p/big: tests in a folder",
		"test/1.in test/1.out mine.in":   "1 [skipped p/mine.in: the tests are those in p/test]",
		"1.in":                           "1 []",
		"1.in 1.out 1.ans":               "1 [skipped p/1.out",
		"main.cpp a.out test/notes.text": "no tests",
	} {
		p, err := load(names)
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, test := range p.Tests {
				got += test.Name + " "
			}
			got += fmt.Sprint(p.Warnings)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s; want %s", names, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("1.in 1.out input2.txt output2.txt 3.in")
	f.Fuzz(func(t *testing.T, names string) {
		p, err := load(names)
		if err != nil {
			return
		}
		for _, test := range p.Tests {
			if test.Name == "" || test.Input == nil {
				t.Errorf("unusable test %+v", test)
			}
		}
	})
}
