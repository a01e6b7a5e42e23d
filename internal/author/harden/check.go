package harden

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

const (
	// bruteTime is the brute force's time limit, as in add and verify.
	// After bruteTimeouts, it gets a tenth of that on a large input.
	bruteTime, bruteTimeouts = time.Second, 2

	// repeats is how many more times a program must fail on an input for that to count.
	repeats = 3

	// timeMargin is how many times its limit a program must need for a TLE to count.
	timeMargin = 1.5
)

// propose chooses tests and checks them, and again while a check fails. It compares inputs
// only until comparing ends. If ctx ends, the plan holds what has passed the checks.
func (s *session) propose(ctx, comparing context.Context) []choice {
	targets := s.sortedTargets()
	for ctx.Err() == nil {
		s.Progress("choosing tests")
		plan := choose(targets, trials{ctx: comparing, session: s})
		if s.catchesMore(comparing, plan, targets) {
			continue
		}
		s.Progress("checking the new tests")
		if s.check(ctx, plan) {
			return plan
		}
	}
	return choose(targets, confirmations{})
}

// catchesMore tries the plan on the targets that nothing has caught, and reports whether it
// catches one. A search that was cut short may not have come to those inputs.
func (s *session) catchesMore(ctx context.Context, plan []choice, targets []*target) bool {
	var more atomic.Bool
	_ = s.each(ctx, len(targets), func(i int) error { // ctx only limits how many are tried
		t := targets[i]
		if len(t.catchers()) == 0 && slices.ContainsFunc(plan, func(c choice) bool { return s.catches(ctx, t, c.place) }) && len(t.catchers()) > 0 {
			more.Store(true)
		}
		return nil
	})
	return more.Load()
}

// check reports whether every input of the plan is fit to be a test, and surely catches its targets.
// What fails is recorded, so that the next plan does without it.
func (s *session) check(ctx context.Context, plan []choice) bool {
	var quick, slow []func() bool
	// Small inputs go first, so that most are checked if there is little time.
	for _, c := range slices.SortedFunc(slices.Values(plan), func(a, b choice) int { return comparePlaces(a.place, b.place) }) {
		quick = append(quick, func() bool { return s.checkPlace(ctx, c.place) })
		for i, t := range c.targets {
			confirm := func() bool { return s.confirm(ctx, t, c.place, i == 0 && t.kind == KindMutant) }
			if t.verdictAt(c.place) == result.TLE && t.kind == KindMutant {
				slow = append(slow, confirm)
			} else {
				quick = append(quick, confirm)
			}
		}
	}
	checks := append(quick, slow...)
	var failed atomic.Bool
	err := s.each(ctx, len(checks), func(i int) error {
		if !checks[i]() {
			failed.Store(true)
		}
		return nil
	})
	return err == nil && !failed.Load()
}

// checkPlace reports whether every original passes the input of p, and the brute force agrees.
func (s *session) checkPlace(ctx context.Context, p *place) bool {
	if p.checked.Load() {
		return true
	}
	in, err := s.load(ctx, p)
	fit := in != nil
	for _, o := range s.originals {
		if fit && !o.leftOut.Load() {
			fit, err = memo.Do(s.table, memo.Key("passes", o.key, in.digest), func() (bool, error) { return s.passesSurely(ctx, o, in) })
		}
	}
	if fit {
		in.bruteAgrees, err = s.askBrute(ctx, in)
	}
	if ctx.Err() != nil {
		return false
	}
	if err != nil {
		s.warnOnce("check", "an input could not be checked", err)
	}
	fit = fit && err == nil
	p.checked.Store(fit)
	p.refused.Store(!fit)
	return fit
}

// passesSurely reports whether o passes an input under the real limits. If it breaks one only
// at times, the input is not fit. If it always does, that is a conflict.
func (s *session) passesSurely(ctx context.Context, o *original, in *input) (bool, error) {
	c, err := s.baseline(ctx, o, in)
	if err != nil || c.Verdict == result.AC {
		return err == nil, err
	}
	if c, err = grade.Test(ctx, s.suite, o.prog, o.limits, in.Case); err != nil || c.Verdict == result.AC {
		s.note("An input was passed over, because %s comes close to a limit on it.", o.prog.Name())
		return false, s.hide(in, err)
	}
	for _, t := range slices.Backward(s.tests) {
		old, err := s.loadTest(ctx, t)
		if err != nil {
			return false, err
		}
		if base, err := s.baseline(ctx, o, old); err != nil {
			return false, err
		} else if base.Verdict != result.AC {
			s.leaveOut(o, base.Verdict, t.Name)
			return true, nil
		}
	}
	return false, s.conflict(ctx, failure{prog: o.prog, limits: o.limits, in: in, result: c})
}

// askBrute reports whether the brute force finishes, and agrees with the answer. If it disagrees,
// that is a conflict. On an interactive problem it is not asked, as it may make too many queries.
func (s *session) askBrute(ctx context.Context, in *input) (agrees bool, err error) {
	p := s.suite.Problem
	if p.Brute == nil || s.suite.BruteSolves() || s.suite.Kind.Output() != kind.ProgramOutput {
		return s.suite.BruteSolves(), nil
	}
	brute, err := s.suite.Build(ctx, "brute force", p.Brute)
	if err != nil {
		return false, err
	}
	key, err := brute.Key(ctx)
	if err != nil {
		return false, err
	}
	return memo.Do(s.table, memo.Key("brute", key, in.digest), func() (bool, error) {
		limits := p.Limits
		limits.Time, limits.Memory = bruteTime, max(limits.Memory, units.GiB)
		if in.large() && s.bruteTimeouts.Load() >= bruteTimeouts {
			limits.Time /= 10
		}
		c, err := grade.Test(ctx, s.suite, brute, limits, in.Case)
		if c.Verdict == result.TLE {
			s.bruteTimeouts.Add(1)
		}
		if err == nil && c.Verdict == result.WA {
			err = s.conflict(ctx, failure{prog: brute, limits: limits, brute: true, in: in, result: c})
		}
		return c.Verdict == result.AC, s.hide(in, err)
	})
}

// confirm reports whether the input of p surely catches t, and records the outcome.
func (s *session) confirm(ctx context.Context, t *target, p *place, lead bool) bool {
	var o outcome
	in, err := s.load(ctx, p)
	if in != nil {
		key := memo.Key("confirmed", t.key, in.digest, in.Group, strconv.FormatBool(lead))
		o, err = memo.Do(s.table, key, func() (outcome, error) { return t.confirm(ctx, in, lead) })
		err = s.hide(in, err)
	}
	if s.targetError(ctx, t, err) != nil && ctx.Err() != nil {
		return false
	}
	if !o.Caught {
		t.setOutcome(p, o)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.confirmed[p] = o
	return o.Caught
}

// failsSurely returns the outcome of a program that fails on an input every time, and not for
// lack of a little time.
func (s *session) failsSurely(ctx context.Context, prog *program.Program, limits problem.Limits, in *input) (o outcome, _ error) {
	limits.Time = time.Duration(timeMargin * float64(limits.Time))
	for range repeats {
		c, err := grade.Test(ctx, s.suite, prog, limits, in.Case)
		if err != nil || c.Verdict == result.AC {
			return outcome{}, err
		}
		// Neither time limit counts the wait for a core, so one such run is enough. A C program
		// that overruns an array often hangs, and each repeat would take the whole wall limit.
		if o = outcomeOf(c); c.Verdict == result.TLE {
			break
		}
	}
	return o, nil
}

// regrade finds what each test of the plan does to each submission.
func (s *session) regrade(ctx context.Context, plan []choice) {
	targets := slices.DeleteFunc(s.sortedTargets(), func(t *target) bool { return !t.isWhole() })
	s.regraded = nil == s.each(ctx, len(targets)*len(plan), func(i int) error {
		// The search does not tell: it may have passed in a warm run, or skipped a group that it had lost.
		s.confirm(ctx, targets[i/len(plan)], plan[i%len(plan)].place, false)
		return nil
	})
}
