package interactive

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/runner"
)

const (
	logInMemory = 512 << 10 // a longer log goes to disk
	maxBacklog  = 64 << 20  // how far a program may be ahead of the interactor in a timed rerun
)

// Why the judge stops a program.
var (
	errOutputLimit = errors.New("the program is over the output limit")
	errRejected    = errors.New("the interactor has ended the dialogue")
	errTimeout     = errors.New("the dialogue has stalled")
)

// An interactorError is the interactor's failure, with how its run ended.
type interactorError struct {
	error
	status runner.Status
	unread int64 // as in an Outcome
}

func (e interactorError) Unwrap() error { return e.error }

// brokeLimit reports whether err is the interactor's breaking one of these limits.
func brokeLimit(err error, limits ...runner.Status) bool {
	failure, ok := errors.AsType[interactorError](err)
	return ok && slices.Contains(limits, failure.status)
}

// crashedUnread reports whether err is the crash of an interactor that the program had stopped reading.
func crashedUnread(err error) bool {
	failure, ok := errors.AsType[interactorError](err)
	return ok && failure.status == runner.Signaled && failure.unread > 0
}

// An execution is one run of both sides of a session.
type execution struct {
	Session
	outcome                 *Outcome
	toInteractor, toProgram pipe

	stopProgram context.CancelCauseFunc
	stopBoth    context.CancelFunc

	// A side's error and its fields of outcome are set before its channel is closed.
	programEnded, interactorEnded chan struct{}
	programErr, interactorErr     error

	// outputClosed is closed once the program has ended and the interactor's output is at EOF.
	outputClosed chan struct{}

	overOutputLimit atomic.Bool
	unread          countingWriter
	drains          sync.WaitGroup
}

// execute runs both sides until they have ended, with r between them unless it is nil.
func (s Session) execute(ctx context.Context, r *recorder) (_ *Outcome, err error) {
	bothCtx, stopBoth := context.WithCancel(ctx)
	defer stopBoth()
	programCtx, stopProgram := context.WithCancelCause(bothCtx)
	defer stopProgram(nil)
	e := &execution{
		Session: s, stopProgram: stopProgram, stopBoth: stopBoth, unread: countingWriter{to: io.Discard},
		programEnded: make(chan struct{}), interactorEnded: make(chan struct{}), outputClosed: make(chan struct{}),
	}

	tee := r.writer(fromProgram)
	if r != nil && r.limitOutput {
		tee = e.limited(tee)
	}
	var ahead *backlog
	if r != nil && r.neverBlock {
		ahead = newBacklog(maxBacklog, func() { stopProgram(errTimeout) })
	}
	if e.toInteractor, err = newTeePipe(tee, ahead); err != nil {
		return nil, err
	}
	defer e.toInteractor.close()
	if e.toProgram, err = newTeePipe(r.writer(fromInteractor), nil); err != nil {
		return nil, err
	}
	defer e.toProgram.close()

	e.outcome = &Outcome{Log: spool.New(logInMemory, s.Interactor.Cache.Temp)}
	if r != nil {
		r.measure(e.toProgram, e.toInteractor)
		go r.watch(programCtx, func() { stopProgram(errTimeout) })
	}
	go e.runProgram(programCtx, bothCtx)
	go e.runInteractor(bothCtx)
	select {
	case <-e.interactorEnded:
		e.interactorEndedFirst()
	case <-e.programEnded:
		e.programEndedFirst()
	}
	return e.finish(ctx)
}

func (e *execution) runProgram(ctx, bothCtx context.Context) {
	defer close(e.programEnded)
	o := e.outcome
	cmd := runner.Command{Args: e.Args, Files: e.Files, Stdin: e.toProgram.r, Stdout: e.toInteractor.w, Stderr: e.limited(o.Stderr.Also(e.Stderr)), Limits: e.Limits}
	cmd.Limits.Output = 0 // to count it, the runner would put itself between the two sides
	o.Run, e.programErr = e.Program.Run(ctx, cmd)
	if e.programErr != nil && ctx.Err() != nil && bothCtx.Err() == nil {
		e.programErr = nil // stopProgram caused it
		if o.timedOut = errors.Is(context.Cause(ctx), errTimeout); o.timedOut {
			o.Run.Status = runner.WallLimit
		}
	}
}

func (e *execution) runInteractor(ctx context.Context) {
	defer close(e.interactorEnded)
	o := e.outcome
	in := protocol.Interaction{Input: e.Input, Answer: e.Answer, Stdin: e.toInteractor.r, Stdout: e.toProgram.w}
	in.Started = func() { e.toProgram.w.Close() }
	if e.KeepLog {
		in.Log = o.Log
	}
	tool := e.Interactor
	tool.Limits.Wall += e.Limits.Wall // it may spend that long waiting for the program
	o.Check, o.interactorRun, e.interactorErr = tool.Interact(ctx, in)
}

// finish completes the outcome once both sides have ended.
func (e *execution) finish(ctx context.Context) (*Outcome, error) {
	o := e.outcome
	e.toInteractor.w.Close()
	e.toProgram.w.Close()
	e.drains.Wait()
	o.Unread = e.unread.size.Load()
	if e.overOutputLimit.Load() {
		o.Run.Status = runner.OutputLimit
	}
	if e.interactorErr != nil {
		e.interactorErr = interactorError{e.interactorErr, o.interactorRun.Status, o.Unread}
	}
	if err := cmp.Or(ctx.Err(), e.programErr, e.interactorErr); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// countUnread starts to count what the program, which has ended, did not read.
func (e *execution) countUnread() {
	e.outcome.Ignored = e.toProgram.buffered() > 0
	e.drains.Go(func() {
		defer close(e.outputClosed)
		_, _ = io.Copy(&e.unread, e.toProgram.r) // fails only once the pipe is closed
	})
}

// drain reads a pipe whose reader has ended, so that its writer never blocks.
func (e *execution) drain(p pipe, to io.Writer) {
	e.drains.Go(func() { _, _ = io.Copy(to, p.r) }) // nothing depends on these bytes
}

// limited applies the output limit to one of the program's streams.
func (e *execution) limited(to io.Writer) io.Writer {
	return &countingWriter{to: to, limit: e.Limits.Output, overLimit: func() {
		e.overOutputLimit.Store(true)
		e.stopProgram(errOutputLimit)
	}}
}

// A countingWriter calls overLimit once its size exceeds limit. 0 is no limit.
type countingWriter struct {
	to        io.Writer
	limit     int64
	size      atomic.Int64
	overLimit func()
}

func (w *countingWriter) Write(p []byte) (int, error) {
	if size := w.size.Add(int64(len(p))); w.limit > 0 && size > w.limit {
		w.overLimit()
	}
	return w.to.Write(p)
}
