package verify

import (
	"context"
	"embed"
	"fmt"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// probes print nothing, and junk. As programs, they can also face an interactor.
//
//go:embed probes
var probes embed.FS

// tryChecker holds the stored answers and the problem's own checker or interactor
// to account. Comparing outputs needs no trial.
func (v *verifier) tryChecker(ctx context.Context) {
	p := v.problem
	v.advance(0, 0, "building "+v.checkerName())
	key, err := v.suite.CheckerKey(ctx)
	if err == nil {
		_, err = memo.Do(v.facts, memo.Key("builds", key), func() (bool, error) { return true, v.suite.BuildTools(ctx) })
	}
	if err != nil {
		v.failed(checkChecker, v.checkerName(), nil, err)
		for _, t := range v.tests {
			t.usable = false
		}
		return
	}
	if len(p.Checker.Tools) > 0 && v.hasOwnOutput() {
		v.offerAnswers(ctx, key)
	}
	v.compareStored(ctx, key)
	tests := filter(v.tests, usable)
	if len(tests) == 0 || len(v.suite.Tools()) == 0 {
		return
	}
	junk := v.offer(ctx, "junk", tests)
	for _, t := range junk {
		v.report(Fault, checkChecker, v.checkerName(), t, "junk is accepted", "make it read and check all that the program prints")
	}

	// An empty answer says that an empty output may be right. An interactor has no
	// such word, and a dialogue may be over before it starts.
	speaking := filter(tests, func(t *test) bool { return !t.blank })
	if len(speaking) == 0 || !v.hasOwnOutput() {
		speaking = tests
	}
	silent := v.offer(ctx, "silent", speaking)
	level := Fault
	if len(silent) < len(speaking) && (!v.hasOwnOutput() || speaking[0].blank) {
		level = Warning
	}
	for _, t := range silent {
		v.report(level, checkChecker, v.checkerName(), t, "a program that prints nothing is accepted", "make it reject an output that ends too soon")
	}
	v.summarise(checkChecker, "tried with right, empty and junk output on %s", display.Count(len(tests), "test"))
	if !v.hasOwnOutput() {
		v.summarise(checkChecker, "tried with silence and junk on %s", display.Count(len(tests), "test"))
	}
}

// offerAnswers sets aside the tests whose own answer the checker does not accept.
func (v *verifier) offerAnswers(ctx context.Context, checker string) {
	tests := filter(v.tests, usable)
	reached := v.sweep(ctx, tests, sweep{doing: "trying the checker", step: func(t *test) bool {
		if t.blank && t.Answer != nil && v.problem.Reference == nil {
			return false // a placeholder, for a checker that needs no answer
		}
		c, err := memo.Do(v.facts, memo.Key("accepts", checker, t.content), func() (result.Case, error) {
			tc, err := v.suite.Load(ctx, t.Test)
			if err != nil {
				return result.Case{}, err
			}
			return v.check(ctx, tc, tc.Answer)
		})
		if err != nil && v.problem.Checker.AnswersMayFail {
			c.Verdict, c.Message, err = result.JE, err.Error(), nil // the probes tell whether it works at all
		}
		if t.usable = err == nil && c.Verdict == result.AC; err != nil {
			v.failed(checkChecker, v.checkerName(), t, err)
		} else if !t.usable && v.problem.Checker.AnswersMayFail {
			t.usable = true
			v.report(Warning, checkChecker, v.checkerName(), t, "the test's own answer is rejected: "+c.Message, "correct the checker or the answer, unless answers are not meant as outputs")
		} else if !t.usable {
			v.report(Fault, checkChecker, v.checkerName(), t, "the test's own answer is rejected: "+c.Message, "correct the checker, or the answer if that is wrong")
		}
		return err != nil
	}})
	for _, t := range tests[len(reached):] {
		t.usable = false
	}
}

// offer runs a probe, and returns the tests that accept it.
func (v *verifier) offer(ctx context.Context, name string, tests []*test) []*test {
	prog, err := v.suite.Builder.Open(program.Spec{Name: name, FS: probes, Path: "probes/" + name})
	var r *run
	if err == nil {
		r, err = v.start(ctx, prog, v.problem.Limits)
	}
	if err != nil {
		v.failed(checkChecker, v.checkerName(), nil, err)
		return nil
	}
	r.judge(ctx, tests, costly)
	broken := filter(tests, func(t *test) bool { return r.errs[t.at] != nil })
	for _, t := range broken {
		v.failed(checkChecker, v.checkerName(), t, fmt.Errorf("facing a %s program, %w", name, r.errs[t.at]))
	}
	if !v.hasOwnOutput() && len(broken) > 0 && len(broken) == tally(r.cases).Failed {
		for _, t := range tests {
			t.usable = false // the interactor was never seen to work
		}
	}
	return filter(tests, func(t *test) bool { return r.cases[t.at].Verdict == result.AC })
}
