// Package queue carries jobs to workers on other machines, and their results
// back, through a stock NATS JetStream server, 2.9 or later. It knows nothing
// of what a job means.
//
// The server holds all the state. A work queue has a subject and a durable
// consumer for each set of needs, a second stream has the last result of each
// job, and an object store has data named by its content. All of it expires.
// A job runs at least once, and each call of [Conn.Do] gets one result.
package queue

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Job is a piece of work for one worker.
type Job struct {
	// ID is any text that follows from the job's content: jobs with the same
	// ID and Needs are the same job, and share a result.
	ID string
	// Needs is what a worker must have, in a few short words each, such as
	// "lang=cpp". The order does not matter. Each distinct set costs the
	// server a consumer, so there should be hundreds at most.
	Needs []string
	// Payload may have any size. A small one travels inside the job, which is
	// quicker than Put and Get.
	Payload []byte
}

// A Result is a worker's answer to a job.
type Result struct {
	// Payload may have any size.
	Payload []byte
	// Once, set by the handler, keeps the result from later runs: it goes only
	// to the calls of Do that were waiting for it.
	Once bool
	// Worker is the name of the worker. Serve fills it in.
	Worker string
	// Reused, set by Do, says that the result was there before the call.
	Reused bool
}

// A Handler does one job. Its context outlives that of Serve, and ends only if
// the connection is closed. An error reaches the caller of Do as a
// *HandlerError, and is neither retried nor kept for later runs.
type Handler func(context.Context, Job) (Result, error)

// Options adjust a connection. The zero value is right for real use.
type Options struct {
	// Notify, if set, gets a line for people when the server is lost and when
	// it is back. It may be called from any goroutine.
	Notify func(line string)
	// Getenv reads the NATS_* variables. The default is os.Getenv.
	Getenv func(string) string
	// Lease is how long a worker may be silent before its job goes to another.
	// The default is 10 s. The periods of all checks follow from it. Everyone
	// on a queue should use the same value.
	Lease time.Duration
	// Expiry is how long jobs, results, data and idle consumers are kept. The
	// default is 24 h. The first connection to a server decides it.
	Expiry time.Duration
	// Patience is how long the server may stay away before calls fail. The
	// default is 5 min. Serve waits for ever.
	Patience time.Duration
}

// WorkerOptions describe a worker.
type WorkerOptions struct {
	// Name is recorded in each result.
	Name string
	// Slots is how many jobs run at once. The default is 1.
	Slots int
	// Fits says whether the worker can do jobs with these needs, which are
	// sorted. It is asked when a set appears, not for each job. Nil fits everything.
	Fits func(needs []string) bool
}

// A Wait is a number of jobs for which there is no fit worker.
type Wait struct {
	Needs []string
	Jobs  int
}

// A KilledError is the end of a job whose workers kept dying. A later run
// tries the job afresh.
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

// The kinds of failure, for errors.Is. The errors returned name the server
// and the fix, and never hold a credential.
var (
	ErrUnreachable = errors.New("cannot reach the NATS server")
	ErrCredentials = errors.New("the NATS server refused the credentials")
	ErrTLS         = errors.New("no TLS connection to the NATS server")
	ErrNoJetStream = errors.New("the NATS server has no JetStream")
	ErrFull        = errors.New("the NATS server's store is full")
	ErrNoBlob      = errors.New("the queue's data is missing or damaged")
)

// Variables lists the environment variables that Dial reads, so that a caller
// can keep them from the programs that it starts.
func Variables() []string {
	return []string{"NATS_CREDS", "NATS_NKEY", "NATS_USER", "NATS_PASSWORD", "NATS_TOKEN", "NATS_CA", "NATS_CERT", "NATS_KEY"}
}
