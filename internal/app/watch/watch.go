// Package watch detects changes to the files that a round of `run --watch` has read.
//
// Editors save in many ways, and the events that they cause differ on every system.
// So an event only triggers a scan, and a change is a difference between that scan
// and what the round saw. A scan on a timer covers the cases that send no event: a
// network drive, a replaced parent folder, a system that is out of watches.
package watch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	quietPeriod     = 40 * time.Millisecond  // a save is over when nothing is written for this long
	rewriteTimeout  = 400 * time.Millisecond // how long to wait for a deleted or emptied file to be written again
	saveTimeout     = 3 * time.Second        // a file that is written without pause is used as it is after this
	pollInterval    = 200 * time.Millisecond // without events
	recheckInterval = time.Second            // with them
)

// A Watcher tracks the files of one round at a time. It is safe for
// concurrent use.
type Watcher struct {
	notifier *notifier
	ignored  []fileID

	mu    sync.Mutex
	roots map[root]snapshot                 // as the round saw them
	only  map[string]func(name string) bool // see AddEntries
	cache map[root]fileState                // the latest state of each file, which saves reading it again
}

// A root is a path that the round depends on.
type root struct {
	path string
	tree bool
}

// New returns an empty watcher. It ignores the given files and folders, which a
// round itself writes to. Close it after use.
func New(ignore ...string) *Watcher {
	w := &Watcher{notifier: newNotifier(), roots: map[root]snapshot{}, only: map[string]func(string) bool{}, cache: map[root]fileState{}}
	w.Ignore(ignore...)
	return w
}

// Close releases the system's watches.
func (w *Watcher) Close() { w.notifier.close() }

// Ignore excludes more files and folders, wherever they appear in a tree.
func (w *Watcher) Ignore(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		if s := stat(path); s.exists() && !slices.Contains(w.ignored, s.fileID) {
			w.ignored = append(w.ignored, s.fileID)
		}
	}
}

// Reset starts a round, which depends on nothing yet.
func (w *Watcher) Reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.cache, func(file root, _ fileState) bool {
		for _, v := range w.roots {
			if _, ok := v[file.path]; ok {
				return false
			}
		}
		return true
	})
	clear(w.roots)
	clear(w.only)
}

// Add makes the round depend on a file's content, a folder's list of names, or
// the absence of either. Call it, with an absolute path, before reading.
func (w *Watcher) Add(path string) { w.add(root{path, false}) }

// AddTree is Add for a folder and all below it.
func (w *Watcher) AddTree(path string) { w.add(root{path, true}) }

// AddEntries is AddTree for those of a folder's entries, present or future, that keep accepts.
func (w *Watcher) AddEntries(path string, keep func(name string) bool) {
	w.mu.Lock()
	w.only[path] = keep
	w.mu.Unlock()
	w.AddTree(path)
}

func (w *Watcher) add(r root) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, ok := w.roots[r]; !ok {
		w.roots[r] = w.scan(r)
		w.notifier.wake() // to watch its folder
	}
}

// Touched reports whether anything was written since the round saw it, even with
// the same content: a round that read the file meanwhile may have seen half of it.
func (w *Watcher) Touched() bool { return w.compare().touched }

// WaitTouched returns as soon as Touched is true, or with ctx's error.
func (w *Watcher) WaitTouched(ctx context.Context) error {
	for !w.Touched() {
		if err := w.notifier.wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// WaitChanged waits for a finished save whose content differs from what the round
// saw, and returns the paths that differ.
func (w *Watcher) WaitChanged(ctx context.Context) ([]string, error) {
	for {
		if len(w.compare().changed) > 0 {
			if changed, err := w.WaitQuiet(ctx); err != nil || len(changed) > 0 {
				return changed, err
			}
		}
		if err := w.notifier.wait(ctx); err != nil {
			return nil, err
		}
	}
}

// WaitQuiet waits for the end of the save in progress, and returns the paths whose
// content then differs from what the round saw.
func (w *Watcher) WaitQuiet(ctx context.Context) ([]string, error) {
	start, lastWrite, last := time.Now(), time.Now(), w.compare()
	for {
		if err := sleep(ctx, quietPeriod); err != nil {
			return nil, err
		}
		d := w.compare()
		switch {
		case time.Since(start) > saveTimeout:
			return d.changed, nil
		case !maps.Equal(d.stats, last.stats):
			lastWrite, last = time.Now(), d
		case !d.midSave || time.Since(lastWrite) > rewriteTimeout:
			return d.changed, nil
		}
	}
}

// A difference is how the files compare with what the round saw.
type difference struct {
	changed []string // sorted
	touched bool
	midSave bool // a file has gone or is empty, as in the middle of a save
	stats   map[string]fileStat
}

// compare scans every root, and updates the set of watched folders.
func (w *Watcher) compare() difference {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := difference{stats: map[string]fileStat{}}
	folders := map[string]bool{}
	for r, before := range w.roots {
		now := w.scan(r)
		for path, s := range now {
			d.add(path, before[path], s)
			s.addWatchFolders(path, folders)
		}
		for path, s := range before {
			if _, ok := now[path]; !ok {
				d.add(path, s, fileState{})
			}
		}
	}
	w.notifier.setFolders(folders)
	slices.Sort(d.changed)
	d.changed = slices.Compact(d.changed)
	return d
}

func (d *difference) add(path string, before, now fileState) {
	d.stats[path] = now.fileStat
	if before.hash != now.hash {
		d.changed = append(d.changed, path)
		d.midSave = d.midSave || before.exists() && !now.exists() || before.size > 0 && now.size == 0
	}
	d.touched = d.touched || before.hash != now.hash || before.fileStat != now.fileStat
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
