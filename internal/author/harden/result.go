package harden

import (
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// A Result says what a problem's tests miss, and which new tests would catch that.
type Result struct {
	Problem string `json:"problem"`
	Seed    int    `json:"seed"`

	// Mutants were built and judged, and the problem's own tests reject Caught of them. Each
	// of the others is among the Gaps or the Survivors. Untried ones did not fit in the budget.
	Mutants int `json:"mutants"`
	Caught  int `json:"caught"`
	Untried int `json:"untried"`

	Inputs int `json:"inputs"` // new ones that the search tried

	Gaps  []Gap  `json:"gaps"`
	Tests []Test `json:"tests"` // that close the gaps, the most useful first
	Added int    `json:"added"` // how many of them were saved

	Survivors  []Survivor `json:"survivors"`
	Unreached  []string   `json:"unreached"`  // bounds that no test reaches, nor any input that was found
	Unsearched []string   `json:"unsearched"` // bounds that no test reaches, and that there was no time for
	Changes    []Change   `json:"changes"`

	// Checker, if set, names the checker and says which wrong output it accepts. No test can close that gap.
	Checker string `json:"checker,omitempty"`

	// Conflict, if set, has ended the search, and no test is proposed.
	Conflict *Conflict `json:"conflict,omitempty"`

	Notes       []string `json:"notes,omitempty"`      // limits of the search, for people
	Unfinished  bool     `json:"unfinished,omitempty"` // the budget or an interrupt left something undone
	Interrupted bool     `json:"interrupted,omitempty"`

	// For the text report, from the caller of Run.
	Submissions int  `json:"-"` // how many it gave
	ReadOnly    bool `json:"-"` // the problem cannot take the tests
	OwnFormat   bool `json:"-"` // nor can a copy in judge's format
}

// A Kind says what a gap or a survivor is.
type Kind string

// The kinds, the most important first.
const (
	KindSubmission Kind = "submission" // from Options.Against
	KindSolution   Kind = "solution"   // one of the problem's, which is named as wrong
	KindBound      Kind = "bound"
	KindMutant     Kind = "mutant"
)

// A Gap is a wrong program that the tests accept, or a bound that they do not reach.
type Gap struct {
	Kind    Kind           `json:"kind"`
	What    string         `json:"what"`
	Edit    *Edit          `json:"edit,omitempty"`    // of a mutant
	Verdict result.Verdict `json:"verdict,omitempty"` // of a program, on Input

	// Test names the one of Result.Tests that closes the gap, and Input is its Input.
	Test  string `json:"test"`
	Input string `json:"input"`
	Cut   bool   `json:"cut,omitempty"`
}

// An Edit is the line in which a mutant differs from its solution.
type Edit struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// A Survivor is a program that the tests accept, and for which no input was found. It may be right.
type Survivor struct {
	Kind   Kind   `json:"kind"`
	What   string `json:"what"`
	Edit   *Edit  `json:"edit,omitempty"` // of a mutant
	Inputs int    `json:"inputs"`         // how many new ones it passed

	Unfinished bool `json:"unfinished,omitempty"` // there was no time to try more
}

// A Test is a proposed test.
type Test struct {
	Name    string   `json:"name"` // without its group; no other test has it
	Group   string   `json:"group"`
	Hidden  bool     `json:"hidden,omitempty"`
	Origin  string   `json:"origin"`         // of the input
	Catches []string `json:"catches"`        // the What of each gap whose Test it is
	Also    string   `json:"also,omitempty"` // of an extra test, which has no Catches: the What of a gap that it closes too
	Brute   bool     `json:"brute"`          // the brute force finished, and agrees

	Input string `json:"input"` // its start, if Cut
	Cut   bool   `json:"cut,omitempty"`
	Bytes int64  `json:"bytes"`

	// [Result.Save] sets these: the test's full name in the problem, and the file that it
	// wrote. If the problem had that input already, it wrote none.
	SavedAs string `json:"saved_as,omitempty"`
	Saved   string `json:"saved,omitempty"`

	Case  testcase.Case      `json:"-"` // all of the input, and the answer
	Entry *problem.Generator `json:"-"` // if set, its only test has the same input
}

// A Change is what the proposed tests would do to a submission, or to one of the problem's wrong solutions.
type Change struct {
	Name        string         `json:"name"`
	Before      result.Verdict `json:"before"`
	After       result.Verdict `json:"after"`
	ScoreBefore float64        `json:"score_before"`
	ScoreAfter  float64        `json:"score_after"`
	Test        string         `json:"test"` // the first of them that it fails
}

// A Conflict is a valid input on which an accepted solution or the brute force is rejected.
// Either that program or the reference is wrong.
type Conflict struct {
	Program   string      `json:"program"`
	Brute     bool        `json:"brute,omitempty"` // Program is the brute force
	Solver    string      `json:"-"`               // the program that gave the answer to a new input, if one did
	Origin    string      `json:"origin"`          // of the input
	Case      result.Case `json:"case"`            // with excerpts; it has a name if it is one of the problem's tests
	InputPath string      `json:"input_path,omitempty"`
}

// Redact drops the inputs of hidden groups, and all that may quote them.
func (r *Result) Redact() {
	hidden := map[string]bool{}
	for i := range r.Tests {
		if t := &r.Tests[i]; t.Hidden {
			hidden[t.Name], t.Input, t.Cut, t.Origin = true, "", false, ""
		}
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; hidden[g.Test] {
			g.Input, g.Cut = "", false
		}
	}
	if c := r.Conflict; c != nil && c.Case.Hidden {
		c.Case.Redact()
		c.InputPath, c.Origin = "", ""
	}
}
