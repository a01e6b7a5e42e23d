package harden

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// A submission is a program that somebody wrote, and that the tests give points: one of
// Options.Against, or one of the problem's wrong solutions. It only ever runs as an ordinary
// build, under the real limits.
type submission struct {
	session *session
	prog    *program.Program
	limits  problem.Limits
	before  *result.Result // on the problem's own tests
}

// startSubmissions adds a task to grade each given submission and each wrong solution.
func (s *session) startSubmissions() {
	var tasks []*task
	add := func(queue *account, kind Kind, name string, open func(context.Context) (*program.Program, error)) {
		order := [2]int{len(tasks)}
		s.ungraded++
		tasks = append(tasks, &task{queue: queue, owner: &account{share: 1}, step: func(ctx context.Context) bool {
			prog, err := open(ctx)
			if err == nil {
				err = s.gradeSubmission(ctx, &target{kind: kind, what: name, order: order, importance: submissionImportance}, prog)
			}
			if ctx.Err() != nil {
				return false
			}
			if err != nil {
				s.note("%s was left out: %s", name, firstLine(err))
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.ungraded--
			return true
		}})
	}
	given, own := &account{share: 4 * submissionShare}, &account{share: 1}
	for _, sub := range s.Against {
		add(given, KindSubmission, sub.Name, func(context.Context) (*program.Program, error) { return sub.Program, nil })
	}
	for _, sol := range s.suite.Problem.Solutions {
		if mustFail(sol) {
			add(own, KindSolution, sol.Program.Name, func(ctx context.Context) (*program.Program, error) {
				return s.suite.Builder.OpenOptional(ctx, sol.Program)
			})
		}
	}
	s.schedule.add(tasks...)
}

// gradeSubmission judges prog on the problem's tests, and makes it the subject of t if it has something to lose.
func (s *session) gradeSubmission(ctx context.Context, t *target, prog *program.Program) (err error) {
	s.Progress("judging " + t.what)
	before := &result.Result{Verdict: result.AC}
	if len(s.tests) > 0 {
		o := grade.Options{Jobs: 1, TimeLimit: s.Grade.TimeLimit, MemoryLimit: s.Grade.MemoryLimit, Cache: s.results}
		if before, err = grade.Run(ctx, s.suite, prog, o); err != nil {
			return err
		}
	}
	if before.Verdict != result.AC && before.Score == 0 {
		return nil
	}
	key, err := prog.Key(ctx)
	if err == nil {
		err = prog.Build(ctx) // its results may all have been cached
	}
	if err != nil {
		return err
	}
	name := t.what // in WHO/PROBLEM.ext, only the folder tells submissions apart
	if t.kind == KindSolution {
		name = path.Base(name)
	}
	t.subject = &submission{s, prog, s.Grade.Limits(s.suite, prog.Language()), before}
	t.key, t.slug = memo.Key("submission", key), strings.TrimSuffix(name, path.Ext(name))
	t.urgent = t.kind == KindSubmission || before.Verdict == result.AC
	s.addTarget(t)
	return nil
}

// passes reports whether the tests accept the program in all, or in a group that has points.
// Only there can a new test show a gap.
func (sub *submission) passes(group string) bool {
	return sub.before.Verdict == result.AC ||
		slices.ContainsFunc(sub.before.Groups, func(g result.Group) bool {
			return g.Score == g.MaxScore && (g.Name == group || slices.Contains(g.Includes, group))
		})
}

func (sub *submission) try(ctx context.Context, in *input) (outcome, error) {
	if !sub.passes(in.Group) {
		return outcome{}, nil
	}
	c, err := grade.Test(ctx, sub.session.suite, sub.prog, sub.limits, in.Case)
	if err != nil {
		return outcome{}, err
	}
	return outcomeOf(c), nil
}

func (sub *submission) confirm(ctx context.Context, in *input, _ bool) (outcome, error) {
	return sub.session.failsSurely(ctx, sub.prog, sub.limits, in)
}

// change returns what the new tests do to the submission, given its outcome on each. ok is
// false if its verdict and its score stay as they are.
func (sub *submission) change(ctx context.Context, tests []Test, outcomes []outcome) (c Change, ok bool) {
	p, before := *sub.session.suite.Problem, sub.before
	p.Tests = slices.Clone(p.Tests)
	cases := slices.Clone(before.Cases)
	c = Change{Before: before.Verdict, ScoreBefore: before.Score}
	for i, t := range tests {
		added := result.Case{Verdict: result.AC}
		if o := outcomes[i]; o.Caught {
			if added.Verdict, added.Credit = o.Verdict, o.Credit; c.Test == "" {
				c.Test = t.Name
			}
		}
		at := len(p.Tests) // after the tests of its group, since the first failure is the verdict
		for j, old := range p.Tests {
			if old.Group == t.Group || p.Grading != nil && p.Group(t.Group).Counts(old.Group) {
				at = j + 1
			}
		}
		test := problem.Test{Name: t.Name, Group: t.Group}
		if p.Grading != nil { // it joins the folder of the test before it, and if it passes, scores the same
			if test.Folder, test.Rules = p.Tests[at-1].Folder, p.Tests[at-1].Rules; added.Verdict == result.AC {
				added.Score = cases[at-1].Score
			}
		}
		p.Tests, cases = slices.Insert(p.Tests, at, test), slices.Insert(cases, at, added)
	}
	if c.Test == "" {
		return c, false
	}
	c.After, c.ScoreAfter = (&result.Result{Cases: cases}).FirstFailure().Verdict, grade.Score(ctx, sub.session.suite, &p, cases)
	return c, c.After != c.Before || c.ScoreAfter != c.ScoreBefore
}
