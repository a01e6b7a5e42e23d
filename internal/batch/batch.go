package batch

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/result"
)

// maxLoadedBytes bounds the submissions in memory. With a queue there are a thousand
// jobs at once, and each may be a large binary.
const maxLoadedBytes = 16 * submission.MaxBytes

// A Job is one submission to grade. Its JSON is part of the protocol of package remote.
type Job struct {
	Problem string
	Path    string // what messages call it; its last element is the file, or the folder, in Files
	Author  string
	Files   submission.Files
}

// A Grader grades jobs, several at once.
type Grader interface {
	// Grade gives a JE for a fault that concerns one job. An error ends the batch.
	Grade(ctx context.Context, job Job) (result.Submission, error)

	// Failed returns the JE of a job that could not be graded.
	Failed(job Job, err error) result.Submission

	// Rejected returns the CE of work that is no program.
	Rejected(job Job, reason string) result.Submission

	// Idle says that one of the goroutines calling Grade has run out of jobs.
	Idle()
}

// Run grades the submissions of set, up to jobs at once, and reads each one only when its
// turn comes. done is called with every result; its calls never overlap.
func Run(ctx context.Context, set *submission.Set, g Grader, jobs int, done func(*result.Submission)) (*result.Batch, error) {
	b := result.New()
	b.Layout, b.Skipped = set.Layout, append(b.Skipped, set.Skipped...)
	b.Submissions = make([]result.Submission, len(set.Entries))
	var (
		next atomic.Int64
		mu   sync.Mutex
	)
	memory := semaphore.NewWeighted(maxLoadedBytes)
	group, ctx := errgroup.WithContext(ctx)
	for range jobs {
		group.Go(func() (err error) {
			defer g.Idle()
			for i := int(next.Add(1)) - 1; i < len(set.Entries); i = int(next.Add(1)) - 1 {
				if b.Submissions[i], err = gradeEntry(ctx, set, &set.Entries[i], g, memory); err != nil {
					return err
				}
				b.Submissions[i].Pack()
				mu.Lock()
				done(&b.Submissions[i])
				mu.Unlock()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return b, nil
}

// gradeEntry reads and grades one submission. It reserves the most memory that one can
// take, and releases the excess once it knows the size.
func gradeEntry(ctx context.Context, set *submission.Set, e *submission.Entry, g Grader, memory *semaphore.Weighted) (s result.Submission, err error) {
	defer func() {
		s.Path, s.ID, s.Late = e.Path, e.ID, e.Late
		s.AddNote(e.Note)
	}()
	job := Job{Problem: e.Problem, Path: e.Name, Author: e.Author}
	if e.Reason != "" {
		return g.Rejected(job, e.Reason), ctx.Err()
	}
	if err := memory.Acquire(ctx, submission.MaxBytes); err != nil {
		return result.Submission{}, err
	}
	job.Files, err = set.Read(*e)
	var size int64
	for _, data := range job.Files {
		size = min(size+int64(len(data)), submission.MaxBytes)
	}
	memory.Release(submission.MaxBytes - size)
	defer memory.Release(size)
	if err != nil {
		return g.Failed(job, err), nil
	}
	s, err = g.Grade(ctx, job)
	s.SourceDigest = job.Files.Digest()
	s.Sources = func() ([]result.SourceFile, error) { return set.Sources(*e) }
	return s, err
}
