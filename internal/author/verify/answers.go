package verify

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

const (
	// Answers are nearly all the same if this share of at least so many tests has one answer.
	sameShare    = 0.85
	minSameTests = 5

	// shortAnswer is the size up to which blanks do not tell two answers apart.
	shortAnswer = 4096
	blanks      = " \t\r\n"
)

type answerInfo struct {
	Blank  bool
	Digest string
}

func hasStoredAnswer(t *test) bool { return t.Answer != nil }

// makeAnswers reads each test's answer, or has the reference write it.
func (v *verifier) makeAnswers(ctx context.Context) {
	p := v.problem
	s := step[answerInfo]{
		doing: "making answers",
		work:  func(t *test) (answerInfo, error) { return v.makeAnswer(ctx, t) },
		apply: func(t *test, answer answerInfo, err error) {
			if t.answer, t.usable = answer, err == nil; err != nil && t.Answer == nil && p.Reference != nil {
				v.reportError(checkReference, p.Reference.Name, t, err)
			} else if err != nil {
				v.reportError(checkAnswers, t.file(), t, err)
			}
		},
	}
	// Stored answers are a list of their own, so that a failing reference does not skip them.
	inParallel(splitBy(filter(v.tests, usable), hasStoredAnswer), func(_ int, tests []*test) { exclude(s.run(ctx, v, tests)) })

	tests := filter(v.tests, usable)
	if !v.answersAreOutputs() || len(tests) == 0 || slices.ContainsFunc(tests, func(t *test) bool { return !t.answer.Blank }) {
		return
	}
	switch {
	case p.Reference != nil && len(filter(tests, hasStoredAnswer)) < len(tests):
		v.reportSilentReference()
	case len(p.Checker.Tools) == 0: // a checker may need no answers
		v.report(Fault, checkAnswers, "tests", nil, "every answer is empty, so a program that prints nothing is accepted", "write the answers into the .ans files")
	}
}

// answersAreOutputs reports whether the checker reads what the program itself wrote, so
// that an answer can be tried as an output.
func (v *verifier) answersAreOutputs() bool { return v.suite.Kind.Output() == kind.ProgramOutput }

func (v *verifier) reportSilentReference() {
	v.report(Fault, checkReference, v.problem.Reference.Name, nil, "the reference prints nothing on every test", "make it read stdin and print its answer to stdout")
}

func (v *verifier) makeAnswer(ctx context.Context, t *test) (_ answerInfo, err error) {
	if t.contentKey, err = v.resultCache.ContentKey(ctx, t.Test); err != nil {
		return answerInfo{}, err
	}
	return memo.Do(v.stepCache, memo.Key("answer", t.contentKey), func() (info answerInfo, _ error) {
		tc, err := v.suite.Load(ctx, t.Test)
		if err != nil {
			return info, err
		}
		if tc.Answer.Size() <= shortAnswer {
			text, err := tc.Answer.ReadAll(ctx)
			if err != nil {
				return info, err
			}
			tc.Answer = testcase.Bytes(bytes.Join(bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(blanks, r) }), []byte(" ")))
		}
		if info.Blank, err = isBlank(ctx, tc.Answer); err == nil {
			info.Digest, err = tc.Answer.Digest()
		}
		return info, err
	})
}

// findSameAnswers warns if a program that prints one fixed answer would pass nearly every test.
func (v *verifier) findSameAnswers() {
	if !v.answersAreOutputs() || v.problem.Checker.AnswersMayFail {
		return
	}
	var tests []*test
	for _, same := range splitBy(filter(v.tests, usable), func(t *test) string { return t.input.Digest }) {
		tests = append(tests, same[0])
	}
	for _, same := range splitBy(tests, func(t *test) string { return t.answer.Digest }) {
		if len(tests) >= minSameTests && float64(len(same)) >= sameShare*float64(len(tests)) && !same[0].answer.Blank {
			v.report(Warning, checkAnswers, "tests", nil, fmt.Sprintf("%d of %d different inputs have the same answer", len(same), len(tests)),
				"add tests with other answers; random inputs often all fall in one case")
		}
	}
}

func isBlank(ctx context.Context, d testcase.Data) (bool, error) {
	data, release, err := d.Open(ctx)
	if err != nil {
		return false, err
	}
	defer release()
	for r := bufio.NewReader(data); ; {
		if c, err := r.ReadByte(); err == io.EOF {
			return true, nil
		} else if err != nil || strings.IndexByte(blanks, c) < 0 {
			return false, err
		}
	}
}

// A comparison is a stored answer, judged as an output against the reference's.
type comparison struct {
	Case   result.Case
	Silent bool // the reference printed nothing
}

// checkStoredAnswers excludes each test whose stored answer the reference disagrees
// with, as it would fail every right solution.
func (v *verifier) checkStoredAnswers(ctx context.Context, checkerKey string) {
	reference, tests := v.problem.Reference, filter(filter(v.tests, usable), hasStoredAnswer)
	if reference == nil || !v.answersAreOutputs() || len(tests) == 0 {
		return
	}
	referenceKey, err := v.suite.ProgramKey(ctx, "reference", reference)
	if err != nil {
		v.reportError(checkReference, reference.Name, nil, err)
		return
	}
	right, silent := 0, 0
	step[comparison]{
		doing: "checking stored answers",
		work: func(t *test) (comparison, error) {
			return memo.Do(v.stepCache, memo.Key("stored", referenceKey, checkerKey, t.contentKey), func() (comparison, error) { return v.compare(ctx, t) })
		},
		apply: func(t *test, found comparison, err error) {
			if found.Silent {
				silent++
			}
			switch {
			case err != nil:
				v.reportError(checkReference, reference.Name, t, err)
			case found.Case.Verdict != result.AC:
				t.usable = false
				v.report(Fault, checkAnswers, t.Answer.Path, t, "the stored answer is rejected against the reference's: "+found.Case.Message,
					"correct whichever is wrong; without the file, the reference gives the answer")
			default:
				right++
			}
		},
	}.run(ctx, v, tests)
	if silent == len(tests) && !slices.ContainsFunc(v.tests, func(t *test) bool { return t.Answer == nil && !t.answer.Blank }) {
		v.reportSilentReference()
	}
	v.summarise(checkAnswers, "the reference agrees with %s", countOf(right, len(tests), "stored answer"))
}

func (v *verifier) compare(ctx context.Context, t *test) (found comparison, _ error) {
	stored, err := v.suite.Load(ctx, t.Test)
	if err != nil {
		return found, err
	}
	unanswered := t.Test
	unanswered.Answer = nil
	solved, err := v.suite.Load(ctx, unanswered)
	if err == nil {
		found.Silent, err = isBlank(ctx, solved.Answer)
	}
	if err == nil {
		found.Case, err = v.checkOutput(ctx, solved, stored.Answer)
	}
	return found, err
}

// checkOutput is grade.Check without the excerpts, which are not worth caching.
func (v *verifier) checkOutput(ctx context.Context, tc testcase.Case, output testcase.Data) (result.Case, error) {
	c, err := grade.Check(ctx, v.suite, tc, output)
	c.Failure = nil
	return c, err
}
