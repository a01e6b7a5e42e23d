package problem

import (
	"io/fs"
	"math"
	"slices"

	"github.com/judge/judge/internal/program"
)

// A Grading is how an ICPC package turns the results of its tests into its own result:
// by a tree of folders, in which each test has its place (Test.Folder).
type Grading struct {
	Root   *Folder
	Grader *program.Spec // nil unless a folder is Custom

	// Package is the whole package, if its version is legacy.
	Package fs.FS

	Legacy     bool // the result has a verdict
	Scored     bool // the result has a score
	Minimize   bool // a lower score is better
	ToolScores bool // the checker or the interactor may score a test

	// Decides means that Groups cannot express the tree. A group with points then earns
	// the score of the folder that has its name as Group.
	Decides bool
}

// A Folder is a node of a Grading. Its items are the tests and the folders in it.
type Folder struct {
	Path   string
	Parent *Folder
	Group  string // see Grading.Decides

	Break    bool      // the items after a rejected one do not count
	Requires []*Folder // earlier folders; if a test in one is rejected, this one scores 0
	Ignored  bool      // it is no item of its parent

	Custom bool     // the Grader gives the result, in place of the next five fields
	Flags  []string // the Grader's arguments

	Aggregation  Aggregation
	FirstError   bool // the verdict is that of the first rejected item, not of the worst
	AlwaysAccept bool
	AcceptAny    bool // one accepted item is enough
	LastOnly     bool // only the last item counts

	Accept, Reject float64 // the score of a test that the tool gives none
	Low, High      float64 // the range of the folder's score
	Best           float64 // its highest score, which may be infinite
}

// An Aggregation makes one score of several.
type Aggregation string

// The aggregations. PassFail gives Folder.High if every item is accepted, and otherwise 0.
const (
	Sum      Aggregation = "sum"
	Avg      Aggregation = "avg"
	Min      Aggregation = "min"
	Max      Aggregation = "max"
	PassFail Aggregation = "pass-fail"
)

// Aggregate returns the folder's score, given those of its items, if all are accepted.
func (f *Folder) Aggregate(scores []float64) (score float64) {
	switch f.Aggregation {
	case Min:
		return slices.Min(scores)
	case Max:
		return slices.Max(scores)
	case PassFail:
		return f.High
	}
	for _, s := range scores {
		score += s
	}
	if f.Aggregation == Avg {
		score /= float64(len(scores))
	}
	return score
}

// FullScore returns the best score that the package allows, and whether there is one.
func (g *Grading) FullScore() (score float64, ok bool) {
	if score = g.Root.Best; g.Minimize {
		score = g.Root.Low
	}
	return score, g.Scored && !math.IsInf(score, 0) && !math.IsNaN(score)
}

// GradedByPackage reports whether only the package's own Grading can score p.
func (p *Problem) GradedByPackage() bool { return p.Grading != nil && p.Grading.Decides }

// NeedsOwnFormat reports whether p would give other results in any format but its package's.
func (p *Problem) NeedsOwnFormat() bool {
	return p.GradedByPackage() && (p.Grading.Scored || p.Grading.Grader != nil)
}

// A Declared is what a package says of a solution's own result. An empty field says nothing.
type Declared struct {
	Verdict string   // AC, WA, TLE or RTE
	Partial bool     // its score is short of the best
	Grades  []string // the verdict of each folder in data/secret
}
