package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

// A lane is the jobs that have one set of needs. It has a subject and a durable
// consumer, whose description lists the needs for workers to read.
func laneName(needs []string) string { return BlobName(encode(needs))[:24] }

// demand is a lane as a sender of jobs sees it. Conn.mu guards the counts.
type demand struct {
	needs  []string
	jobs   int // calls of Do that wait
	misses int // checks in a row that no fit worker answered
}

// Waiting lists the calls of Do that no live worker fits. It does not block,
// and lags by up to half a lease.
func (c *Conn) Waiting() []Wait {
	c.mu.Lock()
	defer c.mu.Unlock()
	var waits []Wait
	for _, d := range c.demand {
		if d.jobs > 0 && d.misses >= 2 {
			waits = append(waits, Wait{Needs: slices.Clone(d.needs), Jobs: d.jobs})
		}
	}
	slices.SortFunc(waits, func(a, b Wait) int { return slices.Compare(a.Needs, b.Needs) })
	return waits
}

// enter counts a waiting job in its lane, which it creates if need be.
func (c *Conn) enter(ctx context.Context, lane string, needs []string) (leave func(), err error) {
	c.mu.Lock()
	d := c.demand[lane]
	c.mu.Unlock()
	if d == nil {
		release, err := c.takeTurn(ctx, lane)
		if err != nil {
			return nil, err
		}
		defer release()
		if d, err = c.openLane(ctx, lane, needs); err != nil {
			return nil, err
		}
	}
	count := func(n int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		d.jobs += n
	}
	count(1)
	return func() { count(-1) }, nil
}

func (c *Conn) openLane(ctx context.Context, lane string, needs []string) (*demand, error) {
	c.mu.Lock()
	d := c.demand[lane]
	c.mu.Unlock()
	if d != nil {
		return d, nil
	}
	if err := c.createLane(ctx, lane, needs); err != nil {
		return nil, err
	}
	d = &demand{needs: needs}
	c.mu.Lock()
	c.demand[lane] = d
	c.mu.Unlock()
	go c.watchLane(lane, d)
	return d, nil
}

func (c *Conn) createLane(ctx context.Context, lane string, needs []string) error {
	const maxDescription = 4096
	description := string(encode(needs))
	if len(description) > maxDescription {
		return fmt.Errorf("a job's needs take %d bytes, and the queue has room for %d", len(description), maxDescription)
	}
	return c.retry(ctx, func(ctx context.Context) error {
		if _, err := c.jobs.Consumer(ctx, lane); !errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
		_, err := c.jobs.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: lane, Description: description, FilterSubject: jobSubject + lane + ".*",
			AckPolicy: jetstream.AckExplicitPolicy, AckWait: c.opts.Lease,
			MaxDeliver: -1, MaxAckPending: -1, MaxWaiting: 1 << 16,
			InactiveThreshold: cmp.Or(c.jobs.CachedInfo().Config.MaxAge, c.opts.Expiry),
		})
		if err != nil {
			if _, missing := c.jobs.Consumer(ctx, lane); missing != nil { // else another sender was first
				return err
			}
		}
		c.hint(newLaneSubject)
		return nil
	})
}

// watchLane looks for a fit worker while jobs wait. If there is none, the
// reason may be that the lane has expired.
func (c *Conn) watchLane(lane string, d *demand) {
	for c.sleep(c.life, c.opts.Lease/5) {
		c.mu.Lock()
		idle := d.jobs == 0
		c.mu.Unlock()
		missed := !idle && !c.answered(c.life, laneSubject+lane) && c.nc.IsConnected()
		c.mu.Lock()
		if d.misses++; !missed {
			d.misses = 0
		}
		c.mu.Unlock()
		if missed {
			_ = c.createLane(c.life, lane, d.needs) // the next round tries again
		}
	}
}
