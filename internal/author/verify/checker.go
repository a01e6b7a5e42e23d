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

// dummies are two submissions that no checker should accept: one prints nothing and one
// nonsense. They are programs, not texts, so that they can talk to an interactor too.
//
//go:embed dummies
var dummies embed.FS

// checkerName names what decides whether an output is right.
func (v *verifier) checkerName() string {
	if tools := v.suite.Tools(); len(tools) > 0 {
		return tools[0].Program.Name
	}
	return v.problem.Advice.CheckerFile
}

// tryChecker checks the stored answers, and that the problem's own checker or interactor
// accepts right outputs and rejects the dummies.
func (v *verifier) tryChecker(ctx context.Context) {
	name := v.checkerName()
	v.advance(0, 0, "building "+name)
	key, err := v.suite.CheckerKey(ctx)
	if err == nil {
		_, err = memo.Do(v.stepCache, memo.Key("builds", key), func() (bool, error) { return true, v.suite.BuildTools(ctx) })
	}
	if err != nil {
		v.reportError(checkChecker, name, nil, err)
		exclude(v.tests)
		return
	}
	tried := "silence and junk"
	if v.answersAreOutputs() {
		tried = "right, empty and junk output"
		v.checkOwnAnswers(ctx, key)
	}
	v.checkStoredAnswers(ctx, key)
	tests := filter(v.tests, usable)
	if len(tests) == 0 || len(v.suite.Tools()) == 0 {
		return
	}
	for _, t := range v.runDummy(ctx, "junk", tests) {
		v.report(Fault, checkChecker, name, t, "junk is accepted", "make it read and check all that the program prints")
	}

	// An empty output must be wrong only where the answer is not blank. If answers cannot
	// tell, as in a dialogue that may need no reply, it is a fault only if every test accepts it.
	asked, certain := filter(tests, func(t *test) bool { return !t.answer.Blank }), true
	if len(asked) == 0 || !v.answersAreOutputs() {
		asked, certain = tests, false
	}
	accepting, level := v.runDummy(ctx, "silent", asked), Warning
	if certain || len(accepting) == len(asked) {
		level = Fault
	}
	for _, t := range accepting {
		v.report(level, checkChecker, name, t, "a program that prints nothing is accepted", "make it reject an output that ends too soon")
	}
	v.summarise(checkChecker, "tried with %s on %s", tried, display.Count(len(tests), "test"))
}

// checkOwnAnswers excludes the tests whose own answer the problem's checker does not accept.
func (v *verifier) checkOwnAnswers(ctx context.Context, checkerKey string) {
	p := v.problem
	if len(p.Checker.Tools) == 0 {
		return
	}
	exclude(step[result.Case]{
		doing: "trying the checker",
		work: func(t *test) (result.Case, error) {
			if t.answer.Blank && t.Answer != nil && p.Reference == nil {
				return result.Case{Verdict: result.AC}, nil // a placeholder, for a checker that needs no answer
			}
			c, err := memo.Do(v.stepCache, memo.Key("accepts", checkerKey, t.contentKey), func() (result.Case, error) {
				tc, err := v.suite.Load(ctx, t.Test)
				if err != nil {
					return result.Case{}, err
				}
				return v.checkOutput(ctx, tc, tc.Answer)
			})
			if err != nil && p.Checker.AnswersMayFail { // the dummies will show whether it works at all
				return result.Case{Verdict: result.JE, Message: err.Error()}, nil
			}
			return c, err
		},
		apply: func(t *test, c result.Case, err error) {
			message := "the test's own answer is rejected: " + c.Message
			switch {
			case err != nil:
				t.usable = false
				v.reportError(checkChecker, v.checkerName(), t, err)
			case c.Verdict == result.AC:
			case p.Checker.AnswersMayFail:
				v.report(Warning, checkChecker, v.checkerName(), t, message, "correct the checker or the answer, unless answers are not meant as outputs")
			default:
				t.usable = false
				v.report(Fault, checkChecker, v.checkerName(), t, message, "correct the checker, or the answer if that is wrong")
			}
		},
	}.run(ctx, v, filter(v.tests, usable)))
}

// runDummy returns the tests that accept a dummy.
func (v *verifier) runDummy(ctx context.Context, name string, tests []*test) []*test {
	r, err := v.openRun(ctx, program.Spec{Name: name, FS: dummies, Path: "dummies/" + name}, v.problem.Limits)
	if err != nil {
		v.reportError(checkChecker, v.checkerName(), nil, err)
		return nil
	}
	v.judge(ctx, r, tests, overLimit)
	broken := filter(tests, func(t *test) bool { return r.errs[t.index] != nil })
	for _, t := range broken {
		v.reportError(checkChecker, v.checkerName(), t, fmt.Errorf("facing a %s program, %w", name, r.errs[t.index]))
	}
	if !v.answersAreOutputs() && len(broken) > 0 && len(broken) == countVerdicts(r.cases).Failed {
		exclude(tests) // the interactor has never rejected anything without failing
	}
	return filter(tests, func(t *test) bool { return r.cases[t.index].Verdict == result.AC })
}
