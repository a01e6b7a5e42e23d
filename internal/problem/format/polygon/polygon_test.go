package polygon

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/problem/format/formattest"
)

const example = `<?xml version="1.0" encoding="utf-8"?>
<problem><names><name language="korean" value="합"/><name language="english" value="Sum"/></names>
<judging input-file="" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>5</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test sample="true" group="0"/><test cmd="gen 7 &quot;a b&quot;" group="b" points="10"/><test cmd="gen 8" group="a" points="5"/>
<test cmd="gen 9" group="a" points="15"/><test cmd="gen 10" group="b" points="70"/></tests>
<groups><group name="0" points-policy="each-test"/><group name="a" points-policy="each-test"/>
<group name="b" points-policy="complete-group"><dependencies><dependency group="0"/><dependency group="a"/></dependencies></group></groups>
</testset></judging>
<files><resources><file path="files/testlib.h"/></resources><executables><executable><source path="files/gen.cpp"/></executable></executables></files>
<assets><checker name="std::rcmp4.cpp" type="testlib"><source path="files/check.cpp"/><testset><test-count>0</test-count></testset></checker>
<solutions><solution tag="main"><source path="ac.cpp"/></solution><solution tag="presentation-error"><source path="wa.cpp"/></solution></solutions></assets></problem>`

func load(xml string, absent ...string) (*problem.Problem, error) {
	fsys := formattest.Files("tests/01 tests/01.a files/testlib.h files/check.cpp ac.cpp wa.cpp",
		descriptorFile, xml, "files/gen.cpp", "registerGen(argc, argv, 1); rnd.next(9);")
	for _, name := range absent {
		delete(fsys, name)
	}
	return common.Read(Read, fsys, "sum", "")
}

func describe(p *problem.Problem, err error) string {
	if err != nil {
		return err.Error()
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s %v; %d tools %s %v; tests", p.Title, p.Limits.Time, len(p.Checker.Tools), p.Checker.Compare.Kind, p.Checker.Compare.AbsTolerance)
	for _, t := range p.Tests {
		if b.WriteString(" " + t.Name); t.Generator != nil {
			fmt.Fprintf(&b, "%q", t.Generator.Arguments(t.Seed))
		}
	}
	for _, g := range p.Groups {
		fmt.Fprintf(&b, "; %s %v %t %v", g.Name, g.Points, g.ScorePerTest, g.Requires)
	}
	for _, s := range p.Solutions {
		fmt.Fprintf(&b, "; %s %v", s.Program.Path, s.Expect)
	}
	fmt.Fprintf(&b, "; %d to search %v", len(p.Generators), p.Warnings)
	return b.String()
}

func TestRead(t *testing.T) {
	for _, tc := range []struct{ old, new, absent, want string }{
		{want: `Sum 1.5s; 1 tools  0; tests sample/1 b/2["7" "a b"] a-5pt/3["8"] a-15pt/4["9"] b/5["10"]; sample 0 false []; ` +
			`a-5pt 5 true []; a-15pt 15 true []; b 80 false [a-15pt a-5pt sample]; ac.cpp [AC]; wa.cpp [WA]; 4 to search []`},
		{old: `points="15"`, new: `points="5"`, want: "a 10 true []"},
		{old: `<group name="b"`, new: `<group name="b" points="60"`, want: "b 60 false"},
		{absent: "files/testlib.h", want: "0 tools floats 0.0001"},
		{absent: "files/check.cpp", want: "0 tools floats 0.0001"},
		{old: "rcmp4", new: "lcmp", absent: "files/check.cpp", want: "also minds the spaces"},
		{old: "rcmp4", new: "uncmp", absent: "files/check.cpp", want: "is not in the package"},
		{absent: "tests/01", want: "test 1: sum/tests/01 is missing, and no command"},
		{absent: "files/gen.cpp", want: `so is its generator "gen"`},
		{absent: "ac.cpp", want: "no main solution"},
		{absent: "wa.cpp", want: `skipped the solution "wa.cpp"`},
		{old: `cmd="gen 8"`, new: `cmd="gen 8" from-file="3"`, want: "writes its tests to files"},
		{old: `input-file=""`, new: `input-file="../in.txt"`, want: "is a path"},
		{old: `input-file=""`, new: `run-count="2"`, want: "no interactor to write the second run's input"},
		{old: `testlib.h"/>`, new: `grader.cpp"><assets><asset name="solution"/></assets></file>`, want: "is built into each solution, but is not in the package"},
		{old: "</judging>", new: `<testset name="pretests"><test-count>1</test-count></testset></judging>`, want: `skipped the testset "pretests"`},
		{old: "tests/%02d<", new: "../%02d<", want: "leads outside"},
		{old: `"wa.cpp"`, new: `"/wa.cpp"`, want: "leads outside"},
		{old: "tests/%02d<", new: "%999999d<", want: "must hold one number"},
		{old: `dependency group="a"`, new: `dependency group="b"`, want: "depends on itself"},
		{old: `dependency group="a"`, new: `dependency group="c"`, want: "does not exist"},
		{old: `points="70"`, new: `points="NaN"`, want: "cannot be worth"},
		{old: ">5<", new: ">6<", want: "<tests> lists 5"},
		{old: ">1500<", new: ">0<", want: "<time-limit>"},
	} {
		if got := describe(load(strings.Replace(example, tc.old, tc.new, 1), tc.absent)); !strings.Contains(got, tc.want) {
			t.Errorf("%s %s:\n got %s\nwant %s", tc.new, tc.absent, got, tc.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(example)
	f.Fuzz(func(t *testing.T, xml string) {
		p, err := load(xml)
		if err != nil {
			return
		}
		for _, test := range p.Tests {
			if !fs.ValidPath(test.Name) || (test.Input == nil) == (test.Generator == nil) {
				t.Errorf("unusable test %+v", test)
			}
		}
		var earlier []string
		for _, g := range p.Groups {
			for _, required := range g.Requires {
				if !slices.Contains(earlier, required) {
					t.Errorf("%q requires %q, which is not earlier", g.Name, required)
				}
			}
			earlier = append(earlier, g.Name)
		}
	})
}
