package remote

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/kit"
)

const (
	// shelfSize is more than the problems of a contest, whose jobs come mixed.
	shelfSize = 32

	// shelfLife is short enough for the cache to see that a problem is in use.
	shelfLife = 30 * time.Minute

	// onlyProblem is what each batch.Local calls the one problem that it has.
	onlyProblem = ""
)

// A shelf keeps the problems of a worker's latest jobs loaded.
type shelf struct {
	mu    sync.Mutex
	items []*loaded // the last was used last
}

// loaded is a setting made ready to grade.
type loaded struct {
	key   string
	since time.Time
	users int // the jobs in hand, and the shelf

	once    sync.Once
	err     error
	local   *batch.Local
	problem *problem.Problem
	dir     string // "" for a built-in
}

// take returns the item of a setting, which may be new. Give it back after the job.
func (sh *shelf) take(s setting) *loaded {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	key := fmt.Sprintf("%#v", s)
	p := &loaded{key: key, since: time.Now(), users: 1}
	if i := slices.IndexFunc(sh.items, func(p *loaded) bool { return p.key == key && time.Since(p.since) < shelfLife }); i >= 0 {
		p = sh.items[i]
		sh.items = slices.Delete(sh.items, i, i+1)
	}
	if sh.items = append(sh.items, p); len(sh.items) > shelfSize {
		sh.drop(sh.items[0])
	}
	p.users++
	return p
}

// giveBack ends a use. After a fault the problem is loaded afresh, as the cause
// may have been a cache that was deleted, or a transfer that broke off.
func (sh *shelf) giveBack(p *loaded, fault bool) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if fault {
		sh.drop(p)
	}
	p.release()
}

func (sh *shelf) drop(p *loaded) {
	if i := slices.Index(sh.items, p); i >= 0 {
		sh.items = slices.Delete(sh.items, i, i+1)
		p.release()
	}
}

func (sh *shelf) close() {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	for len(sh.items) > 0 {
		sh.drop(sh.items[0])
	}
}

func (p *loaded) release() {
	if p.users--; p.users == 0 && p.local != nil {
		p.local.Close()
		p.problem.Close()
	}
}

func (p *loaded) load(ctx context.Context, conn *queue.Conn, b *program.Builder, s setting) error {
	name := s.Problem
	if !filepath.IsLocal(name) || len(s.Files) == 0 && !slices.ContainsFunc(b.Builtins, func(p kit.Builtin) bool { return p.ID == name }) {
		return fmt.Errorf("the job is damaged: its problem is %q", name)
	}
	if len(s.Files) > 0 {
		dir, err := s.Files.open(ctx, conn, b.Cache)
		if err != nil {
			return fmt.Errorf("cannot fetch the problem: %w", err)
		}
		p.dir = filepath.Join(dir, name)
		name = p.dir
	}
	if len(s.Headers) > 0 {
		dir, err := s.Headers.open(ctx, conn, b.Cache)
		if err != nil {
			return fmt.Errorf("cannot fetch the folders of --include: %w", err)
		}
		var dirs []string
		for i := range s.Folders {
			dirs = append(dirs, filepath.Join(dir, strconv.Itoa(i)))
		}
		b = b.Including(dirs)
	}
	found, err := catalog.Catalog{Builtins: b.Builtins}.Find(name)
	if err != nil {
		return err
	}
	if found.Limits.Time == 0 {
		found.Limits.Time = s.Time
	}
	p.problem, p.local = found, batch.NewLocal(s.options(), s.Lang)
	if err := p.local.Add(ctx, onlyProblem, suite.New(found, b)); err != nil {
		return err
	}
	if digest := p.local.Digest(onlyProblem); digest != s.Suite {
		return fmt.Errorf("the problem differs on the worker (suite %.8s, not %.8s); "+
			"run the same version of judge and the same --languages on both, and do not edit a problem while it is graded", digest, s.Suite)
	}
	return nil
}
