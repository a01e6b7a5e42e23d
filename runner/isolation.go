package runner

import (
	"errors"
	"fmt"

	"github.com/judge/judge/runner/internal/sandbox"
)

// An Isolation is how far a program is kept from the rest of the machine.
type Isolation string

// The levels of isolation. At Full and Basic a program reads only the system's
// libraries and what it is shown, writes only to its scratch folder, has no
// network, and cannot signal or trace a process outside its run.
const (
	Auto  Isolation = "auto"  // the best that works; so is the empty Isolation
	Full  Isolation = "full"  // namespaces and seccomp; needs root or user namespaces
	Basic Isolation = "basic" // Landlock and seccomp; names and sizes of other files stay visible
	None  Isolation = "none"  // limits only; not a security boundary
)

// An UnavailableError says why a level of isolation is not available on this machine.
type UnavailableError struct {
	Isolation Isolation
	Cause     error
	Fix       string // how to get the level, as a sentence
}

func (e *UnavailableError) Error() string {
	return fmt.Sprintf("isolation %s is not available: %v. %s", e.Isolation, e.Cause, e.Fix)
}

func (e *UnavailableError) Unwrap() error { return e.Cause }

// open returns a pool at the level asked for, or for Auto at the best level.
func open(want Isolation) (*sandbox.Pool, Isolation, error) {
	switch want {
	case Auto, "":
		for _, level := range []Isolation{Full, Basic} {
			pool, _, err := open(level)
			if _, unavailable := errors.AsType[*UnavailableError](err); !unavailable {
				return pool, level, err
			}
		}
		return open(None)
	case Full, Basic, None:
		pool, err := sandbox.Open(sandbox.Config{Level: sandbox.Level(want)})
		if e, ok := errors.AsType[*sandbox.UnavailableError](err); ok {
			err = &UnavailableError{Isolation: want, Cause: e.Cause, Fix: e.Fix}
		}
		return pool, want, err
	}
	return nil, "", fmt.Errorf("unknown isolation %q: use auto, full, basic or none", want)
}
