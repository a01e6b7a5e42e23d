package watch

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// gather lets a burst of events cost one look, and bounds the work that a busy
// neighbour in a watched folder can cause.
const gather = 15 * time.Millisecond

// events says when it is worth looking at the files.
type events struct {
	system   *fsnotify.Watcher // nil if the system has none to give
	watched  map[string]identity
	partial  atomic.Bool // some folder is not watched
	woken    chan struct{}
	draining sync.WaitGroup
}

func newEvents() *events {
	e := &events{watched: map[string]identity{}, woken: make(chan struct{}, 1)}
	if system, err := fsnotify.NewWatcher(); err == nil {
		e.system = system
		e.draining.Go(func() {
			for open := true; open; e.wake() {
				select {
				case _, open = <-system.Events:
				case _, open = <-system.Errors: // such as lost events
				}
			}
		})
	}
	return e
}

func (e *events) close() {
	if e.system != nil {
		_ = e.system.Close() // nothing was written
		e.draining.Wait()
	}
}

func (e *events) wake() {
	select {
	case e.woken <- struct{}{}:
	default:
	}
}

// wait returns after an event, or when it is time to look anyway.
func (e *events) wait(ctx context.Context) error {
	every := checkEvery
	if e.system == nil || e.partial.Load() {
		every = pollEvery
	}
	select {
	case <-ctx.Done():
	case <-time.After(every):
	case <-e.woken:
		return sleep(ctx, gather)
	}
	return ctx.Err()
}

// follow watches these folders and no others. For one that is missing it watches
// the nearest ancestor. Calls must not overlap.
func (e *events) follow(folders map[string]bool) {
	if e.system == nil {
		return
	}
	wanted := map[string]identity{}
	for dir := range folders {
		for !stampOf(dir).exists() && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		// The system has one watch for a folder, by however many names it goes.
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			wanted[resolved] = stampOf(resolved).identity
		}
	}
	// A deleted folder loses its watch, and the next one may get its identity.
	alive := map[string]bool{}
	for _, dir := range e.system.WatchList() {
		alive[dir] = true
	}
	for dir, id := range e.watched {
		if wanted[dir] != id || !alive[dir] {
			_ = e.system.Remove(dir) // it may have gone with the folder
			delete(e.watched, dir)
		}
	}
	for dir, id := range wanted {
		if _, ok := e.watched[dir]; !ok && e.system.Add(dir) == nil {
			e.watched[dir] = id
			e.wake() // for what happened there since the last look
		}
	}
	e.partial.Store(len(e.watched) < len(wanted))
}
