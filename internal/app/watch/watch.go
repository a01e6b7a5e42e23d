// Package watch tells when the files that some work was done from have changed.
//
// Editors save in many ways, and the events that they cause differ on every
// system. So an event is only a reason to look, and what counts is how the files
// compare with what the work saw. The same look on a timer covers all that sends
// no event: a network drive, a replaced ancestor, a system that is out of watches.
package watch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	quiet       = 40 * time.Millisecond  // a save is over when nothing moves for this long
	refill      = 400 * time.Millisecond // the wait for a deleted or emptied file to come back
	longestSave = 3 * time.Second        // a file that never rests is taken as it is
	pollEvery   = 200 * time.Millisecond // without events
	checkEvery  = time.Second            // with them
)

// A Watcher follows the files of one round of work at a time. It is safe for
// concurrent use.
type Watcher struct {
	events *events
	own    []identity

	mu    sync.Mutex
	roots map[root]view  // as the round saw them
	known map[root]state // the latest state of each file, which saves reading it again
}

// A root is a path that the work depends on.
type root struct {
	path string
	tree bool
}

// New returns a watcher of nothing. It skips the given files and folders,
// which the work itself writes to. Close it after use.
func New(own ...string) *Watcher {
	w := &Watcher{events: newEvents(), roots: map[root]view{}, known: map[root]state{}}
	w.Ignore(own...)
	return w
}

// Close releases the system's watches.
func (w *Watcher) Close() { w.events.close() }

// Ignore skips more files and folders, wherever a tree holds them.
func (w *Watcher) Ignore(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		if s := stampOf(path); s.exists() && !slices.Contains(w.own, s.identity) {
			w.own = append(w.own, s.identity)
		}
	}
}

// Reset starts a round, which depends on nothing yet.
func (w *Watcher) Reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.known, func(file root, _ state) bool {
		for _, v := range w.roots {
			if _, ok := v[file.path]; ok {
				return false
			}
		}
		return true
	})
	clear(w.roots)
}

// Add makes the round depend on a file's content, a folder's list of names, or
// the absence of either. Call it, with an absolute path, before reading.
func (w *Watcher) Add(path string) { w.add(root{path, false}) }

// AddTree is Add for a folder and all below it.
func (w *Watcher) AddTree(path string) { w.add(root{path, true}) }

func (w *Watcher) add(r root) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, ok := w.roots[r]; !ok {
		w.roots[r] = w.look(r)
		w.events.wake() // to watch its folder
	}
}

// Touched reports whether anything was written since the round saw it, even with
// the same content: work that read a file meanwhile may have seen half of it.
func (w *Watcher) Touched() bool { return w.compare().touched }

// WaitTouched returns as soon as Touched is true, or with ctx's error.
func (w *Watcher) WaitTouched(ctx context.Context) error {
	for !w.Touched() {
		if err := w.events.wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// WaitChanged waits for a finished save that leaves other content than the round
// saw, and returns the paths that differ.
func (w *Watcher) WaitChanged(ctx context.Context) ([]string, error) {
	for {
		if len(w.compare().changed) > 0 {
			if changed, err := w.WaitQuiet(ctx); err != nil || len(changed) > 0 {
				return changed, err
			}
		}
		if err := w.events.wait(ctx); err != nil {
			return nil, err
		}
	}
}

// WaitQuiet waits for the end of the save in progress, and returns the paths whose
// content then differs from what the round saw.
func (w *Watcher) WaitQuiet(ctx context.Context) ([]string, error) {
	begun, moved, last := time.Now(), time.Now(), w.compare()
	for {
		if err := sleep(ctx, quiet); err != nil {
			return nil, err
		}
		d := w.compare()
		switch {
		case time.Since(begun) > longestSave:
			return d.changed, nil
		case !maps.Equal(d.stamps, last.stamps):
			moved, last = time.Now(), d
		case !d.hollow || time.Since(moved) > refill:
			return d.changed, nil
		}
	}
}

// A difference is how the files compare with what the round saw.
type difference struct {
	changed []string // sorted
	touched bool
	hollow  bool // a file has gone or is empty, as in the middle of a save
	stamps  map[string]stamp
}

// compare looks at every root, and moves the system's watches to where they are now.
func (w *Watcher) compare() difference {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := difference{stamps: map[string]stamp{}}
	folders := map[string]bool{}
	for r, before := range w.roots {
		now := w.look(r)
		for path, s := range now {
			d.note(path, before[path], s)
			s.folders(path, folders)
		}
		for path, s := range before {
			if _, ok := now[path]; !ok {
				d.note(path, s, state{})
			}
		}
	}
	w.events.follow(folders)
	slices.Sort(d.changed)
	d.changed = slices.Compact(d.changed)
	return d
}

func (d *difference) note(path string, before, now state) {
	d.stamps[path] = now.stamp
	if before.content != now.content {
		d.changed = append(d.changed, path)
		d.hollow = d.hollow || before.exists() && !now.exists() || before.size > 0 && now.size == 0
	}
	d.touched = d.touched || before.content != now.content || before.stamp != now.stamp
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
