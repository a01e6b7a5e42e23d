package supply

import (
	"context"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program/kit"
)

// checkValidators finds out whether a validator tells a valid input from another. One that
// accepts nonsense vouches for nothing.
func (s *Supply) checkValidators(ctx context.Context) error {
	p := s.suite.Problem
	nonsense := testcase.Case{Input: testcase.Bytes([]byte("?! -1x\n\n\x01 ~\n")), Rules: s.groups[0].rules}
	for i := range p.Validators {
		reason, err := s.suite.ValidateBy(ctx, i, nonsense, s.groups[0].Name)
		if err != nil {
			return err
		}
		s.validator = s.validator || reason != ""
	}
	return nil
}

// Validates reports whether the spec or a validator vouches for an input that it accepts.
func (s *Supply) Validates() bool { return s.validator || s.suite.Problem.InputSpec != nil }

// accepts reports whether an input is valid for a group.
func (s *Supply) accepts(ctx context.Context, tc testcase.Case, group string) bool {
	return s.refusal(ctx, tc, group) == ""
}

// refusal returns why an input is not valid for a group, or "". A validator that breaks a limit
// on a wild input has not accepted it.
func (s *Supply) refusal(ctx context.Context, tc testcase.Case, group string) string {
	reason, err := s.validate(ctx, tc, group)
	if err != nil {
		return err.Error()
	}
	return reason
}

func (s *Supply) validate(ctx context.Context, tc testcase.Case, group string) (reason string, err error) {
	builtin := s.builtinValidator()
	if builtin == nil {
		return s.suite.Validate(ctx, tc, group)
	}
	if reason, err := s.suite.ValidateBySpec(ctx, tc, group, nil); reason != "" || err != nil {
		return reason, err
	}
	text, err := tc.Input.ReadAll(ctx)
	if err != nil {
		return "", err
	}
	if _, refused := kit.Validate(text, builtin); refused != nil {
		reason = refused.Error()
	}
	return reason, ctx.Err()
}

// builtinValidator returns the problem's only validator if it is built in, or nil. Calling
// that is a thousand times quicker than starting a process.
func (s *Supply) builtinValidator() func(*kit.Reader) {
	validators := s.suite.Problem.Validators
	for _, b := range s.suite.Builder.Builtins {
		if len(validators) == 1 && validators[0].Builtin == b.ID+"/validate" {
			return b.Validate
		}
	}
	return nil
}
