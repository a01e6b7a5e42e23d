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
// A *KilledError or *HandlerError concerns this job alone; other errors, the queue.
func (c *Conn) Do(ctx context.Context, job Job) (Result, error) {
	needs := slices.Compact(slices.Sorted(slices.Values(job.Needs)))
	lane := laneName(needs)
	call := call{Conn: c, job: job, lane: lane, key: BlobName([]byte(lane + job.ID))[:40]}

	news := make(chan *nats.Msg, 4)
	sub, err := c.nc.ChanSubscribe(doneSubject+call.key, news)
	if err != nil {
		return Result{}, c.orEnded(ctx, err)
	}
	defer func() { _ = sub.Unsubscribe() }()

	s, err := c.readState(ctx, call.key)
	if err != nil {
		return Result{}, err
	}
	if s.done() && !s.Once {
		if result, err := c.result(ctx, s); !errors.Is(err, ErrNoBlob) {
			result.Reused = err == nil
			return result, err
		}
	}
	if s.done() {
		call.stale = s.ID
	}
	leave, err := c.enter(ctx, lane, needs)
	if err != nil {
		return Result{}, err
	}
	defer leave()
	return call.await(ctx, news)
}

// A call is one Do that has to wait.
type call struct {
	*Conn
	job       Job
	lane, key string
	stale     string // see order.Stale
}

// await offers the job again at each check, since it may have expired, or been
// lost with the server's store.
func (c *call) await(ctx context.Context, news <-chan *nats.Msg) (Result, error) {
	for {
		link := c.link.Load()
		if err := c.offer(ctx); err != nil {
			return Result{}, err
		}
		select {
		case msg := <-news:
			if len(msg.Data) > 0 {
				return Result{}, c.failure(ErrFull, errors.New("a worker cannot store its result"))
			}
		case <-time.After(c.opts.Lease):
		case <-link.Done(): // the hint may be lost
		case <-ctx.Done():
		}
		s, err := c.check(ctx)
		if err != nil {
			return Result{}, err
		}
		if s.done() && s.ID != c.stale {
			result, err := c.result(ctx, s)
			if !errors.Is(err, ErrNoBlob) {
				return result, err
			}
			c.stale = s.ID
		}
	}
}

// offer queues the job unless it is there already.
func (c *call) offer(ctx context.Context) error {
	payload, err := c.pack(ctx, c.job.Payload)
	if err != nil {
		return err
	}
	data := encode(order{parcel: payload, ID: c.job.ID, Stale: c.stale})
	// A second run has a subject of its own: after a crash the server may keep
	// the first order without ever delivering it again.
	subject := jobSubject + c.lane + "." + c.key + "-" + BlobName([]byte(c.stale))[:8]
	seq, err := c.publishAfter(ctx, 0, &nats.Msg{Subject: subject, Data: data})
	if seq != 0 {
		c.hint(laneSubject + c.lane)
	}
	return err
}

// check reads the job's state, and ends a job that has killed its last worker:
// there may be no other left to do that.
func (c *call) check(ctx context.Context) (state, error) {
	s, err := c.readState(ctx, c.key)
	if err == nil && s.Stage == claimed && len(s.Workers) >= maxDeaths && c.abandoned(ctx, s) {
		return c.giveUp(ctx, c.key, s)
	}
	return s, err
}

func (c *Conn) result(ctx context.Context, s state) (Result, error) {
	if s.Stage == killed {
		return Result{}, &KilledError{Workers: s.Workers}
	}
	payload, err := c.unpack(ctx, s.parcel)
	if err != nil {
		return Result{}, err
	}
	worker := s.Workers[len(s.Workers)-1]
	if s.Stage == failed {
		return Result{}, &HandlerError{Worker: worker, Message: string(payload)}
	}
	return Result{Payload: payload, Once: s.Once, Worker: worker}, nil
}

// orEnded prefers the reason why the connection ended to the error that followed.
func (c *Conn) orEnded(ctx context.Context, err error) error {
	if cause := c.ended(ctx); cause != nil {
		return cause
	}
	return c.storeFailure(err)
}
