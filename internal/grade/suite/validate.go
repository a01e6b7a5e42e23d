package suite

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

const (
	// icpcValid is the exit code with which an ICPC validator accepts.
	icpcValid = 42

	// pastedSize is the largest input that is tidied in memory.
	pastedSize = 16 * units.MiB
)

// Validate returns why input cannot be a test of the group, or "" if it can. With
// no validator, any input can. A validator that aborts has only said "invalid",
// but one that breaks a limit has failed.
func (s *Suite) Validate(ctx context.Context, input Data, group string) (reason string, err error) {
	for i := range s.Problem.Validators {
		c := call{role: "validator", spec: &s.Problem.Validators[i], args: s.Problem.Group(group).ValidatorArgs, stdin: input}
		if own := input.rules.ValidatorArgs; own != nil {
			c.args = own[i]
		}
		result, stderr, err := s.run(ctx, c, nil)
		switch {
		case err != nil:
			return "", err
		case result.Status == runner.OK && s.Problem.ValidatorProtocol == problem.ICPC:
			return fmt.Sprintf("%s ended with exit code 0, where %d means valid", c, icpcValid), nil
		case result.Status == runner.OK, result.Status == runner.Failed && result.ExitCode == icpcValid:
		case result.Status == runner.Failed, result.Status == runner.Signaled:
			return cmp.Or(stderr, fmt.Sprintf("%s gave no reason: %s", c, ending.Describe(result, s.limits))), nil
		default:
			return "", s.fault(c, result, stderr)
		}
	}
	return "", nil
}

// ValidateTyped validates an input that a person typed or pasted, and returns the form of
// it that the reason is about. Stray blanks are trimmed only from an input that is
// invalid with them, so one whose blanks matter is never altered.
func (s *Suite) ValidateTyped(ctx context.Context, input Data, group string) (admitted Data, reason string, err error) {
	reason, err = s.Validate(ctx, input, group)
	if reason == "" || input.Size() > pastedSize {
		return input, reason, err
	}
	var text bytes.Buffer
	if err := input.Copy(ctx, &text); err != nil {
		return Data{}, "", err
	}
	if trimmed := trimBlanks(text.Bytes()); !bytes.Equal(trimmed, text.Bytes()) {
		input = Bytes(trimmed)
		reason, err = s.Validate(ctx, input, group)
	}
	return input, reason, err
}

// vet keeps a built-in reference from a file that a user has dropped among the
// tests, if that is invalid: the answer would be nonsense, and the verdict false.
func (s *Suite) vet(ctx context.Context, t problem.Test, input Data) error {
	if s.Problem.Reference.Builtin == "" || t.Input == nil || t.Input.Disk == "" {
		return nil
	}
	_, reason, err := s.ValidateTyped(ctx, input, t.Group)
	if reason != "" {
		return fmt.Errorf("%s is not a valid input: %s", t.Input.Disk, reason)
	}
	return err
}

// trimBlanks forgives a typed file the blanks at its line ends and at its end.
func trimBlanks(text []byte) []byte {
	var trimmed []byte
	for line := range bytes.Lines(bytes.TrimRight(text, " \t\n")) {
		trimmed = append(append(trimmed, bytes.TrimRight(line, " \t\n")...), '\n')
	}
	return trimmed
}
