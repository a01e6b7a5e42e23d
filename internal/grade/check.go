package grade

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/result"
)

// messageBytes is how much of a tool's message goes into Case.Message.
const messageBytes = 240

// Check judges an output that no program has just written, such as a stored answer.
// The verdict is AC or WA, and an error is the checker's failure.
func Check(ctx context.Context, s *suite.Suite, tc testcase.Case, output testcase.Data) (c result.Case, err error) {
	if s.Kind.Output() == kind.NoOutput {
		return result.Case{}, fmt.Errorf("problem %q is %s, so there is no output to check", s.Problem.ID, s.Kind.Name())
	}
	_, err = fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		got, release, err := output.Section(ctx)
		if err != nil {
			return false, err
		}
		defer release()
		c, err = check(ctx, s, tc, got)
		return c.Verdict != result.AC, err
	})
	return c, err
}

// check asks the problem's checkers. If it has none, it compares the output with the answer.
func check(ctx context.Context, s *suite.Suite, tc testcase.Case, output *io.SectionReader) (result.Case, error) {
	input, answer, release, err := tc.Open(ctx)
	if err != nil {
		return result.Case{}, err
	}
	defer release()
	var r protocol.CheckResult
	decided := true
	switch {
	case tc.NoAnswer != "":
		r, decided, err = s.AskCheckersAlone(ctx, tc, input, output)
	case len(s.Problem.Checker.Tools) > 0:
		r, err = s.AskCheckers(ctx, tc.Rules, input, answer, output)
	default:
		return compare(s, tc.Rules, input, answer, output)
	}
	switch {
	case err != nil:
		return result.Case{}, err
	case !decided:
		return unchecked(tc), nil
	}
	return caseOf("checker", r, &result.Failure{Input: head(input), Expected: head(answer), Got: head(output)}), nil
}

// unchecked is the result of a run that ended well, on a case with no answer.
func unchecked(tc testcase.Case) result.Case {
	return result.Case{Verdict: result.AC, Unchecked: true, Message: "the output was not checked: " + tc.NoAnswer}
}

func compare(s *suite.Suite, rules problem.Rules, input, answer, output *io.SectionReader) (result.Case, error) {
	diff, err := s.Compare(rules, answer, output)
	if err != nil {
		return result.Case{}, err
	}
	if diff == nil {
		return result.Case{Verdict: result.AC}, nil
	}
	if flags := leniency(s, rules, answer, output, diff); flags != "" {
		diff.Message += "; " + flags + " would accept this output"
	}
	failure := &result.Failure{Input: head(input), Expected: around(answer, diff.Answer), Got: around(output, diff.Output)}
	return result.Case{Verdict: result.WA, Message: diff.Message, Failure: failure}, nil
}

// caseOf turns a tool's decision into AC, or into WA with the given failure.
func caseOf(role string, r protocol.CheckResult, failure *result.Failure) result.Case {
	line, _, _ := strings.Cut(r.Message, "\n")
	line = strings.TrimSpace(line)
	shown := display.Head([]byte(line), messageBytes)
	message := display.Escape(string(shown))
	if len(shown) < len(line) {
		message += "…"
	}
	if r.Accepted() {
		return result.Case{Verdict: result.AC, Score: r.Score, Message: message}
	}

	if len(shown) < len(r.Message) {
		failure.Feedback = head(io.NewSectionReader(strings.NewReader(r.Message), 0, int64(len(r.Message))))
	}
	if r.Credit == 0 {
		message = cmp.Or(message, "the "+role+" gave no reason")
	} else {
		percent := min(max(math.Round(r.Credit*1000), 1), 999) / 10 // never 0 or 100
		message = strings.TrimSuffix(fmt.Sprintf("partly right (%v%%): %s", percent, message), ": ")
	}
	return result.Case{Verdict: result.WA, Credit: r.Credit, Score: r.Score, Message: message, Failure: failure}
}
