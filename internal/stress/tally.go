package stress

import (
	"cmp"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// After maxCrashes and no answer, a brute force is taken to be broken.
const maxCrashes = 100

// A tally counts the inputs that were tried, and how far each could be checked.
type tally struct {
	inputs, newInputs int
	unchecked         [lacks]int
	byChecker         int // had no answer, and the checker needed none

	invalid    int    // guessed inputs that were passed over, which no other count includes
	whyInvalid string // of the first

	quickest time.Duration // of the brute force's answers, or 0
	crash    *attempt      // the first that the brute force crashed on
}

// count adds an attempt to the tally, or with n = -1 takes it back.
func (t *tally) count(f *attempt, n int) {
	if f.lack == invalid {
		t.invalid, t.whyInvalid = t.invalid+n, cmp.Or(t.whyInvalid, f.tc.NoAnswer)
		return
	}
	t.inputs += n
	if f.source.test == nil {
		t.newInputs += n
	}
	switch {
	case f.lack == answered && f.bruteTime > 0:
		t.quickest = min(cmp.Or(t.quickest, f.bruteTime), f.bruteTime)
	case f.lack == answered:
	case f.Verdict == result.WA, f.Verdict == result.AC && !f.Unchecked:
		t.byChecker += n
	default:
		t.unchecked[f.lack] += n
		if f.lack == bruteCrashed && t.crash == nil {
			t.crash = f
		}
	}
}

// bruteBroken reports whether the brute force has crashed this many times, and never answered.
func (t *tally) bruteBroken(crashes int) bool {
	return t.quickest == 0 && t.unchecked[bruteCrashed] >= crashes
}

// reportTally puts the counts in the result, and notes what was not checked, and why.
func (s *session) reportTally() {
	r, t, p := s.result, &s.tally, s.suite.Problem
	r.Inputs, r.NewInputs = int64(t.inputs), int64(t.newInputs)
	for _, n := range t.unchecked {
		r.Unchecked += int64(n)
	}
	if r.Verdict == result.JE {
		return
	}
	if n := t.unchecked[noSolver]; n > 0 && r.Verdict != result.WA {
		why := "there is no reference or brute force"
		if len(p.Checker.Tools) > 0 {
			why += ", and the checker could not decide without an answer"
		}
		s.note("On %s, only a crash or a broken limit could be found: %s. To check the output too, give --brute PROGRAM.", display.Count(n, "input"), why)
	}
	if n := t.unchecked[bruteLate] + t.unchecked[bruteLimited]; n > 0 {
		fix := "Smaller inputs would help."
		if t.unchecked[bruteLate] > 0 && !r.Found {
			fix = "Smaller inputs or a longer --budget would help."
		}
		s.note("The brute force did not finish %s, so the output was not checked there. %s", display.Count(n, "input"), fix)
	}
	if n := t.unchecked[bruteCrashed]; n > 0 {
		s.note("The brute force crashed on %s, so the output was not checked there.%s", display.Count(n, "input"), s.firstCrash())
	}
	if t.invalid > 0 && !r.Found {
		s.note("The search took %s as invalid. On the first, %s", display.Count(t.invalid, "guessed input"), firstAndLastLine(t.whyInvalid))
	}
	if t.byChecker > 0 {
		s.note("There was no answer for %s, so the checker alone judged the output there.", display.Count(t.byChecker, "input"))
	}
}

// firstCrash returns a sentence about the brute force's first crash, or "" if its input is hidden.
func (s *session) firstCrash() string {
	f := s.tally.crash
	if s.hidden(f.source) {
		return ""
	}
	return " The first came from " + f.source.String() + ", and " + firstAndLastLine(f.tc.NoAnswer)
}

// firstAndLastLine shortens an error for a note: to how a program ended, and the end of its stderr.
func firstAndLastLine(message string) string {
	lines := strings.Split(message, "\n")
	if len(lines) > 2 {
		lines = []string{lines[0], lines[len(lines)-1]}
	}
	return strings.Join(lines, ": ")
}
