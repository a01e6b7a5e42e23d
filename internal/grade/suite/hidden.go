package suite

import (
	"errors"
	"syscall"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// A buildError arose before one of the problem's programs was given any input.
type buildError struct{ error }

func (e buildError) Unwrap() error { return e.error }

func asBuildError(err error) error {
	if err == nil {
		return nil
	}
	return buildError{err}
}

// HiddenError marks an error in handling a hidden input for redaction, unless it cannot
// quote the input. failed says what failed, as "cannot make test late/1".
func HiddenError(failed string, err error) error {
	if err == nil || errors.As(err, new(buildError)) {
		return err
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return &result.HiddenError{Err: err, Redacted: failed + ": " + errno.Error()}
	}
	return &result.HiddenError{Err: err, Redacted: failed + ": the cause is not shown, because it may quote a hidden test"}
}

// testError returns err, marked if test t is hidden.
func (s *Suite) testError(t problem.Test, err error) error {
	if err == nil || !s.Problem.Group(t.Group).Hidden {
		return err
	}
	return HiddenError("cannot load test "+display.Escape(t.Name), err)
}
