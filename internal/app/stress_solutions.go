package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// warnOfChangedVerdicts warns of each solution whose verdict a test has changed, which has
// just been saved in the problem of s, called name. A built-in's solutions are left alone:
// they take long to build, and are not the user's.
func (a *App) warnOfChangedVerdicts(ctx context.Context, s *suite.Suite, name, test string) {
	if s.Problem.BuiltIn || len(s.Problem.Solutions) == 0 {
		return
	}
	// The problem is read again without the flags' overrides, as `judge verify` would see it.
	p, err := a.Catalog().Find(name)
	if err != nil {
		a.warn("the solutions were not run on test %s: %v", test, err)
		return
	}
	defer p.Close()
	if p.Limits.Time == 0 { // it was derived
		p.Limits.Time = s.Problem.Limits.Time
	}
	c := comparison{test: test, with: suite.New(p, s.Builder)}
	without := *p
	without.Tests = slices.DeleteFunc(slices.Clone(p.Tests), func(t problem.Test) bool { return t.Name == test })
	c.without, c.cache = suite.New(&without, s.Builder), grade.NewResultCache(c.with, grade.ForVerifying)
	defer c.cache.Save()

	progress := a.ui.StartProgress()
	progress.Doing("running the solutions on test " + test)
	warnings := make([]string, len(p.Solutions))
	var jobs errgroup.Group
	jobs.SetLimit(a.jobs())
	for i, solution := range p.Solutions {
		jobs.Go(func() error {
			before, after, err := c.verdicts(ctx, solution)
			if err != nil && ctx.Err() == nil {
				warnings[i] = fmt.Sprintf("%s was not judged on test %s: %v", solution.Program.Name, test, err)
			} else if err == nil && before != after {
				warnings[i] = changeWarning(test, solution, before, after)
			}
			return nil
		})
	}
	_ = jobs.Wait() // no job fails
	progress.Stop()
	a.warnAll(slices.DeleteFunc(warnings, func(w string) bool { return w == "" }))
}

// A comparison is a problem with one of its tests, and without.
type comparison struct {
	test          string
	with, without *suite.Suite
	cache         *grade.ResultCache // serves both, so that no test is run twice
}

// verdicts returns a solution's verdict without the test and with it. If the solution
// passes that test, it runs no other, and both are "".
func (c comparison) verdicts(ctx context.Context, solution problem.Solution) (before, after result.Verdict, err error) {
	prog, err := c.with.Builder.OpenOptional(ctx, solution.Program)
	if err != nil && solution.Optional {
		return "", "", nil
	}
	judge := func(s *suite.Suite, only string) result.Verdict {
		var r *result.Result
		if err == nil {
			r, err = grade.Run(ctx, s, prog, grade.Options{Jobs: 1, Test: only, Cache: c.cache})
		}
		if err == nil && r.Verdict == result.JE {
			err = errors.New("the judge failed; `judge verify` says why") // the message may quote a hidden test
		}
		if err != nil {
			return ""
		}
		return r.Verdict
	}
	if v := judge(c.with, c.test); v == result.AC || v == result.CE {
		return "", "", nil
	}
	if before = result.AC; len(c.without.Problem.Tests) > 0 {
		before = judge(c.without, "")
	}
	after = judge(c.with, "")
	return before, after, err
}

func changeWarning(test string, solution problem.Solution, before, after result.Verdict) string {
	text := fmt.Sprintf("test %s changes the verdict of %s from %s to %s", test, solution.Program.Name, before, after)
	switch {
	case len(solution.Expect) == 0 || slices.Contains(solution.Expect, string(after)):
		return text + ", as is expected of it"
	case slices.Contains(solution.Expect, string(result.AC)):
		return text + "; it is meant to be right, so correct it, or else the test's input or answer is wrong"
	}
	return fmt.Sprintf("%s; `judge verify` expects %s, so correct it or rename it", text, strings.Join(solution.Expect, " or "))
}
