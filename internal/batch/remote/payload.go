package remote

import (
	"time"

	"github.com/judge/judge/internal/batch"
)

// A jobPayload is what a grader sends. The reply is a result.Submission, or empty if
// the worker had to stop, and then the grader queues the job again.
type jobPayload struct {
	Config   problemConfig `json:"Setting"`
	Job      batch.Job
	Language string // as the grader detected it; "" if it could not
}

// A problemConfig is what all jobs of one problem share: its files and the flags.
// The names and the order of its fields are part of every job's id.
type problemConfig struct {
	Problem string   // a built-in's id, or the problem's path in Files
	Files   blobRefs // empty for a built-in
	Dir     string   // the problem's path on the grader, for messages
	Suite   string   // the suite's digest

	Headers blobRefs // a folder for each --include, named by its index
	Folders int      // how many of those there are

	Time        time.Duration // the problem's time limit, which the grader may have derived
	TimeLimit   time.Duration
	MemoryLimit int64
	All         bool
	Lang        string
}
