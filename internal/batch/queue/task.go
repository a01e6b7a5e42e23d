package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// process handles one delivery. If it does not ack, the server delivers the job
// again after a lease. When serving ends, a job that has started still finishes.
func (w *worker) process(serving context.Context, msg jetstream.Msg, route *workerRoute) {
	t := task{worker: w, serving: serving}
	t.jobKey, _, _ = strings.Cut(strings.TrimPrefix(msg.Subject(), jobSubject+route.key+"."), "-")
	if json.Unmarshal(msg.Data(), &t.job) != nil {
		_ = msg.Ack() // no worker can read it, and it blocks the subject for a valid copy
		return
	}
	heartbeat, stopHeartbeat := context.WithCancel(w.ctx)
	go func() {
		for w.sleep(heartbeat, route.lease/5) {
			_ = msg.InProgress()
		}
	}()
	done, err := t.run()
	stopHeartbeat()
	switch {
	case done:
		_ = msg.Ack() // if this is lost, the next worker finds the result
	case serving.Err() != nil:
		_ = msg.Nak()
	case err != nil:
		w.opts.Notify(err.Error())
	}
	if errors.Is(err, errFull) {
		t.reportFull()
	}
}

// A task is a job that a worker has fetched.
type task struct {
	*worker
	serving context.Context
	job     jobMessage
	jobKey  string
}

// run claims and runs the job if need be, and reports whether it then has a result.
func (t *task) run() (bool, error) {
	old, err := t.readState(t.serving, t.jobKey)
	if err != nil {
		return false, err
	}
	var dead []string
	switch {
	case old.done() && old.ID != t.job.StaleID:
		t.hint(doneSubject + t.jobKey)
		return true, nil
	case old.Stage == claimed:
		if !t.workerDied(t.serving, old) {
			return false, nil
		}
		dead = old.Workers
	}
	if len(dead) >= maxDeaths {
		s, err := t.markKilled(t.serving, t.jobKey, old)
		return err == nil && s.done(), err
	}
	// A job that kills its worker also kills the jobs beside it, and all are
	// redelivered together. The last try runs alone, so only the job that kills is given up.
	if len(dead) == maxDeaths-1 {
		t.runLock.Lock()
		defer t.runLock.Unlock()
	} else {
		t.runLock.RLock()
		defer t.runLock.RUnlock()
	}
	if t.serving.Err() != nil {
		return false, nil
	}

	claim := state{ID: rand.Text(), Stage: claimed, Workers: append(slices.Clone(dead), t.Name)}
	sub, err := t.nc.Subscribe(claimSubject+claim.ID, pong)
	if err != nil {
		return false, t.explain(t.ctx, err)
	}
	defer func() { _ = sub.Unsubscribe() }()
	current, err := t.replaceState(t.ctx, t.jobKey, old, claim)
	if err != nil || current.ID != claim.ID {
		return false, err
	}
	result, payload := t.callHandler()
	result.Workers = claim.Workers
	err = t.storeResult(current, result, payload)
	return err == nil, err
}

// callHandler returns the job's final state, and the payload to store with it.
func (t *task) callHandler() (state, []byte) {
	var result Result
	payload, err := t.loadPayload(t.ctx, t.job.payloadRef)
	if err == nil {
		result, err = t.handle(t.ctx, Job{ID: t.job.ID, Payload: payload})
	}
	if err != nil {
		return state{ID: rand.Text(), Stage: failed, Once: true}, []byte(err.Error())
	}
	return state{ID: rand.Text(), Stage: finished, Once: result.Once}, result.Payload
}

// storeResult stores a result unless another came first. Until the worker stops serving,
// it keeps retrying a server that is away or full, so that no work is lost.
func (t *task) storeResult(current, result state, payload []byte) error {
	for notified := false; !current.done(); {
		var err error
		var next state
		if result.payloadRef, err = t.storePayload(t.ctx, payload); err == nil {
			next, err = t.replaceState(t.ctx, t.jobKey, current, result)
		}
		if err == nil {
			current = next
			continue
		}
		if errors.Is(err, errFull) {
			t.reportFull()
		}
		if !notified && t.ctx.Err() == nil {
			notified = true
			t.opts.Notify(err.Error())
		}
		if !t.sleep(t.serving, t.opts.lease) {
			return err
		}
	}
	return nil
}

// reportFull tells the waiting senders directly, since no result can be stored.
func (t *task) reportFull() { _ = t.nc.Publish(doneSubject+t.jobKey, []byte("full")) }
