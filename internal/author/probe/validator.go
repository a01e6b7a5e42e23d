package probe

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

const (
	wordDigits = 19   // the most in a signed 64-bit number
	manyDigits = 4000 // Python refuses to read over 4300, which would pass for a check
)

// junkInput ends with a control character, which even a format of free text forbids.
var junkInput = damage{
	what: "that is nothing but junk", fix: "make it check the format and every bound, or describe the input in " + problem.DefaultSpec,
	versions: func(text) []string { return []string{junk + "\n", junk + "\x01\n"} },
}

// Validator returns the flaws of the problem's validators, using the inputs of some of the
// tests. It finds none where there is a spec, which holds every input to its format and bounds.
func Validator(ctx context.Context, s *suite.Suite, tests []problem.Test) ([]Flaw, error) {
	if len(s.Problem.Validators) == 0 || s.Problem.InputSpec != nil {
		return nil, nil
	}
	var candidates []subject
	var seen format
	for _, t := range tests {
		tc, err := s.Input(ctx, t)
		if err != nil {
			return nil, err
		}
		head, err := tc.Input.Head(ctx, maxSize)
		if err != nil {
			return nil, err
		}
		input, whole := split(string(head)), tc.Input.Size() <= maxSize
		if seen.add(input, whole); whole {
			candidates = addCandidate(candidates, subject{t, testcase.Case{Rules: tc.Rules}, input})
		}
	}
	p := prober{file: s.Problem.Validators[0].Name, noun: "an input", ask: func(sub subject, input string) (bool, error) {
		for i := range s.Problem.Validators {
			if reason, err := s.ValidateBy(ctx, i, sub.tc.WithInput([]byte(input)), sub.test.Group); reason != "" || err != nil {
				return false, err
			}
		}
		return true, nil
	}}
	if err := p.choose(ctx, candidates); err != nil {
		return nil, err
	}
	if flaws, err := p.try(ctx, junkInput); len(flaws) > 0 || err != nil {
		return flaws, err
	}
	return p.try(ctx, seen.damages()...)
}

// A format is what the tests show of a problem's inputs. It says which damages surely
// make one invalid.
type format struct {
	longNumbers bool  // some number is beyond 64 bits
	lineCounts  []int // of each input
	uncounted   bool  // some input's first line does not give its number of lines
}

func (f *format) add(t text, whole bool) {
	f.longNumbers = f.longNumbers || slices.ContainsFunc(t.words, func(w word) bool { return len(w.value) > wordDigits && isDigits(w.value) })
	if !whole || len(t.lines) == 0 {
		return
	}
	lines := len(t.lines)
	f.lineCounts = append(f.lineCounts, lines)
	f.uncounted = f.uncounted || !slices.ContainsFunc(t.lines[0], func(w word) bool {
		n, err := strconv.Atoi(w.value)
		return err == nil && (n <= lines && lines <= n+3 || lines == 2*n+1)
	})
}

// fixesLines reports whether the number of lines seems to be given, or always the same.
// Otherwise a program may be meant to read until the input ends. Two tests may agree by chance.
func (f *format) fixesLines() bool {
	return len(f.lineCounts) >= 3 && (!f.uncounted || slices.Min(f.lineCounts) == slices.Max(f.lineCounts))
}

func (f *format) damages() []damage {
	damages := []damage{{
		what: "with text after its end", fix: "make it require the end of the input after the last line",
		versions: func(t text) []string { return []string{t.followedBy(junk), t.followedBy(junk + "\x01")} },
	}}
	if f.fixesLines() {
		damages = append(damages, damage{what: "that lacks its last line", fix: "make it count the lines", versions: withoutLastLine})
	}
	if f.longNumbers {
		return damages
	}
	for _, line := range []int{0, 1, -1} {
		for _, column := range []int{0, 1, 2, -1} {
			name := fmt.Sprintf("the %s word of its %s line", ordinals[column], ordinals[line])
			damages = append(damages, damage{
				what:     "with a number far too large as " + name,
				fix:      "make it hold every number to its bounds; if one may have thousands of digits, add such a test",
				versions: func(t text) []string { return withHugeNumber(t, line, column) },
			})
		}
	}
	return damages
}

var ordinals = map[int]string{0: "first", 1: "second", 2: "third", -1: "last"}

func withoutLastLine(t text) []string {
	if len(t.lines) < 2 {
		return nil
	}
	return []string{t.upTo(len(t.words) - len(t.lines[len(t.lines)-1]))}
}

func withHugeNumber(t text, line, column int) []string {
	words, _ := nth(t.lines, line)
	if w, ok := nth(words, column); ok && w.isInteger() {
		return t.withEach(w, strings.Repeat("9", wordDigits+1), strings.Repeat("9", manyDigits))
	}
	return nil
}
