package icpc

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
	"github.com/judge/judge/internal/problem/format/formattest"
)

const current = "problem_format_version: 2025-09\n"

// makePackage makes a package of tests under data/, and of files given as path and text.
func makePackage(tests string, files ...string) fstest.MapFS {
	var names []string
	for name := range strings.FieldsSeq(tests) {
		names = append(names, "data/"+name+".in", "data/"+name+".ans")
	}
	return formattest.Files(strings.Join(names, " "), append([]string{".timelimit", "1"}, files...)...)
}

func read(t *testing.T, fsys fstest.MapFS) *problem.Problem {
	t.Helper()
	p, err := common.Read(Read, fsys, "p", "")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOrderAndFlags(t *testing.T) {
	p := read(t, makePackage("secret/2 secret/10 secret/a-1 secret/a secret/b/c/1 sample/1 secret/-old secret/sample/1",
		configFile, "validator_flags: case_sensitive", "data/secret/b/testdata.yaml", "output_validator_flags: float_absolute_tolerance 0.5"))
	var names []string
	for _, test := range p.Tests {
		names = append(names, test.Name)
	}
	if got := strings.Join(names, " "); got != "sample/1 secret/10 secret/2 secret/a secret/a-1 b-c/1 secret-sample/1" {
		t.Fatal(got)
	}
	if own := p.Tests[5].Rules.Compare; p.Checker.Compare.IgnoreCase || *own != (checker.Checker{Kind: checker.Floats, AbsTolerance: 0.5}) {
		t.Errorf("got %+v and %+v", p.Checker.Compare, own)
	}
}

func TestTimeLimit(t *testing.T) {
	for _, tc := range []struct {
		config, file, ini string
		want              time.Duration
		factor            float64
	}{
		{"limits: {time_limit: 1.5}", "2", "timelimit=3", 1500 * time.Millisecond, 0},
		{"", "2\r\n", "timelimit=3", 2 * time.Second, 0},
		{"", "", "timelimit = \"2.5\" ; slow", 2500 * time.Millisecond, 0},
		{"", "", "", 0, 5},
		{current, "", "", 0, 2},
		{"problem_format_version: draft", "", "", 0, 2},
		{current + "limits: {time_multipliers: {ac_to_time_limit: 3}}", "", "", 0, 3},
	} {
		p := read(t, makePackage("secret/1", configFile, tc.config, ".timelimit", tc.file, domjudgeFile, tc.ini, "submissions/accepted/a.c", ""))
		if p.Limits.Time != tc.want || tc.factor > 0 && p.DerivedTimeLimit.Factor != tc.factor {
			t.Errorf("%+v: got %v, %+v", tc, p.Limits.Time, p.DerivedTimeLimit)
		}
	}
}

func TestScores(t *testing.T) {
	const lenient = "on_reject: continue\ngrader_flags: accept_if_any_accepted "
	for _, tc := range []struct{ version, root, secret, a, b, want string }{
		{current, "", "", "max_score: 30", "{max_score: 70, score_aggregation: sum, require_pass: [sample, secret/a]}", "a 30 false [] b 70 true [sample a]"},
		{current, "", "{max_score: 7, score_aggregation: pass-fail}", "{}", "{}", "secret 7 false []"},
		{current, "", "", "scoring: {score: 30, aggregation: min}", "max_score: 5", "a 30 false [] b 5 false []"},
		{current, "", "", "max_score: 30", "max_score: unbounded", "unbounded"},
		{current, "", "", "{max_score: 1, require_pass: secret/b}", "max_score: 1", "no earlier group"},
		{"", "grader_flags: ignore_sample", lenient, "{accept_score: 40, grader_flags: min}", "accept_score: 30", "a 40 false [] b 60 true []"},
		{"", "grader_flags: ignore_sample", lenient + "avg", "accept_score: 40", "accept_score: 60", "a 20 true [] b 30 true []"},
		{"", "grader_flags: ignore_sample", "grader_flags: min\naccept_score: 9", "", "", "secret 9 false []"},
		{"", "", "", "", "", "b 5 false [a sample]"}, // any failure leaves no score
		{"", "grader_flags: ignore_sample", lenient, "reject_score: 1", "", "a 2 false [] b 2 false [] by folders"},
		{"", "grader_flags: ignore_sample", lenient, "on_reject: break", "", "a 2 false [] b 2 false [] by folders"},
		{"grading: {objective: min}\n", "", "", "", "", "by folders"},
	} {
		p := read(t, makePackage("sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/2", configFile, tc.version+"type: scoring",
			"data/testdata.yaml", tc.root, "data/secret/testdata.yaml", tc.secret, "data/secret/a/testdata.yaml", tc.a, "data/secret/b/testdata.yaml", tc.b))
		var groups []string
		for _, g := range p.Groups {
			if g.Points > 0 {
				groups = append(groups, fmt.Sprintf("%s %v %v %v", g.Name, g.Points, g.ScorePerTest, g.Requires))
			}
		}
		if p.GradedByPackage() {
			groups = append(groups, "by folders")
		}
		got, warned := strings.Join(groups, " "), strings.Join(p.Warnings, "\n")
		if got != tc.want && (got != "" || !strings.Contains(warned, tc.want)) {
			t.Errorf("%+v: got %q, %q", tc, got, warned)
		}
	}
}

func TestSubmissions(t *testing.T) {
	for _, tc := range []struct{ version, file, rules, want string }{
		{"", "time_limit_exceeded/a.c", "", "[AC WA TLE] [TLE] false"},
		{current, "time_limit_exceeded/a.c", "", "[AC TLE] [TLE] false"},
		{current, "run_time_error/a.c", "", "[AC RE MLE OLE] [RE MLE OLE] true"},
		{current, "accepted/a.c", "accepted: {permitted: [AC, TLE]}", "[AC TLE] [] false"},
		{current, "accepted/a.c", "accepted/*: {permitted: [AC, TLE], use_for_time_limit: false}", "[AC] [] false"},
		{current, "rejected/a.c", "'*/{a,b}.c': {permitted: [AC, WA], required: [WA]}", "[AC WA] [WA] true"},
	} {
		s := read(t, makePackage("secret/1", configFile, tc.version, "submissions/"+tc.file, "", rulesFile, tc.rules)).Solutions[0]
		if got := fmt.Sprint(s.Permitted, s.Required, s.Timed); got != tc.want {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, tc := range [][3]string{
		{configFile, "problem_format_version: 2031-01", "2031-01"},
		{configFile, "type: [submit-answer]", "submit-answer"},
		{configFile, "validation: custom", "no program"},
		{configFile, "validator_flags: float_tolerance", "needs a number"},
		{configFile, "validator_flags: fuzzy", `"fuzzy"`},
		{configFile, "limits: {memory: 1GB}", `line 1: "1GB" is not a number`},
		{configFile, "limits: {time_limit: 0}", "time_limit must be"},
		{configFile, "limits: [1]", "does not belong here"},
		{configFile, "limits: {validation_time: 0}", "validation_time must be"},
		{configFile, "name: A\nlimits:\n\ttime_limit: 1", "line 3: it is indented with a tab"},
		{"data/secret/test_group.yaml", "args:\u00a0[a]", "line 1: it has a no-break space"},
		{rulesFile, "a:\n\u00a0\u00a0permitted: [AC]", "line 2: it has a no-break space"},
		{domjudgeFile, "special_compare = float", "special_compare"},
		{"data/testdata.yaml", "grading: custom", "custom grader"},
		{"data/secret/2.in", "", "no 2.ans"},
		{rulesFile, "a: {permitted: [OK]}", `"OK" is no verdict`},
	} {
		_, err := common.Read(Read, makePackage("secret/1", "submissions/a/a.c", "", tc[0], tc[1]), "p", "")
		if err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("%q: got %v", tc, err)
		}
	}
}

func TestNothingIsIgnoredInSilence(t *testing.T) {
	for _, tc := range [][4]string{
		{"", configFile, "# to do\n", "the file is empty"},
		{"", configFile, "limits: {time_multipliers: {ac_to_timelimit: 3}}", `did you mean "ac_to_time_limit"`},
		{"", configFile, "grading: {objectiv: min}", `did you mean "objective"`},
		{"", configFile, "allow_file_writing: false", "not enforced"},
		{"name: A", "problem.yml", "", "belong in problem.yaml"},
		{"name: A", "data/secret/1.yaml", "args: [a]", "legacy package"},
		{"name: A", "data/testdata.yaml", "on_reject: stop", `"stop"`},
		{"name: A", "data/testdata.yaml", "grader_flags: minimum", `"minimum"`},
		{current, "data/secret/1.yml", "args: [a]", "not read"},
		{current, "data/secret/test_group.yml", "args: [a]", "not read"},
		{current, "data/secret/test_group.yaml", "max_score: 10", "type: scoring"},
		{current, "data/secret/test_group.yaml", "static_validation_score: pass-fail", "not supported"},
		{current, "data/secret/test_group.yaml", "input_validator_args: {gone: [a]}", `no input validator "gone"`},
		{current, "static_validator/check.py", "", "static validators"},
	} {
		p := read(t, makePackage("secret/1", configFile, tc[0], tc[1], tc[2]))
		if got := append(p.Warnings, p.VerifyWarnings...); len(got) != 1 || !strings.Contains(got[0], tc[3]) {
			t.Errorf("%q: got %q", tc, got)
		}
	}
}

func TestAFloodOfWarningsIsCappedAndHidesNoOther(t *testing.T) {
	var config strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&config, "key%d: 1\n", i)
	}
	p := read(t, makePackage("secret/1", configFile, config.String()+"languages: c\nlimits: {memory: 7}"))
	if w := p.Warnings; len(w) != common.MaxWarnings+1 || !strings.HasSuffix(w[len(w)-2], "(and 19990 more like this)") || p.Limits.Memory != 7<<20 {
		t.Errorf("got %q and %+v", w, p.Limits)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(current+"type: scoring\nconstants: {n: 5}", "", "{max_score: {{n}}, require_pass: sample}", "'{a,b}/*': {score: [1, 2]}", "timelimit='1'")
	f.Add("type: scoring\nvalidation: custom score", "{on_reject: continue, grader_flags: min always_accept}", "range: 0 5", "a: {required: [WA]}", "")
	f.Fuzz(func(t *testing.T, config, root, group, rules, ini string) {
		p, err := common.Read(Read, makePackage("sample/1 secret/a/1 secret/a/2 secret/b/c/1", configFile, config, "data/testdata.yaml", root,
			"data/secret/a/test_group.yaml", group, "data/secret/b/test_group.yaml", group, rulesFile, rules, ".timelimit", "", domjudgeFile, ini,
			"submissions/a/a.c", rules, "output_validator/v.c", "", "input_validators/v.c", ""), "p", "")
		if err != nil {
			return
		}
		if len(p.Tests) != 4 || p.Limits.Time <= 0 && p.DerivedTimeLimit == nil || p.Limits.Memory <= 0 {
			t.Errorf("got %+v", p)
		}
		for _, test := range p.Tests {
			if test.Group == "" || !strings.HasPrefix(test.Name, test.Group+"/") {
				t.Errorf("got %+v", test)
			}
		}
	})
}
