// Package kind has one implementation for each kind of problem. A kind decides how
// a program is connected to a test, and what the run leaves for the checker.
//
// Every run on a test goes through [Kind.Run], whether it judges a submission or has
// the reference write an answer. Grading, stress, add and verify know a kind only by
// that interface.
//
// # Adding a kind
//
// How it runs a program is one new file here, and a case in [Of]. Around that:
//
//   - A problem asks for it by a setting in problem.Problem. problem.Load reads that from
//     problem.Config, and the readers in problem/format, which refuse what judge cannot
//     run, from their own files.
//   - If it has no output, problem.Problem.LacksSolver must know.
//   - If it needs more from a tool than a verdict, package protocol must return that.
//   - Package export refuses it until it can write that setting.
package kind

import (
	"context"
	"io"
	"io/fs"
	"testing/fstest"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// A Kind is a way to run a program on a test.
type Kind interface {
	// Name is an adjective, for messages.
	Name() string
	// Run runs a program on one test case. An error is the fault of the problem or
	// of the judge; whatever the program does is in the Outcome.
	Run(ctx context.Context, r Request) (*Outcome, error)
	// Output says what Run writes to Request.Output.
	Output() Output
	// Tool returns the problem's program that takes part in each run, or nil, and
	// what messages call it.
	Tool() (role string, tool *problem.Tool)
	// Settings spells out what else changes how it runs a program, or is "". It goes into
	// the suite's digest and into cache keys.
	Settings() string
}

// Of returns the kind of a problem.
func Of(p *problem.Problem) Kind {
	if p.MultiPass() {
		return passes{p, ofOnePass(p)}
	}
	return ofOnePass(p)
}

func ofOnePass(p *problem.Problem) Kind {
	if p.Interactor != nil {
		return interactiveKind{p}
	}
	if p.IO.UsesFiles() {
		return filesKind{io: p.IO}
	}
	return standard{}
}

// An Output is what a run leaves for the checker. The reference's is a test's answer.
type Output int

const (
	// ProgramOutput is what the program wrote, which depends on the input alone.
	ProgramOutput Output = iota
	// ToolOutput is what the kind's tool wrote about the run.
	ToolOutput
	// NoOutput means that the tool decides alone, and a test needs no answer.
	NoOutput
)

// A Request is one run of a program.
type Request struct {
	Program *program.Program // built
	Limits  runner.Limits
	Case    testcase.Case
	Tool    protocol.Tool // built, if the kind has one
	Output  io.Writer
	Stderr  io.Writer    // if set, it gets all of the program's, of which the Outcome has the end
	Cache   *cache.Cache // for temporary files, which programs cannot see there
	// Stdout, if set, gets the program's where a file is its output.
	Stdout io.Writer
	// Solver says that the program is not a submission: it gives an answer or a second opinion.
	Solver bool
	// Transcribe asks for Outcome.Transcript, at the cost of a slower run.
	Transcribe bool
}

// An Outcome is how a run went, before the checker has seen its output.
type Outcome struct {
	Run    runner.Result
	Input  testcase.Data // the one to show with a failure
	Stderr spool.Tail
	// Failure is set if the program crashed or broke a limit, and says how. The verdict
	// then follows from Run.Status.
	Failure string
	// Check is the kind's own decision, if it makes one. A run earns the lower of
	// this credit and the checker's.
	Check     *protocol.CheckResult
	CheckedBy string // for messages: "the interactor NAME"

	// Interactive says that the program talked to an interactor. Transcript is their
	// dialogue, if that was recorded.
	Interactive bool
	Transcript  *result.Dialogue

	// In a multi-pass problem, Pass is the last pass that was run, from 1. The Outcome is that pass's,
	// except that Input is the test's, and Run has the largest times and memory of any pass.
	Pass      int
	PassInput testcase.Data
}

// describeFailure says how a run ended badly.
func (o *Outcome) describeFailure(limits runner.Limits) string {
	text := ending.Describe(o.Run, limits)
	if o.Run.Status == runner.OutputLimit && o.Stderr.Size() >= limits.Output {
		text += " on stderr"
	}
	return text
}

// freeScratch is how much any run may write to files of its own.
const freeScratch = 64 * units.MiB

// ScratchFor returns the scratch limit of a run that is given files: as much as any run
// may write, on top of them. With no files it is 0, the runner's default.
func ScratchFor(files fs.FS) int64 {
	const perFile = 8 * units.KiB
	given, _ := files.(fstest.MapFS)
	if len(given) == 0 {
		return 0
	}
	size := int64(freeScratch)
	for _, f := range given {
		size += int64(len(f.Data)) + perFile
	}
	return size
}
