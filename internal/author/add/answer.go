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
	"github.com/judge/judge/internal/result"
)

const (
	// bruteTime is how long a second opinion is worth waiting for.
	bruteTime = time.Second

	// What a refusal shows of an answer.
	shownBytes   = 2048
	shownLines   = 8
	shownColumns = 100
)

// An examiner makes sure of a candidate's answer.
type examiner struct{ suite *suite.Suite }

func (e *examiner) examine(ctx context.Context, c *candidate) error {
	p := e.suite.Problem
	if c.given != nil {
		c.given, _ = decode(c.given)
	}
	ownOutput := e.suite.Kind.Output() == kind.ProgramOutput
	var err error
	switch {
	case !ownOutput && !e.suite.Solves():
		return e.converse(ctx, c)
	case p.Reference == nil:
		err = e.adopt(ctx, c)
	default:
		err = e.compare(ctx, c)
	}
	// A brute force may ask more than an interactor allows, so there it has no say.
	if err == nil && c.Status == Withheld && p.Brute != nil && ownOutput {
		err = e.crossCheck(ctx, c)
	}
	// A stored CRLF is read back as LF, which an exact checker would hold against
	// the reference itself. Such a test does without a stored answer.
	if p.Reference != nil && p.Checker.Compare.Kind == checker.Exact {
		if text := start(ctx, *c.answer, c.answer.Size()); !bytes.Equal(text, textfile.Decode(text)) {
			c.answer = nil
		}
	}
	return err
}

// compare sets the user's answer, if any, against the reference's, which is the
// one that is stored.
func (e *examiner) compare(ctx context.Context, c *candidate) error {
	if len(e.suite.Problem.Checker.Tools) > 0 {
		own, err := grade.Check(ctx, e.suite, c.testCase(*c.answer), *c.answer)
		if err != nil {
			return err
		}
		if own.Verdict != result.AC {
			return fmt.Errorf("the checker rejects the reference's own answer: %s", own.Message)
		}
	}
	if c.given == nil {
		return nil
	}
	return checkGiven(ctx, e.suite, c, "the reference's", *c.answer)
}

// checkGiven refuses c unless its given answer passes, as it is or tidied.
func checkGiven(ctx context.Context, s *suite.Suite, c *candidate, whose string, answer testcase.Data) error {
	got, err := grade.Check(ctx, s, c.testCase(answer), testcase.Bytes(c.given))
	if tidied := tidy(c.given, blank); err == nil && got.Verdict != result.AC && !bytes.Equal(tidied, c.given) {
		got, err = grade.Check(ctx, s, c.testCase(answer), testcase.Bytes(tidied))
	}
	if err == nil && got.Verdict != result.AC {
		c.refuse("the checker rejects the given answer against %s: %s%s%s", whose, got.Message,
			show(whose+" answer", string(start(ctx, answer, shownBytes)), answer.Size()),
			show("the given answer", string(display.Head(c.given, shownBytes)), int64(len(c.given))))
	}
	return err
}

// checkRepeat refuses a duplicate whose answer contradicts that of the test it
// repeats. A reference, if there is one, has settled that already.
func checkRepeat(ctx context.Context, s *suite.Suite, c *candidate) error {
	switch {
	case s.Problem.Reference != nil || s.Kind.Output() != kind.ProgramOutput:
	case c.stored != nil:
		return checkGiven(ctx, s, c, "test "+c.storedIn+"'s", *c.stored)
	case c.twin != nil && c.twin.answer != nil:
		return checkGiven(ctx, s, c, c.twin.Source+"'s", *c.twin.answer)
	}
	return nil
}

// adopt makes the user's answer the test's, fixed only as far as the checker
// cannot tell, or as the input was.
func (e *examiner) adopt(ctx context.Context, c *candidate) error {
	p, text := e.suite.Problem, c.given
	switch {
	case p.Checker.Compare.Kind == checker.Exact:
	case foreign(c.input), foreign(tidy(text, invisible)):
		text = tidy(text, lineEnd)
	case len(p.Checker.Tools) > 0:
		text = tidy(text, invisible)
	default:
		text = tidy(text, blank)
	}
	answer := testcase.Bytes(text)
	c.answer = &answer
	got, err := grade.Check(ctx, e.suite, c.testCase(answer), answer)
	if err == nil && got.Verdict != result.AC {
		c.refuse("the checker rejects the given answer: %s", got.Message)
	}
	return err
}

// converse has the reference of an interactive problem talk to the interactor.
// With no checker behind that, an answer is only its data, so none is made up.
func (e *examiner) converse(ctx context.Context, c *candidate) error {
	p, answer := e.suite.Problem, testcase.Bytes(c.given)
	if c.given != nil {
		c.answer = &answer
	}
	if p.Reference == nil {
		return nil
	}
	reference, err := e.suite.Build(ctx, "reference", p.Reference)
	if err != nil {
		return err
	}
	limits := p.LimitsFor(reference.Language())
	limits.Time *= 10 // a slow reference is still right
	got, err := grade.Test(ctx, e.suite, reference, limits, c.testCase(answer))
	switch {
	case err != nil, got.Verdict == result.AC:
		return err
	case got.Verdict == result.WA:
		role, _ := e.suite.Kind.Tool()
		c.refuse("the %s rejects the reference on this input: %s", role, got.Message)
		return nil
	}
	return fmt.Errorf("the reference %s failed on this input: %s", reference.Name(), got.Message)
}

// crossCheck asks the brute force, which may give up on a large input in any way.
func (e *examiner) crossCheck(ctx context.Context, c *candidate) error {
	brute, err := e.suite.Build(ctx, "brute force", e.suite.Problem.Brute)
	if err != nil {
		return err
	}
	p := e.suite.Problem
	limits := p.Limits
	limits.Time = bruteTime
	got, err := grade.Test(ctx, e.suite, brute, limits, c.testCase(*c.answer))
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
			c.Reason += show(whose, f.Expected.Text, f.Expected.Size) + show("the brute force's answer", f.Got.Text, f.Got.Size)
		}
	}
	return nil
}

// show returns lines for a refusal: a title, and below it text, which is part of
// an answer of the given size.
func show(title, text string, size int64) string {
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
