package remote

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/problem"
)

const (
	// maxLoaded exceeds the number of problems in a contest, whose jobs arrive mixed.
	maxLoaded = 32

	// maxLoadedAge makes a busy problem reload now and then, which marks its files in
	// the cache as used, so that they are not trimmed.
	maxLoadedAge = 30 * time.Minute
)

// A problemLRU keeps the problems of a worker's latest jobs loaded. It closes a problem
// once that has been evicted and no job uses it.
type problemLRU struct {
	mu    sync.Mutex
	items []*loadedProblem // the least recently used comes first
}

// A loadedProblem is a problemConfig that is ready to grade, once load has run.
type loadedProblem struct {
	key     string
	created time.Time
	refs    int // one for each running job, and one for the LRU

	once    sync.Once // guards load, which sets the rest
	err     error
	local   *batch.Local
	problem *problem.Problem
	dir     string // where it is unpacked; "" for a built-in

	downloads []func() bool // whether each of its folders in the cache is intact
}

// acquire returns the problem for c, which may not be loaded yet. Release it after the job.
func (l *problemLRU) acquire(c problemConfig) *loadedProblem {
	l.mu.Lock()
	defer l.mu.Unlock()
	text, _ := json.Marshal(c) // it came from JSON
	key := string(text)
	p := &loadedProblem{key: key, created: time.Now(), refs: 1}
	if i := slices.IndexFunc(l.items, func(p *loadedProblem) bool { return p.key == key && time.Since(p.created) < maxLoadedAge }); i >= 0 {
		p = l.items[i]
		l.items = slices.Delete(l.items, i, i+1)
	}
	if l.items = append(l.items, p); len(l.items) > maxLoaded {
		l.evict(l.items[0])
	}
	p.refs++
	return p
}

// release ends a job's use of p. If the job failed, the next one loads the problem again,
// as the cause may have been a deleted cache or an interrupted download.
func (l *problemLRU) release(p *loadedProblem, failed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if failed {
		l.evict(p)
	}
	p.unref()
}

// drop has the next job load the problem again.
func (l *problemLRU) drop(p *loadedProblem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.evict(p)
}

func (l *problemLRU) evict(p *loadedProblem) {
	if i := slices.Index(l.items, p); i >= 0 {
		l.items = slices.Delete(l.items, i, i+1)
		p.unref()
	}
}

func (l *problemLRU) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.items) > 0 {
		l.evict(l.items[0])
	}
}

func (p *loadedProblem) unref() {
	if p.refs--; p.refs == 0 && p.problem != nil {
		p.local.Close()
		p.problem.Close()
	}
}
