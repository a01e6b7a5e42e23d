package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// farOut fits in 32 bits, so a checker can read it, and is beyond the usual bound of 10^9.
const farOut = "1999999999"

const checkAll = "make it check every part of the output against the input, not only its form or its total"

// Checker returns the flaws of the problem's checker program, using the answers of some of
// the tests. It finds none in a comparison or an interactor.
func Checker(ctx context.Context, s *suite.Suite, tests []problem.Test) ([]Flaw, error) {
	if len(s.Problem.Checker.Tools) == 0 || s.Kind.Output() != kind.ProgramOutput {
		return nil, nil
	}
	var candidates []subject
	for _, t := range tests {
		tc, err := s.Load(ctx, t)
		if err != nil {
			return nil, err
		}
		if tc.NoAnswer != "" || max(tc.Input.Size(), tc.Answer.Size()) > maxSize {
			continue
		}
		answer, err := tc.Answer.ReadAll(ctx)
		if err != nil {
			return nil, err
		}
		candidates = addCandidate(candidates, subject{t, tc, split(string(answer))})
	}
	p := prober{file: s.Problem.Checker.Tools[0].Program.Name, noun: "an output", ask: func(sub subject, output string) (bool, error) {
		c, err := grade.Check(ctx, s, sub.tc, testcase.Bytes([]byte(output)))
		return c.Verdict == result.AC, err
	}}
	if err := p.choose(ctx, candidates); err != nil {
		return nil, err
	}
	return p.try(ctx, outputDamages()...)
}

// A place picks a word of an output, if it has such a word.
type place struct {
	name string
	pick func(text) (word, bool)
}

func outputDamages() (damages []damage) {
	// fromEnd leaves out an output so short that the word may be of another kind, as "-1" is.
	fromEnd := func(i int) func(text) (word, bool) {
		return func(t text) (word, bool) { return nth(t.words[1:], i) }
	}
	for _, at := range []place{
		{"the middle of its longest line", func(t text) (word, bool) { line := t.longestLine(); return line[len(line)/2], len(line) >= 3 }},
		{"its first word", func(t text) (word, bool) { return t.words[0], true }},
		{"its second word", func(t text) (word, bool) { return nth(t.words, 1) }},
		{"its last word", fromEnd(-1)},
		{"its last word but one", fromEnd(-2)},
	} {
		damages = append(damages, damage{
			what: "with nonsense, such as -" + farOut + " or " + junk + ", in place of " + at.name, fix: checkAll,
			versions: func(t text) []string { return withNonsense(t, at) },
		})
	}
	return append(damages,
		damage{what: "whose middle is overwritten with one of its own values", fix: checkAll, versions: withMiddleOverwritten, minTests: 2},
		damage{what: "that is cut short", fix: "make it read all that the statement asks for", versions: cutShort, minTests: 2},
		damage{what: "with text after its end", fix: "make it reject anything but blanks after the last value",
			versions: func(t text) []string { return []string{t.followedBy(junk)} }},
		damage{what: "with nan for a number", fix: "reject unless the error is within the tolerance: every comparison with nan is false", versions: withNaN})
}

// withNonsense replaces one word. No tolerance covers both signs of a large number.
func withNonsense(t text, at place) []string {
	w, ok := at.pick(t)
	switch {
	case !ok:
		return nil
	case w.isInteger() || w.isDecimal():
		return t.withEach(w, farOut, "-"+farOut, "0")
	}
	return t.withEach(w, strings.Repeat("?", len(w.value)), junk+w.value)
}

// withMiddleOverwritten finds a checker that holds values to their range and no more. The
// order of a right output may be free, or its values may repeat, but hardly both.
func withMiddleOverwritten(t text) []string {
	middle := t.words[len(t.words)/3 : len(t.words)-len(t.words)/3]
	if line := t.longestLine(); len(line) >= 5 {
		middle = line[1 : len(line)-1]
	} else if len(t.words) < 12 {
		return nil
	}
	first := middle[0].value
	other := slices.IndexFunc(middle, func(w word) bool { return w.value != first })
	if other < 0 {
		return nil
	}
	return []string{
		t.replace(middle, func(int) string { return first }),
		t.replace(middle, func(int) string { return middle[other].value }),
		t.replace(middle, func(i int) string { return middle[len(middle)-1-i].value }),
	}
}

func cutShort(t text) []string {
	if len(t.words) < 2 {
		return nil
	}
	return []string{t.upTo(len(t.words) - 1), t.upTo(len(t.words) / 2)}
}

func withNaN(t text) []string {
	if i := slices.IndexFunc(t.words, word.isDecimal); i >= 0 {
		return t.withEach(t.words[i], "nan")
	}
	return nil
}
