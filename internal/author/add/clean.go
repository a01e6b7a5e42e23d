package add

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// sampleBytes is how much of each stored input is read to learn its traits.
const sampleBytes = 64 << 10

// A cleaner applies the fixes to an input, except those that would change the test.
// No problem declares whether, say, a trailing blank is data, so the cleaner finds out
// from the validator, the reference and the stored tests.
type cleaner struct {
	suite    *suite.Suite
	group    string
	stored   func() traits       // of the problem's stored inputs
	variants map[string]*variant // by digest, so that no program runs twice on one
}

func cleanAll(ctx context.Context, s *suite.Suite, all []*candidate, group string) error {
	stored := sync.OnceValue(func() traits { return storedTraits(ctx, s) })
	return forEach(ctx, all, func(ctx context.Context, c *candidate) error {
		return (&cleaner{s, group, stored, map[string]*variant{}}).clean(ctx, c)
	})
}

type traits struct{ nonASCII, trailingBlanks bool }

func storedTraits(ctx context.Context, s *suite.Suite) (found traits) {
	for _, t := range s.Problem.Tests {
		if t.Input == nil {
			continue
		}
		if tc, err := s.Input(ctx, t); err == nil { // markDuplicates reports an unreadable test
			text, _ := tc.Input.Head(ctx, sampleBytes)
			found.nonASCII = found.nonASCII || hasNonASCII(text)
			found.trailingBlanks = found.trailingBlanks || bytes.Contains(text, []byte(" \n"))
		}
	}
	return found
}

// A variant is an input with some of the fixes applied. Its functions run the
// validator and the reference on first use.
type variant struct {
	text    []byte
	invalid func() (reason string, err error) // "" if it is valid
	solved  func() (testcase.Case, error)
}

func (cl *cleaner) variant(ctx context.Context, text []byte) *variant {
	sum, tc := digest(text), testcase.Case{Input: testcase.Bytes(text)}
	if cl.variants[sum] == nil {
		cl.variants[sum] = &variant{
			text:    text,
			invalid: sync.OnceValues(func() (string, error) { return cl.suite.Validate(ctx, tc, cl.group) }),
			solved:  sync.OnceValues(func() (testcase.Case, error) { return cl.suite.Solve(ctx, tc) }),
		}
	}
	return cl.variants[sum]
}

// clean gives c a valid input and the solver's answer to it, or refuses it.
func (cl *cleaner) clean(ctx context.Context, c *candidate) error {
	p := cl.suite.Problem
	c.raw, c.Cleaned = decode(c.input)
	if !p.Validates() {
		switch {
		case len(c.raw) == 0, len(bytes.TrimSpace(applyFixes(c.raw, blank))) == 0 && comparesWords(p):
			c.refuse("the input is empty")
			return nil
		case bytes.IndexByte(c.raw, 0) >= 0:
			c.refuse("the input has a zero byte, so it is not text")
			return nil
		}
	}

	best, reason, err := cl.choose(ctx, c.raw)
	switch {
	case err != nil:
		return err
	case reason != "":
		c.refuse("%s", reason)
		return nil
	}
	c.input, c.Cleaned, c.Kept = best.text, append(c.Cleaned, best.cleaned...), best.kept
	if c.given != nil && p.Reference == nil { // a brute force only gives its opinion on that, later
		return nil
	}
	solved, err := best.solved()
	if c.noAnswer = solved.NoAnswer; cl.suite.Solves() && c.noAnswer == "" {
		c.answer = &solved.Answer
	}
	return err
}

// An attempt is the result of one pass over the fixes.
type attempt struct {
	*variant
	cleaned, kept []string // the names of the fixes that were applied, and left out
}

// choose returns the variant to store, or why none is valid. While a text is invalid,
// nothing shows whether a fix changes the test, so choose also tries leaving out
// each fix in turn.
func (cl *cleaner) choose(ctx context.Context, text []byte) (best attempt, reason string, err error) {
	if best, err = cl.try(ctx, text, -1); err == nil {
		reason, err = best.invalid()
	}
	for i := 0; i < len(fixes) && err == nil; i++ {
		var other attempt
		if other, err = cl.try(ctx, text, i); err != nil || other.variant == best.variant {
			continue
		}
		var better bool
		if better, err = cl.changesTest(ctx, fixes[i], other.variant, best.variant); better {
			return other, "", err
		}
	}
	return best, reason, err
}

// try applies each fix that does not change the test, except fixes[skip].
func (cl *cleaner) try(ctx context.Context, text []byte, skip int) (_ attempt, err error) {
	current := cl.variant(ctx, text)
	var cleaned, kept []string
	for i, f := range fixes {
		fixed := f.apply(current.text)
		if bytes.Equal(fixed, current.text) {
			continue
		}
		next, keep := cl.variant(ctx, fixed), i == skip
		if !keep {
			if keep, err = cl.changesTest(ctx, f, current, next); err != nil {
				return attempt{}, err
			}
		}
		if keep {
			kept = append(kept, f.name)
		} else {
			current, cleaned = next, append(cleaned, f.name)
		}
	}
	return attempt{current, slices.Compact(cleaned), slices.Compact(kept)}, nil
}

// changesTest reports whether f, which turns before into after, removes something
// that is part of the test.
func (cl *cleaner) changesTest(ctx context.Context, f fix, before, after *variant) (bool, error) {
	if reason, err := before.invalid(); reason != "" || err != nil {
		return false, err
	}
	if reason, err := after.invalid(); reason != "" || err != nil {
		return true, err
	}

	// Both are valid. A different answer is evidence enough for a blank. For the other
	// kinds it is not, because a reference may simply misread such a character.
	p := cl.suite.Problem
	switch f.kind {
	case lineEnd:
		if p.Checker.Compare.Kind != checker.Exact {
			return false, nil
		}
		echoed := cl.suite.Solves() && before.answerHas(ctx, func(answer []byte) bool { return !bytes.Equal(answer, f.apply(answer)) })
		return echoed && changesAnswer(ctx, p, before, after), nil
	case invisible:
		unicodeText := hasNonASCII(applyFixes(before.text, invisible)) || cl.stored().nonASCII
		if !cl.suite.Solves() {
			return unicodeText, nil
		}
		return (unicodeText || !comparesWords(p) && before.answerHas(ctx, hasNonASCII)) && changesAnswer(ctx, p, before, after), nil
	}
	if !cl.suite.Solves() {
		return !isNumeric(before.text) || !comparesWords(p) && len(p.Checker.Tools) == 0, nil
	}
	// If validated tests have trailing blanks, the setter put them there on purpose.
	deliberate := p.Validates() && !isNumeric(before.text) && bytes.Equal(after.text, trimLines(before.text, " \t")) && cl.stored().trailingBlanks
	return deliberate || changesAnswer(ctx, p, before, after), nil
}

// answerText returns as much of the reference's answer as can be read. The error is
// the reference's failure, which clean reports if v is chosen.
func (v *variant) answerText(ctx context.Context) ([]byte, error) {
	solved, err := v.solved()
	text, _ := solved.Answer.ReadAll(ctx)
	return text, err
}

// answerHas reports whether the reference answers v, and the answer has the trait.
func (v *variant) answerHas(ctx context.Context, trait func([]byte) bool) bool {
	text, err := v.answerText(ctx)
	return err == nil && trait(text)
}

// changesAnswer reports whether a fix would change the reference's answer, or make
// the reference fail.
func changesAnswer(ctx context.Context, p *problem.Problem, before, after *variant) bool {
	a, err := before.answerText(ctx)
	if err != nil {
		return false
	}
	b, err := after.answerText(ctx)
	if err != nil {
		return true
	}
	if !comparesWords(p) {
		return !bytes.Equal(a, b)
	}
	diff, err := checker.Checker{}.Check(bytes.NewReader(a), bytes.NewReader(b))
	return diff != nil || err != nil
}

// comparesWords reports whether the checker is known to ignore spacing.
func comparesWords(p *problem.Problem) bool {
	kind := p.Checker.Compare.Kind
	return len(p.Checker.Tools) == 0 && kind != checker.Lines && kind != checker.Exact
}
