package interactive

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

const (
	// An interactor that exits this soon after EOF was only waiting for input.
	quickExit = 250 * time.Millisecond

	// minIdleTimeout is the least time that a suspected deadlock is watched in a rerun.
	minIdleTimeout = time.Second

	// crashReruns is how many more chances an interactor gets that may have crashed by a race.
	crashReruns = 3
)

// A Session is a program and an interactor on one test. Both must be built.
type Session struct {
	Program       *program.Program
	Limits        runner.Limits // the program's
	Interactor    protocol.Tool
	Input, Answer *io.SectionReader

	// The program's arguments, and the files in its working folder.
	Args  []string
	Files fs.FS

	// Stderr, if set, gets all that the program writes there, in a rerun too.
	Stderr io.Writer

	// KeepLog asks for the file that a testlib interactor writes for the checker.
	KeepLog bool
}

// An Outcome is how a session went. It must be closed.
type Outcome struct {
	Run    runner.Result // the program's
	Stderr spool.Tail    // the program's
	Check  protocol.CheckResult
	Log    *spool.Spool // empty without KeepLog

	// RejectedFirst says that the interactor rejected what the program had sent,
	// rather than an EOF. How the program ended then does not count.
	RejectedFirst bool

	// Unread counts the interactor's bytes that the program never read.
	Unread int64

	// Ignored says that some of those were sent before the program ended. Later ones
	// may be a final message, or output that the interactor flushed only on exit.
	Ignored bool

	// Endless says that the program was still asking when a rerun broke a limit too.
	Endless bool

	// Transcript is set if the session was recorded, which Run does only in a rerun.
	Transcript *result.Dialogue

	interactorRun runner.Result
	exitDelay     time.Duration // from the interactor's EOF to its exit
	behind        bool          // the interactor was stopped with questions still to answer
	timedOut      bool          // the recorder stopped the program
}

// Close releases the log.
func (o *Outcome) Close() { o.Log.Close() }

// ProgramFailed reports whether the verdict is the program's crash or broken limit.
func (o *Outcome) ProgramFailed() bool { return !o.RejectedFirst && o.Run.Status != runner.OK }

// Run runs the session, and reruns it if either side may have broken a limit because
// of the other. An error is the fault of the interactor or of the judge.
func (s Session) Run(ctx context.Context) (*Outcome, error) {
	first, err := s.execute(ctx, nil)
	if crashedUnread(err) {
		first, err = s.rerunCrashed(ctx, err)
	}
	if brokeLimit(err, runner.MemoryLimit) {
		return s.rerunWithOutputLimit(ctx, err)
	}
	if err != nil || first.RejectedFirst || first.Run.Status != runner.WallLimit || first.Run.CPU > s.Limits.CPU {
		return first, err
	}
	return s.rerunTimed(ctx, first)
}

// rerunCrashed finds out whether an interactor crashed only by a race. One that sends from
// a second thread can, if it exits while that is still writing: Python then aborts. A rerun
// counts only if the program fails in it, so that no program gains by crashing an
// interactor. Otherwise it returns firstErr.
func (s Session) rerunCrashed(ctx context.Context, firstErr error) (*Outcome, error) {
	for range crashReruns {
		o, err := s.execute(ctx, nil)
		switch {
		case crashedUnread(err):
			continue
		case err != nil:
			return nil, err
		case o.ProgramFailed() || o.Check.Credit == 0:
			return o, nil
		}
		o.Close()
		break
	}
	return nil, firstErr
}

// rerunTimed finds out whether the program went over the wall limit only because the
// interactor is slow, by a rerun in which the interactor's turns are not counted. If so
// it returns the rerun's outcome, and otherwise first. The program never waits to write
// there, so one that asks for ever without reading soon breaks a limit of its own.
func (s Session) rerunTimed(ctx context.Context, first *Outcome) (*Outcome, error) {
	wall := s.Limits.Wall
	negligible := wall / 10
	// A turn is known to be the interactor's only when it ends, so the timeout has slack.
	r := newRecorder(wall + 2*first.exitDelay + first.interactorRun.CPU)
	r.neverBlock = true
	if first.Unread == 0 && !first.behind && first.exitDelay < quickExit && first.Run.CPU+first.interactorRun.CPU < negligible {
		r.idleTimeout = max(minIdleTimeout, 2*negligible) // both were waiting
	}
	s.Limits.Wall += s.Interactor.Limits.Wall
	second, err := s.execute(ctx, r)
	if brokeLimit(err, runner.CPULimit, runner.WallLimit) && r.silence() < quickExit {
		first.Transcript, first.Endless = r.transcript(), true
		return first, nil // the interactor did not hang: the questions never ended
	}
	if err != nil {
		first.Close()
		return nil, err
	}
	kept, dropped := first, second
	if !second.timedOut && r.interactorTime > negligible && second.Run.Wall-r.interactorTime <= wall {
		kept, dropped = second, first
	}
	dropped.Close()
	kept.Endless = (second.Run.Status == runner.CPULimit || second.Run.Status == runner.WallLimit) && r.askedUntil(second.Run.Wall)
	kept.Transcript = r.transcript()
	return kept, nil
}

// rerunWithOutputLimit finds out whether the interactor ran out of memory because it was
// sent more than the output limit, such as one endless line. If not, it returns firstErr.
func (s Session) rerunWithOutputLimit(ctx context.Context, firstErr error) (*Outcome, error) {
	r := newRecorder(s.Limits.Wall)
	r.limitOutput = true
	o, err := s.execute(ctx, r)
	if err != nil {
		return nil, firstErr
	}
	if o.Run.Status != runner.OutputLimit {
		o.Close()
		return nil, firstErr
	}
	o.RejectedFirst, o.Transcript = false, r.transcript()
	return o, nil
}

// Transcribe runs the session once, and records it. The outcome may differ from Run's
// if either side draws random numbers.
func (s Session) Transcribe(ctx context.Context) (*Outcome, error) {
	r := newRecorder(s.Limits.Wall)
	o, err := s.execute(ctx, r)
	if err == nil {
		o.Transcript = r.transcript()
	}
	return o, err
}
