package warm

import (
	"context"
	"sync/atomic"
)

// A tracker is one call of Track, within those of its outer contexts.
type tracker struct {
	used  *atomic.Bool
	outer *tracker
}

type trackerKey struct{}

// Track returns a context like ctx that sets used whenever a run under it is warm, so that
// the caller knows whether there is anything to confirm.
func Track(ctx context.Context, used *atomic.Bool) context.Context {
	outer, _ := ctx.Value(trackerKey{}).(*tracker)
	return context.WithValue(ctx, trackerKey{}, &tracker{used, outer})
}

// Refute is for a caller whose fresh runs did not confirm warm ones. Any of the programs may
// be the cause, so all later runs are fresh, and a note says so.
func (p *Pool) Refute() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() == nil {
		p.notes = append(p.notes, "Fresh runs did not confirm what warm runs had found, so that was dropped, and the search went on cold.")
		p.cancel()
	}
}
