package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/batch/queue"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// A Worker grades the jobs of a queue. Its functions may be called from any goroutine.
type Worker struct {
	Conn    *queue.Conn
	Builder *program.Builder // whose runner hides the cache, where the problems are kept
	Name    string
	Jobs    int

	// Done is told of each job. If there is an error, s has only its path and problem.
	Done func(s *result.Submission, took time.Duration, err error)

	// Unfit is told what the worker lacks for a kind of job that is in the queue.
	Unfit func(lacks []string)

	shelf shelf
}

// Serve grades until ctx ends, and then finishes the jobs in hand. If hurry ends,
// which must end ctx too, it hands them back unfinished.
func (w *Worker) Serve(ctx, hurry context.Context) error {
	defer w.shelf.close()
	handle := func(ctx context.Context, job queue.Job) (queue.Result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(hurry, cancel)()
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
	var o order
	if err := json.Unmarshal(job.Payload, &o); err != nil {
		return queue.Result{}, fmt.Errorf("the job is damaged: %w", err)
	}
	start := time.Now()
	s, err := w.grade(ctx, o)
	if ctx.Err() != nil {
		return queue.Result{Once: true}, nil //nolint:nilerr // which hands it back
	}
	if err != nil {
		s = result.Submission{Path: o.Job.Path}
		s.Problem = o.Job.Problem
	}
	w.Done(&s, time.Since(start), err)
	if err != nil {
		return queue.Result{}, err
	}
	payload, err := json.Marshal(s)
	// What depends on this machine is kept only in its own cache.
	return queue.Result{Payload: payload, Once: s.JudgeFailed() || s.CompileLimit || s.Marginal()}, err
}

func (w *Worker) grade(ctx context.Context, o order) (s result.Submission, err error) {
	p := w.shelf.take(o.Setting)
	defer func() { w.shelf.giveBack(p, err != nil || s.JudgeFailed()) }()
	if p.once.Do(func() { p.err = p.load(ctx, w.Conn, w.Builder, o.Setting) }); p.err != nil {
		return s, p.err
	}
	o.Job.Problem = onlyProblem
	if s, err = p.local.Grade(ctx, o.Job); err != nil {
		return s, err
	}
	if o.Language != "" && s.Language != o.Language {
		return s, fmt.Errorf("the grader reads this as %s, and the worker does not; give both the same --languages", o.Language)
	}
	// The paths of this machine mean nothing to the grader.
	own := func(text *string) {
		if p.dir != "" {
			*text = strings.ReplaceAll(*text, p.dir, o.Setting.Dir)
		}
	}
	s.Worker, s.Origin = w.Name, ""
	own(&s.Message)
	for i := range s.Cases {
		own(&s.Cases[i].Message)
		if f := s.Cases[i].Failure; f != nil {
			f.InputPath = ""
		}
	}
	return s, nil
}
