package grade

import (
	"context"
	"fmt"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
)

// Unjudged returns the result of a program that never reached a test, with the
// given verdict and no points.
func Unjudged(s *suite.Suite, lang string, o Options, v result.Verdict) *result.Result {
	if id, err := s.Builder.Languages.ID(lang); err == nil {
		lang = id
	}
	r := newResult(s, s.Problem, lang, o.Limits(s, lang))
	r.Verdict = v
	score(r, s.Problem, nil)
	return r
}

// newResult returns a result in which every test of p is skipped.
func newResult(s *suite.Suite, p *problem.Problem, lang string, limits problem.Limits) *result.Result {
	r := &result.Result{
		Schema:   result.Schema,
		Problem:  display.ValidUTF8([]byte(p.ID)),
		Origin:   display.ValidUTF8([]byte(p.Origin)),
		Language: lang,
		Limits:   limitsOf(limits),
		Cases:    make([]result.Case, len(p.Tests)),
	}
	if runner := s.Builder.Runner; runner != nil { // nil if workers do the grading
		r.Isolation = string(runner.Isolation())
	}
	for i, t := range p.Tests {
		r.Cases[i] = named(result.Case{Verdict: result.Skip}, p, t)
	}
	return r
}

// named says in c which test it is the result of, and whether that test is hidden.
func named(c result.Case, p *problem.Problem, t problem.Test) result.Case {
	c.Name, c.Group, c.Hidden = t.Name, t.Group, p.Group(t.Group).Hidden
	return c
}

func limitsOf(limits problem.Limits) result.Limits {
	return result.Limits{
		CPU:       result.MillisOf(limits.Time),
		Wall:      result.MillisOf(runLimits(limits).Wall),
		MemoryKiB: limits.Memory / units.KiB,
		OutputKiB: limits.Output / units.KiB,
	}
}

// Digest returns Result.Suite: the suite's digest, combined with any limits that the
// options replace.
func Digest(ctx context.Context, s *suite.Suite, o Options) (string, error) {
	digest, err := s.Digest(ctx)
	if err != nil || o.TimeLimit == 0 && o.MemoryLimit == 0 {
		return digest, err
	}
	return cache.Key(digest, fmt.Sprint(int64(o.TimeLimit), o.MemoryLimit)), nil
}

// addNotes says what may explain a result that is not AC. Notes are made anew each time,
// so a cached result has them too.
func addNotes(r *result.Result, p *problem.Problem, prog *program.Program) {
	if r.Verdict != result.JE {
		r.SourceNote = display.ValidUTF8([]byte(prog.EncodingNote()))
	}
	r.Note = strings.TrimSpace(firstFailureHint(r, p, prog) + "\n" + r.SourceNote)
}

func firstFailureHint(r *result.Result, p *problem.Problem, prog *program.Program) string {
	first := true
	for _, c := range r.Cases {
		if c.Verdict.Failed() {
			return Hint(p, prog, &c, first)
		}
		first = first && c.Verdict == result.Skip
	}
	return ""
}

// Hint says how the way in which prog was run may explain a failed test, or returns "".
// first says that it passed no test before.
func Hint(p *problem.Problem, prog *program.Program, c *result.Case, first bool) string {
	f := c.Failure
	if f == nil {
		return ""
	}
	return display.ValidUTF8([]byte(prog.RunHint(program.Symptoms{
		ExitCode: f.ExitCode, Signal: f.Signal, Stderr: f.Stderr.Text, First: first,
		Silent: isSilent(c), InputFile: p.IO.Input, OutputFile: p.IO.Output,
	})))
}
