// Package memo is a key-value table for many small results, such as verdicts.
//
// Package cache stores one file for each key, which suits builds and generated tests.
// For a verdict, finding that file would cost more than running most tests. So a Table
// keeps all its values in memory, and stores them as a single record of the cache. It
// is read once and saved shortly after each change, so a killed judge loses only its
// latest results. A key covers everything that affects its value: nothing is ever
// invalidated, and a lost table costs only time.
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
	// saveDelay lets several changes share one write.
	saveDelay = 250 * time.Millisecond

	// maxUnusedBytes bounds the entries that are saved although this process did not use them.
	maxUnusedBytes = 1 << 20

	keyLength = 32 // hex digits
)

// A Table maps keys to values that marshal to JSON. It is safe for concurrent
// use. Judges that share one merge their entries, and at worst repeat some work.
type Table struct {
	cache          *cache.Cache
	namespace, key string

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

// Open reads the table that namespace and parts identify, or starts an empty one. Each
// build of the judge has its own, as a new one may correct a result.
func Open(c *cache.Cache, namespace string, parts ...string) *Table {
	t := &Table{cache: c, namespace: namespace, key: cache.Key(Build(), cache.Key(parts...)), used: map[string]bool{}}
	t.entries = t.read()
	return t
}

func (t *Table) read() (entries map[string]entry) {
	if data, ok := t.cache.Get(t.namespace, t.key); !ok || json.Unmarshal(data, &entries) != nil || entries == nil {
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

// Put stores a value. One that cannot be marshalled is dropped.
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
		t.timer = time.AfterFunc(saveDelay, t.Save)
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
	room := maxUnusedBytes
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
		_ = t.cache.Put(t.namespace, t.key, data) // failing only costs time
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
