// Package result is the result of grading many submissions: the document that
// `grade` makes, that `report` reads back, and that every format renders.
//
// It is plain data that survives a trip through JSON. Names and messages are
// users' text, which each format must escape.
package result

import (
	"slices"
)

// A Batch holds the results of one class, or of one shard of it.
type Batch struct {
	Schema      int          `json:"schema"`
	Shard       *Shard       `json:"shard,omitempty"`
	Submissions []Submission `json:"submissions"` // by path
	Skipped     []Skipped    `json:"skipped"`     // by path; every shard lists them all
}

// New returns an empty book, whose lists are not null in JSON.
func New() *Batch {
	return &Batch{Schema: Schema, Submissions: []Submission{}, Skipped: []Skipped{}}
}

// A Shard says which part of a class a book holds.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`

	// Class is a digest of the paths and problems of all shards' submissions.
	// Shards that differ in it, or in Count, do not split the same work.
	Class string `json:"class"`
}

// A Submission is one person's program for one problem, graded.
type Submission struct {
	Result

	Path   string `json:"path"`   // relative to the graded folder, with slashes
	Author string `json:"author"` // in NFC
	Cached bool   `json:"cached"` // nothing was built or run; Result.Cached is not used

	// Worker names the worker that graded it, if it went through a queue.
	Worker string `json:"worker,omitempty"`

	// Message says why there is no result, for a JE that no test caused, such as a
	// missing compiler. Cases is then empty.
	Message string `json:"message,omitempty"`
}

// Skipped is a file or folder that was skipped.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// An Outcome is what a book means for a CI job. Its value is the exit code.
type Outcome int

// The outcomes.
const (
	Passed      Outcome = 0
	Rejected    Outcome = 1
	JudgeFailed Outcome = 3
)

// Exit returns JudgeFailed if there is any JE. Otherwise it returns Rejected if a
// submission is not accepted or, where failUnder is given, scores less than that.
func (b *Batch) Exit(failUnder *float64) Outcome {
	const rounding = 1e-9 // three thirds of a group are all of it
	rejected := func(s Submission) bool {
		if failUnder != nil {
			return s.Score < *failUnder-rounding
		}
		return s.Verdict != AC
	}
	switch {
	case slices.ContainsFunc(b.Submissions, func(s Submission) bool { return s.JudgeFailed() }):
		return JudgeFailed
	case slices.ContainsFunc(b.Submissions, rejected):
		return Rejected
	}
	return Passed
}
