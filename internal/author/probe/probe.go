// Package probe finds a validator or a checker that accepts too much. It damages the
// inputs and the answers of a few tests, and sees what is still accepted.
//
// A damaged text may happen to be right: a problem may have many answers, or read lines
// until the input ends. So a damage comes in several versions that cannot well all be
// right, and is a flaw only if every version is accepted on every test that it was tried on.
package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/fault"
)

const (
	maxSubjects = 3       // tests that each damage is tried on
	maxSize     = 1 << 20 // of an input or an answer that is used

	// junk is a word that no format has a use for.
	junk = "?junk?"
)

// A Flaw is a kind of damage that a validator or a checker accepts.
type Flaw struct {
	File    string // the validator or the checker
	Test    string // one that shows it
	Message string // it quotes no test, so it is safe for hidden ones
	Fix     string
}

// A subject is a test, and its input or its answer, which is to be damaged.
type subject struct {
	test problem.Test
	tc   testcase.Case
	text text
}

// A damage is one way to make a text wrong.
type damage struct {
	what     string // continues "an input" or "an output"
	fix      string
	versions func(text) []string // none if it does not apply
	minTests int                 // it must apply to this many; 0 is one
}

// addCandidate keeps the few subjects with the most words, longest first and with no text
// twice. A long text has the most parts, where a short one may be just "-1".
func addCandidate(candidates []subject, s subject) []subject {
	if len(s.text.words) == 0 || slices.ContainsFunc(candidates, func(c subject) bool { return c.text.whole == s.text.whole }) {
		return candidates
	}
	candidates = append(candidates, s)
	slices.SortStableFunc(candidates, func(a, b subject) int { return len(b.text.words) - len(a.text.words) })
	return candidates[:min(len(candidates), 2*maxSubjects)]
}

// A prober tries damages on one validator or checker.
type prober struct {
	file, noun string
	subjects   []subject
	ask        func(s subject, text string) (accepted bool, err error)
}

// accepts takes a program's failure as a refusal, unless the machine caused it.
func (p *prober) accepts(ctx context.Context, s subject, text string) (bool, error) {
	accepted, err := p.ask(s, text)
	if ctx.Err() != nil || errors.As(err, new(*fault.Error)) {
		return false, cmp.Or(ctx.Err(), err)
	}
	return accepted && err == nil, nil
}

// choose keeps the first few candidates that are accepted as they are.
func (p *prober) choose(ctx context.Context, candidates []subject) error {
	for _, s := range candidates {
		if ok, err := p.accepts(ctx, s, s.text.whole); err != nil {
			return err
		} else if ok {
			if p.subjects = append(p.subjects, s); len(p.subjects) == maxSubjects {
				break
			}
		}
	}
	return nil
}

// try returns the flaws that damages show. Of those with the same fix, one is enough.
func (p *prober) try(ctx context.Context, damages ...damage) (flaws []Flaw, _ error) {
	for _, d := range damages {
		if slices.ContainsFunc(flaws, func(f Flaw) bool { return f.Fix == d.fix }) {
			continue
		}
		tests, err := p.accepting(ctx, d)
		if err != nil {
			return nil, err
		}
		if len(tests) >= max(d.minTests, 1) {
			flaws = append(flaws, Flaw{p.file, tests[0], "it accepts " + p.noun + " " + d.what, d.fix})
		}
	}
	return flaws, nil
}

// accepting returns the tests that a damage applies to, or none if any version is refused.
func (p *prober) accepting(ctx context.Context, d damage) (tests []string, _ error) {
	for _, s := range p.subjects {
		versions := d.versions(s.text)
		for _, version := range versions {
			if ok, err := p.accepts(ctx, s, version); !ok {
				return nil, err
			}
		}
		if len(versions) > 0 {
			tests = append(tests, s.test.Name)
		}
	}
	return tests, nil
}
