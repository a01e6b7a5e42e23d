package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/result"
)

// onlyProblem is the name of the one problem in each of a worker's batch.Locals.
const onlyProblem = ""

// A Worker grades the jobs of a queue, each on one core. Done and Unfit may be called
// from any goroutine.
type Worker struct {
	Conn    *queue.Conn
	Builder *program.Builder // its runner must hide the cache, which holds the problems
	Name    string
	Jobs    int

	// Done is called after each job. If there is an error, s has only its path and problem.
	Done func(s *result.Submission, took time.Duration, err error)

	// Unfit is called with the needs that the worker lacks for some jobs in the queue.
	Unfit func(lacks []string)

	problems problemLRU
}

// Serve grades until ctx ends, and then finishes the running jobs. If abort ends,
// which must end ctx too, it returns them to their graders unfinished.
func (w *Worker) Serve(ctx, abort context.Context) error {
	defer w.problems.close()
	handle := func(ctx context.Context, job queue.Job) (queue.Result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(abort, cancel)()
		return w.handle(ctx, job)
	}
	fits := func(needs []string) bool {
		lacks := slices.DeleteFunc(slices.Clone(needs), func(need string) bool { return meets(ctx, w.Builder, need) })
		if len(lacks) > 0 && ctx.Err() == nil {
			w.Unfit(lacks)
		}
		return len(lacks) == 0
	}
	return w.Conn.Serve(ctx, queue.WorkerOptions{Name: w.Name, Slots: w.Jobs, Fits: fits}, handle)
}

func (w *Worker) handle(ctx context.Context, job queue.Job) (queue.Result, error) {
	var payload jobPayload
	if err := json.Unmarshal(job.Payload, &payload); err != nil {
		return queue.Result{}, fmt.Errorf("the job is damaged: %w", err)
	}
	start := time.Now()
	var s result.Submission
	_, err := fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		s, err = w.grade(ctx, payload)
		return s.JudgeFailed() || s.Verdict == result.CE, err
	})
	if ctx.Err() != nil {
		return queue.Result{Once: true}, nil //nolint:nilerr // an empty reply makes the grader queue the job again
	}
	if err != nil {
		w.Done(&result.Submission{Result: result.Result{Problem: payload.Job.Problem}, Path: payload.Job.Path}, time.Since(start), err)
		return queue.Result{}, err
	}
	w.Done(&s, time.Since(start), nil)
	reply, err := json.Marshal(s)
	// A result that may depend on this machine is reused only from its own cache.
	limited := s.Verdict != result.AC && w.Builder.LowLimits() != ""
	return queue.Result{Payload: reply, Once: s.JudgeFailed() || s.CompileLimit || s.ExplainFailed || s.Marginal() || limited}, err
}

func (w *Worker) grade(ctx context.Context, payload jobPayload) (s result.Submission, err error) {
	p := w.problems.acquire(payload.Config)
	defer func() { w.problems.release(p, err != nil || s.JudgeFailed()) }()
	fault.Suspect(ctx, func() string {
		if slices.ContainsFunc(p.downloads, func(intact func() bool) bool { return !intact() }) {
			w.problems.drop(p)
			return "the worker's cache was deleted or changed"
		}
		return ""
	})
	if p.once.Do(func() { p.err = p.load(ctx, w.Conn, w.Builder, payload.Config) }); p.err != nil {
		return s, p.err
	}
	payload.Job.Problem = onlyProblem
	if s, err = p.local.Grade(ctx, payload.Job); err != nil {
		return s, err
	}
	if payload.Language != "" && s.Language != payload.Language {
		return s, fmt.Errorf("the grader reads this as %s, and the worker does not; give both the same --languages", payload.Language)
	}
	// The paths of this machine mean nothing to the grader.
	useGraderPath := func(text *string) {
		if p.dir != "" {
			*text = strings.ReplaceAll(*text, p.dir, payload.Config.Dir)
		}
	}
	s.Worker, s.Origin = w.Name, ""
	useGraderPath(&s.Message)
	for i := range s.Result.Cases {
		useGraderPath(&s.Result.Cases[i].Message)
		if f := s.Result.Cases[i].Failure; f != nil {
			f.InputPath = ""
		}
	}
	return s, nil
}

// load downloads and reads a problem, and checks that it is the same as on the grader.
func (p *loadedProblem) load(ctx context.Context, conn *queue.Conn, b *program.Builder, c problemConfig) error {
	name := c.Problem
	if !filepath.IsLocal(name) || len(c.Files) == 0 && !slices.ContainsFunc(b.Builtins, func(p kit.Builtin) bool { return p.ID == name }) {
		return fmt.Errorf("the job is damaged: its problem is %q", name)
	}
	fetch := func(what string, files blobRefs) (string, error) {
		if len(files) == 0 {
			return "", nil
		}
		dir, err := files.download(ctx, conn, b.Cache)
		if err != nil {
			return "", fmt.Errorf("cannot fetch %s: %w", what, err)
		}
		p.downloads = append(p.downloads, b.Cache.Watch(dir))
		return dir, nil
	}
	dir, err := fetch("the problem", c.Files)
	if err != nil {
		return err
	}
	if dir != "" {
		p.dir = filepath.Join(dir, name)
		name = p.dir
	}
	if dir, err = fetch("the folders of --include", c.Headers); err != nil {
		return err
	}
	var include []string
	for i := 0; dir != "" && i < c.Folders; i++ {
		include = append(include, filepath.Join(dir, strconv.Itoa(i)))
	}
	if include != nil || c.Encoding != "" {
		b = b.With(include, c.Encoding)
	}
	if dir, err = fetch("the programs that flags name", c.Overrides.Files); err != nil {
		return err
	}
	override := func(p *problem.Problem) error { return c.Overrides.apply(p, dir) }
	found, err := catalog.Catalog{Builtins: b.Builtins, Override: override}.FindOrEmpty(name)
	if err != nil {
		return err
	}
	found.UseGivenGenerator()
	found.AnswersRequired = true // the grader has checked the stored answers
	if found.Limits.Time == 0 {
		found.Limits.Time = c.Time
	}
	p.problem, p.local = found, batch.NewLocal(grade.Options{Jobs: 1, All: c.All, Explain: c.Explain, TimeLimit: c.TimeLimit, MemoryLimit: c.MemoryLimit}, c.Lang)
	if err := p.local.Add(ctx, onlyProblem, suite.New(found, b)); err != nil {
		return err
	}
	if digest := p.local.Digest(onlyProblem); digest != c.Suite {
		return fmt.Errorf("the problem differs on the worker (suite %.8s, not %.8s); "+
			"run the same version of judge and the same --languages on both, and do not edit a problem while it is graded", digest, c.Suite)
	}
	return nil
}
