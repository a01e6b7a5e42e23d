package suite

import (
	"context"
	"fmt"
	"io"

	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
)

// Solves reports whether the reference writes answers: there is one, and the
// problem's kind has an output. Otherwise a test with no stored answer has an empty one.
func (s *Suite) Solves() bool { return s.Problem.Reference != nil && s.Kind.Output() != kind.NoOutput }

// Solve returns tc with the reference's answer. It always runs the reference, and
// does not validate the input, although a built-in reference assumes a valid one.
func (s *Suite) Solve(ctx context.Context, tc testcase.Case) (_ testcase.Case, err error) {
	tc.Answer = testcase.Data{}
	if p := s.Problem; p.NeedsStoredAnswers() {
		err = fmt.Errorf("problem %q has no reference; %s", p.ID, p.Advice.AddReference)
	} else if s.Solves() {
		tc.Answer, err = s.collect(ctx, func(ctx context.Context, w io.Writer) error { return s.runReference(ctx, tc, "", w) })
	}
	return tc, err
}

// answer returns the answer of test t, whose input is in tc.
func (s *Suite) answer(ctx context.Context, t problem.Test, tc testcase.Case) (testcase.Data, error) {
	if t.Answer != nil {
		return s.stored(ctx, t.Answer)
	}
	if err := s.checkAnswer(t); err != nil || !s.Solves() {
		return testcase.Data{}, err
	}
	key, err := s.AnswerKey(ctx, t)
	if err != nil {
		return testcase.Data{}, err
	}
	digest, err := tc.Input.Digest()
	if err != nil {
		return testcase.Data{}, err
	}
	return s.cached(ctx, "answer", cache.Key(key, digest), func(ctx context.Context, w io.Writer) error {
		if err := s.validateForBuiltin(ctx, t, tc); err != nil {
			return err
		}
		return s.runReference(ctx, tc, t.Name, w)
	})
}

// runReference writes the answer of tc, which is the named test or, with "", another input.
func (s *Suite) runReference(ctx context.Context, tc testcase.Case, test string, w io.Writer) error {
	c := call{role: "reference", spec: s.Problem.Reference, test: test}
	reference, err := s.Build(ctx, c.role, c.spec)
	if err != nil {
		return err
	}
	r := kind.Request{Program: reference, Limits: s.limits, Case: tc, Output: w}
	_, tool := s.Kind.Tool()
	if tool == nil {
		r.Limits = s.limitsFor(reference)
	}
	o, err := s.Run(ctx, r)
	switch {
	case err != nil && tool == nil:
		return ProgramError(c.role, c.spec, err)
	case err != nil: // it names the tool or the reference
		return err
	case o.Failure != "":
		return s.runError(c, o.Run, &o.Stderr)
	case o.Check != nil && !o.Check.Accepted():
		return fmt.Errorf("%s does not accept %s\n%s", o.CheckedBy, c, quote(o.Check.Message))
	}
	return nil
}
