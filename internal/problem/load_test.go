package problem

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/tomlfile"
	"github.com/judge/judge/internal/base/units"
)

// base is two lines long.
const base = "time_limit = 1\nreference = 'ref.py'\n"

func files(names ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, name := range names {
		fsys[name] = &fstest.MapFile{Data: []byte("1\n")}
	}
	return fsys
}

func load(config string, names ...string) (*Problem, error) {
	fsys := files(append(names, "ref.py", "gen.py")...)
	fsys[ConfigFile] = &fstest.MapFile{Data: []byte(config)}
	p, err := Load(fsys, "p", "")
	if err != nil {
		return nil, err
	}
	return p, p.CheckAnswers()
}

func mustLoad(t *testing.T, config string, names ...string) *Problem {
	t.Helper()
	p, err := load(config, names...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func generator(name, group string, count int) string {
	return fmt.Sprintf("[[generator]]\nname = %q\nprogram = 'gen.py'\ngroup = %q\ncount = %d\n", name, group, count)
}

const full = `format = 1
title = "Pair Sum"
aliases = ["1000"]
source = "here"
time_limit = "1.5s"
memory_limit = 512
output_limit = "1MiB"
reference = 'solutions\ac_1.cpp'
brute = "builtin:x/brute"
validator = "./ref.py"
[checker]
kind = "floats"
tolerance = 1e-4
ignore_case = true
[interactor]
kind = "testlib"
program = "gen.py"
args = ["-q"]
max_score = 50
[[generator]]
name = "random"
program = "gen.py"
args = ["-s{seed}", "9"]
count = 1
group = "large"
[[group]]
name = "large"
points = 70
scoring = "each"
requires = ["sample"]
hidden = true
validator_args = ["-l"]
[language.python]
time_factor = 3
time_extra = "2s"
`

func TestValues(t *testing.T) {
	p := mustLoad(t, full, "solutions/ac_1.cpp", "solutions/tle_2/main.c", "solutions/x.h", "statement.md", "statement.ko.md")
	minimal := mustLoad(t, "time_limit = 0.5", "tests/1.in", "tests/1.out")
	for i, c := range [][2]any{
		{[]string{p.Title, p.Aliases[0], p.Source}, []string{"Pair Sum", "1000", "here"}},
		{p.LimitsFor("cpp"), Limits{1500 * time.Millisecond, 512 * units.MiB, units.MiB}},
		{p.LimitsFor("python").Time, 6500 * time.Millisecond},
		{[]string{p.Reference.Path, p.Brute.Builtin, p.Validators[0].Path}, []string{"solutions/ac_1.cpp", "x/brute", "ref.py"}},
		{p.Checker.Compare, checker.Checker{Kind: checker.Floats, IgnoreCase: true, AbsTolerance: 1e-4, RelTolerance: 1e-4}},
		{[]any{p.Interactor.Protocol, p.Interactor.Args, p.Interactor.MaxScore}, []any{Testlib, []string{"-q"}, 50.0}},
		{[]bool{p.ChecksLog(), minimal.ChecksLog()}, []bool{true, false}},
		{p.Tests[0].Generator.Arguments(7), []string{"-s7", "9"}},
		{p.Group("large"), Group{"large", 70, true, []string{"sample"}, nil, true, []string{"-l"}, nil}},
		{[]any{len(p.Solutions), p.Solutions[1].Expect}, []any{2, []string{"TLE"}}},
		{p.Statements["en"].Path + " " + p.Statements["ko"].Path, "statement.md statement.ko.md"},
		{[]bool{p.Scored(), minimal.Scored()}, []bool{true, false}},
		{len(p.Warnings) + len(minimal.Warnings), 0},
		{minimal.Limits, Limits{500 * time.Millisecond, 256 * units.MiB, 64 * units.MiB}},
		{minimal.Checker.Compare, checker.Checker{Kind: checker.Tokens}},
		{minimal.Title + " " + minimal.Tests[0].Answer.Path, "p tests/1.out"},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("row %d: got %+v, want %+v", i, c[0], c[1])
		}
	}
}

var badConfigs = []struct{ config, files, want string }{
	{"", "", "p/problem.toml:1: time_limit is missing"},
	{"time_limt = 1", "", `:1: unknown key "time_limt"; did you mean "time_limit"?`},
	{"novel = 1\nformat = 2", "", ":2: this problem is in format 2"},
	{"time_limit = 'soon'", "", `:1: time_limit: "soon" is not a time`},
	{"time_limit = nan", "", "is not a time"},
	{"time_limit = 0", "", "more than zero"},
	{base + "memory_limit = '256B'", "", ":3: no program runs in 256 B"},
	{base + "aliases = ['a/b']", "", ":3: \"a/b\" cannot be an alias"},
	{base + "brute = 'gne.py'", "", `:3: "gne.py" does not exist; did you mean "gen.py"?`},
	{base + "brute = '../x.py'", "", "outside the problem's folder"},
	{base + "validator = 'builtin:x/solve'", "", `write "builtin:x/validate"`},
	{base + "[checker]\nkind = 'float'", "", `:4: unknown checker kind "float"; did you mean "floats"?`},
	{base + "[checker]\nkind = 'floats'\ntolerance = 1e6", "", ":5: tolerance must be"},
	{base + "[checker]\nkind = 'floats'\ntolerance = nan", "", ":5: tolerance must be"},
	{base + "[checker]\ntolerance = 1e-6", "", `set kind = "floats"`},
	{base + "[checker]\nprogram = 'gen.py'", "", "runs no program"},
	{base + "[checker]\nkind = 'testlib'", "", ":3: no program is named"},
	{base + "[checker]\nkind = 'icpc'\nprogram = 'gen.py'\nmax_score = 0", "", "must be above 0"},
	{base + "[checker]\nmax_score = 5", "", "gives no scores"},
	{base + "[checker]\nargs = ['x']", "", "remove args"},
	{base + "[interactor]\nprogram = 'gen.py'", "", "has no kind"},
	{base + "[language.c]\ntime_factor = 0", "", ":4: time_factor"},
	{base + "[[group]]\nname = 'a'\n[[group]]\nname = 'a'", "", ":6: there is already a group"},
	{base + "[[group]]\nname = 'a'\nrequires = ['b']\n[[group]]\nname = 'b'", "", `:5: group "a" requires "b", which comes later`},
	{base + "[[group]]\nname = 'a'\npoints = -1", "", ":5: points must be"},
	{base + "[[group]]\nname = 'sample'\npoints = 1", "", "samples score nothing"},
	{base + generator("g", "a", 1) + generator("g", "a", 1), "", ":9: there is already a generator"},
	{base + generator("g", "../a", 1), "", "cannot be a group's name"},
	{base + generator("g", "", 1e9), "", ":7: count cannot be"},
	{base + generator("g", "", 2) + "seed = 0\n", "", "seed cannot be 0"},
	{base + generator("g", "", 2) + "seed = 2147483647\n", "", "from 1 to 2147483646"},
	{base + generator("g", "", 1), "tests/g-1.in", "and so does p/tests/g-1.in"},
	{"time_limit = 1\n" + generator("g", "", 1), "", "have no answers"},
	{"time_limit = 1", "tests/1.in", "p/tests/1.in has no answer"},
	{base, "tests/1.in tests/1.ans tests/1.out", `both the answer of test "1"`},
	{base, "tests", "must be a folder"},
}

func TestErrors(t *testing.T) {
	for _, tc := range badConfigs {
		if _, err := load(tc.config, strings.Fields(tc.files)...); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%q:\ngot  %v\nwant %s", tc.config, err, tc.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, tc := range []struct{ config, files, want string }{
		{"time_limit = 1000", "", "means 1000 seconds"},
		{base + "memory_limit = 262144", "", "means 256 GiB"},
		{base, "tests/1.ans tests/2.ans", "p/tests/1.ans and 1 more: an answer needs"},
		{base, "tests/1.in.txt", "skipped p/tests/1.in.txt"},
		{base, "tests/samples/1.in", "are not samples"},
		{base, "solutions/fast.cpp", "starts with its verdict"},
		{base + generator("g", "", 2) + "args = []", "", "the same arguments"},
		{base + "[[group]]\nname = 'big'", "", `group "big" has no tests`},
		{base + "[[group]]\nname = 'big'\npoints = 1", "tests/big/1.in tests/bgi/1.in", `score nothing; did you mean "big"?`},
	} {
		if got := mustLoad(t, tc.config, strings.Fields(tc.files)...).Warnings; len(got) != 1 || !strings.Contains(got[0], tc.want) {
			t.Errorf("%q with %s:\ngot  %q\nwant %s", tc.config, tc.files, got, tc.want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(full)
	for _, tc := range badConfigs {
		f.Add(tc.config)
	}
	f.Fuzz(func(t *testing.T, config string) {
		p, err := load(config, "solutions/ac_1.cpp", "tests/1.in", "tests/1.ans")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "p/problem.toml:") {
				t.Errorf("no file and line in %q", err)
			}
			return
		}
		if _, err := p.Checker.Compare.Check(strings.NewReader(""), strings.NewReader("")); err != nil {
			t.Error(err)
		}
		if l := p.LimitsFor("python"); l.Time <= 0 || l.Memory <= 0 || l.Output <= 0 {
			t.Errorf("limits %+v", l)
		}
		seen := map[string]bool{}
		for _, test := range p.Tests {
			if seen[test.Name] {
				t.Errorf("two tests are named %q", test.Name)
			}
			seen[test.Name] = true
		}
	})
}

func TestConfigIsWrittenAsItIsRead(t *testing.T) {
	for _, text := range []string{full, "time_limit = 1\n" + generator("g", "", 0) + "args = []"} {
		var read, again Config
		if _, err := tomlfile.Decode("read", []byte(text), &read); err != nil {
			t.Fatal(err)
		}
		written, err := read.Marshal()
		if err == nil {
			_, err = tomlfile.Decode("written", written, &again)
		}
		if err != nil || !reflect.DeepEqual(read, again) {
			t.Errorf("%s\nwas written as\n%s\n%v", text, written, err)
		}
	}
}
