// Package remote grades through a queue. A [Grader] sends each submission to a [Worker],
// which gives it to a batch.Local, as on one machine.
//
// The grader uploads a problem's files once, as blobs (blobs.go). A job carries the
// submission, the names of those blobs, the flags, and the digest that the problem's suite
// must have on the worker. Whatever else a worker must have, such as a
// compiler, is listed in the job's needs, and a worker takes only jobs whose needs it
// meets (job.go). It keeps the problems of its latest jobs loaded (lru.go).
//
// Graders and workers of different releases share a queue, so the JSON of a job and of
// its result, and the text of a need, must not change.
package remote
