package watch

import (
	"context"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// debounce makes a burst of events cost one scan, and limits the work that an
// unrelated, busy file in a watched folder can cause.
const debounce = 15 * time.Millisecond

// A notifier says when the files should be scanned again.
type notifier struct {
	system  *fsnotify.Watcher // nil if it could not be created
	watched map[string]fileID
	partial atomic.Bool // some folder could not be watched
	woken   chan struct{}
}

func newNotifier() *notifier {
	n := &notifier{watched: map[string]fileID{}, woken: make(chan struct{}, 1)}
	if system, err := fsnotify.NewWatcher(); err == nil {
		n.system = system
		go func() {
			for open := true; open; n.wake() {
				select {
				case _, open = <-system.Events:
				case _, open = <-system.Errors: // such as lost events
				}
			}
		}()
	}
	return n
}

func (n *notifier) close() {
	if n.system != nil {
		_ = n.system.Close() // nothing was written
	}
}

func (n *notifier) wake() {
	select {
	case n.woken <- struct{}{}:
	default:
	}
}

// wait returns after an event, or when it is time to poll.
func (n *notifier) wait(ctx context.Context) error {
	interval := recheckInterval
	if n.system == nil || n.partial.Load() {
		interval = pollInterval
	}
	select {
	case <-ctx.Done():
	case <-time.After(interval):
	case <-n.woken:
		return sleep(ctx, debounce)
	}
	return ctx.Err()
}

// setFolders watches these folders and no others. For one that is missing it watches
// the nearest ancestor. Calls must not overlap.
func (n *notifier) setFolders(folders map[string]bool) {
	if n.system == nil {
		return
	}
	wanted := map[string]fileID{}
	for dir := range folders {
		for !stat(dir).exists() && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		// The system keeps one watch for a folder, however many paths lead to it.
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			wanted[resolved] = stat(resolved).fileID
		}
	}
	// A deleted folder loses its watch, and a new folder may reuse its inode.
	alive := map[string]bool{}
	for _, dir := range n.system.WatchList() {
		alive[dir] = true
	}
	for dir, id := range n.watched {
		if wanted[dir] != id || !alive[dir] {
			_ = n.system.Remove(dir) // it may have gone with the folder
			delete(n.watched, dir)
		}
	}
	for dir, id := range wanted {
		if _, ok := n.watched[dir]; !ok && n.system.Add(dir) == nil {
			n.watched[dir] = id
			n.wake() // events there since the last scan were missed
		}
	}
	n.partial.Store(len(n.watched) < len(wanted))
}
