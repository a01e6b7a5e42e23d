package result

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// The kinds of Change.
const (
	Changed = "changed"
	Added   = "new"
	Gone    = "gone"
)

// A Change is a submission whose verdict or score differs between two gradings.
type Change struct {
	Kind    string `json:"kind"`
	Path    string `json:"path"`
	Author  string `json:"author"`
	ID      string `json:"id,omitempty"`
	Problem string `json:"problem"`
	Before  *Grade `json:"before"` // nil if it is new
	After   *Grade `json:"after"`  // nil if it is gone
}

// A Grade is a submission's verdict and score.
type Grade struct {
	Verdict  Verdict `json:"verdict"`
	Score    float64 `json:"score"`
	MaxScore float64 `json:"max_score"`
}

func (s *Submission) grade() *Grade { return &Grade{s.Verdict, s.Score, s.MaxScore} }

// A key identifies a submission. macOS and Linux may give one path in different Unicode forms.
type key struct{ name, problem string }

func (s *Submission) byPath() key   { return key{norm.NFC.String(s.Path), s.Problem} }
func (s *Submission) byID() key     { return key{s.ID, s.Problem} }
func (s *Submission) byAuthor() key { return key{s.Author, s.Problem} }

// mayShareAuthor reports whether ids allow that one person wrote both. A batch that was
// graded without a roster may lack them.
func (s *Submission) mayShareAuthor(t *Submission) bool {
	return s.ID == t.ID || s.ID == "" || t.ID == ""
}

// Compare lists the changes from old to current, sorted by path; the list is never nil.
// Submissions are paired by path, and those left over by problem and id or else name,
// so that a rewrite in another language is a change.
func Compare(old, current *Batch) []Change {
	before, paired := map[*Submission]*Submission{}, map[*Submission]bool{}
	for _, keyOf := range []func(*Submission) key{(*Submission).byPath, (*Submission).byID, (*Submission).byAuthor} {
		unpaired := map[key][]*Submission{}
		for i := range old.Submissions {
			if s := &old.Submissions[i]; !paired[s] {
				unpaired[keyOf(s)] = append(unpaired[keyOf(s)], s)
			}
		}
		for i := range current.Submissions {
			s := &current.Submissions[i]
			k := keyOf(s)
			if before[s] != nil || k.name == "" {
				continue
			}
			if list, at := unpaired[k], slices.IndexFunc(unpaired[k], s.mayShareAuthor); at >= 0 {
				before[s], paired[list[at]] = list[at], true
				list[at], unpaired[k] = list[0], list[1:]
			}
		}
	}

	changes := []Change{}
	for i := range current.Submissions {
		switch s := &current.Submissions[i]; {
		case before[s] == nil:
			changes = append(changes, Change{Added, s.Path, s.Author, s.ID, s.Problem, nil, s.grade()})
		case *before[s].grade() != *s.grade():
			changes = append(changes, Change{Changed, s.Path, s.Author, s.ID, s.Problem, before[s].grade(), s.grade()})
		}
	}
	for i := range old.Submissions {
		if s := &old.Submissions[i]; !paired[s] {
			changes = append(changes, Change{Gone, s.Path, s.Author, s.ID, s.Problem, s.grade(), nil})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes
}
