// Package add turns inputs, as people save or paste them, into stored tests.
//
// [Read] collects the inputs (read.go). [Tests] cleans and validates each (clean.go,
// fixes.go), looks for it among the problem's tests (duplicates.go), and checks its
// answer (answer.go). If no input is refused, it names and writes them (names.go, store.go,
// samples.go). [Made] takes tests that need no cleaning or checking (made.go), and may
// write one as a [[generator]] entry in place of its files (entries.go).
package add

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// An Input is a candidate for a test.
type Input struct {
	Source string // what messages call it: a path, or "stdin"
	Text   []byte
	Answer []byte // what the user expects; nil if not given
	Hidden bool   // it comes from a hidden test, whichever group it is for
}

// Options say where tests go and what they are called.
type Options struct {
	// Problems is the folder in which a built-in problem gets a folder of its own.
	Problems string

	// Name is the test's name, or with several inputs the prefix of NAME-1, NAME-2
	// and so on. The default is the first free name of added-1, added-2 and so on.
	Name  string
	Group string

	// Unanswered lets an input that nothing can answer be stored alone, even in a problem
	// whose other tests must have answers.
	Unanswered bool
}

// A Status says whether an input became a test.
type Status string

// The statuses.
const (
	Added     Status = "added"
	Duplicate Status = "duplicate"
	Refused   Status = "refused"
	Withheld  Status = "withheld" // valid, but another input was refused
)

// An Outcome says what happened to one input.
type Outcome struct {
	Source string `json:"source"`
	Status Status `json:"status"`

	// Name is the new test, or the one that a duplicate repeats.
	Name string `json:"name,omitempty"`

	// Input and Answer are the paths of the files written.
	Input  string `json:"input,omitempty"`
	Answer string `json:"answer,omitempty"`

	Reason  string   `json:"reason,omitempty"`  // of a refusal; it may have several lines
	Cleaned []string `json:"cleaned,omitempty"` // what was fixed
	Kept    []string `json:"kept,omitempty"`    // what was not fixed, because it may matter
	Brute   string   `json:"brute,omitempty"`   // "agrees", or why the brute force gave no answer

	hidden bool // the input is for a hidden group, comes from one, or repeats a test of one
}

// A Result has an Outcome for each input, in order.
type Result struct {
	Added    int       `json:"added"`
	Problem  string    `json:"problem"`
	Tests    []Outcome `json:"tests"`
	Total    int       `json:"-"` // the problem's tests, with those added
	Warnings []string  `json:"-"`
}

// Redact drops the reasons for refusing hidden inputs, which may quote them.
func (r *Result) Redact() {
	for i := range r.Tests {
		t := &r.Tests[i]
		if !t.hidden {
			continue
		}
		t.Brute, _, _ = strings.Cut(t.Brute, ": ")
		if t.Status == Refused {
			t.Reason = "the reason is not shown, because it may quote a hidden test"
		}
	}
}

// Count returns how many inputs have the status.
func (r *Result) Count(status Status) int {
	n := 0
	for _, t := range r.Tests {
		if t.Status == status {
			n++
		}
	}
	return n
}

// A UsageError is an error in the options or file names, not in an input's content.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// A candidate is an input while it is cleaned, checked and stored.
type candidate struct {
	*Outcome
	group       string
	given       []byte // the user's answer
	raw         []byte // decoded, but not fixed
	input       []byte
	answer      *testcase.Data // nil if there is none yet, or none to store
	duplicateOf *candidate     // an earlier candidate with the same input

	noAnswer       string // why the solver gave none
	answerOptional bool   // it may be stored although nothing can answer it

	// The stored answer of a test with the same input, and that test's name.
	stored   *testcase.Data
	storedIn string

	// Of a test from Made.
	wanted string             // its name, without the group
	entry  *problem.Generator // if set, it stands for the files
}

func (c *candidate) testCase(answer testcase.Data) testcase.Case {
	return testcase.Case{Input: testcase.Bytes(c.input), Answer: answer}
}

func (c *candidate) refuse(format string, args ...any) {
	c.Status, c.Name, c.Reason = Refused, "", fmt.Sprintf(format, args...)
}

// Tests adds the inputs to the problem of s: all that are new, or none if one is
// refused. It never replaces a file. s does not list the new tests afterwards, but
// may be used to add more. After an error nothing has been written.
func Tests(ctx context.Context, s *suite.Suite, inputs []Input, o Options) (*Result, error) {
	p := s.Problem
	if err := o.Check(p); err != nil {
		return nil, err
	}
	r := &Result{Problem: p.ID, Tests: make([]Outcome, len(inputs))}
	all := make([]*candidate, len(inputs))
	// Loading accepts a test with no answer only if it is a sample, or has the default name.
	optional := p.Loose || p.Samples != nil || o.Unanswered && o.Name == "" && !p.Scored()
	for i, in := range inputs {
		if in.Answer == nil && p.LacksSolver() && !optional {
			return nil, usageErrorf("problem %q has no reference to answer %s; give the answer with --answer FILE, as NAME.ans beside NAME.in in a folder, or with --brute PROGRAM", p.ID, in.Source)
		}
		r.Tests[i] = Outcome{Source: in.Source, Status: Withheld, hidden: in.Hidden || p.Group(o.Group).Hidden}
		all[i] = &candidate{Outcome: &r.Tests[i], group: o.Group, given: in.Answer, input: in.Text, answerOptional: optional}
	}

	err := cleanAll(ctx, s, all, o.Group)
	if err == nil {
		r.Warnings, err = markDuplicates(ctx, s, all)
	}
	if err == nil {
		err = forEach(ctx, all, func(ctx context.Context, c *candidate) error { return checkAnswer(ctx, s, c) })
	}
	if err == nil {
		err = forEach(ctx, all, func(ctx context.Context, c *candidate) error { return checkDuplicateAnswer(ctx, s, c) })
	}
	switch {
	case err != nil:
	case r.Count(Refused) == 0 && r.Count(Withheld) > 0:
		err = store(ctx, s, all, o)
	default:
		removeLeftovers(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	r.Warnings = append(r.Warnings, likelyMistakes(s, all, o.Group)...)
	r.finish(p, all)
	return r, nil
}

// finish fills in what is known once the candidates are stored.
func (r *Result) finish(p *problem.Problem, all []*candidate) {
	for _, c := range all {
		if c.duplicateOf != nil && c.Status == Duplicate {
			c.Name = cmp.Or(c.duplicateOf.Name, c.duplicateOf.Source)
		}
	}
	r.Added = r.Count(Added)
	r.Total = len(p.Tests) + r.Added
}

// likelyMistakes warns of tests that were added as asked, but probably not as meant.
func likelyMistakes(s *suite.Suite, all []*candidate, group string) (warnings []string) {
	p := s.Problem
	added := withStatus(all, Added)
	if groups := Groups(p); len(added) > 0 && group != "" && !slices.Contains(groups, group) {
		warnings = append(warnings, fmt.Sprintf("group %q is new; the problem had only: %s", group, strings.Join(groups, ", ")))
	}
	for _, c := range added {
		if c.answer == nil && c.noAnswer != "" && p.Reference == nil {
			warnings = append(warnings, fmt.Sprintf("test %s checks only how a run ends until you save its answer beside %s: %s", c.Name, c.Input, c.noAnswer))
		}
	}
	if p.Reference == nil || s.Kind.Output() != kind.ProgramOutput || len(p.Checker.Tools) > 0 { // a checker may need no answers
		return warnings
	}
	for _, c := range added {
		if c.answer != nil && c.answer.Size() == 0 {
			warnings = append(warnings, fmt.Sprintf("the reference printed nothing, so %s is empty; if that is wrong, fix the reference and delete that file", c.Answer))
		}
	}
	return warnings
}

// forEach applies f, in parallel, to the candidates that have not been refused.
func forEach(ctx context.Context, all []*candidate, f func(context.Context, *candidate) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range withStatus(all, Withheld, Duplicate) {
		group.Go(func() error {
			err := ctx.Err()
			if err == nil {
				err = f(ctx, c)
			}
			if c.hidden {
				err = suite.HiddenError("cannot check it", err)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", c.Source, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func withStatus(all []*candidate, statuses ...Status) []*candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !slices.Contains(statuses, c.Status) })
}
