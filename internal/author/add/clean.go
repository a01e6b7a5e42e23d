package add

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// habitBytes bounds the stored tests that are read to learn a problem's habits.
const habitBytes = 64 << 10

// A cleaner fixes an input's flaws one by one, and leaves in each that matters.
// No problem declares that, so it asks the validator, the reference and the
// stored tests.
type cleaner struct {
	suite  *suite.Suite
	group  string
	habits func() habits
}

// habits are what a problem's stored inputs have in them.
type habits struct{ foreign, trailingBlanks bool }

func newCleaner(ctx context.Context, s *suite.Suite, group string) *cleaner {
	return &cleaner{s, group, sync.OnceValue(func() (h habits) {
		for _, t := range s.Problem.Tests {
			if t.Input == nil {
				continue
			}
			// An unreadable test is reported by the search for duplicates.
			if tc, err := s.Input(ctx, t); err == nil {
				text := start(ctx, tc.Input, habitBytes)
				h.foreign = h.foreign || foreign(text)
				h.trailingBlanks = h.trailingBlanks || bytes.Contains(text, []byte(" \n"))
			}
		}
		return h
	})}
}

// A form is one spelling of an input, with what the problem's programs make of it.
type form struct {
	text   []byte
	reason func() (string, error) // why it is invalid, or ""
	answer func() (testcase.Data, error)
}

// A cleaning is the work on one input. It runs no program twice on one form.
type cleaning struct {
	*cleaner
	forms map[[sha256.Size]byte]*form
}

func (cl *cleaning) form(ctx context.Context, text []byte) *form {
	sum, tc := sha256.Sum256(text), testcase.Case{Input: testcase.Bytes(text)}
	if cl.forms[sum] == nil {
		cl.forms[sum] = &form{
			text:   text,
			reason: sync.OnceValues(func() (string, error) { return cl.suite.Validate(ctx, tc, cl.group) }),
			answer: sync.OnceValues(func() (testcase.Data, error) {
				solved, err := cl.suite.Solve(ctx, tc)
				return solved.Answer, err
			}),
		}
	}
	return cl.forms[sum]
}

// clean gives c a valid input and the reference's answer to it, or refuses it.
func (cr *cleaner) clean(ctx context.Context, c *candidate) error {
	p := cr.suite.Problem
	c.raw, c.Cleaned = decode(c.input)
	if len(p.Validators) == 0 {
		switch {
		case len(c.raw) == 0, len(bytes.TrimSpace(tidy(c.raw, blank))) == 0 && comparesWords(p):
			c.refuse("the input is empty")
			return nil
		case bytes.IndexByte(c.raw, 0) >= 0:
			c.refuse("the input has a zero byte, so it is not text")
			return nil
		}
	}

	best, reason, err := (&cleaning{cr, map[[sha256.Size]byte]*form{}}).choose(ctx, c.raw)
	switch {
	case err != nil:
		return err
	case reason != "":
		c.refuse("%s", reason)
		return nil
	}
	c.input, c.Cleaned, c.Kept = best.text, append(c.Cleaned, best.cleaned...), best.kept
	if cr.suite.Solves() {
		c.answer = new(testcase.Data)
		*c.answer, err = best.answer()
	}
	return err
}

// A fixing is a form, and the names of the flaws met on the way to it.
type fixing struct {
	*form
	cleaned, kept []string
}

// choose returns the form to store, or why none is valid. While an input is
// invalid nothing can tell whether a flaw matters, so each is then spared in turn.
func (cl *cleaning) choose(ctx context.Context, text []byte) (best fixing, reason string, err error) {
	if best, err = cl.fix(ctx, text, -1); err == nil {
		reason, err = best.reason()
	}
	for i := 0; i < len(flaws) && err == nil; i++ {
		var other fixing
		if other, err = cl.fix(ctx, text, i); err != nil || other.form == best.form {
			continue
		}
		var better bool
		if better, err = cl.matters(ctx, flaws[i], other.form, best.form); better {
			return other, "", err
		}
	}
	return best, reason, err
}

// fix goes through the flaws, skipping the one with the index spare.
func (cl *cleaning) fix(ctx context.Context, text []byte, spare int) (m fixing, err error) {
	now := cl.form(ctx, text)
	var cleaned, kept []string
	for i, f := range flaws {
		fixed := f.fix(now.text)
		if bytes.Equal(fixed, now.text) {
			continue
		}
		next, keep := cl.form(ctx, fixed), i == spare
		if !keep {
			if keep, err = cl.matters(ctx, f, now, next); err != nil {
				return m, err
			}
		}
		if keep {
			kept = append(kept, f.name)
		} else {
			now, cleaned = next, append(cleaned, f.name)
		}
	}
	return fixing{now, slices.Compact(cleaned), slices.Compact(kept)}, nil
}

// matters reports whether a flaw, which now has and next lacks, belongs to the test.
func (cl *cleaning) matters(ctx context.Context, f flaw, now, next *form) (bool, error) {
	if reason, err := now.reason(); reason != "" || err != nil {
		return false, err
	}
	if reason, err := next.reason(); reason != "" || err != nil {
		return true, err
	}

	// Both forms are valid. A reference that trips over a line end or an invisible
	// character answers differently too, so for those it takes more than that.
	p := cl.suite.Problem
	switch f.kind {
	case lineEnd:
		if p.Checker.Compare.Kind != checker.Exact {
			return false, nil
		}
		echoed := cl.suite.Solves() && echoes(ctx, now, func(answer []byte) bool { return !bytes.Equal(answer, f.fix(answer)) })
		return echoed && differ(ctx, p, now, next), nil
	case invisible:
		unicodeText := foreign(tidy(now.text, invisible)) || cl.habits().foreign
		if !cl.suite.Solves() {
			return unicodeText, nil
		}
		return (unicodeText || !comparesWords(p) && echoes(ctx, now, foreign)) && differ(ctx, p, now, next), nil
	}
	if !cl.suite.Solves() {
		return !numeric(now.text) || !comparesWords(p) && len(p.Checker.Tools) == 0, nil
	}
	// Where valid tests have trailing blanks, they are a trap that the setter means.
	trap := len(p.Validators) > 0 && !numeric(now.text) && bytes.Equal(next.text, trimLines(now.text, " \t")) && cl.habits().trailingBlanks
	return trap || differ(ctx, p, now, next), nil
}

// echoes reports whether the reference's answer to f has some trait.
func echoes(ctx context.Context, f *form, trait func([]byte) bool) bool {
	answer, err := f.answer()
	return err == nil && trait(start(ctx, answer, answer.Size()))
}

// differ reports whether fixing would change the reference's answer, or break
// the reference. A failure on the form that is chosen is reported later.
func differ(ctx context.Context, p *problem.Problem, now, next *form) bool {
	before, err := now.answer()
	if err != nil {
		return false
	}
	after, err := next.answer()
	if err != nil {
		return true
	}
	a, b := start(ctx, before, before.Size()), start(ctx, after, after.Size())
	if !comparesWords(p) {
		return !bytes.Equal(a, b)
	}
	diff, err := checker.Checker{}.Check(bytes.NewReader(a), bytes.NewReader(b))
	return diff != nil || err != nil
}

// comparesWords reports whether spacing in an answer is known not to count.
func comparesWords(p *problem.Problem) bool {
	kind := p.Checker.Compare.Kind
	return len(p.Checker.Tools) == 0 && kind != checker.Lines && kind != checker.Exact
}

// start returns up to n bytes of d: as many as can be read.
func start(ctx context.Context, d testcase.Data, n int64) []byte {
	r, release, err := d.Open(ctx)
	if err != nil {
		return nil
	}
	defer release()
	b := make([]byte, min(n, d.Size()))
	read, _ := r.ReadAt(b, 0)
	return b[:read]
}
