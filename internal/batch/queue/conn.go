package queue

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	jobStream   = "JUDGE_JOBS"
	stateStream = "JUDGE_RESULTS"
	bucket      = "JUDGE_DATA"

	// Stored subjects.
	jobSubject   = "judge.job."   // + lane + "." + key + "-" + run
	stateSubject = "judge.state." // + key

	// Plain subjects, for hints and signs of life. A lost hint costs only time.
	newLaneSubject = "judge.lanes"   // there is a new lane
	laneSubject    = "judge.lane."   // + lane: it has a new job; fit workers answer
	holderSubject  = "judge.holder." // + claim: the worker that made it answers
	doneSubject    = "judge.done."   // + key: there is a result or, with a body, no room for one
)

// A Conn is a connection to a queue. It is safe for concurrent use.
type Conn struct {
	streams
	opts   Options
	server string // safe to show
	nc     *nats.Conn
	js     jetstream.JetStream

	life   context.Context // ends with the connection, for a cause
	end    context.CancelCauseFunc
	link   atomic.Pointer[link]
	fixing sync.Mutex
	turns  [64]chan struct{} // see takeTurn

	mu     sync.Mutex
	demand map[string]*demand   // by lane
	kept   map[string]time.Time // when each blob in use was last written
}

type streams struct{ jobs, states, blobs jetstream.Stream }

// A link is one unbroken stretch of a connection.
type link struct {
	context.Context
	cut   context.CancelFunc
	since time.Time
}

// Dial connects to a server, or to one of several separated by commas, and
// creates there whatever the queue lacks. ctx covers only the call.
func Dial(ctx context.Context, url string, opts Options) (*Conn, error) {
	opts.Lease = cmp.Or(opts.Lease, 10*time.Second)
	opts.Expiry = cmp.Or(opts.Expiry, 24*time.Hour)
	opts.Patience = cmp.Or(opts.Patience, 5*time.Minute)
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if opts.Notify == nil {
		opts.Notify = func(string) {}
	}
	c := &Conn{opts: opts, server: SafeURL(url), demand: map[string]*demand{}, kept: map[string]time.Time{}}
	for i := range c.turns {
		c.turns[i] = make(chan struct{}, 1)
	}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.newLink()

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
	c.end(errClosed)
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
		return c.connectFailure(err)
	}
	if c.js, err = jetstream.New(c.nc); err != nil {
		return err
	}
	err = c.attempt(c.life, c.timeout(), func(ctx context.Context) error {
		_, err := c.js.AccountInfo(ctx)
		return err
	})
	if err != nil {
		return cmp.Or(context.Cause(c.life), c.storeFailure(err))
	}
	c.fixing.Lock() // keeps retry from doing the same work twice
	defer c.fixing.Unlock()
	patience := c.opts.Patience
	c.opts.Patience = min(patience, c.timeout())
	defer func() { c.opts.Patience = patience }()
	return c.retry(context.Background(), func(ctx context.Context) (err error) {
		c.streams, err = c.createStreams(ctx)
		return err
	})
}

func (c *Conn) clientOptions() []nats.Option {
	pause := c.opts.Lease / 40
	return []nats.Option{
		nats.Name("judge"),
		nats.Timeout(5 * time.Second),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(pause),
		nats.ReconnectJitter(pause, pause),
		nats.ReconnectBufSize(-1), // retry sends again; a buffer would send twice
		nats.PingInterval(c.timeout()),
		nats.DisconnectErrHandler(func(nc *nats.Conn, _ error) {
			c.link.Load().cut()
			if !nc.IsClosed() {
				c.opts.Notify("lost the NATS server at " + c.server + "; trying again")
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			c.newLink()
			c.opts.Notify("the NATS server at " + c.server + " is back")
		}),
		nats.ClosedHandler(func(nc *nats.Conn) {
			c.end(c.connectFailure(cmp.Or(nc.LastError(), nats.ErrConnectionClosed)))
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				c.end(c.connectFailure(err))
			}
		}),
	}
}

func (c *Conn) newLink() {
	ctx, cut := context.WithCancel(c.life)
	c.link.Store(&link{ctx, cut, time.Now()})
}

// createStreams leaves a stream that exists as it is, so an operator may give
// it other limits or more replicas.
func (c *Conn) createStreams(ctx context.Context) (s streams, err error) {
	ensure := func(config jetstream.StreamConfig) (jetstream.Stream, error) {
		stream, err := c.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			config.MaxAge, config.AllowDirect = c.opts.Expiry, true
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
	if _, err = c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: c.opts.Expiry}); err != nil {
		return s, err
	}
	s.blobs, err = c.js.Stream(ctx, "OBJ_"+bucket)
	return s, err
}

// last gives a subject's last message, or nil if it has none.
func (c *Conn) last(ctx context.Context, stream jetstream.Stream, subject string) (msg *jetstream.RawStreamMsg, err error) {
	err = c.retry(ctx, func(ctx context.Context) (err error) {
		if msg, err = stream.GetLastMsgForSubject(ctx, subject); errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	return msg, err
}

// publishAfter stores a message if the last one on its subject has the given
// sequence number (0 for none), and gives the new number. It gives 0 if there
// is another, which may be this very message from a try whose answer was lost.
func (c *Conn) publishAfter(ctx context.Context, after uint64, msg *nats.Msg) (seq uint64, err error) {
	err = c.retry(ctx, func(ctx context.Context) error {
		ack, err := c.js.PublishMsg(ctx, msg, jetstream.WithExpectLastSequencePerSubject(after))
		if err == nil {
			seq = ack.Sequence
		} else if !conflict(err) {
			return err
		}
		return nil
	})
	return seq, err
}

// hint tells whoever listens to look now rather than at their next check.
func (c *Conn) hint(subject string) { _ = c.nc.Publish(subject, nil) }

// answer is the reply to a request for a sign of life.
func answer(msg *nats.Msg) { _ = msg.Respond(nil) }

// answered asks for a sign of life.
func (c *Conn) answered(ctx context.Context, subject string) bool {
	return c.attempt(ctx, c.opts.Lease/2, func(ctx context.Context) error {
		_, err := c.nc.RequestWithContext(ctx, subject, nil)
		return err
	}) == nil
}

// signal wakes the reader of a channel that has room for one.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
