package interactive

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

const (
	// After a program has failed, the interactor gets a moment to rule on what it
	// was sent: thinkTime once it has read that, and readTime at most to do so.
	thinkTime = 100 * time.Millisecond
	readTime  = 2 * time.Second
)

// Why the judge stops a program.
var (
	errFlood    = errors.New("the program flooded a stream")
	errRuled    = errors.New("the interactor has ended the dialogue")
	errPatience = errors.New("the dialogue has stalled")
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

	// KeepLog asks for the file that a testlib interactor writes for the checker.
	KeepLog bool
}

// An Outcome is how a meeting went. It must be closed.
type Outcome struct {
	Run    runner.Result // the program's
	Stderr spool.Tail    // the program's
	Check  protocol.CheckResult
	Log    *spool.Spool // empty without KeepLog

	// RejectedFirst says that the interactor rejected what the program had sent,
	// and not its silence. How the program ended then means nothing.
	RejectedFirst bool

	// Unread counts the interactor's bytes that the program never read.
	Unread int64

	// Ignored says that some of them were there before the program ended. The rest
	// may be a parting word, or what the interactor had failed to flush.
	Ignored bool

	// Transcript is set if the meeting had to go through the relay anyway.
	Transcript *Transcript

	interactor runner.Result
	lingered   time.Duration // how long the interactor outlived its input
	stalled    bool          // the relay stopped the program
}

// Close releases the log.
func (o *Outcome) Close() { o.Log.Close() }

// ProgramFailed reports whether the program's own end decides the verdict.
func (o *Outcome) ProgramFailed() bool { return !o.RejectedFirst && o.Run.Status != runner.OK }

// hold runs both sides to their ends, through a relay if there is one.
func (m Session) hold(ctx context.Context, r *relay) (*Outcome, error) {
	const logInMemory = 512 << 10
	both, stopBoth := context.WithCancel(ctx)
	defer stopBoth()
	programCtx, stop := context.WithCancelCause(both)
	defer stop(nil)
	var flooded atomic.Bool
	flood := func(to io.Writer) *meter {
		return &meter{to: to, limit: m.Limits.Output, over: func() { flooded.Store(true); stop(errFlood) }}
	}

	listener := r.listener(Program)
	if r != nil && r.metered {
		listener = flood(listener)
	}
	up, err := newLink(listener)
	if err != nil {
		return nil, err
	}
	defer up.close()
	down, err := newLink(r.listener(Interactor))
	if err != nil {
		return nil, err
	}
	defer down.close()

	o := &Outcome{Log: spool.New(logInMemory, m.Interactor.Cache.Temp)}
	if r != nil {
		go r.watch(programCtx, func() { stop(errPatience) })
	}

	var programErr, interactorErr error
	programEnded, interactorEnded := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(programEnded)
		cmd := runner.Command{Args: m.Args, Files: m.Files, Stdin: down.r, Stdout: up.w, Stderr: flood(&o.Stderr), Limits: m.Limits}
		cmd.Limits.Output = 0 // or the runner would stand between the two
		o.Run, programErr = m.Program.Run(programCtx, cmd)
		if programErr != nil && programCtx.Err() != nil && both.Err() == nil {
			programErr = nil
			if o.stalled = errors.Is(context.Cause(programCtx), errPatience); o.stalled {
				o.Run.Status = runner.WallLimit
			}
		}
	}()
	go func() {
		defer close(interactorEnded)
		in := protocol.Interaction{Input: m.Input, Answer: m.Answer, Stdin: up.r, Stdout: down.w}
		if m.KeepLog {
			in.Log = o.Log
		}
		tool := m.Interactor
		tool.Limits.Wall += m.Limits.Wall // it may spend that long waiting for the program
		o.Check, o.interactor, interactorErr = tool.Interact(both, in)
	}()

	var upDrained, downDrained <-chan struct{}
	unread := &meter{to: io.Discard}
	select {
	case <-interactorEnded:
		if o.RejectedFirst = interactorErr != nil || o.Check.Credit == 0; o.RejectedFirst {
			stop(errRuled)
		} else {
			down.w.Close()
		}
		upDrained = up.drain(flood(io.Discard))
		<-programEnded
		o.Ignored = down.unread() > 0
		downDrained = down.drain(unread)
	case <-programEnded:
		o.Ignored = down.unread() > 0
		downDrained = down.drain(unread)
		if programErr != nil {
			stopBoth()
		} else if o.Run.Status != runner.OK && endsUnprompted(interactorEnded, up) {
			o.RejectedFirst = o.Check.Credit == 0
		}
		up.w.Close()
		closed := time.Now()
		<-interactorEnded
		o.lingered = time.Since(closed)
		upDrained = up.drain(io.Discard)
	}
	up.w.Close()
	down.w.Close()
	<-upDrained
	<-downDrained
	o.Unread = unread.size
	if flooded.Load() {
		o.Run.Status = runner.OutputLimit
	}
	if interactorErr != nil && o.interactor.Status == runner.MemoryLimit {
		interactorErr = outOfMemory{interactorErr}
	}
	if err := cmp.Or(ctx.Err(), programErr, interactorErr); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// An outOfMemory is the failure of an interactor that broke its memory limit.
type outOfMemory struct{ error }

// endsUnprompted reports whether the interactor ends while its input is still
// open. Without this wait, a wrong answer followed at once by a crash would get
// the verdict of whichever process the kernel happened to finish first.
func endsUnprompted(ended <-chan struct{}, input link) bool {
	for start, last := time.Now(), false; !last; {
		last = input.unread() == 0 || time.Since(start) > readTime
		select {
		case <-ended:
			return true
		case <-time.After(thinkTime):
		}
	}
	return false
}
