package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/kit"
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
}

const (
	// needProtocol changes whenever an older worker would misread a jobPayload.
	needProtocol  = "judge protocol 1"
	needBuiltin   = "built-in "
	needIsolation = "isolation "
)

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
	for _, t := range p.Tests {
		if t.Input == nil {
			add(&t.Generator.Program)
		}
		if t.Answer == nil {
			add(p.Reference)
		}
	}
	if p.Reference != nil && p.Reference.Builtin != "" { // a built-in reference runs only on validated inputs
		add(p.Reference)
		for i := range p.Validators {
			add(&p.Validators[i])
		}
	}
	return specs
}

// problemNeeds returns what a worker must have for any submission to a problem.
func problemNeeds(ctx context.Context, s *suite.Suite) ([]string, error) {
	needs, builtins := []string{needProtocol}, []string{}
	if s.Problem.Dir == "" {
		builtins = append(builtins, s.Problem.ID)
	}
	for _, spec := range programsOf(s) {
		if id, _, ok := strings.Cut(spec.Builtin, "/"); ok {
			builtins = append(builtins, id)
			continue
		}
		prog, err := s.Builder.Open(*spec)
		if err != nil {
			return nil, err
		}
		needs = append(needs, prog.Need())
	}
	for _, id := range union(builtins) {
		need, err := builtinNeed(ctx, s.Builder, id)
		if err != nil {
			return nil, err
		}
		needs = append(needs, need)
	}
	return needs, nil
}

// builtinNeed returns the need for this binary's version of a built-in problem.
func builtinNeed(ctx context.Context, b *program.Builder, id string) (string, error) {
	i := slices.IndexFunc(b.Builtins, func(p kit.Builtin) bool { return p.ID == id })
	if i < 0 {
		return "", fmt.Errorf("there is no built-in problem %q", id)
	}
	p, err := problem.Load(b.Builtins[i].Files, id, "")
	if err != nil {
		return "", err
	}
	digest, err := suite.New(p, b).Digest(ctx)
	return fmt.Sprintf("%s%s (version %.8s)", needBuiltin, id, digest), err
}

// meets reports whether this machine meets a need.
func meets(ctx context.Context, b *program.Builder, need string) bool {
	if rest, ok := strings.CutPrefix(need, needBuiltin); ok {
		id, _, _ := strings.Cut(rest, " ")
		local, err := builtinNeed(ctx, b, id)
		return err == nil && local == need
	}
	return need == needProtocol || need == needIsolation+string(b.Runner.Isolation()) || b.Meets(ctx, need)
}

// union returns the strings of some lists, sorted, without duplicates or "".
func union(lists ...[]string) []string {
	all := slices.DeleteFunc(slices.Concat(lists...), func(s string) bool { return s == "" })
	slices.Sort(all)
	return slices.Compact(all)
}
