package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/spec"
	guessing "github.com/judge/judge/internal/spec/guess"
)

const (
	correctGuess = "`judge spec > input.spec`, in the problem's folder, gives the guess as a file to correct."
	giveInputs   = "For new inputs, describe them in input.spec, or give --gen PROGRAM."
)

// A guess is a spec that was guessed from examples, in place of the problem's own.
type guess struct {
	text string
	spec *spec.Spec

	// stopsReading is set if the solver ignores what follows a valid input. See cutShort.
	stopsReading bool
}

// vouched reports whether more than a guess says that an input is valid.
func (s *session) vouched(src source) bool { return !src.guessed || s.suite.Problem.Validates() }

// drawFromGuess has the search draw from a guess, if the problem has no generator and no spec.
// Those inputs come after all the tests, as a failure on a test is beyond doubt. If it
// does not guess though it should, whyNot says why, and what to do.
func (s *session) drawFromGuess(ctx context.Context) (whyNot string) {
	p := s.suite.Problem
	switch {
	case len(p.Generators) > 0 || p.InputSpec != nil:
		return ""
	case !p.Validates() && !s.suite.Solves(): // a crash would as likely be the guess's fault
		return "For new inputs, give --brute PROGRAM, which also weeds out those that judge guesses wrongly, or give --gen PROGRAM."
	case !p.Validates() && !p.TrustBrute: // a guess can fail a right program, so the user must ask for it
		return giveInputs + " With --brute PROGRAM, which may be the reference, judge guesses them from the tests."
	case p.Checker.Missing():
		return "An input may have several right outputs, so for new inputs give --checker PROGRAM."
	}
	s.Progress("guessing the input's format")
	text, rules, err := s.suite.Guess(ctx)
	if err == nil {
		err = s.setGuess(ctx, &guess{text: text, spec: rules}, testcase.Case{})
	}
	if err != nil {
		return fmt.Sprintf("No spec could be guessed, because %s. %s", firstAndLastLine(err.Error()), giveInputs)
	}
	s.addDrawings(rules, "", maxTestSpan)
	return ""
}

// guessFor makes sure that something can tell which edits of a failing input are valid, by
// guessing a spec if the problem has none, no validator, and no guess that accepts the input.
func (s *session) guessFor(ctx context.Context, f *attempt, input []byte) error {
	if s.suite.Problem.Validates() || s.guess != nil && s.guess.spec.Validate(ctx, bytes.NewReader(input)) == nil {
		return nil
	}
	s.Progress("guessing the input's format")
	text, rules, err := s.suite.GuessWith(ctx, input)
	if ctx.Err() != nil {
		return errors.New("time ran out")
	} else if err != nil {
		return err
	}
	return s.setGuess(ctx, &guess{text: text, spec: rules}, f.tc)
}

// setGuess makes g the session's guess, unless it has plainly missed the input's
// structure. The solver is tried on the smallest test, or else on valid.
func (s *session) setGuess(ctx context.Context, g *guess, valid testcase.Case) error {
	validates := s.suite.Problem.Validates()
	if !validates && guessing.HasUntaggedBranches(g.spec.Body) {
		return errors.New("judge cannot tell what decides how many numbers a line has")
	}
	if !validates && s.suite.Solves() {
		if tests := suite.StoredUpTo(s.tests, maxSampleSize); len(tests) > 0 {
			valid, _ = s.suite.Input(ctx, tests[0]) // the search reports a test that cannot be read
		}
		if sol, err := s.vet(ctx, source{guessed: true}, valid, maxWait); err == nil && sol.lack == answered {
			_, g.stopsReading = s.padded(ctx, sol)
		}
	}
	toEOF := func(n spec.Node) bool { r, ok := n.(*spec.Repeat); return ok && r.EOF }
	if g.stopsReading && slices.ContainsFunc(g.spec.Body, toEOF) {
		return fmt.Errorf("judge cannot tell how the %s knows where the input ends", s.suite.SolverRole())
	}
	s.guess = g
	return nil
}

// whyNoGuess words an error of guessFor. A note is not redacted, and the error may quote f.
func (s *session) whyNoGuess(f *attempt, err error) string {
	const why = "no spec could be guessed for it"
	if s.hidden(f.source) {
		return why
	}
	return why + ": " + firstAndLastLine(err.Error())
}

// vet is solve for any input that is not a test. The solver is also a check on a guess: if it
// fails on a guessed input, the input is taken as invalid, and the problem is not at fault.
// Unless a validator disagrees, so it is if the solver prints nothing or the reference is slow.
func (s *session) vet(parent context.Context, src source, tc testcase.Case, wait time.Duration) (solution, error) {
	if !src.guessed {
		return s.solve(parent, tc, wait)
	}
	ctx, doubtful := parent, !s.vouched(src) && s.suite.Solves()
	if doubtful && !s.suite.BruteSolves() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(parent, max(s.limits.Time, maxWait))
		defer cancel()
	}
	sol, err := s.solve(ctx, tc, wait)
	switch {
	case parent.Err() != nil:
		return sol, err
	case err != nil && ctx.Err() != nil:
		err = errors.New("the reference broke the time limit")
	case sol.lack == bruteCrashed:
		err = errors.New(sol.tc.NoAnswer)
	case err == nil && doubtful && sol.lack == answered && sol.tc.Answer.Size() == 0 && s.suite.Kind.Output() == kind.ProgramOutput:
		err = fmt.Errorf("the %s printed nothing", s.suite.SolverRole())
	}
	if err != nil {
		return unsolved(tc, invalid, err.Error()), nil
	}
	return sol, nil
}

// cutShort reports whether the solver reads past the end of a guessed input, as it does when the
// guess has missed a count. Many programs do that without crashing, so it shows only in that
// more text changes the answer.
func (s *session) cutShort(ctx context.Context, src source, sol solution) bool {
	if s.vouched(src) || !s.guess.stopsReading || sol.lack != answered {
		return false
	}
	lack, same := s.padded(ctx, sol)
	return lack == invalid || lack == answered && !same
}

// padded solves an input again with some numbers and a copy of it after its end, and compares the answers.
func (s *session) padded(ctx context.Context, sol solution) (_ lack, same bool) {
	text, err := sol.tc.Input.ReadAll(ctx)
	if err != nil {
		return noSolver, false
	}
	tc := sol.tc.WithInput(slices.Concat(text, bytes.Repeat([]byte("3 1 2\n"), 32), text))
	again, err := s.vet(ctx, source{guessed: true}, tc, maxWait)
	if err != nil {
		return noSolver, false
	}
	before, _ := sol.tc.Answer.Digest()
	after, _ := again.tc.Answer.Digest()
	return again.lack, again.lack == answered && before == after
}

// judgeGuessed is run for an input that was drawn from a guess. If nothing else vouches for the
// input, the solver must have answered it. The attempt on one that is passed over has not failed.
func (s *session) judgeGuessed(ctx context.Context, src source, sol solution) *attempt {
	if sol.lack == answered || sol.lack != invalid && s.vouched(src) {
		switch f := s.run(ctx, src, sol); {
		case f.Verdict == result.JE: // as when a checker refuses the answer
			sol = unsolved(sol.tc, invalid, f.Message)
		case f.failed() && s.cutShort(ctx, src, sol):
			sol = unsolved(sol.tc, invalid, "the "+s.suite.SolverRole()+" read past its end")
		default:
			return f
		}
	}
	return &attempt{source: src, solution: sol, Case: result.Case{Verdict: result.AC, Unchecked: true}}
}

// noteGuessedSearch shows the guess behind a search that found nothing.
func (s *session) noteGuessedSearch() {
	if s.guess != nil && !s.suite.Problem.Validates() && s.tally.newInputs+s.tally.invalid > 0 {
		s.result.Guess = s.guess.text
		s.note("The search drew from a guessed spec, so a bug may lie outside its bounds. %s", correctGuess)
	}
}

// reportGuess says how far failure f rests on a guess. It is the first, or was shrunk from that.
func (s *session) reportGuess(ctx context.Context, first, f *attempt) {
	r := s.result
	switch {
	case s.vouched(f.source):
		return
	case s.vouched(first.source):
		s.note("This input was shrunk within a guessed spec, so check it against the statement. The unshrunk one fails too, and needed no guess. %s", correctGuess)
	default:
		s.note("Only a guessed spec says that this input is valid. Check it against the statement: if that forbids it, the program may be right. %s", correctGuess)
	}
	r.Validated, r.Guess = false, s.guess.text
	if r.Shrunk {
		r.OriginalPath, _ = s.suite.Path(ctx, first.tc.Input) // the result is useful without it
	}
}
