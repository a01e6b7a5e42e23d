package interactive

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/judge/judge/runner"
)

const (
	// After the program has failed, the interactor gets up to readTimeout to read what
	// it was sent, and then rejectTimeout to reject it. One that has closed its output
	// may be on its way out, and gets all of readTimeout.
	readTimeout   = 2 * time.Second
	rejectTimeout = 100 * time.Millisecond

	// An interactor with this many bytes to read is not about to reach the last.
	farBehind = 32 << 10
)

// interactorEndedFirst stops the program if it was rejected, and waits for it.
func (e *execution) interactorEndedFirst() {
	o := e.outcome
	if o.RejectedFirst = e.interactorErr != nil || o.Check.Credit == 0; o.RejectedFirst {
		e.stopProgram(errRejected)
	}
	e.toProgram.w.Close() // if the interactor never started
	e.drain(e.toInteractor, e.limited(io.Discard))
	<-e.programEnded
	e.countUnread()
}

// programEndedFirst sends the interactor EOF, and waits for it.
func (e *execution) programEndedFirst() {
	o := e.outcome
	e.countUnread()
	failed := e.programErr == nil && o.Run.Status != runner.OK
	deadline := time.Now().Add(readTimeout)
	if (o.Run.Status == runner.CPULimit || o.Run.Status == runner.WallLimit) && e.toInteractor.buffered() > farBehind {
		deadline = time.Now() // it has had the whole time limit to catch up
	}
	if e.programErr != nil {
		e.stopBoth()
	} else if failed && e.interactorEndsBeforeEOF(deadline) {
		o.RejectedFirst = o.Check.Credit == 0
	}
	e.toInteractor.w.Close()
	eof := time.Now()
	if failed {
		e.stopIfBehind(deadline)
	}
	<-e.interactorEnded
	o.exitDelay = time.Since(eof)
	e.drain(e.toInteractor, io.Discard)
}

// interactorEndsBeforeEOF waits briefly for the interactor while its input is still
// open. Without this wait, a wrong answer followed at once by a crash would get the
// verdict of whichever process the kernel happened to finish first.
func (e *execution) interactorEndsBeforeEOF(deadline time.Time) bool {
	for last := false; !last; {
		last = e.toInteractor.buffered() == 0
		if e.interactorEndsWithin(rejectTimeout) {
			return true
		}
		select {
		case <-e.outputClosed:
			last = false
		default:
		}
		last = last || time.Now().After(deadline)
	}
	return false
}

func (e *execution) interactorEndsWithin(d time.Duration) bool {
	select {
	case <-e.interactorEnded:
		return true
	case <-time.After(d):
		return false
	}
}

// stopIfBehind waits for the interactor of a program that has failed. After the deadline,
// it stops one that is still working through what the program sent, which may take
// minutes and cannot change the verdict. One that neither reads nor writes is left to
// its limits, since its hanging may be why the program failed.
func (e *execution) stopIfBehind(deadline time.Time) {
	if e.interactorEndsWithin(time.Until(deadline)) {
		return
	}
	progress := func() [2]int64 { return [2]int64{int64(e.toInteractor.buffered()), e.unread.size.Load()} }
	for before := progress(); !e.interactorEndsWithin(rejectTimeout); {
		if progress() != before {
			e.outcome.behind = true
			e.stopBoth()
			if <-e.interactorEnded; errors.Is(e.interactorErr, context.Canceled) {
				e.interactorErr = nil
			}
			return
		}
	}
}
