// Package remote grades through a queue. A Grader hands each submission to a
// Worker, which gives it to a batch.Local, as on one machine.
//
// An order holds the submission and its setting: where the problem's files are
// in the queue, the flags, and the digest that the suite must come to. What else
// a worker must have, such as a compiler, is among the needs of the job.
package remote

import (
	"time"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/grade"
)

// An order is the payload of a job. That of its result is a book.Submission, or
// empty if the worker had to stop, and then the grader queues the job again.
type order struct {
	Setting  setting
	Job      batch.Job
	Language string // as the grader sees it; "" if it could not tell
}

// A setting is all that the submissions to one problem share.
type setting struct {
	Problem string // a built-in's id, or a path in Files
	Files   parcel // empty for a built-in
	Dir     string // what the grader calls that path
	Suite   string

	Headers parcel // a folder for each --include, named by its number
	Folders int

	Time        time.Duration // the problem's, which the grader may have derived
	TimeLimit   time.Duration
	MemoryLimit int64
	All         bool
	Lang        string
}

// options are those of one job, which has one core.
func (s setting) options() grade.Options {
	return grade.Options{Jobs: 1, All: s.All, TimeLimit: s.TimeLimit, MemoryLimit: s.MemoryLimit}
}
