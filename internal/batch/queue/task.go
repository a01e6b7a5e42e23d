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

// take sees one delivery through. One that it leaves unanswered comes again
// after a lease. The end of serving stops only a job that has not started.
func (w *worker) take(serving context.Context, msg jetstream.Msg, from *feed) {
	t := task{worker: w, serving: serving, needs: from.needs}
	t.key, _, _ = strings.Cut(strings.TrimPrefix(msg.Subject(), jobSubject+from.name+"."), "-")
	if json.Unmarshal(msg.Data(), &t.order) != nil {
		_ = msg.Ack() // no worker could do it, and it is in the way of a sound copy
		return
	}
	held, release := context.WithCancel(w.life)
	go func() {
		for w.sleep(held, from.lease/5) {
			_ = msg.InProgress()
		}
	}()
	done, err := t.run()
	release()
	switch {
	case done:
		_ = msg.Ack() // if this is lost, the next worker finds the result
	case serving.Err() != nil:
		_ = msg.Nak()
	case err != nil:
		w.opts.Notify(err.Error())
	}
	if errors.Is(err, ErrFull) {
		t.reportFull()
	}
}

// A task is a job in a worker's hands.
type task struct {
	*worker
	serving context.Context
	order   order
	key     string
	needs   []string
}

// run reports whether the job has a result now.
func (t *task) run() (bool, error) {
	old, err := t.readState(t.serving, t.key)
	if err != nil {
		return false, err
	}
	var dead []string
	switch {
	case old.done() && old.ID != t.order.Stale:
		t.hint(doneSubject + t.key)
		return true, nil
	case old.Stage == claimed:
		if !t.abandoned(t.serving, old) {
			return false, nil
		}
		dead = old.Workers
	}
	if len(dead) >= maxDeaths {
		s, err := t.giveUp(t.serving, t.key, old)
		return err == nil && s.done(), err
	}
	// A job that kills its worker takes its neighbours along, and they come
	// back together. The last try is alone, so that only the culprit ends.
	if len(dead) == maxDeaths-1 {
		t.floor.Lock()
		defer t.floor.Unlock()
	} else {
		t.floor.RLock()
		defer t.floor.RUnlock()
	}
	if t.serving.Err() != nil {
		return false, nil
	}

	claim := state{ID: rand.Text(), Stage: claimed, Workers: append(slices.Clone(dead), t.Name)}
	sub, err := t.nc.Subscribe(holderSubject+claim.ID, answer)
	if err != nil {
		return false, t.orEnded(t.life, err)
	}
	defer func() { _ = sub.Unsubscribe() }()
	current, err := t.replaceState(t.life, t.key, old, claim)
	if err != nil || current.ID != claim.ID {
		return false, err
	}
	result, payload := t.work()
	result.Workers = claim.Workers
	err = t.deliver(current, result, payload)
	return err == nil, err
}

// work runs the handler.
func (t *task) work() (state, []byte) {
	var result Result
	payload, err := t.unpack(t.life, t.order.parcel)
	if err == nil {
		result, err = t.handle(t.life, Job{ID: t.order.ID, Needs: slices.Clone(t.needs), Payload: payload})
	}
	if err != nil {
		return state{ID: rand.Text(), Stage: failed, Once: true}, []byte(err.Error())
	}
	return state{ID: rand.Text(), Stage: finished, Once: result.Once}, result.Payload
}

// deliver stores a result unless another came first. While the worker serves,
// it outwaits a server that is away or full, so that no work is thrown away.
func (t *task) deliver(current, result state, payload []byte) error {
	for told := false; !current.done(); {
		var err error
		var next state
		if result.parcel, err = t.pack(t.life, payload); err == nil {
			next, err = t.replaceState(t.life, t.key, current, result)
		}
		if err == nil {
			current = next
			continue
		}
		if errors.Is(err, ErrFull) {
			t.reportFull()
		}
		if !told && t.life.Err() == nil {
			told = true
			t.opts.Notify(err.Error())
		}
		if !t.sleep(t.serving, t.opts.Lease) {
			return err
		}
	}
	return nil
}

// reportFull tells those who wait for the job, as no result can.
func (t *task) reportFull() { _ = t.nc.Publish(doneSubject+t.key, []byte("full")) }
