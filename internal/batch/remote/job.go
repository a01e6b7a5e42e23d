package remote

import (
	"context"
	"slices"
	"time"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
)

// A jobPayload is what a grader sends. The reply is a result.Submission, or empty if
// the worker had to stop, and then the grader queues the job again.
type jobPayload struct {
	Config   problemConfig `json:"Setting"`
	Job      batch.Job
	Language string // as the grader detected it; "" if it could not
}

// A problemConfig is what all jobs of one problem share: its files and the flags.
// The names and the order of its fields are part of every job's id.
type problemConfig struct {
	Problem string   // a built-in's id, or the problem's path in Files
	Files   blobRefs // empty for a built-in
	Dir     string   // the problem's path on the grader, for messages
	Suite   string   // the suite's digest

	Headers blobRefs // a folder for each --include, named by its index
	Folders int      // how many of those there are

	Time        time.Duration // the problem's time limit, which the grader may have derived
	TimeLimit   time.Duration
	MemoryLimit int64
	All         bool
	Lang        string
	Encoding    string `json:",omitempty"`

	Overrides sentOverrides `json:",omitzero"`
	Explain   bool          `json:",omitempty"`
}

const needIsolation = "isolation "

// needVersion keeps a job from a worker whose verdicts could differ from the grader's,
// or that could misread a jobPayload.
func needVersion() string { return "judge " + memo.Version() }

// programsOf returns the problem's programs that grading may run.
func programsOf(s *suite.Suite) (specs []*program.Spec) {
	p := s.Problem
	add := func(spec *program.Spec) {
		if spec != nil && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	for _, tool := range s.Tools() {
		add(&tool.Program)
	}
	if g := s.Problem.Grading; g != nil {
		add(g.Grader)
	}
	validates := false
	for _, t := range p.Tests {
		if t.Input == nil && t.Generator.Spec == nil {
			add(&t.Generator.Program)
		} else if t.Input == nil {
			validates = true // the validators filter what is drawn
		}
		if t.Answer == nil {
			add(p.Solver())
		}
	}
	if p.Reference != nil && p.Reference.Builtin != "" { // a built-in reference runs only on validated inputs
		add(p.Reference)
		validates = true
	}
	if validates {
		for i := range p.Validators {
			add(&p.Validators[i])
		}
	}
	return specs
}

// problemNeeds returns what a worker must have for any submission to a problem.
func problemNeeds(s *suite.Suite) ([]string, error) {
	needs := []string{needVersion()} // which covers the built-in problems
	for _, spec := range programsOf(s) {
		prog, err := s.Builder.Open(*spec)
		if err != nil {
			return nil, err
		}
		needs = append(needs, prog.Need())
	}
	return needs, nil
}

// meets reports whether this machine meets a need.
func meets(ctx context.Context, b *program.Builder, need string) bool {
	return need == needVersion() || need == needIsolation+string(b.Runner.Isolation()) || b.Meets(ctx, need)
}

// union returns the strings of some lists, sorted, without duplicates or "".
func union(lists ...[]string) []string {
	all := slices.DeleteFunc(slices.Concat(lists...), func(s string) bool { return s == "" })
	slices.Sort(all)
	return slices.Compact(all)
}
