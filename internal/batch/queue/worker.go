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

// Serve does jobs until ctx ends, then finishes the running ones and returns nil.
// It returns an error if the connection ends permanently.
func (c *Conn) Serve(ctx context.Context, opts WorkerOptions, handle Handler) error {
	w := &worker{Conn: c, WorkerOptions: opts, handle: handle, wake: make(chan struct{}, 1)}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(c.ctx, stop)()

	changed := make(chan struct{}, 1)
	sub, err := c.nc.Subscribe(newRouteSubject, func(*nats.Msg) { signal(changed) })
	if err != nil {
		return c.explain(c.ctx, err)
	}
	defer func() { _ = sub.Unsubscribe() }()

	var running sync.WaitGroup
	running.Go(func() { w.discoverRoutes(ctx, changed) })
	slots := make(chan struct{}, max(opts.Slots, 1))
	for ctx.Err() == nil {
		select {
		case slots <- struct{}{}:
			if msg, route := w.nextJob(ctx); msg != nil {
				running.Go(func() {
					w.process(ctx, msg, route)
					<-slots
				})
			}
		case <-ctx.Done():
		}
	}
	running.Wait()
	return context.Cause(c.ctx)
}

type worker struct {
	*Conn
	WorkerOptions
	handle  Handler
	wake    chan struct{}
	runLock sync.RWMutex // read-locked by each running job, write-locked by one that must run alone

	routesMu sync.Mutex     // guards active, and each route's due and backoff
	active   []*workerRoute // least recently tried first
}

// A workerRoute is a route that the worker fits.
type workerRoute struct {
	key      string
	lease    time.Duration
	consumer jetstream.Consumer
	sub      *nats.Subscription

	due     time.Time     // when to fetch next; zero while the route seems empty
	backoff time.Duration // grows with each fetch that brings no job
}

// nextJob waits for a job, and returns nil only if ctx ends. It fetches from one route
// at a time and leaves no request open: open requests to several routes could bring
// several jobs for one slot, and would keep idle routes from expiring.
func (w *worker) nextJob(ctx context.Context) (jetstream.Msg, *workerRoute) {
	for ctx.Err() == nil {
		w.runLock.RLock() // fetch nothing while a job runs alone
		r, wait := w.nextDue()
		w.runLock.RUnlock()
		if r == nil {
			select {
			case <-w.wake:
			case <-time.After(wait):
			case <-ctx.Done():
			}
		} else if batch, err := r.consumer.FetchNoWait(1); err == nil {
			if msg := <-batch.Messages(); msg != nil {
				w.markDue(r)
				return msg, r
			}
		}
	}
	return nil, nil
}

// nextDue returns the next route that is due, or else how long to wait. A route is
// tried a few times, because a hint can arrive before its job.
func (w *worker) nextDue() (*workerRoute, time.Duration) {
	w.routesMu.Lock()
	defer w.routesMu.Unlock()
	wait := w.opts.lease
	for i, r := range w.active {
		if r.due.IsZero() {
			continue
		}
		if left := time.Until(r.due); left > 0 {
			wait = min(wait, left)
			continue
		}
		r.due = time.Now().Add(r.backoff)
		if r.backoff *= 4; r.backoff > w.opts.lease/5 {
			r.due = time.Time{}
		}
		w.active = append(slices.Delete(w.active, i, i+1), r)
		return r, 0
	}
	return nil, wait
}

// markDue notes that a route may have a job.
func (w *worker) markDue(r *workerRoute) {
	w.routesMu.Lock()
	r.due, r.backoff = time.Now(), 5*time.Millisecond
	w.routesMu.Unlock()
	signal(w.wake)
}

// discoverRoutes keeps the worker's routes up to date with the server's until ctx ends.
func (w *worker) discoverRoutes(ctx context.Context, changed <-chan struct{}) {
	known := map[string]*workerRoute{} // nil for a route that does not fit
	defer w.removeUnlisted(known, nil)
	for ctx.Err() == nil {
		var consumers []*jetstream.ConsumerInfo
		err := w.retry(ctx, func(ctx context.Context) error {
			consumers = nil
			list := w.jobs.ListConsumers(ctx)
			for info := range list.Info() {
				consumers = append(consumers, info)
			}
			return list.Err()
		})
		if err == nil {
			w.updateRoutes(ctx, known, consumers)
		}
		select {
		case <-changed:
		case <-time.After(w.opts.lease / 5):
		case <-ctx.Done():
		}
	}
}

func (w *worker) updateRoutes(ctx context.Context, known map[string]*workerRoute, consumers []*jetstream.ConsumerInfo) {
	listed := map[string]bool{}
	for _, info := range consumers {
		listed[info.Name] = true
		r, seen := known[info.Name]
		if !seen {
			var err error
			if r, err = w.addRoute(ctx, info); err != nil {
				continue // the next update tries again
			}
			known[info.Name] = r
		}
		if r != nil && (!seen || info.NumPending > 0 || info.NumAckPending > 0) {
			w.markDue(r)
		}
	}
	w.removeUnlisted(known, listed)
}

// addRoute starts serving a route. It returns nil if the worker does not fit it.
func (w *worker) addRoute(ctx context.Context, info *jetstream.ConsumerInfo) (_ *workerRoute, err error) {
	var needs []string
	if json.Unmarshal([]byte(info.Config.Description), &needs) != nil || routingKey(needs) != info.Name ||
		w.Fits != nil && !w.Fits(needs) {
		return nil, nil
	}
	r := &workerRoute{key: info.Name, lease: info.Config.AckWait}
	if r.consumer, err = w.jobs.Consumer(ctx, r.key); err != nil {
		return nil, err
	}
	r.sub, err = w.nc.Subscribe(routeSubject+r.key, func(msg *nats.Msg) {
		pong(msg)
		w.markDue(r)
	})
	if err != nil {
		return nil, err
	}
	w.routesMu.Lock()
	defer w.routesMu.Unlock()
	w.active = append(w.active, r)
	return r, nil
}

func (w *worker) removeUnlisted(known map[string]*workerRoute, listed map[string]bool) {
	for name, r := range known {
		if listed[name] {
			continue
		}
		delete(known, name)
		if r != nil {
			_ = r.sub.Unsubscribe()
		}
	}
	w.routesMu.Lock()
	defer w.routesMu.Unlock()
	w.active = slices.DeleteFunc(w.active, func(r *workerRoute) bool { return !listed[r.key] })
}
