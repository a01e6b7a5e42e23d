package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
)

// Do queues a job and waits for its result. Hundreds of calls may wait at once.
// It uses a result that the server still has, and joins the same job if that is
// queued or running. If ctx ends, the job stays queued for a later run.
//
// A *KilledError or *HandlerError concerns this job alone. Any other error means
// that the queue has failed.
func (c *Conn) Do(ctx context.Context, job Job) (Result, error) {
	needs := slices.Compact(slices.Sorted(slices.Values(job.Needs)))
	r := request{Conn: c, job: job, routingKey: routingKey(needs)}
	r.jobKey = sha256Hex([]byte(r.routingKey + job.ID))[:40]

	hints := make(chan *nats.Msg, 4)
	sub, err := c.nc.ChanSubscribe(doneSubject+r.jobKey, hints)
	if err != nil {
		return Result{}, c.explain(ctx, err)
	}
	defer func() { _ = sub.Unsubscribe() }()

	s, err := c.readState(ctx, r.jobKey)
	if err != nil {
		return Result{}, err
	}
	if s.done() && !s.Once {
		if result, err := c.loadResult(ctx, s); !errors.Is(err, errNoBlob) {
			result.Reused = err == nil
			return result, err
		}
	}
	if s.done() {
		r.staleID = s.ID
	}
	route, err := c.openRoute(ctx, r.routingKey, needs)
	if err != nil {
		return Result{}, err
	}
	route.jobs.Add(1)
	defer route.jobs.Add(-1)
	return r.wait(ctx, hints)
}

// A request is one call of Do.
type request struct {
	*Conn
	job                Job
	routingKey, jobKey string
	staleID            string // see jobMessage.StaleID
}

// wait enqueues the job again at each poll, since it may have expired, or been
// lost with the server's store.
func (r *request) wait(ctx context.Context, hints <-chan *nats.Msg) (Result, error) {
	for {
		epoch := r.epoch.Load()
		if err := r.enqueue(ctx); err != nil {
			return Result{}, err
		}
		select {
		case msg := <-hints:
			if len(msg.Data) > 0 {
				return Result{}, r.errorWithFix(errFull, errors.New("a worker cannot store its result"))
			}
		case <-time.After(r.opts.lease):
		case <-epoch.Done(): // the hint may have been lost with the server
		case <-ctx.Done():
		}
		s, err := r.poll(ctx)
		if err != nil {
			return Result{}, err
		}
		if s.done() && s.ID != r.staleID {
			result, err := r.loadResult(ctx, s)
			if !errors.Is(err, errNoBlob) {
				return result, err
			}
			r.staleID = s.ID
		}
	}
}

// enqueue queues the job unless it is there already.
func (r *request) enqueue(ctx context.Context) error {
	payload, err := r.storePayload(ctx, r.job.Payload)
	if err != nil {
		return err
	}
	data := encode(jobMessage{payloadRef: payload, ID: r.job.ID, StaleID: r.staleID})
	// A rerun has a subject of its own: after a crash the server may keep the
	// first message without ever delivering it again.
	subject := jobSubject + r.routingKey + "." + r.jobKey + "-" + sha256Hex([]byte(r.staleID))[:8]
	seq, err := r.publishAfter(ctx, 0, &nats.Msg{Subject: subject, Data: data})
	if seq != 0 {
		r.hint(routeSubject + r.routingKey)
	}
	return err
}

// poll reads the job's state. It ends a job that has killed maxDeaths workers,
// because there may be no worker left to do that.
func (r *request) poll(ctx context.Context) (state, error) {
	s, err := r.readState(ctx, r.jobKey)
	if err == nil && s.Stage == claimed && len(s.Workers) >= maxDeaths && r.workerDied(ctx, s) {
		return r.markKilled(ctx, r.jobKey, s)
	}
	return s, err
}

func (c *Conn) loadResult(ctx context.Context, s state) (Result, error) {
	if s.Stage == killed {
		return Result{}, &KilledError{Workers: s.Workers}
	}
	payload, err := c.loadPayload(ctx, s.payloadRef)
	if err != nil {
		return Result{}, err
	}
	worker := s.Workers[len(s.Workers)-1]
	if s.Stage == failed {
		return Result{}, &HandlerError{Worker: worker, Message: string(payload)}
	}
	return Result{Payload: payload, Once: s.Once, Worker: worker}, nil
}
