package sandbox

import (
	"errors"
	"sync"
)

var errClosed = errors.New("the runner is closed")

// A Pool keeps boxes for reuse. It is safe for concurrent use.
type Pool struct {
	HardLimits HardLimits // those of its programs

	newBox     func() (Box, error)
	release    func() // called once no box is left
	accounting string

	mu     sync.Mutex
	idle   []Box
	busy   map[Box]bool
	inUse  sync.WaitGroup // boxes that are busy or being made
	closed bool
}

// Accounting says how resource usage is measured.
func (p *Pool) Accounting() string { return p.accounting }

// Get returns a box, which must be given back with Put.
func (p *Pool) Get() (Box, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	p.inUse.Add(1)
	var box Box
	for n := len(p.idle); n > 0 && box == nil; n-- {
		if box, p.idle = p.idle[n-1], p.idle[:n-1]; !box.alive() {
			_ = box.close() // it was killed; the next box removes its leftovers
			box = nil
		}
	}
	if box == nil {
		var err error
		p.mu.Unlock()
		box, err = p.newBox()
		p.mu.Lock()
		if err != nil {
			p.inUse.Done()
			return nil, err
		}
		if p.closed {
			box.abort()
		}
	}
	if p.busy == nil {
		p.busy = map[Box]bool{}
	}
	p.busy[box] = true
	return box, nil
}

// Put takes a box back.
func (p *Pool) Put(box Box) {
	defer p.inUse.Done()
	reusable := box.reset()
	p.mu.Lock()
	delete(p.busy, box)
	if reusable {
		p.idle = append(p.idle, box)
	}
	p.mu.Unlock()
	if !reusable {
		_ = box.close() // the run has already reported what broke it
	}
}

// Close ends all runs and waits until every box is gone.
func (p *Pool) Close() error {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil
	}
	p.closed = true
	for box := range p.busy {
		box.abort()
	}
	p.mu.Unlock()
	p.inUse.Wait()

	errs := make([]error, len(p.idle))
	var closing sync.WaitGroup
	for i, box := range p.idle {
		closing.Go(func() { errs[i] = box.close() })
	}
	closing.Wait()
	if p.release != nil {
		p.release()
	}
	return errors.Join(errs...)
}
