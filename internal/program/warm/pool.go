package warm

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/runner"
)

const (
	// serversPerJob allows for a generator, a validator, a brute force, a solution and a checker.
	serversPerJob = 5

	// memoryPerJob bounds what the servers may have used, before another is started or kept.
	memoryPerJob = 768 * units.MiB

	// maxIdle is how long a server is kept with nothing to do.
	maxIdle = 5 * time.Second

	// minIdle is how long a server must have been idle to be ended in favour of another.
	// Without it, many programs that take turns would only ever start servers.
	minIdle = 250 * time.Millisecond
)

// A Pool holds the servers of one search. It is safe for concurrent use.
type Pool struct {
	jobs    int
	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	records map[string]*record
	servers []*server // starting, busy or idle
	notes   []string
	served  int
}

// NewPool returns a pool for a search that runs so many jobs at a time. Close it before
// the runner.
func NewPool(jobs int) *Pool {
	p := &Pool{jobs: max(jobs, 1), records: map[string]*record{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Close ends the servers and waits for them. Later runs are fresh.
func (p *Pool) Close() {
	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.running.Wait()
}

// Notes has a sentence for each program that went cold, which says why.
func (p *Pool) Notes() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.notes)
}

// Served returns how many runs were warm, and not also fresh.
func (p *Pool) Served() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.served
}

type poolKey struct{}

// With returns a context under which runs may be warm. A nil pool makes them fresh.
func With(ctx context.Context, p *Pool) context.Context {
	return context.WithValue(ctx, poolKey{}, p)
}

// Without returns a context under which every run is fresh.
func Without(ctx context.Context) context.Context { return With(ctx, nil) }

// From returns the context's pool, or nil if its runs are fresh.
func From(ctx context.Context) *Pool {
	p, _ := ctx.Value(poolKey{}).(*Pool)
	return p
}

// take returns an idle server for a command that has only the program's own arguments.
// If there is none it returns nil, and may start one for a later run.
func (p *Pool) take(prog Program, cmd runner.Command) *server {
	key := fmt.Sprintf("%p%q%q%q%v", prog.Runner, cmd.Args, cmd.Env, cmd.Readable, cmd.Limits)
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.records[key]
	if r == nil {
		r = &record{name: prog.Name}
		p.records[key] = r
	}
	if r.cold || p.ctx.Err() != nil {
		return nil
	}
	for _, s := range p.servers {
		if s.record == r && s.idle() {
			s.idleSince = time.Time{}
			return s
		}
	}
	if r.missed++; r.missed > freshFirst && !r.starting && p.makeRoom() {
		s := &server{record: r, limits: cmd.Limits}
		s.ctx, s.stop = context.WithCancel(p.ctx)
		r.starting, p.servers = true, append(p.servers, s)
		p.running.Go(func() { p.keep(s, prog, cmd) })
	}
	return nil
}

// makeRoom reports whether another server may start. If not, it ends one that is not needed.
func (p *Pool) makeRoom() bool {
	if len(p.servers) < serversPerJob*p.jobs && !p.overMemory() {
		return true
	}
	var oldest *server
	for _, s := range p.servers {
		if s.idle() && (oldest == nil || s.idleSince.Before(oldest.idleSince)) {
			oldest = s
		}
	}
	if oldest != nil && time.Since(oldest.idleSince) > minIdle {
		oldest.retire()
	}
	return false
}

func (p *Pool) overMemory() bool {
	var total int64
	for _, s := range p.servers {
		if s.ctx.Err() == nil {
			total += s.memory
		}
	}
	return total > memoryPerJob*int64(p.jobs)
}

// keep starts a server, and removes it from the pool when it has ended.
func (p *Pool) keep(s *server, prog Program, cmd runner.Command) {
	err := s.start(prog, cmd)
	p.mu.Lock()
	s.record.starting = false
	if err == nil {
		s.idleSince = time.Now()
	} else if p.ctx.Err() == nil {
		p.goCold(s.record, err.Error())
	}
	p.mu.Unlock()

	for err == nil {
		select {
		case <-s.ctx.Done():
			err = s.ctx.Err()
		case <-time.After(maxIdle):
			p.mu.Lock()
			if s.idle() && time.Since(s.idleSince) > maxIdle {
				s.retire()
			}
			p.mu.Unlock()
		}
	}
	s.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.servers = slices.DeleteFunc(p.servers, func(other *server) bool { return other == s })
}

// release takes back a server after an input, for which it used so much memory.
func (p *Pool) release(s *server, memory int64) {
	err := s.emptyFolder()
	s.inUse.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	s.memory, s.idleSince = memory, time.Now()
	if err != nil || s.record.cold || p.overMemory() {
		s.stop()
	}
}

// goCold makes all later runs of a program fresh.
func (p *Pool) goCold(r *record, why string) {
	if r.cold {
		return
	}
	r.cold = true
	if note := r.name + " runs cold: " + why; !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
	for _, s := range p.servers {
		if s.record == r && s.idle() {
			s.stop()
		}
	}
}
