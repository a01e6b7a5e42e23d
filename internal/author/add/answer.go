package add

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

const (
	// bruteTime is the brute force's time limit. It is short, as its check is optional.
	bruteTime = time.Second

	// How much of an answer a refusal shows.
	shownBytes   = 2048
	shownLines   = 8
	shownColumns = 100
)

// checkAnswer decides which answer c stores, or refuses c. Cleaning has already run
// the solver, unless that is a brute force and the user gave the answer.
func checkAnswer(ctx context.Context, s *suite.Suite, c *candidate) error {
	p := s.Problem
	if c.given != nil {
		c.given, _ = decode(c.given)
	}
	ownOutput := s.Kind.Output() == kind.ProgramOutput
	bruteAnswered := c.answer != nil && s.BruteSolves()
	var err error
	switch {
	case !ownOutput && !s.Solves():
		return checkInteraction(ctx, s, c)
	case c.answer != nil:
		err = checkAgainstSolver(ctx, s, c)
	case c.given != nil:
		err = useGivenAnswer(ctx, s, c)
	default:
		if c.Status == Withheld && p.Reference == nil && !c.answerOptional {
			c.refuse("%s; give the answer with --answer FILE", c.noAnswer)
		}
		return nil
	}
	// An interactive problem skips the brute force, which may make too many queries.
	if err == nil && c.Status == Withheld && p.Brute != nil && ownOutput && !bruteAnswered {
		err = checkAgainstBrute(ctx, s, c)
	}
	c.dropUnstorableAnswer(ctx, p)
	return err
}

// dropUnstorableAnswer leaves an answer to the reference if it cannot be stored: a CRLF is
// read back as LF, so an exact checker would reject the reference itself.
func (c *candidate) dropUnstorableAnswer(ctx context.Context, p *problem.Problem) {
	if c.answer != nil && p.Reference != nil && p.Checker.Compare.Kind == checker.Exact {
		if text, _ := c.answer.ReadAll(ctx); !bytes.Equal(text, textfile.Decode(text)) {
			c.answer = nil
		}
	}
}

// checkAgainstSolver checks the user's answer, if any, against the solver's,
// which is the one that is stored.
func checkAgainstSolver(ctx context.Context, s *suite.Suite, c *candidate) error {
	if len(s.Problem.Checker.Tools) > 0 {
		own, err := grade.Check(ctx, s, c.testCase(*c.answer), *c.answer)
		if err != nil {
			return err
		}
		if own.Verdict != result.AC {
			return fmt.Errorf("the checker rejects the %s's own answer: %s", s.SolverRole(), own.Message)
		}
	}
	if c.given == nil {
		return nil
	}
	return checkGiven(ctx, s, c, "the "+s.SolverRole()+"'s", *c.answer)
}

// checkGiven refuses c unless its given answer passes, as it is or fixed.
func checkGiven(ctx context.Context, s *suite.Suite, c *candidate, whose string, answer testcase.Data) error {
	got, err := grade.Check(ctx, s, c.testCase(answer), testcase.Bytes(c.given))
	if fixed := applyFixes(c.given, blank); err == nil && got.Verdict != result.AC && !bytes.Equal(fixed, c.given) {
		got, err = grade.Check(ctx, s, c.testCase(answer), testcase.Bytes(fixed))
	}
	if err == nil && got.Verdict != result.AC {
		head, _ := answer.Head(ctx, shownBytes)
		c.refuse("the checker rejects the given answer against %s: %s%s%s", whose, got.Message,
			formatAnswer(whose+" answer", string(head), answer.Size()),
			formatAnswer("the given answer", string(display.Head(c.given, shownBytes)), int64(len(c.given))))
	}
	return err
}

// checkDuplicateAnswer refuses a duplicate whose answer contradicts that of the test it
// repeats. With a reference, checkAnswer has done so already.
func checkDuplicateAnswer(ctx context.Context, s *suite.Suite, c *candidate) error {
	switch {
	case c.given == nil || s.Problem.Reference != nil || s.Kind.Output() != kind.ProgramOutput:
	case c.stored != nil:
		return checkGiven(ctx, s, c, "test "+c.storedIn+"'s", *c.stored)
	case c.duplicateOf != nil && c.duplicateOf.answer != nil:
		return checkGiven(ctx, s, c, c.duplicateOf.Source+"'s", *c.duplicateOf.answer)
	}
	return nil
}

// useGivenAnswer stores the user's answer. It gets only the fixes that the checker
// cannot notice, or that the input got too.
func useGivenAnswer(ctx context.Context, s *suite.Suite, c *candidate) error {
	p, text := s.Problem, c.given
	switch {
	case p.Checker.Compare.Kind == checker.Exact:
	case hasNonASCII(c.input), hasNonASCII(applyFixes(text, invisible)):
		text = applyFixes(text, lineEnd)
	case len(p.Checker.Tools) > 0:
		text = applyFixes(text, invisible)
	default:
		text = applyFixes(text, blank)
	}
	answer := testcase.Bytes(text)
	c.answer = &answer
	got, err := grade.Check(ctx, s, c.testCase(answer), answer)
	if err == nil && got.Verdict != result.AC {
		c.refuse("the checker rejects the given answer: %s", got.Message)
	}
	return err
}

// checkInteraction runs the reference against the interactor. With no checker after the
// interactor, an answer is only the interactor's data, so only a given one is stored.
func checkInteraction(ctx context.Context, s *suite.Suite, c *candidate) error {
	p, answer := s.Problem, testcase.Bytes(c.given)
	if c.given != nil {
		c.answer = &answer
	}
	if p.Reference == nil {
		return nil
	}
	reference, err := s.Build(ctx, "reference", p.Reference)
	if err != nil {
		return err
	}
	limits := s.LimitsFor(reference.Language())
	limits.Time *= 10 // a slow reference is still right
	got, err := grade.Test(ctx, s, reference, limits, c.testCase(answer))
	switch {
	case err != nil, got.Verdict == result.AC:
		return err
	case got.Verdict == result.WA:
		role, _ := s.Kind.Tool()
		c.refuse("the %s rejects the reference on this input: %s", role, got.Message)
		return nil
	}
	return fmt.Errorf("the reference %s failed on this input: %s", reference.Name(), got.Message)
}

// checkAgainstBrute refuses c if the brute force gets a wrong answer. Any other
// failure is only noted, as the input may be too large for it.
func checkAgainstBrute(ctx context.Context, s *suite.Suite, c *candidate) error {
	p := s.Problem
	brute, err := s.Build(ctx, "brute force", p.Brute)
	if err != nil {
		return err
	}
	limits := p.Limits
	limits.Time = bruteTime
	got, err := grade.Test(ctx, s, brute, limits, c.testCase(*c.answer))
	switch {
	case err != nil:
		return err
	case got.Verdict == result.AC:
		c.Brute = "agrees"
	case got.Verdict != result.WA:
		c.Brute = "gave no opinion: " + got.Message
	default:
		whose := "the reference's answer"
		if p.Reference == nil {
			whose = "the given answer"
		}
		c.refuse("the brute force disagrees with %s: %s", whose, got.Message)
		if f := got.Failure; f != nil {
			c.Reason += formatAnswer(whose, f.Expected.Text, f.Expected.Size) + formatAnswer("the brute force's answer", f.Got.Text, f.Got.Size)
		}
	}
	return nil
}

// formatAnswer returns lines for a refusal: a title, and below it text, which is part
// of an answer of the given size.
func formatAnswer(title, text string, size int64) string {
	if size == 0 {
		return "\n" + title + " is empty"
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) > shownLines || int64(len(text)) < size {
		title += " (in part)"
	}
	shown := "\n" + title + ":"
	for _, line := range lines[:min(len(lines), shownLines)] {
		shown += "\n  " + display.Cut(display.Escape(line), shownColumns)
	}
	return shown
}
