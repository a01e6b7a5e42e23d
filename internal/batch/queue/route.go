package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"
)

// routingKey names the route of the jobs that have these sorted needs. A route is a
// subject and a durable consumer, whose description lists the needs for workers to read.
func routingKey(needs []string) string { return sha256Hex(encode(needs))[:24] }

// A senderRoute is a route on which this connection has sent jobs.
type senderRoute struct {
	needs       []string
	jobs        atomic.Int64 // calls of Do that are waiting
	missedPings atomic.Int64 // in a row
}

// A Wait is a number of jobs that no worker fits.
type Wait struct {
	Needs []string
	Jobs  int
}

// Waiting lists the calls of Do that no live worker fits. It does not block,
// and lags by up to half a lease.
func (c *Conn) Waiting() []Wait {
	c.mu.Lock()
	defer c.mu.Unlock()
	var waits []Wait
	for _, r := range c.routes {
		if jobs := int(r.jobs.Load()); jobs > 0 && r.missedPings.Load() >= 2 {
			waits = append(waits, Wait{Needs: slices.Clone(r.needs), Jobs: jobs})
		}
	}
	slices.SortFunc(waits, func(a, b Wait) int { return slices.Compare(a.Needs, b.Needs) })
	return waits
}

// openRoute returns a route. On its first use it creates the route on the server.
func (c *Conn) openRoute(ctx context.Context, key string, needs []string) (*senderRoute, error) {
	return c.opening.Do(ctx, key, func() (*senderRoute, error) {
		c.mu.Lock()
		r := c.routes[key]
		c.mu.Unlock()
		if r != nil {
			return r, nil
		}
		if err := c.createRoute(ctx, key, needs); err != nil {
			return nil, err
		}
		r = &senderRoute{needs: needs}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.routes[key] = r
		go c.watchRoute(key, r)
		return r, nil
	})
}

// createRoute creates a route's consumer unless it exists.
func (c *Conn) createRoute(ctx context.Context, key string, needs []string) error {
	const maxDescription = 4096
	description := string(encode(needs))
	if len(description) > maxDescription {
		return fmt.Errorf("a job's needs take %d bytes, and the queue has room for %d", len(description), maxDescription)
	}
	return c.retry(ctx, func(ctx context.Context) error {
		if _, err := c.jobs.Consumer(ctx, key); !errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
		_, err := c.jobs.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: key, Description: description, FilterSubject: jobSubject + key + ".*",
			AckPolicy: jetstream.AckExplicitPolicy, AckWait: c.opts.lease,
			MaxDeliver: -1, MaxAckPending: -1, MaxWaiting: 1 << 16,
			InactiveThreshold: cmp.Or(c.jobs.CachedInfo().Config.MaxAge, c.opts.expiry),
		})
		if err != nil {
			if _, missing := c.jobs.Consumer(ctx, key); missing != nil { // else another sender created it first
				return err
			}
		}
		c.hint(newRouteSubject)
		return nil
	})
}

// watchRoute checks, while jobs wait on a route, that some worker serves it and that it
// delivers them. If not, it has expired or is damaged, and is created again.
func (c *Conn) watchRoute(key string, r *senderRoute) {
	var skipped uint64
	for c.sleep(c.ctx, c.opts.lease/5) {
		if r.jobs.Load() == 0 || !c.nc.IsConnected() {
			r.missedPings.Store(0)
			continue
		}
		before := skipped
		skipped = c.skippedJob(key)
		switch {
		case skipped != 0 && skipped == before: // a job that is just being queued or acknowledged looks skipped once
			_ = c.tryOnce(c.ctx, c.opTimeout(), func(ctx context.Context) error { return c.jobs.DeleteConsumer(ctx, key) })
		case c.ping(c.ctx, routeSubject+key) || !c.nc.IsConnected():
			r.missedPings.Store(0)
			continue
		default:
			r.missedPings.Add(1)
		}
		_ = c.createRoute(c.ctx, key, r.needs) // the next round tries again
	}
}

// skippedJob returns the sequence number of a route's first job if the server will never
// deliver it, and otherwise 0. After a crash, version 2.9 can give a new job a number that
// the consumer has already passed.
func (c *Conn) skippedJob(key string) (seq uint64) {
	_ = c.tryOnce(c.ctx, c.opTimeout(), func(ctx context.Context) error {
		first, err := c.jobs.GetMsg(ctx, 1, jetstream.WithGetMsgSubject(jobSubject+key+".*"))
		if err != nil {
			return err
		}
		consumer, err := c.jobs.Consumer(ctx, key)
		if err != nil {
			return err
		}
		if info := consumer.CachedInfo(); first.Sequence <= info.AckFloor.Stream || info.NumPending == 0 && info.NumAckPending == 0 {
			seq = first.Sequence
		}
		return nil
	})
	return seq
}
