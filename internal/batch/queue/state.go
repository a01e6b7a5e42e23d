package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"
)

// maxDeaths is how many workers a job may take with it.
const maxDeaths = 3

// An order is a job as it lies in the work queue.
type order struct {
	parcel
	ID string `json:"id"`
	// Stale is the ID of a result that the sender found and could not use. Any
	// other result answers the order, which is then not run again.
	Stale string `json:"stale,omitempty"`
}

type stage string

const (
	claimed  stage = "claimed"
	finished stage = "finished"
	failed   stage = "failed" // the parcel holds the handler's error
	killed   stage = "killed"
)

// A state is the one record of a job: a worker's claim, then the result. It is
// replaced only by one who has read it, so the first result stands. Claims,
// not the server's deliveries, count the deaths: a restart or a drain also
// makes a delivery.
type state struct {
	parcel
	ID    string `json:"id"`
	Stage stage  `json:"stage"`
	// Workers lists those who claimed the job. All but the last have died.
	Workers []string `json:"workers"`
	Once    bool     `json:"once,omitempty"`

	seq uint64
}

func (s state) done() bool { return s.Stage == finished || s.Stage == failed || s.Stage == killed }

// readState takes a missing or unreadable record for an empty one.
func (c *Conn) readState(ctx context.Context, key string) (state, error) {
	msg, err := c.last(ctx, c.states, stateSubject+key)
	if msg == nil || err != nil {
		return state{}, err
	}
	var s state
	if json.Unmarshal(msg.Data, &s) != nil || len(s.Workers) == 0 {
		s = state{}
	}
	s.seq = msg.Sequence
	return s, nil
}

// replaceState gives the record that stands afterwards: next, unless someone
// else replaced old first.
func (c *Conn) replaceState(ctx context.Context, key string, old, next state) (_ state, err error) {
	next.seq, err = c.publishAfter(ctx, old.seq, &nats.Msg{Subject: stateSubject + key, Data: encode(next)})
	if err == nil && next.seq == 0 {
		next, err = c.readState(ctx, key)
	}
	if err == nil && next.done() {
		c.hint(doneSubject + key)
	}
	return next, err
}

// giveUp ends a job whose last worker has died.
func (c *Conn) giveUp(ctx context.Context, key string, claim state) (state, error) {
	return c.replaceState(ctx, key, claim, state{ID: rand.Text(), Stage: killed, Workers: claim.Workers, Once: true})
}

// abandoned says that a claim's worker is dead. Silence proves that only when
// the server has been up for long enough to let the worker come back.
func (c *Conn) abandoned(ctx context.Context, claim state) bool {
	link, subject := c.link.Load(), holderSubject+claim.ID
	if c.answered(ctx, subject) {
		return false
	}
	c.sleep(ctx, c.opts.Lease/2-time.Since(link.since))
	return !c.answered(ctx, subject) && link.Err() == nil && ctx.Err() == nil
}
