package queue

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/judge/judge/internal/program/once"
)

const (
	jobStream   = "JUDGE_JOBS"
	stateStream = "JUDGE_RESULTS"
	bucket      = "JUDGE_DATA"

	// Subjects that streams store.
	jobSubject   = "judge.job."   // + routing key + "." + job key + "-" + run
	stateSubject = "judge.state." // + job key

	// Subjects for hints and pings, which are not stored. A lost hint only causes a delay.
	newRouteSubject = "judge.lanes"   // there is a new route
	routeSubject    = "judge.lane."   // + routing key: it may have a job; its workers reply
	claimSubject    = "judge.holder." // + claim ID: the worker that made the claim replies
	doneSubject     = "judge.done."   // + job key: there is a result or, with a body, no space for one
)

// A Conn is a connection to a queue. It is safe for concurrent use.
type Conn struct {
	streams
	opts   Options
	server string // safe to show
	nc     *nats.Conn
	js     jetstream.JetStream

	ctx       context.Context // ends with the connection; its cause says why
	cancel    context.CancelCauseFunc
	epoch     atomic.Pointer[epoch]
	creating  sync.Mutex               // held while streams are created
	blobLocks [64]chan struct{}        // see lockBlob
	opening   once.Group[*senderRoute] // by routing key

	mu         sync.Mutex
	routes     map[string]*senderRoute // by routing key
	blobsInUse map[string]time.Time    // when each was last written
}

type streams struct{ jobs, states, blobs jetstream.Stream }

// An epoch lasts from a connect or reconnect until the server is lost.
type epoch struct {
	context.Context
	cancel context.CancelFunc
	start  time.Time
}

// Dial connects to a server, or to one of several separated by commas, and
// creates any stream that is missing. ctx covers only the call.
func Dial(ctx context.Context, url string, opts Options) (*Conn, error) {
	opts.lease = cmp.Or(opts.lease, 10*time.Second)
	opts.expiry = cmp.Or(opts.expiry, 24*time.Hour)
	opts.retryTimeout = cmp.Or(opts.retryTimeout, 5*time.Minute)
	c := &Conn{opts: opts, server: SafeURL(url), routes: map[string]*senderRoute{}, blobsInUse: map[string]time.Time{}}
	for i := range c.blobLocks {
		c.blobLocks[i] = make(chan struct{}, 1)
	}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	c.newEpoch()

	// The client cannot be interrupted while it connects.
	var err error
	opened := make(chan struct{})
	go func() { err = c.open(url); close(opened) }()
	select {
	case <-opened:
		if err != nil {
			c.Close()
			return nil, err
		}
	case <-ctx.Done():
		go func() { <-opened; c.Close() }()
		return nil, ctx.Err()
	}
	go c.renewBlobs()
	return c, nil
}

// Close ends the connection and every call on it. Queued jobs stay queued.
func (c *Conn) Close() {
	c.cancel(errClosed)
	if c.nc != nil {
		c.nc.Close()
	}
}

func (c *Conn) open(url string) error {
	servers, err := parseServers(url)
	if err != nil {
		return err
	}
	var urls []string
	for _, u := range servers {
		urls = append(urls, u.String())
	}
	opts, err := credentials(c.opts.Getenv)
	if err != nil {
		return err
	}
	if c.nc, err = nats.Connect(strings.Join(urls, ","), append(opts, c.clientOptions()...)...); err != nil {
		return c.connectError(err)
	}
	if c.js, err = jetstream.New(c.nc); err != nil {
		return err
	}
	err = c.tryOnce(c.ctx, c.opTimeout(), func(ctx context.Context) error {
		_, err := c.js.AccountInfo(ctx)
		return err
	})
	if err != nil {
		return c.explain(context.Background(), err)
	}
	c.creating.Lock() // so that retry does not create the streams too
	defer c.creating.Unlock()
	saved := c.opts.retryTimeout
	c.opts.retryTimeout = min(saved, c.opTimeout()) // Dial should fail quickly
	defer func() { c.opts.retryTimeout = saved }()
	return c.retry(context.Background(), func(ctx context.Context) (err error) {
		c.streams, err = c.createStreams(ctx)
		return err
	})
}

func (c *Conn) clientOptions() []nats.Option {
	wait := c.opts.lease / 40
	return []nats.Option{
		nats.Name("judge"),
		nats.Timeout(5 * time.Second),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(wait),
		nats.ReconnectJitter(wait, wait),
		nats.ReconnectBufSize(-1), // retry sends again; a buffer would send twice
		nats.PingInterval(c.opTimeout()),
		nats.DisconnectErrHandler(func(nc *nats.Conn, _ error) {
			c.epoch.Load().cancel()
			if !nc.IsClosed() {
				c.opts.Notify("lost the NATS server at " + c.server + "; trying again")
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			c.newEpoch()
			c.opts.Notify("the NATS server at " + c.server + " is back")
		}),
		nats.ClosedHandler(func(nc *nats.Conn) {
			c.cancel(c.connectError(cmp.Or(nc.LastError(), nats.ErrConnectionClosed)))
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				c.cancel(c.connectError(err))
			}
		}),
	}
}

func (c *Conn) newEpoch() {
	ctx, cancel := context.WithCancel(c.ctx)
	c.epoch.Store(&epoch{ctx, cancel, time.Now()})
}

// createStreams leaves a stream that exists as it is, so an operator may give
// it other limits or more replicas.
func (c *Conn) createStreams(ctx context.Context) (s streams, err error) {
	ensure := func(config jetstream.StreamConfig) (jetstream.Stream, error) {
		stream, err := c.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			config.MaxAge, config.AllowDirect = c.opts.expiry, true
			return c.js.CreateStream(ctx, config)
		}
		return stream, err
	}
	s.jobs, err = ensure(jetstream.StreamConfig{
		Name: jobStream, Subjects: []string{jobSubject + ">"},
		Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew,
	})
	if err != nil {
		return s, err
	}
	s.states, err = ensure(jetstream.StreamConfig{Name: stateStream, Subjects: []string{stateSubject + ">"}, MaxMsgsPerSubject: 1})
	if err != nil {
		return s, err
	}
	if s.blobs, err = c.js.Stream(ctx, "OBJ_"+bucket); !errors.Is(err, jetstream.ErrStreamNotFound) {
		return s, err
	}
	if _, err = c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: c.opts.expiry}); err != nil {
		return s, err
	}
	s.blobs, err = c.js.Stream(ctx, "OBJ_"+bucket)
	return s, err
}

// lastMessage returns a subject's last message, or nil if it has none.
func (c *Conn) lastMessage(ctx context.Context, stream jetstream.Stream, subject string) (msg *jetstream.RawStreamMsg, err error) {
	err = c.retry(ctx, func(ctx context.Context) (err error) {
		if msg, err = stream.GetLastMsgForSubject(ctx, subject); errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	return msg, err
}

// publishAfter stores a message if the last one on its subject has the given
// sequence number (0 for none), and returns the new number. Otherwise it returns 0.
// The conflict may be with this same message, if a try succeeded and its ack was lost.
func (c *Conn) publishAfter(ctx context.Context, after uint64, msg *nats.Msg) (seq uint64, err error) {
	err = c.retry(ctx, func(ctx context.Context) error {
		ack, err := c.js.PublishMsg(ctx, msg, jetstream.WithExpectLastSequencePerSubject(after))
		if err == nil {
			seq = ack.Sequence
		} else if !isConflict(err) {
			return err
		}
		return nil
	})
	return seq, err
}

// hint tells subscribers to poll at once instead of at their next interval.
func (c *Conn) hint(subject string) { _ = c.nc.Publish(subject, nil) }

func pong(msg *nats.Msg) { _ = msg.Respond(nil) }

// ping reports whether anyone replies on a subject.
func (c *Conn) ping(ctx context.Context, subject string) bool {
	return c.tryOnce(ctx, c.opts.lease/2, func(ctx context.Context) error {
		_, err := c.nc.RequestWithContext(ctx, subject, nil)
		return err
	}) == nil
}

// signal wakes the reader of a channel of capacity 1, without blocking.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
