// Package batch grades many submissions, on this machine or on workers.
//
// Package submission finds the submissions in a folder. [Run] reads each one into a
// [Job], gives that to a [Grader], and collects the results in a result.Batch. A job is a
// problem's name and a submission's bytes. Jobs and results are plain data, so Run does
// not care where the work is done:
//
//   - [Local] grades on this machine, through package grade.
//   - Package remote sends each job to a worker, which gives it to a Local of its own.
//
// Two more packages carry the data for remote, and know nothing of grading: queue moves
// jobs, results and blobs through a NATS server, and pack turns a problem's folder into
// one stream and back.
package batch
