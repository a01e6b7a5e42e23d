package queue

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Serve does jobs until ctx ends, then finishes those in hand and returns nil.
// It returns an error if the connection ends for good. A job that has outlived
// all but the last of its workers runs with no other beside it.
func (c *Conn) Serve(ctx context.Context, opts WorkerOptions, handle Handler) error {
	w := &worker{Conn: c, WorkerOptions: opts, handle: handle, wake: make(chan struct{}, 1)}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(c.life, stop)()

	changed := make(chan struct{}, 1)
	sub, err := c.nc.Subscribe(newLaneSubject, func(*nats.Msg) { signal(changed) })
	if err != nil {
		return c.orEnded(c.life, err)
	}
	defer func() { _ = sub.Unsubscribe() }()

	var running sync.WaitGroup
	running.Go(func() { w.discover(ctx, changed) })
	slots := make(chan struct{}, max(opts.Slots, 1))
	for ctx.Err() == nil {
		select {
		case slots <- struct{}{}:
			if msg, from := w.next(ctx); msg != nil {
				running.Go(func() {
					w.take(ctx, msg, from)
					<-slots
				})
			}
		case <-ctx.Done():
		}
	}
	running.Wait()
	return context.Cause(c.life)
}

type worker struct {
	*Conn
	WorkerOptions
	handle Handler
	wake   chan struct{}
	floor  sync.RWMutex // shared by running jobs, or held by one that must run alone

	feedMu sync.Mutex // guards feeds and their times
	feeds  []*feed    // in the order in which to try them
}

// A feed is a lane that the worker fits.
type feed struct {
	name     string
	needs    []string
	lease    time.Duration
	consumer jetstream.Consumer
	sub      *nats.Subscription

	due   time.Time     // when to ask for a job; zero while the lane seems empty
	pause time.Duration // between tries that bring none
}

// next waits for a job, and gives nil only if ctx ends. It asks one lane at a
// time and leaves no request open: open requests to several lanes could bring
// several jobs for one slot, and would keep idle lanes from expiring.
func (w *worker) next(ctx context.Context) (jetstream.Msg, *feed) {
	for ctx.Err() == nil {
		w.floor.RLock() // take nothing while a job runs alone
		f, wait := w.pick()
		w.floor.RUnlock()
		if f == nil {
			select {
			case <-w.wake:
			case <-time.After(wait):
			case <-ctx.Done():
			}
		} else if batch, err := f.consumer.FetchNoWait(1); err == nil {
			if msg := <-batch.Messages(); msg != nil {
				w.rouse(f)
				return msg, f
			}
		}
	}
	return nil, nil
}

// pick gives the next lane that is due, or else how long to wait. A lane is
// tried a few times, because a hint can overtake its job.
func (w *worker) pick() (*feed, time.Duration) {
	w.feedMu.Lock()
	defer w.feedMu.Unlock()
	wait := w.opts.Lease
	for i, f := range w.feeds {
		if f.due.IsZero() {
			continue
		}
		if left := time.Until(f.due); left > 0 {
			wait = min(wait, left)
			continue
		}
		f.due = time.Now().Add(f.pause)
		if f.pause *= 4; f.pause > w.opts.Lease/5 {
			f.due = time.Time{}
		}
		w.feeds = append(slices.Delete(w.feeds, i, i+1), f)
		return f, 0
	}
	return nil, wait
}

// rouse notes that a lane may have a job.
func (w *worker) rouse(f *feed) {
	w.feedMu.Lock()
	f.due, f.pause = time.Now(), 5*time.Millisecond
	w.feedMu.Unlock()
	signal(w.wake)
}

// discover keeps the feeds in step with the server's lanes until ctx ends.
func (w *worker) discover(ctx context.Context, changed <-chan struct{}) {
	known := map[string]*feed{} // nil for a lane that does not fit
	defer w.forget(known, nil)
	for ctx.Err() == nil {
		var lanes []*jetstream.ConsumerInfo
		err := w.retry(ctx, func(ctx context.Context) error {
			lanes = nil
			list := w.jobs.ListConsumers(ctx)
			for info := range list.Info() {
				lanes = append(lanes, info)
			}
			return list.Err()
		})
		if err == nil {
			w.survey(ctx, known, lanes)
		}
		select {
		case <-changed:
		case <-time.After(w.opts.Lease / 5):
		case <-ctx.Done():
		}
	}
}

func (w *worker) survey(ctx context.Context, known map[string]*feed, lanes []*jetstream.ConsumerInfo) {
	listed := map[string]bool{}
	for _, info := range lanes {
		listed[info.Name] = true
		f, seen := known[info.Name]
		if !seen {
			var err error
			if f, err = w.join(ctx, info); err != nil {
				continue // the next survey tries again
			}
			known[info.Name] = f
		}
		if f != nil && (!seen || info.NumPending > 0 || info.NumAckPending > 0) {
			w.rouse(f)
		}
	}
	w.forget(known, listed)
}

// join gives nil for a lane that the worker does not fit.
func (w *worker) join(ctx context.Context, info *jetstream.ConsumerInfo) (_ *feed, err error) {
	f := &feed{name: info.Name, lease: info.Config.AckWait}
	if json.Unmarshal([]byte(info.Config.Description), &f.needs) != nil || laneName(f.needs) != f.name ||
		w.Fits != nil && !w.Fits(slices.Clone(f.needs)) {
		return nil, nil
	}
	if f.consumer, err = w.jobs.Consumer(ctx, f.name); err != nil {
		return nil, err
	}
	f.sub, err = w.nc.Subscribe(laneSubject+f.name, func(msg *nats.Msg) {
		answer(msg)
		w.rouse(f)
	})
	if err != nil {
		return nil, err
	}
	w.feedMu.Lock()
	defer w.feedMu.Unlock()
	w.feeds = append(w.feeds, f)
	return f, nil
}

// forget drops the lanes that are not listed.
func (w *worker) forget(known map[string]*feed, listed map[string]bool) {
	for name, f := range known {
		if listed[name] {
			continue
		}
		delete(known, name)
		if f != nil {
			_ = f.sub.Unsubscribe()
		}
	}
	w.feedMu.Lock()
	defer w.feedMu.Unlock()
	w.feeds = slices.DeleteFunc(w.feeds, func(f *feed) bool { return !listed[f.name] })
}
