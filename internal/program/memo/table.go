// Package memo remembers many small results in one record of the cache.
//
// A file for each result would cost more to find than most tests cost to run. A
// Table is read once and written shortly after it changes, so a judge that is
// killed loses only its last moment of work. Keys name all that shapes a value:
// nothing is ever invalidated, and a lost table costs only time.
package memo

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/judge/judge/internal/program/cache"
)

const (
	// saveAfter is how long a change waits for others to share its write.
	saveAfter = 250 * time.Millisecond

	// spareBytes bounds the entries kept although this judge had no use for them.
	spareBytes = 1 << 20

	keyLength = 32 // hex digits
)

// A Table maps keys to values that marshal to JSON. It is safe for concurrent
// use. Judges that share one merge their entries, and at worst repeat some work.
type Table struct {
	cache     *cache.Cache
	kind, key string

	mu      sync.Mutex
	entries map[string]entry
	used    map[string]bool // read, written or forgotten since Open
	timer   *time.Timer     // set while changes wait
}

type entry struct {
	Saved int64           `json:"t"` // Unix time, to drop the oldest first
	Value json.RawMessage `json:"v"`
}

// Key returns a table's key for the given parts.
func Key(parts ...string) string { return cache.Key(parts...)[:keyLength] }

// Open reads the table of the given kind that parts name, or starts an empty one.
// Each version of the judge has its own, as a new one may correct a result.
func Open(c *cache.Cache, kind string, parts ...string) *Table {
	t := &Table{cache: c, kind: kind, key: cache.Key(Version(), cache.Key(parts...)), used: map[string]bool{}}
	t.entries = t.read()
	return t
}

func (t *Table) read() (entries map[string]entry) {
	if data, ok := t.cache.Get(t.kind, t.key); !ok || json.Unmarshal(data, &entries) != nil || entries == nil {
		return map[string]entry{}
	}
	return entries
}

// Empty reports whether the table holds nothing.
func (t *Table) Empty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.entries) == 0
}

// Get fills in value, and reports whether there was one.
func (t *Table) Get(key string, value any) bool {
	t.mu.Lock()
	e, ok := t.entries[key]
	if ok {
		t.used[key] = true
	}
	t.mu.Unlock()
	return ok && json.Unmarshal(e.Value, value) == nil
}

// Put stores a value. One that cannot be stored is worked out again next time.
func (t *Table) Put(key string, value any) {
	data, err := json.Marshal(value)
	if err != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries[key] = entry{time.Now().Unix(), data}
	t.changed(key)
}

// Forget removes a value.
func (t *Table) Forget(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.entries, key)
	t.changed(key)
}

func (t *Table) changed(key string) {
	t.used[key] = true
	if t.timer == nil {
		t.timer = time.AfterFunc(saveAfter, t.Save)
	}
}

// Save writes the changes that are still waiting. Call it when the work is done.
func (t *Table) Save() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer == nil {
		return
	}
	t.timer.Stop()
	t.timer = nil

	kept := t.read() // another judge may have written since
	maps.DeleteFunc(kept, func(key string, _ entry) bool { return t.used[key] })
	room := spareBytes
	for _, key := range slices.SortedFunc(maps.Keys(kept), func(a, b string) int { return cmp.Compare(kept[b].Saved, kept[a].Saved) }) {
		if room -= len(key) + len(kept[key].Value); room < 0 {
			delete(kept, key)
		}
	}
	for key := range t.used {
		if e, ok := t.entries[key]; ok {
			kept[key] = e
		}
	}
	if data, err := json.Marshal(kept); err == nil {
		_ = t.cache.Put(t.kind, t.key, data) // the results stand without it
	}
}

// Do returns the value under key, calling work if there is none. An error is
// returned and not stored.
func Do[T any](t *Table, key string, work func() (T, error)) (T, error) {
	var value T
	if t.Get(key, &value) {
		return value, nil
	}
	value, err := work()
	if err == nil {
		t.Put(key, value)
	}
	return value, err
}
