// Package batch grades many submissions.
//
// A Job is a problem's name and a submission's bytes, and its result is a
// result.Submission. Both are plain data, so Run does not care where a Grader does
// its work. Local is the one that does it on this machine.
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

// heldBytes bounds the sources in hand. A queue has a thousand jobs at once, and
// each may be a large binary.
const heldBytes = 16 * submission.MaxBytes

// A Job is one submission to grade.
type Job struct {
	Problem string
	Path    string // its last element is the file, or the folder, in Files
	Author  string
	Files   submission.Files
}

// A Grader grades jobs, several at once.
type Grader interface {
	// Grade gives a JE for a fault that concerns one job. An error ends the batch.
	Grade(ctx context.Context, job Job) (result.Submission, error)

	// Failed returns the JE of a job that could not be graded.
	Failed(job Job, err error) result.Submission

	// Idle says that from now on one job fewer will be in hand.
	Idle()
}

// Run grades a class with that many jobs in hand, and reads each submission only
// when its turn has come. done is told of every result; its calls never overlap.
func Run(ctx context.Context, c *submission.Set, g Grader, jobs int, done func(*result.Submission)) (*result.Batch, error) {
	b := result.New()
	b.Skipped = append(b.Skipped, c.Skipped...)
	b.Submissions = make([]result.Submission, len(c.Entries))
	var (
		next atomic.Int64
		mu   sync.Mutex
	)
	room := semaphore.NewWeighted(heldBytes)
	workers, ctx := errgroup.WithContext(ctx)
	for range jobs {
		workers.Go(func() (err error) {
			defer g.Idle()
			for i := int(next.Add(1)) - 1; i < len(c.Entries); i = int(next.Add(1)) - 1 {
				if b.Submissions[i], err = gradeEntry(ctx, c, c.Entries[i], g, room); err != nil {
					return err
				}
				mu.Lock()
				done(&b.Submissions[i])
				mu.Unlock()
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return b, nil
}

// gradeEntry takes room for the largest submission until it knows this one's size.
func gradeEntry(ctx context.Context, c *submission.Set, e submission.Entry, g Grader, room *semaphore.Weighted) (_ result.Submission, err error) {
	if err := room.Acquire(ctx, submission.MaxBytes); err != nil {
		return result.Submission{}, err
	}
	job := Job{Problem: e.Problem, Path: e.Path, Author: e.Author}
	job.Files, err = c.Read(e)
	var size int64
	for _, data := range job.Files {
		size = min(size+int64(len(data)), submission.MaxBytes)
	}
	room.Release(submission.MaxBytes - size)
	defer room.Release(size)
	if err != nil {
		return g.Failed(job, err), nil
	}
	return g.Grade(ctx, job)
}
