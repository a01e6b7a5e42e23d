// Package suite gives a problem's inputs and answers, and builds and runs the
// problem's own programs to make them.
//
// What a generator or a solver (the reference or the brute force) prints is cached under everything that it
// depends on: the program's key, and its arguments or the content of its input. A
// program is built only when one of its outputs is missing. Small data is held in
// memory, and large data only ever in a file. Whatever is cached comes from fresh runs of
// ordinary builds, even if the context allows warm runs or quick builds.
//
// Every error is the fault of the problem or the judge, never of a submission.
package suite

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

// A Suite is the tests of one problem. It is safe for concurrent use.
type Suite struct {
	Problem *problem.Problem
	Kind    kind.Kind
	Builder *program.Builder

	limits runner.Limits // of the problem's own programs

	digests sync.Map // a *problem.File to its digest
	built   sync.Map // the digests of the programs whose ordinary build is made

	bruteChecked, checksAlone finding[bool]
	guessed                   finding[guessed]

	mu       sync.Mutex
	programs map[*program.Spec]func() (*program.Program, error)
}

// New returns the suite of p, which must not change afterwards. It reads and
// builds nothing.
func New(p *problem.Problem, b *program.Builder) *Suite {
	// These limits only stop a runaway: a slow reference is still right.
	cpu := max(20*time.Second, 10*p.Limits.Time, p.ToolLimits.Time)
	return &Suite{
		Problem: p,
		Kind:    kind.Of(p),
		Builder: b,
		limits: runner.Limits{
			CPU:    cpu,
			Wall:   cpu * 3 / 2,
			Memory: max(2*units.GiB, 2*p.Limits.Memory, p.ToolLimits.Memory),
			Output: max(2*units.GiB, p.Limits.Output),
		},
		programs: map[*program.Spec]func() (*program.Program, error){},
	}
}

// Check reports a problem that cannot judge anything: one with no tests, or with
// a test that has no answer, though it needs one.
func (s *Suite) Check() error {
	p := s.Problem
	if len(p.Tests) == 0 && len(p.Unanswered) > 0 {
		return fmt.Errorf("problem %q has no reference and no test with an answer, so nothing can be judged; give --brute PROGRAM, or look for crashes with `judge stress`", p.ID)
	}
	if len(p.Tests) == 0 {
		return fmt.Errorf("problem %q has no tests; %s", p.ID, p.Advice.AddTests)
	}
	for _, t := range p.Tests {
		if err := s.checkAnswer(t); err != nil {
			return err
		}
	}
	return nil
}

func (s *Suite) checkAnswer(t problem.Test) error {
	if t.Answer == nil && s.Problem.NeedsStoredAnswers() {
		return fmt.Errorf("test %q has no answer%s", t.Name, s.Problem.Advice.NoAnswer)
	}
	return nil
}

// Input returns a test's case without its answer.
func (s *Suite) Input(ctx context.Context, t problem.Test) (testcase.Case, error) {
	input, err := s.input(ctx, t)
	if err == nil {
		err = verifyChecksum(t, "input", t.Checksums.Input, input)
	}
	return testcase.Case{Input: input, Rules: t.Rules}, s.testError(t, err)
}

func (s *Suite) input(ctx context.Context, t problem.Test) (testcase.Data, error) {
	if t.Input != nil {
		return s.stored(ctx, t.Input)
	}
	key, err := s.inputKey(ctx, t)
	if err != nil {
		return testcase.Data{}, err
	}
	return s.cached(ctx, inputNamespace, key, s.generator(t, nil))
}

// Generate returns a generated test's input. Unlike Input, it always runs the generator.
func (s *Suite) Generate(ctx context.Context, t problem.Test) (input testcase.Data, err error) {
	if t.Generator.Spec == nil && s.tryQuick(ctx, "generator", &t.Generator.Program, func(q *program.Quick) bool {
		input, err = s.collect(ctx, s.generator(t, q))
		return err == nil
	}) {
		return input, nil
	}
	return s.collect(ctx, s.generator(t, nil))
}

// generator returns the producer of a generated test's input. quick may be nil.
func (s *Suite) generator(t problem.Test, quick *program.Quick) producer {
	return func(ctx context.Context, w io.Writer) error {
		if t.Generator.Spec != nil {
			return s.draw(ctx, t, w, new(string))
		}
		c := call{role: "generator", spec: &t.Generator.Program, args: t.Generator.Arguments(t.Seed), test: t.Name, quick: quick}
		run, stderr, err := s.call(ctx, c, w)
		if err != nil || run.Status == runner.OK {
			return err
		}
		return s.runError(c, run, stderr)
	}
}

// Read returns all of r as an input, decoded like a stored test.
func (s *Suite) Read(ctx context.Context, r io.Reader) (testcase.Data, error) {
	return s.collect(ctx, func(ctx context.Context, w io.Writer) error {
		_, err := io.Copy(w, textfile.NewReader(r))
		return err
	})
}

// Load returns a test's case with its answer: the stored one, or as from [Suite.Solve].
func (s *Suite) Load(ctx context.Context, t problem.Test) (testcase.Case, error) {
	tc, err := s.Input(ctx, t)
	if err != nil {
		return tc, err
	}
	return s.Answer(ctx, t, tc)
}

// Answer is the rest of Load, for the case that Input or Draft gave.
func (s *Suite) Answer(ctx context.Context, t problem.Test, tc testcase.Case) (testcase.Case, error) {
	tc, err := s.answer(ctx, t, tc)
	if err == nil && tc.NoAnswer != "" && s.Problem.AnswersRequired {
		err = fmt.Errorf("test %q has no answer: %s", t.Name, tc.NoAnswer)
	}
	if err == nil {
		err = verifyChecksum(t, "answer", t.Checksums.Answer, tc.Answer)
	}
	return tc, s.testError(t, err)
}

// Path returns a file that holds exactly d, for a user to open. If there is none
// yet, it makes one in the cache.
func (s *Suite) Path(ctx context.Context, d testcase.Data) (string, error) {
	if d.Path != "" {
		return d.Path, nil
	}
	digest, err := d.Digest()
	if err != nil {
		return "", err
	}
	entry, err := s.Builder.Cache.File(ctx, contentNamespace, digest, func(w io.Writer) error { return d.Copy(ctx, w) })
	return entry.Path, err
}

// verifyChecksum compares a test's input or answer with the digest that the problem states.
func verifyChecksum(t problem.Test, part, want string, d testcase.Data) error {
	if want == "" {
		return nil
	}
	got, err := d.Digest()
	if err != nil || got == want {
		return err
	}
	return fmt.Errorf("the %s of test %s does not match %s: its SHA-256 is %.12s, not %.12s; that file is out of date, or this machine makes another %[1]s than the author's",
		part, display.Escape(t.Name), t.Checksums.File, got, display.Escape(want))
}
