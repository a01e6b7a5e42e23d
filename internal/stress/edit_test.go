package stress

import (
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/result"
)

const hiddenGroup = "[[group]]\nname = 'g'\nhidden = true\n"

func TestEditsFindTheSameFailureWithAnyJobs(t *testing.T) {
	tests := echoSuite(t, complete, "tests/1.in", "5\n")
	seen := map[string]bool{}
	for seed := range 3 {
		want := ""
		for _, jobs := range []int{1, 2, 8} {
			s := scripted(t, tests, jobs, failsIf(func(n int) bool {
				time.Sleep(time.Duration(n%jobs) * time.Millisecond)
				return n > 100 && n%7 == 3
			}))
			s.Seed = seed
			f := s.search(t.Context())
			got := excerpt(t.Context(), f.tc.Input).Text
			if want == "" {
				want = got
			}
			if seen[got] = true; got != want {
				t.Errorf("seed %d, %d jobs: got %q, and otherwise %q", seed, jobs, got, want)
			}
			wantText(t, s.result.Notes, "an edit of test 1. The validator accepted")
		}
	}
	if len(seen) < 2 {
		t.Errorf("three seeds found %v", seen)
	}
}

func TestEditsReachTheBounds(t *testing.T) {
	for _, bound := range []int{1, 999_999} {
		s := scripted(t, echoSuite(t, complete+generators("constant")), 2, failsIf(func(n int) bool { return n == bound }))
		if r := s.stress(t.Context()); !r.Found || !strings.HasPrefix(r.Source, "an edit of generator constant") {
			t.Errorf("%d: got %+v", bound, r)
		}
	}
}

func TestOnlyVisibleTestsAreEditedAndOnlyWithAValidator(t *testing.T) {
	for config, file := range map[string]string{complete + hiddenGroup: "tests/g/1.in", withReference + generators("constant"): "tests/1.in"} {
		s := scripted(t, echoSuite(t, config, file, "5\n"), 2, failsIf(func(n int) bool { return n != 5 }))
		if r := s.stress(t.Context()); r.Found || r.Inputs > 2 {
			t.Errorf("%s: got %+v", file, r)
		}
	}
}

func TestReferenceThatFailsOnAnEditIsAWarning(t *testing.T) {
	var warnings []string
	s := scripted(t, echoSuite(t, complete, "tests/1.in", "12\n", "tests/2.in", "14\n"), 1, failsIf(func(int) bool { return len(warnings) > 0 }))
	s.Warn = func(text string) { warnings = append(warnings, text) }
	if f := s.search(t.Context()); f == nil || f.Verdict != result.WA {
		t.Errorf("the search did not go on: %+v", f)
	}
	wantText(t, warnings, "unlucky")
}

func TestEditsLeaveMostTurnsToASmallGenerator(t *testing.T) {
	streams := scripted(t, echoSuite(t, complete+generators("short")), 1, nil).streams()
	streams[0].step = stepFor(30)
	edits := 0
	for turn := range 1000 {
		st := nextTrial(streams, nil, false).stream
		if st.busy = false; st.edits != nil {
			if edits++; turn < 50 {
				t.Errorf("turn %d is an edit", turn)
			}
		}
	}
	if edits < 50 || edits > 125 {
		t.Errorf("edits got %d of 1000 turns", edits)
	}
}
