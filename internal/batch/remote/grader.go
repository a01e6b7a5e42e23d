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

// resultNamespace is the folder of the cache that holds the workers' results.
const resultNamespace = "remote"

// Options are the flags of a Grader.
type Options struct {
	Grade     grade.Options
	Lang      string
	Isolation runner.Isolation // required of workers, unless it is Auto
	Private   []string         // paths that are never uploaded, even from within a problem's folder
	Graded    string           // the folder of submissions: private too, unless a problem's programs are in it
}

// A Grader is a batch.Grader whose work is done by workers. It builds and runs
// nothing, so its builder needs no runner.
type Grader struct {
	conn     *queue.Conn
	builder  *program.Builder
	options  Options
	local    *batch.Local // checks the problems, and makes the result of a JE
	problems map[string]*uploadedProblem

	uploading sync.Mutex // one upload at a time
	headers   blobRefs   // the folders of --include, once uploaded
}

// An uploadedProblem is a problem on the grader. It is uploaded when a job first needs it.
type uploadedProblem struct {
	*problem.Problem
	needs  []string
	key    string                        // covers everything in the problem and the flags that affects a result
	config func() (problemConfig, error) // uploads on the first call
}

// NewGrader returns a grader. Add the problems before the first job.
func NewGrader(conn *queue.Conn, b *program.Builder, o Options) *Grader {
	return &Grader{conn: conn, builder: b, options: o, local: batch.NewLocal(o.Grade, o.Lang), problems: map[string]*uploadedProblem{}}
}

// Add registers a problem under the name that jobs use. ctx must last until the
// problem is uploaded. An error is the problem's fault.
func (g *Grader) Add(ctx context.Context, name string, s *suite.Suite) error {
	if err := g.local.Add(ctx, name, s); err != nil {
		return err
	}
	needs, err := problemNeeds(s)
	if err != nil {
		return err
	}
	if level := g.options.Isolation; level != runner.Auto {
		needs = append(needs, needIsolation+string(level))
	}
	p, o := s.Problem, g.options.Grade
	config := problemConfig{
		Problem: p.ID, Suite: g.local.Digest(name), Folders: len(g.builder.Include),
		Time: p.Limits.Time, TimeLimit: o.TimeLimit, MemoryLimit: o.MemoryLimit, All: o.All, Lang: g.options.Lang,
		Encoding: g.builder.Encoding, Explain: o.Explain,
	}
	key := []string{fmt.Sprintf("%+v", config)}
	for _, group := range p.Groups {
		key = append(key, fmt.Sprint(group.Hidden)) // the suite's digest leaves this out
	}
	g.problems[name] = &uploadedProblem{p, needs, cache.Key(key...), sync.OnceValues(func() (problemConfig, error) { return g.upload(ctx, s, config) })}
	return nil
}

// upload stores a problem's files and the header folders in the queue, and adds them to c.
func (g *Grader) upload(ctx context.Context, s *suite.Suite, c problemConfig) (_ problemConfig, err error) {
	p := s.Problem
	private := append(slices.Clone(g.options.Private), g.options.Graded)
	g.uploading.Lock()
	defer g.uploading.Unlock()
	if g.headers == nil {
		if g.headers, err = upload(ctx, g.conn, headerTrees(g.builder.Include), private); err != nil {
			return c, fmt.Errorf("cannot send the folders of --include: %w", err)
		}
	}
	if p.Overrides != (problem.Overrides{}) {
		var programs []pack.Tree
		if c.Overrides, programs, err = overridesOf(s); err == nil {
			c.Overrides.Files, err = upload(ctx, g.conn, programs, private)
		}
		if err != nil {
			return c, fmt.Errorf("cannot send the programs that flags name: %w", err)
		}
	}
	if c.Headers = g.headers; p.Dir == "" {
		return c, nil
	}
	if hasProgramIn(s, g.options.Graded) { // a worker could not load the problem without it
		private = g.options.Private
	}
	var trees []pack.Tree
	if trees, err = problemTrees(s); err == nil {
		c.Problem, c.Dir = trees[0].Name, p.Dir
		c.Files, err = upload(ctx, g.conn, trees, private)
	}
	if err != nil {
		return c, fmt.Errorf("cannot send the problem in %s: %w", p.Dir, err)
	}
	return c, nil
}

// Grade waits for a worker's result, unless the cache has one. An error means
// that the queue has failed.
func (g *Grader) Grade(ctx context.Context, job batch.Job) (result.Submission, error) {
	p := g.problems[job.Problem]
	payload, needs, key := g.prepare(p, job)
	if record, ok := g.builder.Cache.Get(resultNamespace, key); ok {
		if s, err := result.ReadSubmission(record); err == nil {
			s.Cached = true
			return p.localize(s, job), ctx.Err()
		}
	}
	var err error
	if payload.Config, err = p.config(); err != nil {
		return result.Submission{}, err
	}
	data, _ := json.Marshal(payload) // it holds only strings, bytes and integers
	var reply queue.Result
	for err == nil && len(reply.Payload) == 0 { // a worker that was interrupted replies with nothing
		reply, err = g.conn.Do(ctx, queue.Job{ID: cache.Key(key, string(data)), Needs: needs, Payload: data})
	}
	failed := func(worker string, err error) (result.Submission, error) {
		s := g.local.Failed(job, err)
		s.Worker, s.Language = worker, payload.Language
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
		_ = g.builder.Cache.Put(resultNamespace, key, reply.Payload) // a lost record costs one more job
	}
	s.Cached = s.Cached || reply.Reused
	return p.localize(s, job), nil
}

// prepare returns a job's payload (without Config), its needs, and the cache key of its result.
func (g *Grader) prepare(p *uploadedProblem, job batch.Job) (payload jobPayload, needs []string, key string) {
	payload.Job = job
	// A submission that cannot be opened here may still run on a worker, as an executable
	// for its platform or with its interpreter. If not, the worker reports the CE.
	need, digest := program.ForeignNeed(job.Files[path.Base(job.Path)]), ""
	if prog, err := batch.Open(g.builder, job.Path, job.Files, g.options.Lang, p.Problem); err == nil {
		payload.Language, need, digest = prog.Language(), prog.Need(), prog.Digest() // the digest covers its headers
	}
	needs = union(p.needs, []string{need})
	parts := []string{memo.Version(), p.key, cache.Key(needs...), job.Path, digest}
	for _, name := range slices.Sorted(maps.Keys(job.Files)) {
		parts = append(parts, name, string(job.Files[name]))
	}
	return payload, needs, cache.Key(parts...)
}

// localize fills in a worker's result with this machine's paths.
func (p *uploadedProblem) localize(s result.Submission, job batch.Job) result.Submission {
	s.Path, s.Author, s.Origin = job.Path, job.Author, strings.ToValidUTF8(p.Origin, "\uFFFD")
	for i := range min(len(s.Result.Cases), len(p.Tests)) {
		c, t := &s.Result.Cases[i], p.Tests[i]
		if c.Failure != nil && t.Input != nil {
			c.Failure.InputPath = t.Input.Disk
		}
	}
	return s
}

// Failed returns the JE of a job that could not be graded.
func (g *Grader) Failed(job batch.Job, err error) result.Submission { return g.local.Failed(job, err) }

// Rejected returns the CE of work that is no program.
func (g *Grader) Rejected(job batch.Job, reason string) result.Submission {
	return g.local.Rejected(job, reason)
}

// Idle does nothing: workers schedule their own cores.
func (*Grader) Idle() {}

// Waiting describes the jobs that no worker can take, with a line for each set of needs.
// A line keeps its key when its number of jobs changes.
func (g *Grader) Waiting() map[string]string {
	lines := map[string]string{}
	for _, w := range g.conn.Waiting() {
		what := "a worker with " + strings.Join(w.Needs, ", ")
		lines[what] = fmt.Sprintf("waiting for %s: %s", what, display.Count(w.Jobs, "submission"))
	}
	return lines
}
