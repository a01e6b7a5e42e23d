// Package queue sends jobs to workers on other machines, and their results back,
// through a stock NATS JetStream server, 2.9 or later. Payloads are opaque to it.
//
// The server holds all the state, and all of it expires:
//
//   - A work queue holds the jobs. It has a route for each set of needs (route.go).
//   - A second stream holds each job's state: a worker's claim, then the result (state.go).
//   - An object store holds blobs, named by their SHA-256 (blob.go).
//
// [Conn.Do] puts a job on its route and waits for the state to hold a result (send.go).
// [Conn.Serve] fetches jobs from the routes that it fits (worker.go), and claims, runs
// and finishes each one (task.go). A job runs at least once, and each call of Do gets
// one result.
//
// Senders and workers of different releases share a server, so the names of streams
// and subjects, the keys and the JSON fields must not change.
package queue

import (
	"context"
	"fmt"
	"time"
)

// A Job is a piece of work for one worker.
type Job struct {
	// ID is any text derived from the job's content. Jobs with the same ID and
	// Needs are the same job, and share a result.
	ID string
	// Needs is what a worker must have, in a few short words each, such as
	// "lang=cpp". The order does not matter. Each distinct set costs the
	// server a consumer, so there should be hundreds at most. A Handler
	// does not get them.
	Needs []string
	// Payload may have any size. A small one travels inside the job, which is
	// quicker than Put and Get.
	Payload []byte
}

// A Result is what a worker returns for a job.
type Result struct {
	// Payload may have any size.
	Payload []byte
	// Once, set by the handler, means that the result is not reused: it goes only
	// to the calls of Do that were waiting for it.
	Once bool
	// Worker is the name of the worker. Serve fills it in.
	Worker string
	// Reused, set by Do, says that the result was there before the call.
	Reused bool
}

// A Handler does one job. Its context outlives that of Serve, and ends only if
// the connection is closed. An error reaches the caller of Do as a
// *HandlerError, and is neither retried nor reused.
type Handler func(context.Context, Job) (Result, error)

// Options configure a connection.
type Options struct {
	// Notify gets messages for the user, such as that the server is lost
	// or back. It may be called from any goroutine.
	Notify func(line string)
	// Getenv reads the NATS_* variables.
	Getenv func(string) string

	// Only tests change these from the defaults in Dial.
	lease        time.Duration // a worker that is silent this long loses its job; all polling periods derive from it
	expiry       time.Duration // of jobs, results, blobs and idle routes; the first connection to a server sets it
	retryTimeout time.Duration // calls fail when the server has been away this long; Serve waits for ever
}

// WorkerOptions describe a worker.
type WorkerOptions struct {
	// Name is recorded in each result.
	Name string
	// Slots is how many jobs run at once. The default is 1.
	Slots int
	// Fits reports whether the worker can do jobs with these sorted needs. It is
	// called when a set appears, not for each job. Nil fits everything.
	Fits func(needs []string) bool
}

// A KilledError ends a job whose workers kept dying. A later call of Do tries
// the job again.
type KilledError struct {
	// Workers names the worker of each attempt.
	Workers []string
}

func (e *KilledError) Error() string {
	return fmt.Sprintf("%d workers in a row died during this job: %q", len(e.Workers), e.Workers)
}

// A HandlerError says that a worker took the job and could not do it.
type HandlerError struct {
	Worker, Message string
}

func (e *HandlerError) Error() string { return fmt.Sprintf("worker %s: %s", e.Worker, e.Message) }
