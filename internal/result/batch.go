package result

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Batch holds the results of one `judge grade`, or of one shard of it.
type Batch struct {
	Schema int    `json:"schema"`
	Shard  *Shard `json:"shard,omitempty"`
	// Layout names the way in which the files were arranged, such as "canvas".
	Layout      string       `json:"layout,omitempty"`
	Submissions []Submission `json:"submissions"` // sorted by path
	Skipped     []Skipped    `json:"skipped"`     // sorted by path; every shard lists them all
	// Absent lists the people on the roster who have no submission, in its order.
	Absent []Person `json:"absent,omitzero"`
	// Changes lists the differences from the batch that `judge report --against` named.
	Changes []Change `json:"changes,omitzero"`
}

// New returns an empty batch, whose lists are not null in JSON.
func New() *Batch {
	return &Batch{Schema: Schema, Submissions: []Submission{}, Skipped: []Skipped{}}
}

// A Shard says which part of the submissions a batch holds.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`

	// Digest covers the paths and problems of all shards' submissions.
	// Shards that differ in it, or in Count, do not split the same work.
	Digest string `json:"class"`
}

// A Person is an author, or someone on a roster. Two people with one name differ in ID.
type Person struct {
	Name string `json:"name"` // in NFC
	ID   string `json:"id,omitempty"`
}

// String returns the name, and the id in brackets if that says more.
func (p Person) String() string {
	if p.ID == "" || p.ID == p.Name {
		return p.Name
	}
	return p.Name + " (" + p.ID + ")"
}

// A SourceFile is one file of a submission, as its author wrote it.
type SourceFile struct {
	Name string // with slashes
	Data []byte
}

// A Submission is one author's program for one problem, graded. Work that cannot be
// graded is a CE whose compile output is the reason.
type Submission struct {
	Result

	Path   string `json:"path"`   // relative to the graded folder, with slashes
	Author string `json:"author"` // in NFC
	Cached bool   `json:"cached"` // nothing was built or run; Result.Cached is not used

	ID   string `json:"id,omitempty"` // the author's, in the system that the work came from
	Late bool   `json:"late,omitempty"`
	// SourceDigest is the same for submissions whose sources are identical.
	SourceDigest string `json:"source_digest,omitempty"`
	// Sources reads the files on demand, so that no batch holds them all. It is nil
	// in a batch that was read from JSON.
	Sources func() ([]SourceFile, error) `json:"-"`

	// Worker names the worker that graded it, if it went through a queue.
	Worker string `json:"worker,omitempty"`

	// Message says why there is no result, for a JE that no test caused, such as a
	// missing compiler. Cases is then empty.
	Message string `json:"message,omitempty"`

	packed *packedCases // nil until Pack
}

// Person returns who wrote the submission.
func (s *Submission) Person() Person { return Person{Name: s.Author, ID: s.ID} }

// Ungraded reports whether no program was found in the work, so nothing was compiled.
func (s *Submission) Ungraded() bool { return s.Verdict == CE && s.Language == "" }

// AddNote puts a line before those of Note, such as which file counted and why. It does
// nothing if line is empty.
func (s *Submission) AddNote(line string) {
	s.Note = strings.TrimSpace(line + "\n" + s.Note)
	s.SourceNote = strings.TrimSpace(line + "\n" + s.SourceNote)
}

// NewSubmission returns a redacted copy of r as a submission.
func NewSubmission(r *Result, path, author string) Submission {
	s := Submission{Result: *r, Path: path, Author: author, Cached: r.Cached}
	s.Result.Cases, s.Result.Cached = slices.Clone(r.Cases), false
	s.Redact()
	return s
}

// Single returns the batch of one run, whose author is named after the file at path.
func Single(r *Result, path string) *Batch {
	name := filepath.Base(path)
	author := norm.NFC.String(strings.TrimSuffix(name, filepath.Ext(name)))
	b := New()
	b.Submissions = []Submission{NewSubmission(r, filepath.ToSlash(filepath.Clean(path)), author)}
	return b
}

// Skipped is a file or folder that was not graded, and why.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// An Outcome is what a batch means for a CI job. Its value is the exit code.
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
	const epsilon = 1e-9 // a sum of fractions may fall just short of the whole
	rejected := func(s Submission) bool {
		if failUnder != nil {
			return s.Score < *failUnder-epsilon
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
