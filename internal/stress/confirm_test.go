package stress

import (
	"bytes"
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

func TestAlike(t *testing.T) {
	signal := func(name string) result.Case {
		return result.Case{Verdict: result.RE, Failure: &result.Failure{Signal: name}}
	}
	for _, tc := range []struct {
		a, b result.Case
		want bool
	}{
		{wa, result.Case{Verdict: result.WA, Message: "another line"}, true},
		{wa, ac, false},
		{re(1), tle, false},
		{re(1), re(1), true},
		{re(1), re(2), false},
		{signal("SIGSEGV"), signal("SIGSEGV"), true},
		{signal("SIGSEGV"), signal("SIGABRT"), false},
	} {
		if alike(tc.a, tc.b) != tc.want || alike(tc.b, tc.a) != tc.want {
			t.Errorf("%+v and %+v: want %v", tc.a, tc.b, tc.want)
		}
	}
}

func TestFlakyProgramIsNotShrunk(t *testing.T) {
	tests := echoSuite(t, complete)
	for want, runs := range map[string][]result.Case{ // the last is repeated
		"after failing 1 time on this input, it got AC.":               {wa, ac},
		"after failing 3 times on this input, it got TLE.":             {wa, wa, wa, tle},
		"after failing 1 time on this input, it got RE (exit code 2).": {re(1), re(2)},
		"after passing 2 times on this input, it got WA.":              {ac, ac, wa},
		"Look for a running time close to the limit.":                  {tle, ac},
	} {
		run := -1
		s := scripted(t, tests, 1, func(int) result.Case { run++; return runs[min(run, len(runs)-1)] })
		s.From = given(500)
		r := s.stress(t.Context())
		if wantText(t, r.Notes, want); !r.Found || !r.Flaky || r.Shrunk || r.Input != "500\n" {
			t.Errorf("%s: got %+v", want, r)
		}
	}
}

func TestSmallestConfirmed(t *testing.T) {
	tests := echoSuite(t, complete)
	for name, tc := range map[string]struct {
		failure    result.Case
		candidates []int
		want       int
		note       string
	}{
		"none":                  {wa, nil, 9000, ""},
		"the last":              {wa, []int{900, 90}, 90, ""},
		"the last passes":       {wa, []int{900, 90, 1}, 90, "flaky on an input of 2 bytes"},
		"the last passes later": {wa, []int{900, 2}, 900, "flaky on an input of 2 bytes"},
		"the last is unlike":    {re(1), []int{900, 3}, 900, "flaky on an input of 2 bytes"},
		"the reference fails":   {wa, []int{900, 13}, 900, ""},
		"a TLE":                 {tle, []int{900, 90}, 90, ""},
		"merely slow":           {tle, []int{900, 1}, 9000, ""},
	} {
		t.Run(name, func(t *testing.T) {
			runs := 0
			s := scripted(t, tests, 1, func(n int) result.Case {
				if runs++; n == 1 || n == 2 && runs == 5 {
					return ac
				} else if n == 3 {
					return re(2)
				}
				return tc.failure
			})
			var candidates []candidate
			for _, n := range tc.candidates {
				candidates = append(candidates, candidate{text: fmt.Appendln(nil, n)})
			}
			f := s.smallestConfirmed(t.Context(), &attempt{Case: tc.failure, solution: solution{tc: testcase.Case{Input: given(9000).Input}}}, candidates)
			got, _ := f.tc.Input.ReadAll(t.Context())
			if wantText(t, s.result.Notes, tc.note); string(got) != fmt.Sprintln(tc.want) || s.result.Shrunk != (tc.want != 9000) {
				t.Errorf("got %q, and shrunk is %v", got, s.result.Shrunk)
			}
		})
	}
}

func TestShrinkingKeepsTheFailure(t *testing.T) {
	tests := echoSuite(t, complete+generators("long"))
	for _, jobs := range []int{1, 4} {
		r := scripted(t, tests, jobs, func(n int) result.Case {
			if n < 700 {
				return re(2)
			}
			return re(1)
		}).stress(t.Context())
		if r.Input != "700\n" || r.Message != "exit code 1" || !r.Shrunk || r.Flaky {
			t.Errorf("%d jobs: got %+v", jobs, r)
		}
	}
}

// Every input is a TLE under the short limit of a candidate, but only one under the real limit.
func TestCandidatesNeedTheRealLimits(t *testing.T) {
	s := scripted(t, echoSuite(t, complete), 1, nil)
	s.From = given(500)
	short := 0
	s.capture = func(_ context.Context, limits problem.Limits, tc testcase.Case, _ int64) (result.Case, []byte, error) {
		if limits.Time < 5*time.Second {
			short++
		} else if tc.Input.Size() < 4 {
			return ac, nil, nil
		}
		return tle, nil, nil
	}
	if r := s.stress(t.Context()); short == 0 || r.Input != "500\n" || r.Shrunk || r.Flaky {
		t.Errorf("after %d short runs, got %+v", short, r)
	}
}

func TestAGuessMustGainOverAGeneratorsInput(t *testing.T) {
	s := scripted(t, echoSuite(t, withReference+generators("short")), 2, failsIf(func(n int) bool { return n >= 100 }))
	s.From = given(123456)
	r := s.stress(t.Context())
	if wantText(t, []string{r.Source}, "generator short with seed"); r.Bytes != 4 || r.OriginalBytes != 4 || r.Shrunk || !r.Validated {
		t.Errorf("got %+v", r)
	}
}

func TestWarningDoesNotQuoteAHiddenInput(t *testing.T) {
	for group, want := range map[string]string{"open": "unlucky", "secret": "because the reference failed on it"} {
		tests := echoSuite(t, complete+"group = [{name = 'secret', hidden = true}]", "tests/"+group+"/1.in", "130\n")
		s := scripted(t, tests, 1, failsIf(func(n int) bool { return n > 13 }))
		var warnings []string
		s.Warn = func(text string) { warnings = append(warnings, text) }
		s.stress(t.Context())
		wantText(t, warnings, want)
	}
}

func TestGaveUp(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, tc := range []struct {
		ctx               context.Context
		size              int
		valid, unanswered int64
		want              string
	}{
		{ended, tinySize, fewCandidates, 0, ""},
		{ended, tinySize, 1, 0, "stopped after 10 s"},
		{ended, 100, 9, 0, "stopped after 10 s; a longer --budget"},
		{t.Context(), 100, 0, 0, "no edit of the input was valid"},
		{t.Context(), 100, 9, 5, "got no answer"},
		{t.Context(), 100, 9, 4, ""},
		{t.Context(), 300, 9, 0, "gave up at 300 B"},
	} {
		k := &shrinker{first: &attempt{Case: wa}, best: candidate{text: make([]byte, tc.size)}}
		k.valid.Store(tc.valid)
		k.unanswered.Store(tc.unanswered)
		wantText(t, []string{k.gaveUp(tc.ctx, 10*time.Second)}, tc.want)
	}
}

func TestSlowProgramIsSaidNotToShrink(t *testing.T) {
	s := scripted(t, echoSuite(t, complete), 1, func(int) result.Case { return tle })
	s.From = &Given{Name: "given", Input: testcase.Bytes([]byte("5\n"))}
	first := s.tryGiven(t.Context())
	first.tc.Input = testcase.Bytes(bytes.Repeat([]byte("x"), 2*smallSize))
	s.minimize(t.Context(), first)
	wantText(t, s.result.Notes, "no small input that still breaks the time limit")
}
