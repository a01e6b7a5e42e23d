package queue

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var errClosed = errors.New("the connection to the queue is closed")

var fixes = map[error]string{
	ErrUnreachable: "check the address, and that `nats-server -js` runs there",
	ErrCredentials: "give the right ones in the URL, or in NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_CREDS or NATS_NKEY",
	ErrTLS:         "check that the server offers TLS, that NATS_CA names its authority, and NATS_CERT and NATS_KEY if it wants a certificate",
	ErrNoJetStream: "start it as `nats-server -js`, and enable JetStream for the account",
	ErrFull:        "free disk space there, or raise max_file_store or the account's limit",
}

// failure words an error of one of the known kinds.
func (c *Conn) failure(kind, cause error) error {
	return fmt.Errorf("%w (%s: %s): %s", kind, c.server, strings.TrimPrefix(cause.Error(), "nats: "), fixes[kind])
}

// connectFailure sorts out why a connection was not made, or was ended. The
// client gives some of these causes only as text.
func (c *Conn) connectFailure(err error) error {
	var op *net.OpError
	switch {
	case errors.As(err, &op) && op.Op == "dial":
		return c.failure(ErrUnreachable, err)
	case mentions(err, "authoriz", "authenticat", "permissions violation", "nkey", "jwt", "nonce"):
		return c.failure(ErrCredentials, err)
	case mentions(err, "tls", "x509", "secure connection"):
		return c.failure(ErrTLS, err)
	}
	return c.failure(ErrUnreachable, err)
}

// storeFailure sorts out an error of JetStream that trying again did not fix.
func (c *Conn) storeFailure(err error) error {
	switch {
	case full(err):
		return c.failure(ErrFull, err)
	case errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return c.failure(ErrNoJetStream, err)
	case passing(err):
		return c.failure(ErrUnreachable, err)
	}
	return fmt.Errorf("queue at %s: %w", c.server, err)
}

func mentions(err error, words ...string) bool {
	text := strings.ToLower(err.Error())
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	var api *jetstream.APIError
	return errors.As(err, &api) && slices.Contains(codes, api.ErrorCode)
}

func full(err error) bool {
	const accountLimit, serverLimit, noStorage, storeFailed = 10002, 10023, 10047, 10077
	return hasCode(err, accountLimit, serverLimit, noStorage) ||
		hasCode(err, storeFailed) && mentions(err, "exceeded", "no space", "quota")
}

// conflict says that a subject's last message was not the expected one.
func conflict(err error) bool {
	const wrongLastSequence, sameInCluster = 10071, 10164
	return hasCode(err, wrongLastSequence, sameInCluster)
}

// passing says that a restart of the server could explain err.
func passing(err error) bool {
	var api *jetstream.APIError
	if errors.As(err, &api) {
		return api.Code >= 500 && !full(err) || api.ErrorCode == jetstream.JSErrCodeStreamNotFound
	}
	return !errors.Is(err, nats.ErrMaxPayload)
}

// retry repeats a short, idempotent exchange with the server until it works,
// fails for good, or has failed for longer than Patience.
func (c *Conn) retry(ctx context.Context, exchange func(context.Context) error) error {
	start := time.Now()
	for pause := c.opts.Lease / 200; ; pause = min(2*pause, c.opts.Lease/10) {
		if err := c.ended(ctx); err != nil {
			return err
		}
		err := c.attempt(ctx, c.timeout(), exchange)
		if err == nil {
			return nil
		}
		if err := c.ended(ctx); err != nil {
			return err
		}
		if !passing(err) || time.Since(start) > c.opts.Patience {
			return c.storeFailure(err)
		}
		c.sleep(ctx, pause)
		// The server may have come back with an empty store.
		if c.nc.IsConnected() && c.fixing.TryLock() {
			_ = c.attempt(ctx, c.timeout(), func(ctx context.Context) error {
				_, err := c.createStreams(ctx)
				return err
			})
			c.fixing.Unlock()
		}
	}
}

// attempt runs one exchange, and gives it up as soon as the link breaks.
func (c *Conn) attempt(ctx context.Context, limit time.Duration, exchange func(context.Context) error) error {
	link := c.link.Load()
	if link.Err() != nil {
		return nats.ErrDisconnected
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(link, cancel)()
	return exchange(ctx)
}

func (c *Conn) timeout() time.Duration { return max(c.opts.Lease, 10*time.Second) }

// ended gives the reason to stop, if the connection or ctx has ended.
func (c *Conn) ended(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return context.Cause(c.life)
}

// sleep reports whether all of d went by before the connection or ctx ended.
func (c *Conn) sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	case <-c.life.Done():
	}
	return c.ended(ctx) == nil
}
