package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
)

// maxProbeSize is the largest stored input on which the checkers are tried without its answer.
const maxProbeSize = units.MiB

// Compare compares an output with the answer, for a problem with no checker program.
func (s *Suite) Compare(rules problem.Rules, answer, output *io.SectionReader) (*checker.Difference, error) {
	c := &s.Problem.Checker
	diff, err := cmp.Or(rules.Compare, &c.Compare).Check(io.NewSectionReader(answer, 0, answer.Size()), output)
	if err == nil && diff == nil && c.Extra != nil {
		diff, err = c.Extra.Compare(answer, output)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot check the output: %w", err)
	}
	return diff, nil
}

// AskCheckers returns the lowest credit that one of the checker programs gives an output.
func (s *Suite) AskCheckers(ctx context.Context, rules problem.Rules, input, answer, output *io.SectionReader) (worst protocol.CheckResult, err error) {
	for i := range s.Problem.Checker.Tools {
		r, err := s.askChecker(ctx, Tool{"checker", &s.Problem.Checker.Tools[i]}, rules, input, answer, output)
		if err != nil {
			return worst, err
		}
		if i == 0 || r.Credit < worst.Credit {
			worst = r
		}
		if worst.Credit == 0 {
			break
		}
	}
	return worst, nil
}

func (s *Suite) askChecker(ctx context.Context, t Tool, rules problem.Rules, input, answer, output *io.SectionReader) (r protocol.CheckResult, err error) {
	if s.tryQuick(ctx, t.Role, &t.Program, func(q *program.Quick) bool {
		tool := s.withRules(t, q.Program, rules)
		tool.Limits = q.Limit(tool.Limits)
		r, err = tool.Check(ctx, input, answer, output)
		return err == nil && r.Accepted()
	}) {
		return r, nil
	}
	tool, err := s.prepare(ctx, t, rules)
	if err != nil {
		return protocol.CheckResult{}, err
	}
	return tool.Check(ctx, input, answer, output)
}

// AskCheckersAlone is AskCheckers for a case with no answer. They get an empty one, so a
// rejection may be for that alone. It therefore counts only if they say the same with the
// output as its own answer, against which any right output passes. If they fail, or say
// something else, nothing is decided.
func (s *Suite) AskCheckersAlone(ctx context.Context, tc testcase.Case, input, output *io.SectionReader) (r protocol.CheckResult, decided bool, err error) {
	if ok, err := s.ChecksAlone(ctx, tc); !ok || err != nil {
		return r, false, err
	}
	empty, _, _ := testcase.Data{}.Section(ctx)
	r, err = s.AskCheckers(ctx, tc.Rules, input, empty, output)
	if err != nil || r.Accepted() {
		return r, err == nil, ctx.Err()
	}
	// The checker gets a copy, as two descriptors of one file would share an offset.
	again, err := s.AskCheckers(ctx, tc.Rules, input, io.NewSectionReader(output, 0, output.Size()), output)
	return r, err == nil && again == r, ctx.Err()
}

// ChecksAlone reports whether the problem has checker programs that seem to need no
// answer. With its answer withheld, a stored test must still pass, and fail with an output
// that is nonsense. If there is no such test, the nonsense is tried on the input of other.
func (s *Suite) ChecksAlone(ctx context.Context, other testcase.Case) (bool, error) {
	c := &s.Problem.Checker
	if len(c.Tools) == 0 || s.Kind.Output() != kind.ProgramOutput {
		return false, nil
	}
	return s.checksAlone.get(ctx, func(ctx context.Context) (bool, error) {
		if err := s.BuildTools(ctx); err != nil {
			return false, err
		}
		accepts := func(tc testcase.Case, output testcase.Data) bool {
			r, err := s.checkData(ctx, testcase.Case{Input: tc.Input, Rules: tc.Rules}, output)
			return err == nil && r.Credit > 0
		}
		tests, nonsense := s.examples(maxProbeSize), testcase.Bytes([]byte("-987654321 nonsense\n"))
		for _, t := range tests {
			tc, err := s.Load(ctx, t)
			if err != nil {
				return false, err
			}
			if !accepts(tc, tc.Answer) || accepts(tc, nonsense) {
				return false, ctx.Err()
			}
		}
		return len(tests) > 0 || !c.AnswersMayFail && !accepts(other, nonsense), ctx.Err()
	})
}

// checkData judges an output that is not a submission's.
func (s *Suite) checkData(ctx context.Context, tc testcase.Case, data testcase.Data) (r protocol.CheckResult, err error) {
	_, err = fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		input, answer, release, err := tc.Open(ctx)
		if err != nil {
			return false, err
		}
		defer release()
		output, releaseOutput, err := data.Section(ctx)
		if err != nil {
			return false, err
		}
		defer releaseOutput()
		if len(s.Problem.Checker.Tools) > 0 {
			r, err = s.AskCheckers(ctx, tc.Rules, input, answer, output)
			return !r.Accepted(), err
		}
		diff, err := s.Compare(tc.Rules, answer, output)
		if r = (protocol.CheckResult{Credit: 1}); diff != nil {
			r = protocol.CheckResult{Message: diff.Message}
		}
		return diff != nil, err
	})
	return r, err
}
