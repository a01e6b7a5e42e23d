package stress

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

func TestNextTrial(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(a, b *stream)
		limit  *position
		want   string // t is the tests; ? measures
	}{
		"by position, then stream": {nil, nil, "a0 t0 a1 b0 a2 t1 a3 a4"},
		"up to a failure":          {nil, &position{6, 1}, "a0 t0 a1 b0"},
		"slow is postponed":        {func(a, _ *stream) { a.spent = 9 * timePerUnit }, nil, "t0 b0 t1 a0 a1 a2 a3 a4"},
		"but not past a failure":   {func(a, _ *stream) { a.spent = time.Hour }, &position{5, 2}, "t0 a0 a1"},
		"measured once, first":     {func(_, b *stream) { b.step = 0 }, &position{5, 0}, "b? a0 t0 a1"},
		"retired":                  {func(a, b *stream) { a.done, b.done = true, true }, nil, "t0 t1"},
	} {
		a, b := &stream{generator: new(problem.Generator), index: 1, step: 2}, &stream{generator: new(problem.Generator), index: 2, step: 5}
		streams := []*stream{{tests: make([]problem.Test, 2), step: 4}, a, b}
		if tc.change != nil {
			tc.change(a, b)
		}
		var got []string
		for next := nextTrial(streams, tc.limit, false); next != nil && len(got) < 8; next = nextTrial(streams, tc.limit, false) {
			k := fmt.Sprint(next.k)
			if next.measure {
				k = "?"
			}
			got = append(got, string("tab"[next.stream.index])+k)
		}
		if got := strings.Join(got, " "); got != tc.want {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}

// The same seed must find the same input in every release.
func TestOrderOfInputs(t *testing.T) {
	config := complete + strings.Replace(generators("long", "short"), "count = 0", "count = 1", 1)
	var got []int
	s := scripted(t, echoSuite(t, config, "tests/1.in", "1\n"), 1, failsIf(func(n int) bool {
		got = append(got, n)
		return false
	}))
	streams := s.streams()
	for _, st := range streams[1:3] {
		size, _ := s.measure(t.Context(), st.generator)
		st.step = stepFor(size)
	}
	x := newSearcher(s)
	for range 9 {
		x.do(t.Context(), nextTrial(streams, nil, false))
	}
	if want := []int{845, 327561, 1, 979, 702562, 826, 616930, 493368, 505}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNeitherJobsNorTimingChangeTheFailure(t *testing.T) {
	tests := echoSuite(t, complete+generators("short", "long"))
	delays := map[string]func(n int) bool{
		"none":     func(int) bool { return false },
		"short":    func(n int) bool { return n < 1000 },
		"long":     func(n int) bool { return n >= 1000 },
		"failures": func(n int) bool { return n%10 == 0 },
	}
	seen := map[string]bool{}
	for seed := range 4 {
		want := ""
		for name, delayed := range delays {
			for _, jobs := range []int{1, 3, 8} {
				s := scripted(t, tests, jobs, failsIf(func(n int) bool {
					if delayed(n) {
						time.Sleep(time.Duration(1+n%3) * timePerUnit)
					}
					return n%5 == 0
				}))
				s.Seed = seed
				got := s.search(t.Context()).source.String()
				if want == "" {
					want = got
				}
				if seen[got] = true; got != want {
					t.Errorf("seed %d, %d jobs, delay %s: got %s, and otherwise %s", seed, jobs, name, got, want)
				}
			}
		}
	}
	if len(seen) != 4 {
		t.Errorf("four seeds found %v", seen)
	}
}

func TestSearchReportsAFaultyProblem(t *testing.T) {
	for want, tc := range map[string]struct {
		config string
		files  []string
	}{
		"the generator":           {generators("crash"), nil},
		"the validator refuses":   {generators("invalid"), nil},
		"unlucky":                 {"", []string{"tests/1.in", "13\n"}},
		"the reference disagrees": {"", []string{"tests/1.in", "1\n", "tests/1.ans", "2\n"}},
	} {
		r := scripted(t, echoSuite(t, complete+tc.config, tc.files...), 2, func(int) result.Case { return wa }).stress(t.Context())
		if r.Verdict != result.JE || r.Found || !strings.Contains(r.Message, want) {
			t.Errorf("got %+v, want a JE with %q", r, want)
		}
	}
}

// These searches end although they have a minute left.
func TestSearchRetiresGenerators(t *testing.T) {
	tests := echoSuite(t, complete+strings.ReplaceAll(generators("constant", "crash", "invalid"), "count", "group = 'g'\ncount")+hiddenGroup) // so nothing is edited
	tests.Problem.Generators[1].FixedSeedsOnly, tests.Problem.Generators[2].FixedSeedsOnly = true, true
	for _, jobs := range []int{1, 4} {
		s := scripted(t, tests, jobs, func(int) result.Case { time.Sleep(time.Millisecond); return ac })
		if r := s.stress(t.Context()); r.Verdict != "" || r.Inputs != 1 || r.Runs > int64(jobs) {
			t.Errorf("%d jobs: got %+v", jobs, r)
		}
	}
}

func TestShortestBudgetTriesOneInput(t *testing.T) {
	s := scripted(t, echoSuite(t, complete+generators("long"), "tests/1.in", "1\n", "tests/2.in", "2\n"), 1, func(int) result.Case { return ac })
	s.Budget = time.Nanosecond
	r := s.stress(t.Context())
	if wantText(t, r.Notes, "of the problem's 2 tests"); r.Inputs != 1 {
		t.Errorf("%d inputs were tried", r.Inputs)
	}
}

func TestCountInput(t *testing.T) {
	s := scripted(t, echoSuite(t, complete+generators("short", "long")), 1, nil)
	oneTest, seeded := &problem.Generator{Count: 1}, &problem.Generator{}
	for _, tc := range []struct {
		generator *problem.Generator
		digests   string
		size      int64
		after     time.Duration
		done      bool
	}{
		{oneTest, strings.Repeat("a", 31), 1024, 0, false},
		{oneTest, strings.Repeat("a", 32), 1024, 0, true},
		{oneTest, "aaa", 1025, 0, false},
		{oneTest, "aaaa", 1025, 0, true},
		{oneTest, "ab" + strings.Repeat("a", 40), 1025, 0, false},
		{seeded, "aaaa", 1025, -time.Hour, false}, // it may seed from the clock
		{seeded, "aaaa", 1025, 2 * clockTick, true},
	} {
		st := &stream{generator: tc.generator}
		for _, digest := range tc.digests {
			s.countInput(st, source{}, string(digest), tc.size, time.Now().Add(tc.after))
		}
		if st.done != tc.done {
			t.Errorf("%+v: got %v", tc, st.done)
		}
	}
}

func TestConstantGeneratorIsPointedOut(t *testing.T) {
	s := scripted(t, echoSuite(t, complete+generators("short", "long")), 1, nil)
	type generator = problem.Generator
	nine, failure := variety{generated: 9}, &attempt{Case: wa}
	for name, tc := range map[string]struct {
		stream
		found *attempt
		want  bool
	}{
		"constant":               {stream{generator: &generator{}, variety: variety{generated: 3}}, nil, true},
		"too few inputs":         {stream{generator: &generator{}, variety: variety{generated: 2}}, nil, false},
		"varies":                 {stream{generator: &generator{}, variety: variety{generated: 9, varies: true}}, nil, false},
		"search ended early":     {stream{generator: &generator{}, variety: nine}, failure, false},
		"retired before failure": {stream{generator: &generator{}, variety: nine, done: true}, failure, true},
		"writes one test":        {stream{generator: &generator{Count: 1}, variety: nine}, nil, false},
		"one test with a seed":   {stream{generator: &generator{Count: 1, Args: []string{"-s{seed}"}}, variety: nine}, nil, true},
		"fixed seeds":            {stream{generator: &generator{FixedSeedsOnly: true}, variety: nine}, nil, false},
		"built in":               {stream{generator: &generator{Program: program.Spec{Builtin: "echo/generate"}}, variety: nine}, nil, false},
	} {
		warned := false
		s.Warn = func(string) { warned = true }
		if s.checkSeeds(t.Context(), []*stream{&tc.stream}, tc.found); warned != tc.want {
			t.Errorf("%s: warned is %v", name, warned)
		}
	}
}

func TestSearchStartsFromTheSmallestFailingTest(t *testing.T) {
	files := []string{"tests/a.in", "99999\n", "tests/b.in", "77\n", "tests/c.in", "888\n"}
	for i := range 9 { // these pass, and the generator fails before they are through
		files = append(files, fmt.Sprintf("tests/pass%d.in", i), "1\n")
	}
	for _, config := range []string{withReference, withReference + generators("long")} {
		for _, jobs := range []int{1, 4} {
			r := scripted(t, echoSuite(t, config, files...), jobs, failsIf(func(n int) bool { return n > 1 })).stress(t.Context())
			if r.Source != "test b" || r.OriginalBytes != 3 {
				t.Errorf("%d jobs: got %+v", jobs, r)
			}
		}
	}
}

func TestWaitForABruteForce(t *testing.T) {
	x := newSearcher(scripted(t, echoSuite(t, complete), 2, nil))
	record := func(size int, l lack) {
		sol := solution{tc: testcase.Case{Input: testcase.Bytes(make([]byte, size))}, lack: l, bruteTime: time.Millisecond}
		x.record(&trial{stream: new(stream)}, &attempt{Case: result.Case{Verdict: result.AC, Unchecked: l != answered}, solution: sol})
	}
	waits := func(size int64) (n int) {
		for range probeEvery {
			if x.wait(size) != noWait {
				n++
			}
		}
		return n
	}
	record(50, bruteLate)
	if n := waits(60); n != probeEvery {
		t.Errorf("after one late input, it waits for %d larger ones", n)
	}
	record(40, bruteLate)
	if larger, same := waits(60), waits(50); larger != 1 || same != probeEvery {
		t.Errorf("after two, it waits for %d larger ones and %d as large", larger, same)
	}
	record(45, answered)
	if n := waits(60); n != probeEvery {
		t.Errorf("after an answer between them, it waits for %d larger ones", n)
	}
	if size := x.nextRetry().retry.tc.Input.Size(); size != 40 {
		t.Errorf("the first retry has %d bytes", size)
	}
}

func TestLargeInputsArePostponed(t *testing.T) {
	small := &stream{generator: new(problem.Generator), step: stepFor(30), next: 100}
	large := &stream{generator: new(problem.Generator), step: stepFor(2 * largeSize), index: 1}
	streams := []*stream{small, large}
	if nextTrial(streams, nil, false).stream != large || nextTrial(streams, nil, true).stream != small {
		t.Error("the large input comes first in the order, and must wait only if it is postponed")
	}
	large.next = 0
	if failure := small.position(); nextTrial(streams, &failure, true).stream != large {
		t.Error("after a failure, the search must go back for the large input")
	}
	if small.next, large.next = small.next*largeDelay, 0; nextTrial(streams, nil, true).stream != large {
		t.Error("a postponed input must have its turn in the end")
	}
}
