package queue

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
)

// retry repeats a short, idempotent operation on the server until it succeeds,
// fails permanently, or has failed for longer than retryTimeout.
func (c *Conn) retry(ctx context.Context, op func(context.Context) error) error {
	start := time.Now()
	for backoff := c.opts.lease / 200; c.stopCause(ctx) == nil; backoff = min(2*backoff, c.opts.lease/10) {
		switch err := c.tryOnce(ctx, c.opTimeout(), op); {
		case err == nil:
			return nil
		case !isTransient(err) || time.Since(start) > c.opts.retryTimeout:
			return c.explain(ctx, err)
		}
		// The server may have come back with an empty store.
		if c.sleep(ctx, backoff) && c.nc.IsConnected() && c.creating.TryLock() {
			_ = c.tryOnce(ctx, c.opTimeout(), func(ctx context.Context) error {
				_, err := c.createStreams(ctx)
				return err
			})
			c.creating.Unlock()
		}
	}
	return c.stopCause(ctx)
}

// tryOnce runs op, and cancels it as soon as the server is lost.
func (c *Conn) tryOnce(ctx context.Context, timeout time.Duration, op func(context.Context) error) error {
	epoch := c.epoch.Load()
	if epoch.Err() != nil {
		return nats.ErrDisconnected
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(epoch, cancel)()
	return op(ctx)
}

func (c *Conn) opTimeout() time.Duration { return max(c.opts.lease, 10*time.Second) }

// stopCause returns why ctx or the connection has ended, or nil.
func (c *Conn) stopCause(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return context.Cause(c.ctx)
}

// sleep waits for d. It returns false as soon as ctx or the connection ends.
func (c *Conn) sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	case <-c.ctx.Done():
	}
	return c.stopCause(ctx) == nil
}
