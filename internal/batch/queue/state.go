package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"
)

// maxDeaths is how many workers may die during a job before it is given up.
const maxDeaths = 3

// A jobMessage is a job as the work queue stores it.
type jobMessage struct {
	payloadRef
	ID string `json:"id"`
	// StaleID is the ID of a result that the sender found and could not use. If the
	// job has any other result, the worker does not run it again.
	StaleID string `json:"stale,omitempty"`
}

type stage string

const (
	claimed  stage = "claimed"
	finished stage = "finished"
	failed   stage = "failed" // the payload is the handler's error
	killed   stage = "killed"
)

// A state is the one record of a job: a worker's claim, then the result. It is
// replaced by compare-and-swap, so the first result wins. Deaths are counted by
// claims and not by deliveries, because a server restart or a worker's clean
// shutdown also causes a redelivery.
type state struct {
	payloadRef
	ID    string `json:"id"`
	Stage stage  `json:"stage"`
	// Workers lists the workers that claimed the job. All but the last have died.
	Workers []string `json:"workers"`
	Once    bool     `json:"once,omitempty"`

	seq uint64 // in the stream, for replaceState
}

func (s state) done() bool { return s.Stage == finished || s.Stage == failed || s.Stage == killed }

// readState returns an empty state if the record is missing or unreadable.
func (c *Conn) readState(ctx context.Context, jobKey string) (state, error) {
	msg, err := c.lastMessage(ctx, c.states, stateSubject+jobKey)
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

// replaceState swaps old for next, unless someone else replaced old first. It
// returns the state that the job then has.
func (c *Conn) replaceState(ctx context.Context, jobKey string, old, next state) (_ state, err error) {
	next.seq, err = c.publishAfter(ctx, old.seq, &nats.Msg{Subject: stateSubject + jobKey, Data: encode(next)})
	if err == nil && next.seq == 0 {
		next, err = c.readState(ctx, jobKey)
	}
	if err == nil && next.done() {
		c.hint(doneSubject + jobKey)
	}
	return next, err
}

// markKilled ends a job whose last worker has died.
func (c *Conn) markKilled(ctx context.Context, jobKey string, claim state) (state, error) {
	return c.replaceState(ctx, jobKey, claim, state{ID: rand.Text(), Stage: killed, Workers: claim.Workers, Once: true})
}

// workerDied reports whether a claim's worker is dead. An unanswered ping proves
// that only if the server has been up long enough for the worker to reconnect.
func (c *Conn) workerDied(ctx context.Context, claim state) bool {
	epoch, subject := c.epoch.Load(), claimSubject+claim.ID
	if c.ping(ctx, subject) {
		return false
	}
	c.sleep(ctx, c.opts.lease/2-time.Since(epoch.start))
	return !c.ping(ctx, subject) && epoch.Err() == nil && ctx.Err() == nil
}
