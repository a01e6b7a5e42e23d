package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

const (
	bruteRole = "brute force"

	// bruteFactor is how many times the time limit a brute force has.
	bruteFactor = 10

	// Where the answer can be had without the brute force, that gets only inputs of up
	// to quickSize, and quickTime for each.
	quickSize, quickTime = 4 * units.KiB, time.Second
)

// An unfinished is the error of a brute force that broke a limit.
type unfinished string

func (u unfinished) Error() string { return string(u) }

// A BruteCrash is the error of a brute force that ended with a signal or an exit code.
type BruteCrash struct{ error }

// gaveUp reports whether err says that a brute force ran, but gave no answer.
func gaveUp(err error) bool {
	return errors.As(err, new(unfinished)) || errors.As(err, new(BruteCrash))
}

// A Contradiction is the error of a brute force whose output is wrong for a stored answer.
type Contradiction struct {
	Test   problem.Test
	Case   testcase.Case
	Output testcase.Data

	message string
}

func (c *Contradiction) Error() string { return c.message }

// MayUseStreams reports whether prog may use stdin and stdout even when it is judged, although
// the problem names files. Only the brute force may, as [Suite.Open] returns it.
func (s *Suite) MayUseStreams(prog *program.Program) bool {
	if !s.Problem.IO.UsesFiles() || s.Problem.Brute == nil {
		return false
	}
	brute, _ := s.Open(bruteRole, s.Problem.Brute) // if that fails, prog is another
	return prog == brute
}

func (s *Suite) bruteLimits(brute *program.Program, cpu time.Duration) runner.Limits {
	limits := s.limits
	limits.CPU = cmp.Or(cpu, bruteFactor*s.Problem.GivenTimeLimit, bruteFactor*s.LimitsFor(brute.Language()).Time)
	limits.Wall = limits.CPU*3/2 + time.Second
	return limits
}

// CheckBrute returns a [*Contradiction] if the solver is a brute force that gets one of the
// smallest stored tests wrong. No answer of a brute force is used before this has passed.
func (s *Suite) CheckBrute(ctx context.Context) error {
	if !s.BruteSolves() {
		return nil
	}
	_, err := s.bruteChecked.get(ctx, func(ctx context.Context) (bool, error) { return true, s.checkBrute(ctx, quickTime) })
	return err
}

// RecheckBrute is CheckBrute for a brute force that took this long on another input, and so
// may need more time for the stored tests than it has had.
func (s *Suite) RecheckBrute(ctx context.Context, took time.Duration) error {
	if 2*took <= quickTime {
		return nil
	}
	return s.checkBrute(ctx, (2 * took).Round(quickTime))
}

func (s *Suite) checkBrute(ctx context.Context, cpu time.Duration) error {
	if s.Problem.Checker.Missing() { // a right output may differ from the stored one
		return nil
	}
	tests := s.examples(quickSize)
	errs := make([]error, len(tests))
	var runs errgroup.Group
	runs.SetLimit(2)
	for i, t := range tests {
		runs.Go(func() error { errs[i] = s.checkBruteOn(ctx, t, cpu); return nil })
	}
	_ = runs.Wait()
	return cmp.Or(errs...)
}

func (s *Suite) checkBruteOn(ctx context.Context, t problem.Test, cpu time.Duration) error {
	tc, err := s.Load(ctx, t)
	if err != nil {
		return err
	}
	c := call{role: bruteRole, spec: s.Problem.Brute}
	output, err := s.cachedAnswer(ctx, c, cpu, t, tc)
	if gaveUp(err) {
		return nil // even a sample may be too large for it
	} else if err != nil {
		return err
	}
	r, err := s.checkData(ctx, tc, output)
	if err != nil || r.Credit > 0 {
		return err
	}
	message := fmt.Sprintf("%s contradicts the stored answer of test %s: %s\ncorrect whichever is wrong", c, display.Escape(t.Name), quote(r.Message))
	if len(s.Problem.Checker.Tools) == 0 {
		message += "; if both are right, give --checker PROGRAM or --tolerance X"
	}
	return &Contradiction{Test: t, Case: tc, Output: output, message: message}
}
