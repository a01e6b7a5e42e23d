// Package fault decides whether a failure is the program's or the machine's.
//
// Work that runs programs and then judges or stores what they did is one attempt of
// [Repeat]. Whatever is used in that attempt reports to it through the context: a run
// by [Observe], anything else by [Spoil] or [Suspect].
//
//	What happened                                 The attempt
//	a build or a test that it used has changed    is repeated, whatever it found
//	the judge stood still as it timed a dialogue  is repeated, whatever it found
//	a run was disturbed                           is repeated if it failed
//	a program may have killed its own child       is repeated if it failed, but the last one stands
//	an inherited limit may be in the way          stands with a warning, and must not be cached
//
// If the last attempt would have to be repeated too, the result is an error that names
// the cause. So it is a JE, and like every error it is never cached.
package fault

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/judge/judge/runner"
)

const (
	maxAttempts = 3

	// pause lets a short event end before the next attempt.
	pause = 50 * time.Millisecond
)

// An Error says that the machine kept a program from being judged.
type Error struct{ cause string }

func (e *Error) Error() string {
	return fmt.Sprintf("%s (tried %d times)", e.cause, maxAttempts)
}

// Is reports whether err is the machine's fault, so that a later call may succeed.
func Is(err error) bool { return errors.As(err, new(*Error)) }

// An attempt collects what happens during one call of Repeat's function.
type attempt struct {
	last bool

	mu       sync.Mutex
	spoiled  string
	suspects []func() string
	lowLimit string
}

type attemptKey struct{}

// Repeat calls work, and again while the machine may have caused what it found. work
// reports whether it found a failure, as an error also is. lowLimit is a warning to give
// with a failure, or "". An error includes it.
func Repeat(ctx context.Context, work func(context.Context) (failed bool, err error)) (lowLimit string, err error) {
	for n := 1; ; n++ {
		a := &attempt{last: n == maxAttempts}
		failed, err := work(context.WithValue(ctx, attemptKey{}, a))
		if ctx.Err() != nil || Is(err) {
			return "", err
		}
		failed = failed || err != nil
		switch cause := a.cause(failed); {
		case cause == "" && (!failed || a.lowLimit == ""):
			return "", err
		case cause == "" && err == nil:
			return a.lowLimit, nil
		case cause == "":
			return "", fmt.Errorf("%w\n%s", err, a.lowLimit)
		case !a.last:
			time.Sleep(pause)
		case cause == cannotRun:
			return "", err
		case a.lowLimit != "":
			return "", &Error{cause + "; " + a.lowLimit}
		default:
			return "", &Error{cause}
		}
	}
}

// cause returns why the attempt must be repeated, or "".
func (a *attempt) cause(failed bool) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.spoiled != "" || !failed {
		return a.spoiled
	}
	for _, suspect := range a.suspects {
		if cause := suspect(); cause != "" {
			return cause
		}
	}
	return ""
}

func record(ctx context.Context, change func(*attempt)) {
	if a, ok := ctx.Value(attemptKey{}).(*attempt); ok {
		a.mu.Lock()
		defer a.mu.Unlock()
		change(a)
	}
}

// Spoil says that nothing found in the present attempt can be trusted, not even a success.
func Spoil(ctx context.Context, cause string) {
	record(ctx, func(a *attempt) { a.spoiled = cause })
}

// Suspect adds a check that is made if the present attempt fails. It returns what the
// machine did to cause that, or "".
func Suspect(ctx context.Context, check func() string) {
	record(ctx, func(a *attempt) { a.suspects = append(a.suspects, check) })
}

// cannotRun is the cause of an attempt in which the runner failed, as when its helper
// process is killed. The attempt's own error says more.
const cannotRun = "the runner failed"

// Observe reports the outcome of a run to the present attempt.
func Observe(ctx context.Context, r runner.Result, err error) {
	record(ctx, func(a *attempt) {
		cause := r.Disturbance
		switch {
		case err != nil && ctx.Err() == nil:
			cause = cannotRun
		case cause == "" && r.ChildKilled && !a.last: // if it always happens, the program does it
			cause = "a child process was killed"
		}
		if cause != "" {
			a.suspects = append(a.suspects, func() string { return cause })
		}
		if r.LowLimit != "" {
			a.lowLimit = Warning(r.LowLimit)
		}
	})
}

// Warning explains low limits, as the runner describes them.
func Warning(lowLimits string) string {
	return "this machine limits " + lowLimits + ", which can fail a correct program; start judge where that hard limit is higher"
}
