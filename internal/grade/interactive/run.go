package interactive

import (
	"context"
	"errors"
	"time"

	"github.com/judge/judge/runner"
)

const (
	// promptly is how soon an interactor that was only waiting ends with its input.
	promptly = 250 * time.Millisecond

	// deadSilence is how long a deadlock is watched when it is met a second time.
	deadSilence = time.Second
)

// Run holds the meeting. An error is the interactor's failure or the judge's.
//
// The wall clock runs while the interactor thinks, so a program that passes the
// wall limit is timed again through the relay, on a clock that stops for the
// interactor's turns. That run counts only if the interactor proves to be slow.
func (m Session) Run(ctx context.Context) (*Outcome, error) {
	first, err := m.hold(ctx, nil)
	if _, ok := errors.AsType[outOfMemory](err); ok {
		return m.blameFlood(ctx, err)
	}
	if err != nil || first.RejectedFirst || first.Run.Status != runner.WallLimit || first.Run.CPU > m.Limits.CPU {
		return first, err
	}
	little := m.Limits.Wall / 10
	// A turn is known to be the interactor's only when it ends, hence the slack.
	r := newRelay(m.Limits.Wall + 2*first.lingered + first.interactor.CPU)
	if first.Unread == 0 && first.lingered < promptly && first.Run.CPU+first.interactor.CPU < little {
		r.silence = max(deadSilence, 2*little) // both were waiting
	}
	wall := m.Limits.Wall
	m.Limits.Wall += m.Interactor.Limits.Wall
	second, err := m.hold(ctx, r)
	if err != nil {
		first.Close()
		return nil, err
	}
	kept, dropped := first, second
	if !second.stalled && r.interactorTime > little && second.Run.Wall-r.interactorTime <= wall {
		kept, dropped = second, first
	}
	dropped.Close()
	kept.Transcript = r.transcript()
	return kept, nil
}

// blameFlood finds out whether the interactor ran out of memory because it was sent
// more than the output limit, such as one endless line. If not, the fault stands.
func (m Session) blameFlood(ctx context.Context, fault error) (*Outcome, error) {
	r := newRelay(m.Limits.Wall)
	r.metered = true
	o, err := m.hold(ctx, r)
	if err != nil {
		return nil, fault
	}
	if o.Run.Status != runner.OutputLimit {
		o.Close()
		return nil, fault
	}
	o.RejectedFirst, o.Transcript = false, r.transcript()
	return o, nil
}

// Transcribe holds the meeting through the relay, for the sake of its transcript. The
// outcome may differ from Run's if either side draws random numbers.
func (m Session) Transcribe(ctx context.Context) (*Outcome, error) {
	r := newRelay(m.Limits.Wall)
	o, err := m.hold(ctx, r)
	if err == nil {
		o.Transcript = r.transcript()
	}
	return o, err
}
