package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/pack"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// MaxInFlight is how many jobs a Grader should have in the queue at once, and so the
// most cores that one Grader keeps busy.
const MaxInFlight = 1024

// resultKind is the folder of the cache that holds the workers' results.
const resultKind = "remote"

// Options are the flags of a Grader.
type Options struct {
	Grade     grade.Options
	Lang      string
	Isolation runner.Isolation // that workers must have, unless it is Auto
	Private   []string         // never sent, even from within a problem's folder
}

// A Grader is a batch.Grader whose work is done by workers. It builds and runs
// nothing, so its builder needs no runner.
type Grader struct {
	conn     *queue.Conn
	builder  *program.Builder
	options  Options
	local    *batch.Local // checks the problems, and words a JE
	problems map[string]*posed

	sending sync.Mutex // one parcel at a time
	headers parcel
}

// posed is a problem as the grader knows it.
type posed struct {
	*problem.Problem
	needs   []string
	key     string // of all in it and in the flags that shapes a result
	setting func() (setting, error)
}

// NewGrader returns a grader. Add the problems before the first job.
func NewGrader(conn *queue.Conn, b *program.Builder, o Options) *Grader {
	return &Grader{conn: conn, builder: b, options: o, local: batch.NewLocal(o.Grade, o.Lang), problems: map[string]*posed{}}
}

// Add makes a suite the problem that jobs call name. It is sent, within ctx, when
// the first job needs it. An error is the problem's fault.
func (g *Grader) Add(ctx context.Context, name string, s *suite.Suite) error {
	if err := g.local.Add(ctx, name, s); err != nil {
		return err
	}
	needs, err := problemNeeds(ctx, s)
	if err != nil {
		return err
	}
	if level := g.options.Isolation; level != runner.Auto {
		needs = append(needs, needIsolation+string(level))
	}
	p, o := s.Problem, g.options.Grade
	base := setting{
		Problem: p.ID, Suite: g.local.Digest(name), Folders: len(g.builder.Include),
		Time: p.Limits.Time, TimeLimit: o.TimeLimit, MemoryLimit: o.MemoryLimit, All: o.All, Lang: g.options.Lang,
	}
	key := []string{fmt.Sprintf("%+v", base)}
	for _, group := range p.Groups {
		key = append(key, fmt.Sprint(group.Hidden)) // which the suite's digest leaves out
	}
	g.problems[name] = &posed{p, needs, cache.Key(key...), sync.OnceValues(func() (setting, error) { return g.send(ctx, s, base) })}
	return nil
}

// send puts a problem's files and the header folders in the queue.
func (g *Grader) send(ctx context.Context, tests *suite.Suite, s setting) (_ setting, err error) {
	p := tests.Problem
	g.sending.Lock()
	defer g.sending.Unlock()
	if g.headers == nil {
		if g.headers, err = send(ctx, g.conn, headerTrees(g.builder.Include), g.options.Private); err != nil {
			return s, fmt.Errorf("cannot send the folders of --include: %w", err)
		}
	}
	if s.Headers = g.headers; p.Dir == "" {
		return s, nil
	}
	var trees []pack.Tree
	if trees, err = problemTrees(tests); err == nil {
		s.Problem, s.Dir = trees[0].Name, p.Dir
		s.Files, err = send(ctx, g.conn, trees, g.options.Private)
	}
	if err != nil {
		return s, fmt.Errorf("cannot send the problem in %s: %w", p.Dir, err)
	}
	return s, nil
}

// Grade waits for a worker's result, unless the cache has one. An error means
// that the queue has failed.
func (g *Grader) Grade(ctx context.Context, job batch.Job) (result.Submission, error) {
	p := g.problems[job.Problem]
	o, needs, key := g.describe(p, job)
	if record, ok := g.builder.Cache.Get(resultKind, key); ok {
		if s, err := result.ReadSubmission(record); err == nil {
			s.Cached = true
			return p.place(s, job), ctx.Err()
		}
	}
	var err error
	if o.Setting, err = p.setting(); err != nil {
		return result.Submission{}, err
	}
	payload, err := json.Marshal(o)
	if err != nil {
		return result.Submission{}, err
	}
	var reply queue.Result
	for err == nil && len(reply.Payload) == 0 { // a worker may hand it back
		reply, err = g.conn.Do(ctx, queue.Job{ID: cache.Key(key, string(payload)), Needs: needs, Payload: payload})
	}
	failed := func(worker string, err error) (result.Submission, error) {
		s := g.local.Failed(job, err)
		s.Worker, s.Language = worker, o.Language
		return s, nil
	}
	if failure, ok := errors.AsType[*queue.HandlerError](err); ok {
		return failed(failure.Worker, err)
	} else if errors.As(err, new(*queue.KilledError)) {
		return failed("", err)
	} else if err != nil {
		return result.Submission{}, err
	}
	s, err := result.ReadSubmission(reply.Payload)
	if err != nil {
		return failed(reply.Worker, fmt.Errorf("the worker's result is %w", err))
	}
	if !reply.Once {
		_ = g.builder.Cache.Put(resultKind, key, reply.Payload) // a lost record costs one more job
	}
	s.Cached = s.Cached || reply.Reused
	return p.place(s, job), nil
}

// describe returns a job's order without its setting, its needs, and the key of its result.
func (g *Grader) describe(p *posed, job batch.Job) (o order, needs []string, key string) {
	o.Job = job
	// What cannot be opened here may be an executable for the workers, or have an
	// interpreter there. If not, they give the compile error.
	need, digest := program.ForeignNeed(job.Files[path.Base(job.Path)]), ""
	if prog, err := batch.Open(g.builder, job.Path, job.Files, g.options.Lang, p.Overlays); err == nil {
		o.Language, need, digest = prog.Language(), prog.Need(), prog.Digest() // which covers its headers
	}
	needs = set(p.needs, []string{need})
	parts := []string{memo.Version(), p.key, cache.Key(needs...), job.Path, digest}
	for _, name := range slices.Sorted(maps.Keys(job.Files)) {
		parts = append(parts, name, string(job.Files[name]))
	}
	return o, needs, cache.Key(parts...)
}

// place makes a worker's result speak of this machine's files.
func (p *posed) place(s result.Submission, job batch.Job) result.Submission {
	s.Path, s.Author, s.Origin = job.Path, job.Author, strings.ToValidUTF8(p.Origin, "\uFFFD")
	for i := range min(len(s.Cases), len(p.Tests)) {
		c, t := &s.Cases[i], p.Tests[i]
		if c.Name == t.Name {
			c.Name, c.Group = t.Name, t.Group // one copy for a whole class
		}
		if c.Failure != nil && t.Input != nil {
			c.Failure.InputPath = t.Input.Disk
		}
	}
	return s
}

// Failed returns the JE of a job that could not be graded.
func (g *Grader) Failed(job batch.Job, err error) result.Submission { return g.local.Failed(job, err) }

// Idle does nothing: a worker's cores serve whoever has jobs.
func (*Grader) Idle() {}

// Waiting says what the jobs that no worker fits are waiting for: a line for each
// set of needs, by a key that outlasts its count.
func (g *Grader) Waiting() map[string]string {
	lines := map[string]string{}
	for _, w := range g.conn.Waiting() {
		what := "a worker"
		if needs := slices.DeleteFunc(slices.Clone(w.Needs), func(need string) bool { return need == needProtocol }); len(needs) > 0 {
			what += " with " + strings.Join(needs, ", ")
		}
		lines[what] = fmt.Sprintf("waiting for %s: %s", what, display.Count(w.Jobs, "submission"))
	}
	return lines
}
