package suite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/runner"
)

const (
	// icpcValid is the exit code with which an ICPC validator accepts.
	icpcValid = 42
	// maxTrimmed is the largest input whose stray blanks are trimmed, in memory.
	maxTrimmed = 16 * units.MiB
)

// Validate returns why the input of tc cannot be a test of the group, or "" if it
// can. The spec and each validator must agree, also by the rules of each group that
// includes this one. With none of them, any input can.
func (s *Suite) Validate(ctx context.Context, tc testcase.Case, group string) (reason string, err error) {
	ownArgs := s.Problem.Group(group).ValidatorArgs
	return s.ValidateInEach(group, func(name string) (reason string, err error) {
		reason, err = s.askSpec(ctx, tc, name)
		if reason != "" || err != nil || name != group && slices.Equal(s.Problem.Group(name).ValidatorArgs, ownArgs) {
			return reason, err
		}
		return s.askValidators(ctx, tc, name)
	})
}

// ValidateInEach calls validate for a group and then for each that includes it, until one
// gives a reason or fails.
func (s *Suite) ValidateInEach(group string, validate func(group string) (reason string, err error)) (reason string, err error) {
	if reason, err = validate(group); reason != "" || err != nil {
		return reason, err
	}
	for _, name := range s.Problem.Including(group) {
		if reason, err = validate(name); reason != "" {
			return fmt.Sprintf("group %q includes %q, and refuses it: %s", name, group, reason), err
		} else if err != nil {
			return "", err
		}
	}
	return "", nil
}

func (s *Suite) askSpec(ctx context.Context, tc testcase.Case, group string) (reason string, err error) {
	return s.ValidateBySpec(ctx, tc, group, nil)
}

// ValidateBySpec is Validate by the spec alone. seen, if set, is told what the input holds.
func (s *Suite) ValidateBySpec(ctx context.Context, tc testcase.Case, group string, seen spec.Observer) (reason string, err error) {
	rules := s.Problem.SpecOf(group)
	if rules == nil {
		return "", nil
	}
	input, release, err := tc.Input.Open(ctx)
	if err != nil {
		return "", err
	}
	defer release()
	err = rules.Read(ctx, input, seen)
	if errors.As(err, new(*spec.Invalid)) {
		return quote(err.Error()), nil
	}
	return "", err
}

func (s *Suite) askValidators(ctx context.Context, tc testcase.Case, group string) (reason string, err error) {
	for i := range s.Problem.Validators {
		if reason, err = s.ValidateBy(ctx, i, tc, group); reason != "" || err != nil {
			break
		}
	}
	return reason, err
}

// ValidateBy is Validate by one of the problem's validators. One that aborts has only
// said "invalid", but one that breaks a limit has failed.
func (s *Suite) ValidateBy(ctx context.Context, validator int, tc testcase.Case, group string) (reason string, err error) {
	lowLimit, err := fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		reason, err = s.validate(ctx, validator, tc, group)
		return reason != "", err
	})
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(reason + "\n" + lowLimit), nil
}

func (s *Suite) validatorCall(validator int, tc testcase.Case, group string) call {
	c := call{role: "validator", spec: &s.Problem.Validators[validator], args: s.Problem.Group(group).ValidatorArgs, stdin: tc.Input}
	if own := tc.Rules.ValidatorArgs; own != nil {
		c.args = own[validator]
	}
	c.args, c.files = slices.Concat(c.args, tc.Rules.ProgramArgs), tc.Rules.Files
	return c
}

func (s *Suite) validate(ctx context.Context, validator int, tc testcase.Case, group string) (reason string, err error) {
	c := s.validatorCall(validator, tc, group)
	var run runner.Result
	var stderr *spool.Tail
	if !s.tryQuick(ctx, c.role, c.spec, func(q *program.Quick) bool {
		c := c
		c.quick = q
		run, stderr, err = s.call(ctx, c, nil)
		// Many validators refuse with assert.
		return err == nil && (run.Status == runner.OK || run.Status == runner.Failed || run.Status == runner.Signaled && run.Signal == syscall.SIGABRT)
	}) {
		run, stderr, err = s.call(ctx, c, nil)
	}
	switch {
	case err != nil:
		return "", err
	case run.Status == runner.OK && s.Problem.ValidatorProtocol == problem.ICPC:
		return fmt.Sprintf("%s ended with exit code 0, where %d means valid", c, icpcValid), nil
	case run.Status == runner.OK, run.Status == runner.Failed && run.ExitCode == icpcValid:
		return "", nil
	case run.Status == runner.Failed, run.Status == runner.Signaled:
		return cmp.Or(quote(string(stderr.Bytes())), fmt.Sprintf("%s gave no reason: %s", c, ending.Describe(run, s.limits))), nil
	}
	return "", s.runError(c, run, stderr)
}

// ValidateTyped is Validate for an input that a person typed or pasted. If that is
// invalid as it stands, it is tried again without trailing blanks, so an input whose
// blanks matter is never changed. It returns the case that it validated last.
func (s *Suite) ValidateTyped(ctx context.Context, tc testcase.Case, group string) (_ testcase.Case, reason string, err error) {
	return validateTyped(ctx, tc, group, s.Validate)
}

type validateFunc func(ctx context.Context, tc testcase.Case, group string) (reason string, err error)

func validateTyped(ctx context.Context, tc testcase.Case, group string, validate validateFunc) (_ testcase.Case, reason string, err error) {
	reason, err = validate(ctx, tc, group)
	if reason == "" || tc.Input.Size() > maxTrimmed {
		return tc, reason, err
	}
	text, err := tc.Input.ReadAll(ctx)
	if err != nil {
		return testcase.Case{}, "", err
	}
	if trimmed := trimBlanks(text); !bytes.Equal(trimmed, text) {
		tc = tc.WithInput(trimmed)
		reason, err = validate(ctx, tc, group)
	}
	return tc, reason, err
}

// validateForBuiltin refuses an invalid file that a user has put among the tests of a
// built-in reference. Its answer would be nonsense, and the verdict wrong.
func (s *Suite) validateForBuiltin(ctx context.Context, solver *program.Spec, t problem.Test, tc testcase.Case) error {
	if solver.Builtin == "" || t.Input == nil || t.Input.Disk == "" {
		return nil
	}
	_, reason, err := validateTyped(ctx, tc, t.Group, s.askValidators)
	if reason != "" {
		return fmt.Errorf("%s is not a valid input: %s", t.Input.Disk, reason)
	}
	return err
}

// trimBlanks drops the blanks at the end of each line, and blank lines at the end.
func trimBlanks(text []byte) []byte {
	var trimmed []byte
	for line := range bytes.Lines(bytes.TrimRight(text, " \t\n")) {
		trimmed = append(append(trimmed, bytes.TrimRight(line, " \t\n")...), '\n')
	}
	return trimmed
}
