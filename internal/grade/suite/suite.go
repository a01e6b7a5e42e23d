// Package suite gives a problem's inputs and answers, making them on demand.
//
// What a generator or the reference prints is cached under all that shapes it:
// the program's key, and its arguments or the content of its input. A program is
// built only when something that it makes is missing. Small data travels in
// memory, and large data only ever as a file.
//
// Every error is the fault of the problem or the judge, never of a submission.
package suite

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

// A Suite is the tests of one problem. It is safe for concurrent use.
type Suite struct {
	Problem *problem.Problem
	Builder *program.Builder

	limits runner.Limits // of the problem's own programs

	mu       sync.Mutex
	programs map[*program.Spec]*opened
}

// New returns the suite of p, which must not change afterwards. It reads and
// builds nothing.
func New(p *problem.Problem, b *program.Builder) *Suite {
	// These limits only stop a runaway: a slow reference is still right.
	cpu := max(20*time.Second, 10*p.Limits.Time)
	return &Suite{
		Problem: p,
		Builder: b,
		limits: runner.Limits{
			CPU:    cpu,
			Wall:   cpu * 3 / 2,
			Memory: max(2*units.GiB, 2*p.Limits.Memory),
			Output: max(2*units.GiB, p.Limits.Output),
		},
		programs: map[*program.Spec]*opened{},
	}
}

// Check reports a problem that cannot judge anything: one with no tests, or with
// a test that nothing answers.
func (s *Suite) Check() error {
	p := s.Problem
	if len(p.Tests) == 0 {
		if p.Format != "" {
			return fmt.Errorf("problem %q has no tests; add some as its format (%s) asks", p.ID, p.Format)
		}
		return fmt.Errorf("problem %q has no tests; put NAME.in and NAME.ans in its tests folder", p.ID)
	}
	for _, t := range p.Tests {
		if err := s.checkAnswer(t); err != nil {
			return err
		}
	}
	return nil
}

func (s *Suite) checkAnswer(t problem.Test) error {
	if t.Answer == nil && !s.Problem.AnswersItself() {
		if s.Problem.Format != "" {
			return fmt.Errorf("test %q has no answer, and the package has no solution to write one; add either", t.Name)
		}
		return fmt.Errorf("test %q has no answer; add its .ans file, or a reference to %s", t.Name, problem.ConfigFile)
	}
	return nil
}

// Input returns a test's input. It carries the test's rules to whatever judges an
// output for it.
func (s *Suite) Input(ctx context.Context, t problem.Test) (Data, error) {
	d, err := s.input(ctx, t)
	if err == nil {
		err = checkSum(t, "input", t.Sums.Input, d)
	}
	d.rules = t.Rules
	return d, err
}

func (s *Suite) input(ctx context.Context, t problem.Test) (Data, error) {
	if t.Input != nil {
		return s.stored(ctx, t.Input)
	}
	c := call{role: "generator", spec: &t.Generator.Program, args: t.Generator.Arguments(t.Seed), test: t.Name}
	key, err := s.key(ctx, c)
	if err != nil {
		return Data{}, err
	}
	return s.cached(ctx, "input", cache.Key(append([]string{key}, c.args...)...), func(ctx context.Context, w io.Writer) error {
		return s.produce(ctx, c, w)
	})
}

// Load returns a test's input and its answer.
func (s *Suite) Load(ctx context.Context, t problem.Test) (input, answer Data, err error) {
	if input, err = s.Input(ctx, t); err == nil {
		answer, err = s.answer(ctx, t, input)
	}
	if err == nil {
		err = checkSum(t, "answer", t.Sums.Answer, answer)
	}
	return input, answer, err
}

func (s *Suite) answer(ctx context.Context, t problem.Test, input Data) (Data, error) {
	if t.Answer != nil {
		return s.stored(ctx, t.Answer)
	}
	if err := s.checkAnswer(t); err != nil || s.Problem.Interactor != nil && !s.logAnswers() {
		return Data{}, err
	}
	c, err := s.reference(input)
	if err != nil {
		return Data{}, err
	}
	c.test = t.Name
	key, err := s.key(ctx, c)
	if err == nil && s.logAnswers() {
		key, err = s.logKey(ctx, key, input)
	}
	if err != nil {
		return Data{}, err
	}
	digest, err := input.Digest()
	if err != nil {
		return Data{}, err
	}
	return s.cached(ctx, "answer", cache.Key(key, digest), func(ctx context.Context, w io.Writer) error {
		if err := s.vet(ctx, t, input); err != nil {
			return err
		}
		return s.produceAnswer(ctx, c, w)
	})
}

// Solve returns the reference's answer to any input. It always runs the
// reference, and does not validate: a built-in one takes valid input for granted.
// An interactive problem's answer is empty, unless its checker needs one.
func (s *Suite) Solve(ctx context.Context, input Data) (Data, error) {
	if p := s.Problem; p.Interactor != nil && !s.logAnswers() && p.AnswersItself() {
		return Data{}, nil
	}
	c, err := s.reference(input)
	if err != nil {
		return Data{}, err
	}
	return s.collect(ctx, func(w io.Writer) error { return s.produceAnswer(ctx, c, w) })
}

// Read returns all of r as an input, cleaned like a stored test.
func (s *Suite) Read(ctx context.Context, r io.Reader) (Data, error) {
	return s.collect(ctx, func(w io.Writer) error {
		_, err := io.Copy(w, textfile.NewReader(r))
		return err
	})
}

func (s *Suite) reference(input Data) (call, error) {
	p := s.Problem
	if p.Reference == nil {
		return call{}, fmt.Errorf("problem %q has no reference; %s", p.ID, p.ReferenceAdvice())
	}
	return call{role: "reference", spec: p.Reference, stdin: input}, nil
}
