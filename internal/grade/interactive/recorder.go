package interactive

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/result"
)

// minSuspension is more than a busy machine delays a timer.
const minSuspension = time.Second

// A transcript keeps this much.
const (
	firstLines = 20
	lastLines  = 20
	lineBytes  = 200
)

// The two sides, as a [result.DialogueLine] names them.
const (
	fromProgram    = "program"
	fromInteractor = "interactor"
)

// A recorder gets a copy of what both sides send. It keeps the transcript, and times
// the interactor's turns: a pause counts as the turn of the side that writes next,
// but a program that has replies to read is not waiting for another.
type recorder struct {
	timeout     time.Duration // for the whole run, less the interactor's turns
	idleTimeout time.Duration // for any one pause, if set
	limitOutput bool          // the output limit applies to what the program sends
	neverBlock  bool          // the program does not wait for the interactor to read

	mu               sync.Mutex
	start, lastWrite time.Time
	lastQuestion     time.Time // the program's last write
	interactorTime   time.Duration
	lines            [firstLines + lastLines]result.DialogueLine // the last ones form a ring
	total            int64
	unfinished       map[string]int64 // the number of a side's unfinished line

	// How many bytes each side has yet to read.
	programUnread, interactorUnread func() int
}

func newRecorder(timeout time.Duration) *recorder {
	now := time.Now()
	none := func() int { return 0 }
	return &recorder{timeout: timeout, programUnread: none, interactorUnread: none, start: now, lastWrite: now, unfinished: map[string]int64{}}
}

// measure has r look at how much waits in the pipes.
func (r *recorder) measure(toProgram, toInteractor pipe) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.programUnread, r.interactorUnread = toProgram.buffered, toInteractor.buffered
}

// writer returns where to copy what a side sends. It returns nil if r is nil.
func (r *recorder) writer(side string) io.Writer {
	if r == nil {
		return nil
	}
	return sideWriter{r, side}
}

type sideWriter struct {
	*recorder
	side string
}

func (w sideWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if w.side == fromInteractor && w.programUnread() == 0 {
		w.interactorTime += now.Sub(w.lastWrite)
	}
	if w.lastWrite = now; w.side == fromProgram {
		w.lastQuestion = now
	}
	number := w.unfinished[w.side]
	for text := range bytes.Lines(p) {
		if number == 0 || w.slot(number).Line != number {
			w.total++
			number = w.total
			*w.slot(number) = result.DialogueLine{Line: number, From: w.side}
		}
		line := w.slot(number)
		text, ended := bytes.CutSuffix(text, []byte("\n"))
		line.Text += string(text[:min(len(text), lineBytes+utf8.UTFMax-len(line.Text))])
		if line.Unended = !ended; ended {
			number = 0
		}
	}
	w.unfinished[w.side] = number
	return len(p), nil
}

// slot returns where the line with that number is kept.
func (r *recorder) slot(number int64) *result.DialogueLine {
	if number <= firstLines {
		return &r.lines[number-1]
	}
	return &r.lines[firstLines+number%lastLines]
}

// watch calls stop when a timeout expires, unless ctx ends first. A recorded dialogue goes
// through the judge, so its times mean nothing if the judge stands still.
func (r *recorder) watch(ctx context.Context, stop func()) {
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	var behindAt time.Time // when the interactor last had something to read, and the program nothing
	for {
		before := time.Now()
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if time.Since(before) > minSuspension {
			fault.Spoil(ctx, "the judge was suspended while it timed a dialogue")
		}
		r.mu.Lock()
		if r.neverBlock && r.interactorUnread() > 0 && r.programUnread() == 0 {
			behindAt = time.Now()
		}
		catchingUp := max(behindAt.Sub(r.lastWrite), 0) // of the present pause
		expired := time.Since(r.start)-r.interactorTime-catchingUp > r.timeout || r.idleTimeout > 0 && time.Since(r.lastWrite) > r.idleTimeout
		r.mu.Unlock()
		if expired {
			stop()
			return
		}
	}
}

// silence returns the time since either side last wrote.
func (r *recorder) silence() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Since(r.lastWrite)
}

// askedUntil reports whether the program was still writing at the end of a run that took wall.
func (r *recorder) askedUntil(wall time.Duration) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lastQuestion.After(r.start.Add(wall - quickExit))
}

func (r *recorder) transcript() *result.Dialogue {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := &result.Dialogue{Lines: []result.DialogueLine{}, Total: r.total}
	for number := int64(1); number <= r.total; number++ {
		if number > firstLines {
			number = max(number, r.total-lastLines+1)
		}
		line := *r.slot(number)
		line.Text, line.Cut = display.ValidUTF8(display.Head([]byte(line.Text), lineBytes)), len(line.Text) > lineBytes
		t.Lines = append(t.Lines, line)
	}
	return t
}
