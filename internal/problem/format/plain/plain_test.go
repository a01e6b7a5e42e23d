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

		"in1.txt ans1.txt out1.txt in2.txt ans2.txt in.txt":       "1 2 [skipped p/out1.txt",
		"in_1.txt out_1.txt how-to-log-in.txt":                    "1 []",
		"1_input.txt 1_expected_output.txt":                       "1 []",
		"input.1 output.1 in2 out2":                               "1 2 []",
		"a.in1 a.ans1 a.cpp":                                      "a.1 []",
		"Tests/1.IN Tests/1.ANS":                                  "1 []",
		"in/1.txt out/1.txt":                                      "1 []",
		"tests/sample/1.in tests/sample/1.ans tests/2.in":         "sample/1 2 []",
		"input.txt output.txt":                                    "input [p/output.txt: taken for the answer",
		"in.txt out.txt":                                          "in [p/out.txt: not taken",
		"test/1.in test/1.out tests/added-1.in tests/added-1.ans": "1 added-1 []",
		"samples/1.in samples/1.out added-1.in added-1.ans":       "1 added-1 []",
		"Makefile.in requirements.in":                             "no tests",

		"1.in 1.out 2.in":                "1 2 []",
		"in1.txt out1.txt in2.txt":       "1 2 []",
		"1.in 1.out notes-in-2024.txt":   "1 [skipped p/notes-in-2024.txt: it has no answer",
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
