package stress

import (
	"testing"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/result"
)

// In each case a warm generator is taken to have written 7, where a fresh one writes 5.
func TestScreenBelievesOnlyFreshRuns(t *testing.T) {
	tests := echoSuite(t, complete+generators("constant"))
	for name, tc := range map[string]struct {
		fresh        []result.Case // the program's runs on 5; the last is repeated
		want         result.Verdict
		passesBefore int
		note         string
	}{
		"confirmed":       {[]result.Case{wa}, result.WA, 0, ""},
		"another failure": {[]result.Case{re(1)}, result.RE, 0, ""},
		"flaky":           {[]result.Case{ac, wa}, result.WA, 1, ""},
		"refuted":         {[]result.Case{ac}, result.AC, 0, "went on cold"},
	} {
		t.Run(name, func(t *testing.T) {
			run := -1
			s := scripted(t, tests, 1, func(n int) result.Case {
				if n == 7 {
					return wa
				}
				run++
				return tc.fresh[min(run, len(tc.fresh)-1)]
			})
			src := s.generatorSource(&tests.Problem.Generators[0], 0)
			src.warm = true
			f := s.screen(t.Context(), src, testcase.Case{Input: given(7).Input}, 0)
			input, _ := f.tc.Input.ReadAll(t.Context())
			if f.Verdict != tc.want || string(input) != "5\n" || f.failed() && f.passesBefore != tc.passesBefore {
				t.Errorf("got %s on %q after %d passes", f.Verdict, input, f.passesBefore)
			}
			wantText(t, s.pool.Notes(), tc.note)
		})
	}
}

// As with a solution in C++ that reads uninitialised memory, and a generator in Python.
func TestScreenKeepsAFreshFailureThatDoesNotRecur(t *testing.T) {
	tests, runs := echoSuite(t, complete+generators("constant")), 0
	s := scripted(t, tests, 1, failsIf(func(int) bool { runs++; return runs == 1 }))
	src := s.generatorSource(&tests.Problem.Generators[0], 0)
	src.warm = true
	f := s.screen(t.Context(), src, testcase.Case{Input: given(5).Input}, 0)
	if _, steady := s.confirm(t.Context(), f); f.Verdict != result.WA || steady || !s.result.Flaky {
		t.Errorf("got %s, flaky: %v", f.Verdict, s.result.Flaky)
	}
	wantText(t, s.pool.Notes(), "")
}
