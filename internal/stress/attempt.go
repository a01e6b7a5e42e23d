package stress

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress/replay"
)

// A source is where an input came from: a test, a generator, an edit or the user.
type source struct {
	test      *problem.Test
	generator *problem.Generator // also for a generated test
	seed      int
	drawn     bool // the generator is a drawing
	given     *Given
	edited    bool   // the search made the given input, by editing a valid one
	guessed   bool   // it was drawn from a guessed spec, or edited within one
	warm      bool   // a warm run made the input, or accepted the edit
	group     string // that the input is validated for
}

func testSource(t *problem.Test) source {
	return source{test: t, generator: t.Generator, seed: t.Seed, group: t.Group}
}

func (src source) String() string {
	switch {
	case src.given != nil:
		return src.given.Name
	case src.test != nil:
		return "test " + src.test.Name
	case src.drawn:
		return fmt.Sprintf("%s with seed %d", src.drawingName(), src.seed)
	}
	return fmt.Sprintf("generator %s with seed %d", src.generator.Name, src.seed)
}

func (s *session) hidden(src source) bool {
	return s.suite.Problem.Group(src.group).Hidden || src.given != nil && src.given.Hidden
}

// An attempt is an input and how the program did on it.
type attempt struct {
	result.Case
	solution
	source       source
	output       []byte        // truncated
	elapsed      time.Duration // by the validator, the reference and the program together
	passesBefore int           // runs on the same input that did not fail

	timedOutTwice bool // in fresh runs, so a TLE needs no third
	ranWarm       bool // a run of the program, or one that judged its output, was warm
}

func (f *attempt) failed() bool { return f.Verdict != result.AC }

// judgeError returns the JE of an input.
func judgeError(src source, tc testcase.Case, err error) *attempt {
	tc.Answer = testcase.Data{}
	return &attempt{source: src, solution: solution{tc: tc}, Case: result.Case{Verdict: result.JE, Message: err.Error()}}
}

// alike reports whether two runs failed in the same way. Messages do not count, as they
// change with the input.
func alike(a, b result.Case) bool {
	return a.Verdict == b.Verdict && (a.Failure == nil || b.Failure == nil || a.Failure.Pass == b.Failure.Pass) &&
		(a.Verdict != result.RE || a.Failure.Signal == b.Failure.Signal && a.Failure.ExitCode == b.Failure.ExitCode)
}

func (s *session) generate(ctx context.Context, src source) (testcase.Data, error) {
	name := fmt.Sprintf("%s-%d", src.generator.Name, src.seed)
	t := problem.Test{Name: name, Generator: src.generator, Seed: src.seed}
	if src.generator.Spec != nil {
		return s.draw(ctx, t)
	}
	return s.suite.Generate(ctx, t)
}

// judgeInput runs the program on an input that is not a test. wait is as for solve.
func (s *session) judgeInput(ctx context.Context, src source, tc testcase.Case, wait time.Duration) *attempt {
	start, sol := time.Now(), solution{tc: tc}
	err := s.validate(ctx, src, sol.tc)
	if err == nil {
		sol, err = s.vet(ctx, src, sol.tc, wait)
	}
	if err != nil {
		return judgeError(src, sol.tc, err)
	}
	run := s.run
	if src.guessed {
		run = s.judgeGuessed
	}
	var used atomic.Bool
	f := run(warm.Track(ctx, &used), src, sol)
	f.elapsed, f.ranWarm = time.Since(start), used.Load()
	return f
}

// judgeTest is judgeInput for a test. To save time, the test itself is checked only if
// the program fails on it.
func (s *session) judgeTest(ctx context.Context, src source, wait time.Duration) *attempt {
	if f := s.passedDraft(ctx, src, wait); f != nil {
		return f
	}
	sol, err := s.load(ctx, src, wait)
	if err != nil {
		return judgeError(src, sol.tc, err)
	}
	start := time.Now()
	var used atomic.Bool
	f := s.run(warm.Track(ctx, &used), src, sol)
	if !f.failed() {
		return f
	}
	ctx, f.ranWarm = warm.Without(ctx), used.Load()
	if err = s.validate(ctx, src, sol.tc); err == nil && src.test.Answer != nil {
		err = s.checkStoredAnswer(ctx, sol.tc)
	}
	if err != nil {
		return judgeError(src, sol.tc, err)
	}
	f.elapsed = time.Since(start) + sol.bruteTime
	return f
}

// smallestFailingTest returns the failure on the smallest stored test that is smaller than the
// input of first, or nil. It skips the tests that have passed, and the failures that are not
// wanted. A hidden test, which is not explained, never replaces an input that may be shown.
func (s *session) smallestFailingTest(ctx context.Context, first *attempt, passed map[string]bool, wanted func(*attempt) bool) *attempt {
	tests := slices.DeleteFunc(suite.StoredUpTo(s.tests, first.tc.Input.Size()-1), func(t problem.Test) bool {
		return passed[t.Name] || s.hidden(testSource(&t)) && !s.hidden(first.source)
	})
	attempts := make([]*attempt, len(tests))
	i := replay.First(ctx, s.jobs, len(tests), func(i int) bool {
		attempts[i] = s.judgeTest(ctx, testSource(&tests[i]), maxWait)
		return attempts[i].failed() && attempts[i].Verdict != result.JE && wanted(attempts[i])
	})
	if i < 0 {
		return nil
	}
	return attempts[i]
}

// validate returns an error for an invalid input. Stray blanks are allowed in a stored
// test, and the user's input has been validated already.
func (s *session) validate(ctx context.Context, src source, tc testcase.Case) (err error) {
	var reason string
	if src.generator != nil {
		reason, err = s.suite.Validate(ctx, tc, src.group)
	} else if src.test != nil {
		_, reason, err = s.suite.ValidateTyped(ctx, tc, src.group)
	}
	if reason != "" {
		return fmt.Errorf("the validator refuses this input\n%s", reason)
	}
	return err
}

// checkStoredAnswer returns an error if the reference would fail the test too. A brute
// force has been tried on the stored tests already.
func (s *session) checkStoredAnswer(ctx context.Context, tc testcase.Case) error {
	if !s.suite.Solves() || s.suite.BruteSolves() || s.suite.Kind.Output() != kind.ProgramOutput {
		return nil
	}
	solved, err := s.suite.Solve(ctx, tc)
	if err != nil {
		return err
	}
	c, err := grade.Check(ctx, s.suite, tc, solved.Answer)
	if err == nil && c.Verdict != result.AC {
		return fmt.Errorf("the reference disagrees with the stored answer: %s", c.Message)
	}
	return err
}

// run runs the program under the real limits. The verdict may be AC.
func (s *session) run(ctx context.Context, src source, sol solution) *attempt {
	s.runs.Add(1)
	c, output, err := s.capture(ctx, s.limits, sol.tc, maxTextBytes+utf8.UTFMax) // enough to cut between characters
	if err != nil {
		return judgeError(src, sol.tc, err)
	}
	return &attempt{Case: c, source: src, solution: sol, output: output}
}
