package interactive

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/runner"
)

const (
	// After the program has failed, the interactor gets up to readTimeout to read what
	// it was sent, and then rejectTimeout to reject it.
	readTimeout   = 2 * time.Second
	rejectTimeout = 100 * time.Millisecond

	logInMemory = 512 << 10 // a longer log goes to disk
)

// Why the judge stops a program.
var (
	errOutputLimit = errors.New("the program is over the output limit")
	errRejected    = errors.New("the interactor has ended the dialogue")
	errTimeout     = errors.New("the dialogue has stalled")
)

// An outOfMemoryError is the failure of an interactor that broke its memory limit.
type outOfMemoryError struct{ error }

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
		programEnded: make(chan struct{}), interactorEnded: make(chan struct{}),
	}

	tee := r.writer(fromProgram)
	if r != nil && r.limitOutput {
		tee = e.limited(tee)
	}
	if e.toInteractor, err = newTeePipe(tee); err != nil {
		return nil, err
	}
	defer e.toInteractor.close()
	if e.toProgram, err = newTeePipe(r.writer(fromInteractor)); err != nil {
		return nil, err
	}
	defer e.toProgram.close()

	e.outcome = &Outcome{Log: spool.New(logInMemory, s.Interactor.Cache.Temp)}
	if r != nil {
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
	cmd := runner.Command{Args: e.Args, Files: e.Files, Stdin: e.toProgram.r, Stdout: e.toInteractor.w, Stderr: e.limited(&o.Stderr), Limits: e.Limits}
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
	if e.KeepLog {
		in.Log = o.Log
	}
	tool := e.Interactor
	tool.Limits.Wall += e.Limits.Wall // it may spend that long waiting for the program
	o.Check, o.interactorRun, e.interactorErr = tool.Interact(ctx, in)
}

// interactorEndedFirst stops the program if it was rejected, and otherwise sends it EOF.
// Then it waits for the program.
func (e *execution) interactorEndedFirst() {
	o := e.outcome
	if o.RejectedFirst = e.interactorErr != nil || o.Check.Credit == 0; o.RejectedFirst {
		e.stopProgram(errRejected)
	} else {
		e.toProgram.w.Close()
	}
	e.drain(e.toInteractor, e.limited(io.Discard))
	<-e.programEnded
	e.countUnread()
}

// programEndedFirst sends the interactor EOF, and waits for it.
func (e *execution) programEndedFirst() {
	o := e.outcome
	e.countUnread()
	if e.programErr != nil {
		e.stopBoth()
	} else if o.Run.Status != runner.OK && e.interactorEndsBeforeEOF() {
		o.RejectedFirst = o.Check.Credit == 0
	}
	e.toInteractor.w.Close()
	eof := time.Now()
	<-e.interactorEnded
	o.exitDelay = time.Since(eof)
	e.drain(e.toInteractor, io.Discard)
}

// interactorEndsBeforeEOF waits briefly for the interactor while its input is still
// open. Without this wait, a wrong answer followed at once by a crash would get the
// verdict of whichever process the kernel happened to finish first.
func (e *execution) interactorEndsBeforeEOF() bool {
	for start, last := time.Now(), false; !last; {
		last = e.toInteractor.buffered() == 0 || time.Since(start) > readTimeout
		select {
		case <-e.interactorEnded:
			return true
		case <-time.After(rejectTimeout):
		}
	}
	return false
}

// finish completes the outcome once both sides have ended.
func (e *execution) finish(ctx context.Context) (*Outcome, error) {
	o := e.outcome
	e.toInteractor.w.Close()
	e.toProgram.w.Close()
	e.drains.Wait()
	o.Unread = e.unread.size
	if e.overOutputLimit.Load() {
		o.Run.Status = runner.OutputLimit
	}
	if e.interactorErr != nil && o.interactorRun.Status == runner.MemoryLimit {
		e.interactorErr = outOfMemoryError{e.interactorErr}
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
	e.drain(e.toProgram, &e.unread)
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
	to          io.Writer
	limit, size int64
	overLimit   func()
}

func (w *countingWriter) Write(p []byte) (int, error) {
	if w.size += int64(len(p)); w.limit > 0 && w.size > w.limit {
		w.overLimit()
	}
	return w.to.Write(p)
}
