package interactive

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
)

// A transcript keeps this much.
const (
	firstLines = 20
	lastLines  = 20
	lineBytes  = 200
)

// A Side is one of the two speakers.
type Side string

// The sides.
const (
	Program    Side = "program"
	Interactor Side = "interactor"
)

// A Transcript is the start and the end of a dialogue.
type Transcript struct {
	Lines []Line
	Total int64 // lines in the whole dialogue
}

// A Line is one line of a dialogue, without its line feed.
type Line struct {
	Number int64 // from 1, in the order in which lines were begun
	From   Side
	Text   []byte
	Cut    bool // Text is only its start
	Ended  bool // by a line feed
}

// A relay hears both directions. It keeps the transcript and a chess clock, on
// which a silence belongs to the side that breaks it.
type relay struct {
	patience time.Duration // for all the time that is not the interactor's
	silence  time.Duration // for any one silence, if set
	metered  bool          // the output limit applies to what the program sends

	mu             sync.Mutex
	began, heard   time.Time
	interactorTime time.Duration
	lines          [firstLines + lastLines]Line // the last ones form a ring
	total          int64
	open           map[Side]int64 // the number of a side's unfinished line
}

func newRelay(patience time.Duration) *relay {
	now := time.Now()
	return &relay{patience: patience, began: now, heard: now, open: map[Side]int64{}}
}

// listener returns where to copy the words of a side, or nil if r is.
func (r *relay) listener(side Side) io.Writer {
	if r == nil {
		return nil
	}
	return listener{r, side}
}

type listener struct {
	*relay
	side Side
}

func (l listener) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if l.side == Interactor {
		l.interactorTime += now.Sub(l.heard)
	}
	l.heard = now
	number := l.open[l.side]
	for piece := range bytes.Lines(p) {
		if number == 0 || l.slot(number).Number != number {
			l.total++
			number = l.total
			*l.slot(number) = Line{Number: number, From: l.side, Text: l.slot(number).Text[:0]}
		}
		line := l.slot(number)
		piece, line.Ended = bytes.CutSuffix(piece, []byte("\n"))
		line.Text = append(line.Text, piece[:min(len(piece), lineBytes+utf8.UTFMax-len(line.Text))]...)
		if line.Ended {
			number = 0
		}
	}
	l.open[l.side] = number
	return len(p), nil
}

func (r *relay) slot(number int64) *Line {
	if number <= firstLines {
		return &r.lines[number-1]
	}
	return &r.lines[firstLines+number%lastLines]
}

// watch calls stop when its patience ends, unless ctx ends first.
func (r *relay) watch(ctx context.Context, stop func()) {
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		r.mu.Lock()
		over := time.Since(r.began)-r.interactorTime > r.patience || r.silence > 0 && time.Since(r.heard) > r.silence
		r.mu.Unlock()
		if over {
			stop()
			return
		}
	}
}

func (r *relay) transcript() *Transcript {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := &Transcript{Total: r.total}
	for number := int64(1); number <= r.total; number++ {
		if number > firstLines {
			number = max(number, r.total-lastLines+1)
		}
		line := *r.slot(number)
		line.Text, line.Cut = display.Head(line.Text, lineBytes), len(line.Text) > lineBytes
		t.Lines = append(t.Lines, line)
	}
	return t
}
