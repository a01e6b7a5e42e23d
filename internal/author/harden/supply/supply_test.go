package supply

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/judge/judge/internal/author/bounds"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/spec/generate"
	"github.com/judge/judge/problems"
)

const (
	head     = "time_limit = 1\nreference = 'cat.sh'\n"
	listSpec = "n=1..3000\na[n]=1..1e9\n"
	subtasks = "[[group]]\nname = 'small'\npoints = 30\n%s\n[[group]]\nname = 'large'\npoints = 70\n"
)

func suiteOf(t *testing.T, files st.Files) *suite.Suite {
	all := st.Files{"cat.sh": st.Sh + "cat", "tests/sample/1.in": "3\n1 5 2\n"}
	maps.Copy(all, files)
	return suite.New(st.Problem(t, all), st.Builder(t, problems.All()...))
}

func supplyOf(t *testing.T, s *suite.Suite, group string) *Supply {
	t.Helper()
	x, err := New(t.Context(), s, 1, group)
	st.Must(t, err)
	return x
}

func textOf(t *testing.T, in Input) string {
	text, err := in.Case.Input.ReadAll(t.Context())
	st.Must(t, err)
	return string(text)
}

// first returns those of the first n inputs of a size that there are, and checks that they are valid.
func first(t *testing.T, x *Supply, size generate.Size, n int) (found []Input) {
	t.Helper()
	for k := range n {
		in, ok, err := x.Next(t.Context(), size, k)
		if st.Must(t, err); !ok {
			continue
		}
		if reason, err := x.suite.Validate(t.Context(), in.Case, in.Group); reason != "" || err != nil {
			t.Fatalf("%s is invalid in group %q: %s %v", in.Origin, in.Group, reason, err)
		}
		found = append(found, in)
	}
	if len(found) < n/2 {
		t.Fatalf("only %d of %d %s inputs", len(found), n, size)
	}
	return found
}

func TestValidatorThatAcceptsAnythingVouchesForNothing(t *testing.T) {
	files := st.Files{"problem.toml": head + "validator = 'yes.sh'\n", "yes.sh": st.Sh}
	if _, err := New(t.Context(), suiteOf(t, files), 1, ""); !errors.Is(err, ErrNoSource) {
		t.Fatalf("got %v", err)
	}
	files["problem.toml"] += "[[generator]]\nname = 'g'\nprogram = 'g.sh'\n"
	files["g.sh"] = st.Sh + "echo 1; echo $1"
	x := supplyOf(t, suiteOf(t, files), "")
	for _, in := range first(t, x, generate.Small, 4) {
		if _, edited, _ := x.Near(t.Context(), in, 0); edited || textOf(t, in) != fmt.Sprintf("1\n%d\n", in.Entry.Seed) {
			t.Errorf("%q is not the generator's, or was edited", textOf(t, in))
		}
	}
}

func TestRestrictedGroupNeedsEvidence(t *testing.T) {
	for restriction, want := range map[string]bool{"": false, "validator_args = ['small']": false, "constraints = ['n <= 5']": true} {
		x := supplyOf(t, suiteOf(t, st.Files{
			"problem.toml": head + "validator = 'yes.sh'\n" + fmt.Sprintf(subtasks, restriction), "yes.sh": st.Sh,
			"input.spec": listSpec, "tests/small/1.in": "1\n1\n",
		}), "")
		groups := map[string]bool{}
		for _, in := range first(t, x, generate.Small, 10) {
			groups[in.Group] = true
		}
		if groups["small"] != want || !groups["large"] || groups["sample"] || groups[""] {
			t.Errorf("with %q, the groups are %v", restriction, groups)
		}
	}
}

func TestHiddenInputsStayHidden(t *testing.T) {
	s := suiteOf(t, st.Files{
		"problem.toml": head + fmt.Sprintf(subtasks, "hidden = true") + "[[generator]]\nname = 'g'\nprogram = 'g.sh'\ngroup = 'small'\n",
		"input.spec":   listSpec, "tests/small/1.in": "2\n777777 777777\n", "g.sh": st.Sh + "echo 2; echo 777777 $1",
	})
	for _, forced := range []string{"", "large"} {
		x, hidden := supplyOf(t, s, forced), 0
		for _, in := range first(t, x, generate.Small, 14) {
			if !strings.Contains(textOf(t, in), "777777") {
				continue
			}
			hidden++
			if edit, ok, _ := x.Near(t.Context(), in, 0); in.Group != "small" || ok && edit.Group != "small" {
				t.Errorf("a hidden input is in %q, and its edit in %q", in.Group, edit.Group)
			}
		}
		if (hidden > 0) != (forced == "") {
			t.Errorf("%d hidden inputs for group %q", hidden, forced)
		}
	}
}

func TestEntryGivesTheSameBytes(t *testing.T) {
	config := head + "[[generator]]\nname = 'old'\nsize = 'extreme'\ncount = 1\n"
	in := first(t, supplyOf(t, suiteOf(t, st.Files{"problem.toml": config, "input.spec": listSpec}), ""), generate.Max, 1)[0]
	config += fmt.Sprintf("[[generator]]\nname = 'new'\nsize = '%s'\nseed = %d\ncount = 1\n", in.Entry.Size, in.Entry.Seed)
	s := suiteOf(t, st.Files{"problem.toml": config, "input.spec": listSpec})
	for _, test := range s.Problem.Tests {
		if test.Name == fmt.Sprint("new-", in.Entry.Seed) {
			tc, err := s.Input(t.Context(), test)
			if st.Must(t, err); textOf(t, Input{Case: tc}) != textOf(t, in) {
				t.Error("the entry makes another input")
			}
			return
		}
	}
	t.Error("the entry makes no test")
}

// wantAllReached aims at each goal that the first test brings to light, taken as a test of a group.
func wantAllReached(t *testing.T, x *Supply, group string, count int) {
	t.Helper()
	tc, err := x.suite.Input(t.Context(), x.suite.Problem.Tests[0])
	st.Must(t, err)
	reason, goals, err := bounds.Of(t.Context(), x.suite, tc, group)
	if st.Must(t, err); len(goals) != count {
		t.Fatalf("%d goals, not %d: %s", len(goals), count, reason)
	}
	for _, goal := range goals.Missed() {
		in, ok, err := x.Reaching(t.Context(), goal)
		st.Must(t, err)
		if _, got, _ := bounds.Of(t.Context(), x.suite, in.Case, in.Group); !ok || !got[goal] {
			t.Errorf("still %s", goal.Missed())
		}
	}
}

func TestReachingBySpec(t *testing.T) {
	wantAllReached(t, supplyOf(t, suiteOf(t, st.Files{
		"problem.toml":      head + fmt.Sprintf(subtasks, "constraints = ['n <= 50', 'k >= 4']"),
		"input.spec":        "n=2..3000 k=1..n\na[n]=-1e9..1e9\ndistinct a\neither {\n\"x\" s=/[a-z]{1,500}/\n} or {\n\"y\"\n}\n",
		"tests/sample/1.in": "6 5\n1 2 3 4 5 6\nx abc\n",
	}), ""), "small", 12)
}

func TestSamplesAndValidatorAlone(t *testing.T) {
	if testing.Short() {
		t.Skip("walks take a few seconds")
	}
	for _, b := range problems.All() {
		if b.ID != "knights" { // nearly all that is drawn for it is invalid
			continue
		}
		files := st.Files{"problem.toml": head + "validator = 'builtin:knights/validate'\n"}
		for _, name := range []string{"tests/sample/1.in", "tests/sample/2.in"} {
			text, err := fs.ReadFile(b.Files, name)
			st.Must(t, err)
			files[name] = string(text)
		}
		x := supplyOf(t, suiteOf(t, files), "")
		inputs := first(t, x, generate.Medium, 10)
		if !slices.ContainsFunc(inputs, func(in Input) bool {
			var side, knights, orders int
			_, _ = fmt.Sscan(textOf(t, in), &side, &knights, &orders)
			return side <= 15 && knights >= 8 && orders >= 30
		}) {
			t.Error("no board is crowded")
		}
		// Asked for out of order, an input is the same.
		fresh := supplyOf(t, x.suite, "")
		want, _, _ := x.Next(t.Context(), generate.Medium, 9)
		if got, _, err := fresh.Next(t.Context(), generate.Medium, 9); err != nil || textOf(t, got) != textOf(t, want) {
			t.Errorf("input 9 differs: %v", err)
		}
		wantAllReached(t, x, "", 22)
	}
}
