package stress

import (
	"context"
	"fmt"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// An origin is where an input came from: a test, a generator or the user.
type origin struct {
	test      *problem.Test
	generator *problem.Generator // also for a generated test
	seed      int
	given     *Given
	group     string // whose rules the input obeys
}

func testOrigin(t *problem.Test) origin {
	return origin{test: t, generator: t.Generator, seed: t.Seed, group: t.Group}
}

func (o origin) String() string {
	switch {
	case o.given != nil:
		return o.given.Name
	case o.test != nil:
		return "test " + o.test.Name
	}
	return fmt.Sprintf("generator %s with seed %d", o.generator.Name, o.seed)
}

// hidden reports whether an input is, or was made from, one of a hidden group.
func (s *session) hidden(o origin) bool { return s.suite.Problem.Group(o.group).Hidden }

// A finding is a failure of the program or, with the verdict JE, of the problem.
type finding struct {
	origin  origin
	tc      testcase.Case
	output  []byte // its beginning
	outcome result.Case
	took    time.Duration // by all programs together
	passes  int           // earlier runs on this input that did not fail
}

func fault(o origin, tc testcase.Case, err error) *finding {
	return &finding{origin: o, tc: testcase.Case{Input: tc.Input, Rules: tc.Rules}, outcome: faultCase(err)}
}

func faultCase(err error) result.Case { return result.Case{Verdict: result.JE, Message: err.Error()} }

// alike reports whether c is the same kind of failure as f.
func (f *finding) alike(c result.Case) bool {
	was := f.outcome
	return c.Verdict == was.Verdict &&
		(c.Verdict != result.RE || c.Failure.Signal == was.Failure.Signal && c.Failure.ExitCode == was.Failure.ExitCode)
}

// generate returns the input of a generator's origin.
func (s *session) generate(ctx context.Context, o origin) (testcase.Data, error) {
	name := fmt.Sprintf("%s-%d", o.generator.Name, o.seed)
	return s.suite.Generate(ctx, problem.Test{Name: name, Generator: o.generator, Seed: o.seed})
}

// judge tries an input that is not a test, and returns nil if all is well.
func (s *session) judge(ctx context.Context, o origin, tc testcase.Case) *finding {
	start := time.Now()
	if f := s.vet(ctx, o, tc); f != nil {
		return f
	}
	tc, err := s.suite.Solve(ctx, tc)
	if err != nil {
		return fault(o, tc, err)
	}
	f := s.run(ctx, o, tc)
	if f.outcome.Verdict == result.AC {
		return nil
	}
	f.took = time.Since(start)
	return f
}

// judgeTest is judge for a test. Only one that fails needs checking itself.
func (s *session) judgeTest(ctx context.Context, t *problem.Test) *finding {
	o := testOrigin(t)
	tc, err := s.suite.Load(ctx, *t)
	if err != nil {
		return fault(o, tc, err)
	}
	start := time.Now()
	f := s.run(ctx, o, tc)
	if f.outcome.Verdict == result.AC {
		return nil
	}
	if invalid := s.vet(ctx, o, tc); invalid != nil {
		return invalid
	}
	if t.Answer != nil && s.suite.Solves() && s.suite.Kind.Output() == kind.ProgramOutput {
		solved, err := s.suite.Solve(ctx, tc)
		var c result.Case
		if err == nil {
			c, err = grade.Check(ctx, s.suite, tc, solved.Answer)
		}
		if err == nil && c.Verdict != result.AC {
			err = fmt.Errorf("the reference disagrees with the stored answer: %s", c.Message)
		}
		if err != nil {
			return fault(o, tc, err)
		}
	}
	f.took = time.Since(start)
	return f
}

// vet returns a JE if an input is not valid. Stray blanks are forgiven in a stored test.
func (s *session) vet(ctx context.Context, o origin, tc testcase.Case) *finding {
	var reason string
	var err error
	if o.generator != nil {
		reason, err = s.suite.Validate(ctx, tc, o.group)
	} else if o.test != nil {
		_, reason, err = s.suite.ValidateTyped(ctx, tc, o.group)
	}
	if reason != "" {
		err = fmt.Errorf("the validator refuses this input\n%s", reason)
	}
	if err != nil {
		return fault(o, tc, err)
	}
	return nil
}

// run runs the program under the real limits. The verdict may be AC.
func (s *session) run(ctx context.Context, o origin, tc testcase.Case) *finding {
	s.runs.Add(1)
	c, output, err := grade.Capture(ctx, s.suite, s.prog, s.limits, tc, textBytes+4)
	if err != nil {
		return fault(o, tc, err)
	}
	return &finding{origin: o, tc: tc, output: output, outcome: c}
}
