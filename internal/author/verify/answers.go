package verify

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// makeAnswers gives each test its answer.
func (v *verifier) makeAnswers(ctx context.Context) {
	p := v.problem
	// Stored answers go apart, so that they outlast a reference that fails.
	each(split(filter(v.tests, usable), func(t *test) bool { return t.Answer != nil }), func(_ int, tests []*test) {
		reached := v.sweep(ctx, tests, sweep{doing: "making answers", step: func(t *test) bool {
			err := v.makeAnswer(ctx, t)
			if t.usable = err == nil; err != nil && t.Answer == nil && p.Reference != nil {
				v.failed(checkReference, p.Reference.Name, t, err)
			} else if err != nil {
				v.failed(checkAnswers, t.source(), t, err)
			}
			return err != nil
		}})
		for _, t := range tests[len(reached):] {
			t.usable = false
		}
	})

	tests := filter(v.tests, usable)
	if !v.hasOwnOutput() || len(tests) == 0 || slices.ContainsFunc(tests, func(t *test) bool { return !t.blank }) {
		return
	}
	switch {
	case p.Reference != nil && slices.ContainsFunc(tests, func(t *test) bool { return t.Answer == nil }):
		v.reportSilence()
	case len(p.Checker.Tools) == 0: // a checker may need no answers
		v.report(Fault, checkAnswers, "tests", nil, "every answer is empty, so a program that prints nothing is accepted", "write the answers into the .ans files")
	}
}

// hasOwnOutput reports whether the checker reads what the program itself wrote, so
// that an answer can be tried as an output.
func (v *verifier) hasOwnOutput() bool { return v.suite.Kind.Output() == kind.ProgramOutput }

func (v *verifier) reportSilence() {
	v.report(Fault, checkReference, v.problem.Reference.Name, nil, "the reference prints nothing on every test", "make it read stdin and print its answer to stdout")
}

func (v *verifier) makeAnswer(ctx context.Context, t *test) (err error) {
	if t.content, err = v.memory.ContentKey(ctx, t.Test); err != nil {
		return err
	}
	t.blank, err = memo.Do(v.facts, memo.Key("blank", t.content), func() (bool, error) {
		tc, err := v.suite.Load(ctx, t.Test)
		if err != nil {
			return false, err
		}
		return blank(ctx, tc.Answer)
	})
	return err
}

func blank(ctx context.Context, d testcase.Data) (bool, error) {
	data, release, err := d.Open(ctx)
	if err != nil {
		return false, err
	}
	defer release()
	for r := bufio.NewReader(data); ; {
		if c, err := r.ReadByte(); err == io.EOF {
			return true, nil
		} else if err != nil || strings.IndexByte(" \t\r\n", c) < 0 {
			return false, err
		}
	}
}

// compareStored judges each stored answer as an output, against the reference's.
// A test with a wrong one would condemn every right solution, so it is set aside.
func (v *verifier) compareStored(ctx context.Context, checker string) {
	p := v.problem
	tests := filter(v.tests, func(t *test) bool { return t.usable && t.Answer != nil })
	if p.Reference == nil || !v.hasOwnOutput() || len(tests) == 0 {
		return
	}
	reference, err := v.suite.ProgramKey(ctx, "reference", p.Reference)
	if err != nil {
		v.failed(checkReference, p.Reference.Name, nil, err)
		return
	}
	var right, silent atomic.Int64
	v.sweep(ctx, tests, sweep{doing: "checking stored answers", step: func(t *test) bool {
		type comparison struct {
			Case   result.Case
			Silent bool // the reference printed nothing
		}
		found, err := memo.Do(v.facts, memo.Key("stored", reference, checker, t.content), func() (found comparison, _ error) {
			stored, err := v.suite.Load(ctx, t.Test)
			if err != nil {
				return found, err
			}
			unanswered := t.Test
			unanswered.Answer = nil
			solved, err := v.suite.Load(ctx, unanswered)
			if err == nil {
				found.Silent, err = blank(ctx, solved.Answer)
			}
			if err == nil {
				found.Case, err = v.check(ctx, solved, stored.Answer)
			}
			return found, err
		})
		if found.Silent {
			silent.Add(1)
		}
		switch {
		case err != nil:
			v.failed(checkReference, p.Reference.Name, t, err)
		case found.Case.Verdict != result.AC:
			t.usable = false
			v.report(Fault, checkAnswers, t.Answer.Path, t, "the stored answer is rejected against the reference's: "+found.Case.Message,
				"correct whichever is wrong; without the file, the reference gives the answer")
		default:
			right.Add(1)
		}
		return err != nil
	}})
	if int(silent.Load()) == len(tests) && !slices.ContainsFunc(v.tests, func(t *test) bool { return t.Answer == nil && !t.blank }) {
		v.reportSilence()
	}
	v.summarise(checkAnswers, "the reference agrees with %s", share(int(right.Load()), len(tests), "stored answer"))
}

// check judges an output, and keeps what is worth remembering.
func (v *verifier) check(ctx context.Context, tc testcase.Case, output testcase.Data) (result.Case, error) {
	c, err := grade.Check(ctx, v.suite, tc, output)
	c.Failure = nil
	return c, err
}
