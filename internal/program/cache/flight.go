package cache

import "context"

// A flight is one caller's turn at checking or making an entry.
type flight struct {
	done chan struct{}
	err  error // for the waiters; nil tells them to take their own turn
}

// inTurn runs fn while no other caller in this process works on path. Those who
// wait share its failure. After a success they run their own fn, which finds the
// entry; so too after a cancellation or a panic, which say nothing of the entry.
func (c *Cache) inTurn(ctx context.Context, path string, fn func() error) error {
	mine := &flight{done: make(chan struct{})}
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.mu.Lock()
		other := c.flights[path]
		if other == nil {
			c.flights[path] = mine
			c.mu.Unlock()
			break
		}
		c.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-other.done:
			if other.err != nil {
				return other.err
			}
		}
	}
	defer func() {
		c.mu.Lock()
		delete(c.flights, path)
		c.mu.Unlock()
		close(mine.done)
	}()
	err := fn()
	if ctx.Err() == nil {
		mine.err = err
	}
	return err
}
